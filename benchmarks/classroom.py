"""A class on one server: users on loopback drag sliders while some run comparisons.

    python -m benchmarks.classroom [--minutes 20] [--users 30]

Each user speaks Streamlit's websocket protocol, as a browser would, so the times are the server's
alone. Each drags a slider for one second in fifteen, between two random positions.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.gestures import FRAME_SECONDS
from benchmarks.pages import TEST_FUNCTION, WITH_SLIDERS
from benchmarks.report import Measurement, show
from tests.browser.server import Server, serving

COMPARING_ONE_IN = 6
COMPARED_DAYS = (3, 7, 14, 21, 28)
PAUSE_SECONDS = 15.0  # from one drag to the next
DRAG_SECONDS = 1.0
MOVES_A_PAGE = 5
MEMORY_READINGS = 50
SILENCE_SECONDS = 60.0  # a rerun that takes longer counts as an error
FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


@dataclass
class Log:
    moves: list[tuple[str, float]] = field(default_factory=list)  # page, seconds from release
    steps: int = 0  # sent while dragging
    comparisons: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


class Tab:
    """What a browser keeps of one page: its sliders, and the fragments that ask to be polled."""

    def __init__(self, socket: ClientConnection, page: str, query: str, log: Log) -> None:
        self.socket, self.page, self.query, self.log = socket, page, query, log
        self.page_hash = ""
        self.sliders: dict[str, Any] = {}
        self.moved: dict[str, WidgetState] = {}
        self.polled: dict[str, float] = {}
        self.running = False
        self.redrawn = 0.0  # when the whole page last finished

    async def ask(self, fragment: str = "") -> None:
        request = BackMsg()
        rerun = request.rerun_script
        rerun.page_name, rerun.query_string = self.page, self.query
        rerun.page_script_hash = self.page_hash
        rerun.fragment_id, rerun.is_auto_rerun = fragment, bool(fragment)
        rerun.widget_states.widgets.extend(self.moved.values())
        self.running = True
        await self.socket.send(request.SerializeToString())

    async def listen(self, seconds: float) -> None:
        """Take the server's messages for a while."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    await self._receive()

    async def answer(self) -> None:
        async with asyncio.timeout(SILENCE_SECONDS):
            while self.running:
                await self._receive()

    async def drag(self, rng: random.Random) -> float:
        """Drag a slider as the browser does, one request at a time. Returns the time of release."""
        slider = rng.choice(list(self.sliders.values()))
        last = round((slider.max - slider.min) / slider.step)
        start, stop = rng.sample(range(last + 1), 2)
        began, sent = time.perf_counter(), None
        while (share := (time.perf_counter() - began) / DRAG_SECONDS) < 1:
            place = round(start + share * (stop - start))
            if place != sent and not self.running and not self.polled:
                await self._send(slider, sent := place)
                self.log.steps += 1
            await self.listen(FRAME_SECONDS)
        if stop != sent:
            await self._send(slider, stop)
        return began + DRAG_SECONDS

    async def watch(self, seconds: float) -> None:
        """Poll progress bars for a while, or until there are none."""
        until = time.perf_counter() + seconds
        await self.answer()
        while self.polled and time.perf_counter() < until:
            fragment, interval = next(iter(self.polled.items()))
            await self.listen(interval)
            await self.ask(fragment)
            await self.answer()

    async def _send(self, slider: Any, place: int) -> None:
        state = self.moved[slider.id] = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.extend(slider.options[place] for _ in slider.default)
        else:
            value = min(slider.min + place * slider.step, slider.max)
            state.double_array_value.data.extend(value for _ in slider.default)
        await self.ask()

    async def _receive(self) -> None:
        message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if kind == "navigation":  # the whole page is being drawn anew
            self.sliders, self.polled, self.running = {}, {}, True
            self.page_hash = message.navigation.page_script_hash
        elif kind == "auto_rerun":
            self.polled[message.auto_rerun.fragment_id] = message.auto_rerun.interval
        elif kind == "script_finished" and message.script_finished in FINISHED:
            self.running = False
            if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self.redrawn = time.perf_counter()
        elif element.HasField("slider") and not element.slider.disabled:
            self.sliders[element.slider.id] = element.slider
        elif element.HasField("exception") or element.alert.format == Alert.ERROR:
            self.log.errors.append(f"{self.page}: {element.alert.body or element.exception.type}")


async def attend(number: int, server: Server, log: Log) -> None:
    """One user, from page to page until the lesson ends."""
    rng, address = random.Random(number), server.url.removeprefix("http://")
    await asyncio.sleep(rng.uniform(0, PAUSE_SECONDS))
    headers = {"Cookie": await asyncio.to_thread(_cookie, address)}
    while True:
        try:
            async with connect(
                f"ws://{address}/_stcore/stream",
                additional_headers=headers,
                subprotocols=[Subprotocol("streamlit")],
                max_size=None,
                proxy=None,
            ) as socket:
                if number % COMPARING_ONE_IN == 0:
                    await _compare(socket, rng, log)
                await _explore(socket, rng, log)
        except Exception as error:
            log.errors.append(f"user {number}: {error!r}")
            await asyncio.sleep(PAUSE_SECONDS)


async def _explore(socket: ClientConnection, rng: random.Random, log: Log) -> None:
    sample = rng.choice(["victoria", "synthetic"])
    page = rng.choice(WITH_SLIDERS)
    query = f"sample={sample}" + f"&{TEST_FUNCTION}" * (page == "optimizer_lab")
    tab = Tab(socket, page, query, log)
    await tab.ask()
    await tab.watch(np.inf)
    for _ in range(MOVES_A_PAGE):
        released = await tab.drag(rng)
        # An earlier step's answer may cross the release, so the last redraw is read later.
        rested = released + rng.uniform(0.5, 1.5) * (PAUSE_SECONDS - DRAG_SECONDS)
        await tab.watch(np.inf)
        await tab.listen(rested - time.perf_counter())
        await tab.answer()
        log.moves.append((page, max(tab.redrawn - released, 0)))


async def _compare(socket: ClientConnection, rng: random.Random, log: Log) -> None:
    query = f"compare.days={rng.choice(COMPARED_DAYS)}&compare.to=2014-{rng.randint(1, 12):02}-15"
    tab, started = Tab(socket, "compare", f"sample=victoria&{query}", log), time.perf_counter()
    await tab.ask()
    await tab.watch(np.inf)
    log.comparisons.append(time.perf_counter() - started)


def _cookie(address: str) -> str:
    connection = HTTPConnection(address)
    connection.request("GET", "/")
    return str(connection.getresponse().getheader("set-cookie")).partition(";")[0]


def _megabytes(server: Server) -> float:
    total = 0
    for process in (server.process, *server.process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)  # shared libraries once, where known
    return total / 2**20


async def lesson(server: Server, users: int, seconds: float) -> Log:
    log, until = Log(), time.perf_counter() + seconds
    class_ = [asyncio.create_task(attend(number, server, log)) for number in range(users)]
    while time.perf_counter() < until:
        await asyncio.sleep(seconds / MEMORY_READINGS)
        log.megabytes.append(await asyncio.to_thread(_megabytes, server))
    for user in class_:
        user.cancel()
    await asyncio.gather(*class_, return_exceptions=True)
    return log


def measure(minutes: float = 20, users: int = 30) -> Iterator[Measurement]:
    with serving() as server:
        log = asyncio.run(lesson(server, users, 60 * minutes))
    work = f"Class of {users} for {minutes:g} min"
    yield Measurement(
        f"{work}: errors", len(log.errors), at_most=0, detail="; ".join(log.errors[:3])
    )
    seconds = [taken for _, taken in log.moves] or [np.nan]
    page, slowest = max(log.moves, key=lambda move: move[1], default=("no page", np.nan))
    yield Measurement(
        f"{work}: last redraw after release, 95th percentile",
        float(np.percentile(seconds, 95)),
        "s",
        at_most=1,
        detail=f"{len(log.moves)} drags and {log.steps} steps on the way; "
        f"median {np.median(seconds):.2f} s; "
        f"slowest {slowest:.1f} s, on {page}",
    )
    yield Measurement(
        f"{work}: comparison of seven methods, median",
        float(np.median(log.comparisons or [np.nan])),
        "s",
        detail=f"{len(log.comparisons)} finished",
    )
    fifths = [float(np.mean(part)) for part in np.array_split(log.megabytes, 5)]
    yield Measurement(
        f"{work}: memory, last fifth over middle fifth",
        fifths[4] / fifths[2],
        "x",
        at_most=1.1,
        detail=f"server and workers by fifths: {', '.join(f'{mb:.0f}' for mb in fifths)} MB",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time a class on one server.")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--users", type=int, default=30)
    show(measure(**vars(parser.parse_args())))

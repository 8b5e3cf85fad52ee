"""A class on one server: users on loopback move sliders while some run comparisons.

    python -m benchmarks.classroom [--minutes 10] [--users 30]

Each user speaks Streamlit's websocket protocol, as a browser would, so the times are the server's
alone. Sliders go to random positions, so few answers come from the cache.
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

from benchmarks.report import Measurement, show
from tests.browser.server import Server, serving

SLIDER_PAGES = ("vmd", "clusters", "pca", "ranking", "phase_space", "what_if")
COMPARING_ONE_IN = 6
COMPARED_DAYS = (3, 7, 14, 21, 28)
PAUSE_SECONDS = 15.0
MOVES_A_PAGE = 5
MEMORY_READINGS = 50
SILENCE_SECONDS = 60.0  # a rerun that takes longer counts as an error
FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


@dataclass
class Log:
    moves: list[tuple[str, float]] = field(default_factory=list)  # page, seconds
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

    async def run(self, fragment: str = "") -> float:
        """Ask for a rerun, and return the seconds until it ended."""
        request, started = BackMsg(), time.perf_counter()
        rerun = request.rerun_script
        rerun.page_name, rerun.query_string = self.page, self.query
        rerun.page_script_hash = self.page_hash
        rerun.fragment_id, rerun.is_auto_rerun = fragment, bool(fragment)
        rerun.widget_states.widgets.extend(self.moved.values())
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(SILENCE_SECONDS):
            while not self._ended(ForwardMsg.FromString(await self.socket.recv(decode=False))):
                pass
        return time.perf_counter() - started

    async def move_a_slider(self, rng: random.Random) -> float:
        slider = rng.choice(list(self.sliders.values()))
        state = self.moved[slider.id] = WidgetState(id=slider.id)
        last = round((slider.max - slider.min) / slider.step)
        places = sorted(rng.randint(0, last) for _ in slider.default)
        if slider.options:
            state.string_array_value.data.extend(slider.options[place] for place in places)
        else:
            values = (min(slider.min + place * slider.step, slider.max) for place in places)
            state.double_array_value.data.extend(values)
        return await self.run()

    async def watch(self, seconds: float) -> None:
        """Poll progress bars for a while, or until there are none."""
        until = time.perf_counter() + seconds
        while self.polled and time.perf_counter() < until:
            fragment, interval = next(iter(self.polled.items()))
            await asyncio.sleep(interval)
            await self.run(fragment)

    def _ended(self, message: ForwardMsg) -> bool:
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if kind == "navigation":  # the whole page is being drawn anew
            self.sliders, self.polled = {}, {}
            self.page_hash = message.navigation.page_script_hash
        elif kind == "auto_rerun":
            self.polled[message.auto_rerun.fragment_id] = message.auto_rerun.interval
        elif element.HasField("slider") and not element.slider.disabled:
            self.sliders[element.slider.id] = element.slider
        elif element.HasField("exception") or element.alert.format == Alert.ERROR:
            self.log.errors.append(f"{self.page}: {element.alert.body or element.exception.type}")
        return kind == "script_finished" and message.script_finished in FINISHED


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
    tab = Tab(socket, rng.choice(SLIDER_PAGES), f"sample={sample}", log)
    await tab.run()
    for _ in range(MOVES_A_PAGE):
        pause = rng.uniform(0.5, 1.5) * PAUSE_SECONDS
        await asyncio.gather(tab.watch(pause), asyncio.sleep(pause))
        if tab.sliders:
            log.moves.append((tab.page, await tab.move_a_slider(rng)))


async def _compare(socket: ClientConnection, rng: random.Random, log: Log) -> None:
    query = f"compare.days={rng.choice(COMPARED_DAYS)}&compare.to=2014-{rng.randint(1, 12):02}-15"
    tab, started = Tab(socket, "compare", f"sample=victoria&{query}", log), time.perf_counter()
    await tab.run()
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


def measure(minutes: float = 10, users: int = 30) -> Iterator[Measurement]:
    with serving() as server:
        log = asyncio.run(lesson(server, users, 60 * minutes))
    work = f"Class of {users} for {minutes:g} min"
    yield Measurement(
        f"{work}: errors", len(log.errors), at_most=0, detail="; ".join(log.errors[:3])
    )
    seconds = [taken for _, taken in log.moves] or [np.nan]
    page, slowest = max(log.moves, key=lambda move: move[1], default=("no page", np.nan))
    yield Measurement(
        f"{work}: slider, 95th percentile",
        float(np.percentile(seconds, 95)),
        "s",
        at_most=2,
        detail=f"{len(log.moves)} moves; median {np.median(seconds):.2f} s; "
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
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--users", type=int, default=30)
    show(measure(**vars(parser.parse_args())))

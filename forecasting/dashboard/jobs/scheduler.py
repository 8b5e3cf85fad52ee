"""Shares the worker processes between users: each job once, in turns, and only while wanted."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from forecasting.core.errors import Cancelled, explain
from forecasting.core.pool import Job, Pool, Status
from forecasting.dashboard.cache import Cache

GRACE_SECONDS = 20.0  # a user may be gone this long, as in a refresh, before their jobs are dropped
PATIENCE_SECONDS = 20.0  # a job may keep the express lane this long while another waits for it
BEAT_SECONDS = 0.5


class Holder(NamedTuple):
    """Who wants a job: one place on a page, in one browser tab of one user."""

    user: str
    session: str
    slot: str


@dataclass(eq=False)
class Work:
    """One computation, shared by all who asked for it."""

    key: str
    call: Callable[..., Any] | None  # let go of once done, with the data that it holds
    job: Job[Any] | None = None
    started: float = 0.0
    runs_for: Holder | None = None
    express: bool = False
    long: bool = False  # it outstayed the express lane, and waits for a regular one
    stopping: bool = False
    result: Any = None
    error: str | None = None

    @property
    def done(self) -> bool:
        return self.call is None

    @property
    def status(self) -> Status:
        job = self.job
        return job.status if job else Status(1.0 if self.done else 0.0)


class Scheduler:
    """All workers but one are regular lanes, which go to the user who has had least.

    The last is an express lane for places that have nothing running, so that a quick job is
    answered while long ones fill the regular lanes.
    """

    def __init__(
        self,
        pool: Pool,
        results: Cache,
        connected: Callable[[str], bool],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.pool, self._results, self._connected, self._clock = pool, results, connected, clock
        self._work: dict[str, Work] = {}
        self._holds: dict[Holder, tuple[str, ...]] = {}
        self._seen: dict[tuple[str, str], float] = {}  # by user and session
        self._served: dict[str, float] = {}
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._closed = False

    def greet(self, user: str, session: str) -> None:
        """Note that a user is here: their jobs go on whichever page they look at."""
        with self._lock:
            self._seen[user, session] = self._clock()

    def hold(self, holder: Holder, calls: Mapping[str, Callable[..., Any]]) -> dict[str, Work]:
        """Want these jobs, by key, in place of what the holder wanted before."""
        with self._lock:
            self.greet(holder.user, holder.session)
            for old in list(self._holds):
                same_place = (old.user, old.slot) == (holder.user, holder.slot)
                if same_place and not self._connected(old.session):
                    del self._holds[old]
            self._holds[holder] = tuple(calls)
            for key in calls.keys() - self._work.keys():
                self._work[key] = self.finished(key) or Work(key, calls[key])
            self._wake.set()
            return {key: self._work[key] for key in calls}

    def finished(self, key: str) -> Work | None:
        """The job with this key, if its result is at hand."""
        if (work := self._work.get(key)) and work.done:
            return work
        with suppress(KeyError):
            return Work(key, None, result=self._results[key])
        return None

    def forget(self, work: Work) -> None:
        """Drop a failed job, so that it runs again when it is next asked for."""
        with self._lock:
            if self._work.get(work.key) is work:
                del self._work[work.key]

    def is_idle(self) -> bool:
        """Whether the workers are free for other work. Once they are closed, they never are."""
        with self._lock:
            return not self._closed and all(work.done for work in self._work.values())

    def run_forever(self) -> None:
        while not self._closed:
            self._wake.wait(BEAT_SECONDS)
            self._wake.clear()
            self.beat()

    def close(self) -> None:
        with self._lock:
            self._closed, self._holds = True, {}
        self.pool.close()

    def beat(self) -> None:
        """Collect what has finished, drop what nobody wants, and fill the free lanes."""
        with self._lock:
            for work in self._running():
                self._collect(work)
            self._drop_unwanted()
            while self._start_one():
                pass

    def _running(self) -> list[Work]:
        return [work for work in self._work.values() if work.job]

    def _collect(self, work: Work) -> None:
        if not (work.job and work.job.future.done()):
            return
        future, work.job, work.stopping = work.job.future, None, False
        if future.cancelled() or isinstance(error := future.exception(), Cancelled):
            return  # it waits again, unless nobody wants it
        if error is None:
            self._results[work.key] = work.result = future.result()
        else:
            work.error = explain(error) if isinstance(error, Exception) else "The job was ended."
        work.call = None

    def _drop_unwanted(self) -> None:
        now = self._clock()
        for visit, seen in list(self._seen.items()):
            if self._connected(visit[1]):
                self._seen[visit] = now
            elif now - seen > GRACE_SECONDS:
                del self._seen[visit]
        present = {user for user, _ in self._seen}
        self._holds = {h: keys for h, keys in self._holds.items() if h.user in present}
        self._served = {user: when for user, when in self._served.items() if user in present}
        wanted = {key for keys in self._holds.values() for key in keys}
        for work in [work for key, work in self._work.items() if key not in wanted]:
            if work.job:
                self._stop(work)
            else:
                del self._work[work.key]

    def _start_one(self) -> bool:
        running = self._running()
        in_express = next((work for work in running if work.express), None)
        lane_free = sum(not work.express for work in running) < self.pool.workers - 1
        places = Counter(work.runs_for for work in running)
        users = Counter(place.user for place in places.elements() if place)
        waiting = [
            (holder, work)
            for holder, keys in self._holds.items()
            for work in map(self._work.get, keys)
            if work and not work.job and not work.done
            if lane_free or not (work.long or places[holder])
        ]
        if not waiting:
            if lane_free and in_express:
                in_express.express = False
            return False
        if in_express and not lane_free:
            if self._clock() - in_express.started > PATIENCE_SECONDS:
                in_express.long = True
                self._stop(in_express)
            return False

        def turn(candidate: tuple[Holder, Work]) -> tuple[int, float, int]:
            holder = candidate[0]
            return users[holder.user], self._served.get(holder.user, 0.0), places[holder]

        self._start(*min(waiting, key=turn), express=not lane_free)
        return True

    def _start(self, holder: Holder, work: Work, *, express: bool) -> None:
        assert work.call
        work.runs_for, work.express = holder, express
        work.started = self._served[holder.user] = self._clock()
        try:
            work.job = self.pool.submit(work.call)
        except Exception as error:  # no memory for a process, say; other jobs must go on
            work.error, work.call = explain(error), None
        else:
            work.job.future.add_done_callback(lambda _: self._wake.set())

    @staticmethod
    def _stop(work: Work) -> None:
        if work.job and not work.stopping:
            work.stopping = True
            work.job.cancel()

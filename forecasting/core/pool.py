"""One pool of low-priority worker processes, with progress and cancelling for each job."""

import os
import pickle
import signal
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic

from forecasting.core.backends import Backend, Result, Serial, Task
from forecasting.core.errors import Cancelled
from forecasting.core.progress import Progress

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# loky would take the import of torch for a leak, and restart each worker that had just warmed up.
ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.5e9"}
REPORT_SECONDS = 0.1
QUEUED_PER_WORKER = 16  # enough to keep workers busy behind one slow task


@dataclass(frozen=True)
class Status:
    fraction: float = 0.0
    message: str = ""
    partial: Any = None


class RemoteProgress:
    """A progress callback that crosses processes through a file in a private folder."""

    def __init__(self) -> None:
        self._path = Path(_mailbox().name) / uuid.uuid4().hex
        self._reported = 0.0

    def __call__(self, fraction: float, message: str = "", partial: Any = None) -> None:
        if time.monotonic() - self._reported < REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        if self._path.with_suffix(".stop").exists() or not self._path.parent.exists():
            raise Cancelled
        draft = self._path.with_suffix(".new")
        draft.write_bytes(pickle.dumps(Status(fraction, message, partial)))
        draft.replace(self._path)

    def read(self) -> Status:
        try:
            return pickle.loads(self._path.read_bytes())
        except FileNotFoundError:
            return Status()

    def stop(self) -> None:
        self._path.with_suffix(".stop").touch()

    def close(self) -> None:
        for suffix in ("", ".stop"):
            self._path.with_suffix(suffix).unlink(missing_ok=True)


@dataclass(frozen=True)
class Job(Generic[Result]):
    future: Future[Result]  # raises Cancelled or CancelledError once cancelled
    progress: RemoteProgress

    @property
    def status(self) -> Status:
        return Status(1.0) if self.future.done() else self.progress.read()

    def cancel(self) -> None:
        if not self.future.cancel() and not self.future.done():
            self.progress.stop()


class Pool(Backend):
    """Processes, not threads: threads would share torch's seed and slow the pages."""

    def __init__(self, workers: int | None = None) -> None:
        import loky

        self.workers: int = workers or loky.cpu_count()

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        return self._executor().map(function, tasks)

    def watch(
        self, function: Callable[..., Result], tasks: Sequence[Task], progress: Progress
    ) -> Iterator[Result]:
        if min(len(tasks), self.workers) < 2:  # not worth starting a process
            yield from Serial().watch(function, tasks, progress)
            return
        jobs: deque[Job[Result]] = deque()
        try:
            for done in range(len(tasks)):
                queued = tasks[done + len(jobs) : done + QUEUED_PER_WORKER * self.workers]
                jobs.extend(self.submit(function, task) for task in queued)
                while not wait([jobs[0].future], REPORT_SECONDS).done:
                    reached = done + sum(job.status.fraction for job in jobs)
                    progress(reached / len(tasks), jobs[0].status.message)
                yield jobs.popleft().future.result()
        finally:
            for job in jobs:
                job.cancel()

    def submit(self, function: Callable[..., Result], *args: Any) -> Job[Result]:
        """Start `function(*args, progress=...)`."""
        progress = RemoteProgress()
        future = self._executor().submit(function, *args, progress=progress)
        future.add_done_callback(lambda _: progress.close())
        return Job(future, progress)

    def close(self) -> None:
        """End the workers now, for a process that will be stopped without running `atexit`."""
        self._executor().shutdown(kill_workers=True)
        _mailbox().cleanup()
        _mailbox.cache_clear()

    def _executor(self) -> Any:
        import loky

        # loky hands back the running pool, and replaces one whose worker was killed.
        return loky.get_reusable_executor(
            self.workers, timeout=3600, initializer=_start_worker, env=ONE_THREAD | ROOM_TO_GROW
        )


@cache
def _mailbox() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="loadscope-", ignore_cleanup_errors=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)

"""One pool of low-priority worker processes, with progress and cancelling for each job."""

import pickle
import tempfile
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import Cancelled
from forecasting.core.progress import Progress
from forecasting.core.workers import Workers

REPORT_SECONDS = 0.1
MOST_PREPARED = 8  # workers started before it is known how many tasks there are
QUEUED_PER_WORKER = 16  # enough to keep workers busy behind one slow task


@dataclass(frozen=True)
class Status:
    fraction: float = 0.0
    message: str = ""
    partial: Any = None


class RemoteProgress:
    """A progress callback that crosses processes through a file in a private folder.

    Windows refuses to replace, read or delete a file that another process is using at that moment.
    Such a report is skipped: the next one soon follows, and the folder is deleted in the end.
    """

    def __init__(self) -> None:
        self._path = Path(_mailbox().name) / uuid.uuid4().hex
        self._reported = 0.0
        self._latest = Status()

    def __call__(self, fraction: float, message: str = "", partial: Any = None) -> None:
        if time.monotonic() - self._reported < REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        if self._path.with_suffix(".stop").exists() or not self._path.parent.exists():
            raise Cancelled
        draft = self._path.with_suffix(".new")
        with suppress(OSError):
            draft.write_bytes(pickle.dumps(Status(fraction, message, partial)))
            draft.replace(self._path)

    def read(self) -> Status:
        with suppress(OSError):
            self._latest = pickle.loads(self._path.read_bytes())
        return self._latest

    def stop(self) -> None:
        self._path.with_suffix(".stop").touch()

    def close(self) -> None:
        for suffix in ("", ".new", ".stop"):
            with suppress(OSError):
                self._path.with_suffix(suffix).unlink()


@dataclass(frozen=True)
class Job[Result]:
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

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return _workers(self.workers).map(function, tasks)

    def watch[Task, Result](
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

    def prepare(self, *modules: str) -> None:
        for _ in range(min(self.workers, MOST_PREPARED) if self.workers > 1 else 0):
            _workers(self.workers).submit(_import, modules)

    def submit[Result](self, function: Callable[..., Result], *args: Any) -> Job[Result]:
        """Start `function(*args, progress=...)`."""
        progress = RemoteProgress()
        future = _workers(self.workers).submit(function, *args, progress=progress)
        future.add_done_callback(lambda _: progress.close())
        return Job(future, progress)

    def close(self) -> None:
        """End the workers now, for a process that will be stopped without running `atexit`."""
        _workers(self.workers).close()
        _workers.cache_clear()
        _mailbox().cleanup()
        _mailbox.cache_clear()


def _import(modules: Iterable[str]) -> None:
    for module in modules:
        import_module(module)


@cache
def _workers(count: int) -> Workers:
    return Workers(count)


@cache
def _mailbox() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="loadscope-", ignore_cleanup_errors=True)

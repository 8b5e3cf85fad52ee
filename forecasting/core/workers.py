"""Worker processes that fail alone, give way to the pages, and end with their parent."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import LifoQueue
from typing import Any

from forecasting.core.errors import Cancelled, LoadscopeError

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# loky would take the import of torch for a leak, and restart each worker that had just warmed up.
ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.5e9"}
# glibc would hand each freed matrix back to the system, and fault its pages in again for the next.
KEPT_HEAP = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
IDLE_SECONDS = 3600
ATTEMPTS = 2  # a process may be ended for another's fault, as when memory runs out


class Workers(ThreadPoolExecutor):
    """Each thread hands its task to a process, and waits.

    Every process has an executor of its own, as a shared one fails all its tasks when one ends.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count, "worker")
        self._all = [Worker() for _ in range(count)]
        self._idle: LifoQueue[Worker] = LifoQueue()  # the last one used is the warmest
        for worker in self._all:
            self._idle.put(worker)
        atexit.register(self.close)  # loky fails to tidy up once modules are being unloaded

    def submit(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        return super().submit(self._run, partial(function, *args, **keywords))

    def close(self) -> None:
        """End the processes now, whatever they are doing."""
        self.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _run(self, task: Callable[[], Any]) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(task)
        finally:
            self._idle.put(worker)


class Worker:
    """One process, started when it is first needed and replaced if it ends."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._closed = False
        self._lock = threading.Lock()

    def run(self, task: Callable[[], Any]) -> Any:
        for _ in range(ATTEMPTS):
            try:
                return self._start(task).result()
            except BrokenExecutor as error:
                self._executor, cause = None, error
        raise LoadscopeError(
            "The process doing this work ended twice. The machine may be short of memory."
        ) from cause

    def close(self) -> None:
        with self._lock:
            self._closed = True
            executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)

    def _start(self, task: Callable[[], Any]) -> Future[Any]:
        import loky

        with self._lock:
            if self._closed:
                raise Cancelled
            self._executor = self._executor or loky.ProcessPoolExecutor(
                1,
                timeout=IDLE_SECONDS,
                initializer=_settle_in,
                initargs=[os.getpid()],
                env=ONE_THREAD | ROOM_TO_GROW | KEPT_HEAP,
            )
            return self._executor.submit(task)


def _settle_in(parent: int) -> None:
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    atexit.register(gc.freeze)  # the parent waits for the exit, which need free nothing
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def _end_with(parent: int) -> None:
    """The process itself is watched, since on Windows `os.getppid()` outlives it."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import Cancelled, LoadscopeError, SettingError
from forecasting.core.pool import Pool, RemoteProgress
from forecasting.core.progress import silent


@pytest.mark.slow
@pytest.mark.parametrize("name", ["serial", "pool:2"])
def test_results_keep_the_order_of_the_tasks(name):
    def square(number, progress=silent):
        return number**2

    squares = [number**2 for number in range(50)]
    assert list(open_backend(name).map(square, range(50))) == squares
    assert list(open_backend(name).watch(square, range(50), silent)) == squares


@pytest.mark.slow
def test_a_job_reports_progress_and_stops_when_cancelled():
    def long_job(progress):
        for _ in range(6000):
            progress(0.5, "halfway", [1, 2])
            time.sleep(0.01)

    job = Pool(2).submit(long_job)
    while not job.status.fraction:
        time.sleep(0.02)
    assert job.status.partial == [1, 2]
    job.cancel()
    with pytest.raises(Cancelled):
        job.future.result()


def test_an_unknown_back_end_lists_the_known():
    with pytest.raises(SettingError, match="serial, pool"):
        open_backend("gpu")


def test_a_progress_file_that_is_in_use_fails_nothing(monkeypatch):
    def in_use(*args, **keywords):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr("forecasting.core.pool.REPORT_SECONDS", 0)
    progress = RemoteProgress()
    progress(0.25)
    assert progress.read().fraction == 0.25
    with monkeypatch.context() as windows:
        for operation in ("replace", "read_bytes", "unlink"):
            windows.setattr(Path, operation, in_use)
        progress(0.5)
        assert progress.read().fraction == 0.25
        progress.close()
    progress(0.75)
    assert progress.read().fraction == 0.75


@pytest.mark.slow
def test_a_worker_that_ends_costs_no_other_job_its_work(tmp_path):
    def patient(progress):
        while not (tmp_path / "go").exists():
            progress(0.5, partial=os.getpid())
            time.sleep(0.01)
        return os.getpid()

    def unlucky(progress):
        if not (tmp_path / "ended").exists():
            (tmp_path / "ended").touch()
            os._exit(1)
        return "done"

    pool = Pool(2)
    bystander = pool.submit(patient)
    try:
        while not (process := bystander.status.partial):
            time.sleep(0.02)
        with pytest.raises(LoadscopeError, match="short of memory"):
            pool.submit(lambda progress: os._exit(1)).future.result()
        assert pool.submit(unlucky).future.result() == "done"
    finally:
        (tmp_path / "go").touch()
    assert bystander.future.result() == process


BUSY_PARENT = """
import os, time
from forecasting.core.pool import Pool

def work(progress):
    os.getppid = lambda parent=os.getppid(): parent  # as on Windows
    progress(0.5, partial=os.getpid())
    time.sleep(60)

job = Pool(1).submit(work)
while not job.status.partial:
    time.sleep(0.02)
print(job.status.partial, flush=True)
input()
os._exit(0)
"""


@pytest.mark.slow
def test_a_busy_worker_ends_with_its_parent():
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", BUSY_PARENT], text=True, **pipes) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        print(file=parent.stdin, flush=True)
    deadline = time.monotonic() + 40
    with suppress(psutil.NoSuchProcess):
        while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)

import time

import pytest

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import Cancelled, SettingError
from forecasting.core.pool import Pool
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

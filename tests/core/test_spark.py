import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import forecasting
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import LoadscopeError, MissingExtraError
from forecasting.core.spark_cluster import local_cluster
from tests.fleet.feeders import feeders
from tests.made_up import town

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(workers=2, port=0) as running:
        yield running


@pytest.mark.slow
def test_a_cluster_gives_the_same_backtest_as_one_process(cluster):
    serial, spark = (
        forecasting.backtest(town(40), ["auto", "pso-lssvr"], days=3, backend=backend)
        for backend in ("serial", cluster.url)
    )
    assert not spark.failures
    pd.testing.assert_frame_equal(serial.table, spark.table, check_exact=True)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_cluster_gives_the_same_fleet_as_one_process(cluster):
    serial, spark = (
        forecasting.forecast(feeders(), series="all", total="Total", backend=backend)
        for backend in ("serial", cluster.url)
    )
    assert spark.series.nunique() == 4
    pd.testing.assert_frame_equal(serial, spark, check_exact=True)


@pytest.mark.slow
def test_tasks_finish_when_a_worker_ends_mid_run(cluster, tmp_path):
    def task(number):
        with (tmp_path / str(number)).open("a") as attempts:
            attempts.write("x")
        while not (tmp_path / "go").exists():
            time.sleep(0.05)
        return number**2

    with ThreadPoolExecutor(1) as thread:
        results = thread.submit(list, open_backend(cluster.url).map(task, range(6)))
        try:
            deadline = time.monotonic() + 180
            while len(list(tmp_path.iterdir())) < 2:  # until each worker holds a task
                assert time.monotonic() < deadline
                time.sleep(0.05)
            cluster.workers[0].terminate()
            cluster.workers[0].wait()
        finally:
            (tmp_path / "go").touch()
        assert results.result() == [number**2 for number in range(6)]
    assert "xx" in [file.read_text() for file in tmp_path.iterdir()]


@pytest.mark.slow
def test_a_second_cluster_on_the_same_port_is_refused(cluster):
    port = int(cluster.url.rpartition(":")[2])
    with pytest.raises(LoadscopeError, match="not free"), local_cluster(port=port):
        pass


def test_without_java_or_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(MissingExtraError, match="Java 17"):
        open_backend("local[2]")
    monkeypatch.setattr("forecasting.core.spark.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\.\[spark\]"):
        open_backend("local[2]")


@pytest.mark.parametrize(
    ("said", "problem"),
    [
        (b'java version "1.8.0_411"', "this machine's is 8"),
        (b'openjdk version "11.0.22" 2024-01-16', "this machine's is 11"),
        (b"Unable to locate a Java Runtime.", "none was found"),
    ],
)
def test_a_java_that_spark_cannot_use_is_named(monkeypatch, said, problem):
    monkeypatch.setattr("shutil.which", lambda name, path: name)
    monkeypatch.setattr("subprocess.run", lambda *_, **__: SimpleNamespace(stderr=said))
    with pytest.raises(MissingExtraError, match=problem):
        open_backend("local[2]")


def test_windows_is_given_sparks_own_batch_file(monkeypatch):
    def start(command, **options):
        raise FileExistsError(command[0])

    monkeypatch.setattr("forecasting.core.spark_cluster.require_spark", lambda: None)
    windows = SimpleNamespace(platform="win32", executable="python.exe")
    monkeypatch.setattr("forecasting.core.spark_cluster.sys", windows)
    monkeypatch.setattr("forecasting.core.spark_cluster.subprocess", SimpleNamespace(Popen=start))
    with pytest.raises(FileExistsError) as started, local_cluster(port=0):
        pass
    script = Path(str(started.value))
    assert (script.suffix, script.is_file()) == (".cmd", True)

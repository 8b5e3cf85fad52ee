"""A standalone Spark cluster on this machine, listening on loopback only."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from forecasting.core.errors import LoadscopeError
from forecasting.core.spark import LOOPBACK, require_spark

START_SECONDS = 180
MOST_WORKERS = 64


@dataclass(frozen=True)
class SparkCluster:
    url: str
    master: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def local_cluster(workers: int = 2, port: int = 7077) -> Iterator[SparkCluster]:
    """A master and one-core workers, ready for tasks. Port 0 takes any free port."""
    require_spark()
    port = _claim(port)
    url = f"spark://{LOOPBACK}:{port}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="loadscope-spark-")))
        log = folder / "cluster.log"
        master = stack.enter_context(_daemon("master.Master", log, "--port", str(port)))
        _await(log, "New state: ALIVE", 1, [master])
        options = ("--cores", "1", "--memory", "2g", "--work-dir")
        started = [
            stack.enter_context(_daemon("worker.Worker", log, *options, str(folder / str(n)), url))
            for n in range(workers)
        ]
        _await(log, "Successfully registered with master", workers, [master, *started])
        yield SparkCluster(url, master, started)


@contextmanager
def _daemon(role: str, log: Path, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    import pyspark

    home = Path(pyspark.__file__).parent
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        "PYSPARK_PYTHON": sys.executable,
    }
    script = "spark-class.cmd" if sys.platform == "win32" else "spark-class"
    command = [str(home / "bin" / script), f"org.apache.spark.deploy.{role}"]
    command += ["--host", LOOPBACK, "--webui-port", "0", *arguments]
    with (
        log.open("ab") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        try:
            yield process
        finally:
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children: on Windows, Java is a child of the script and would outlive it."""
    if process.poll() is not None:
        return
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.terminate()
    process.terminate()


def _await(log: Path, phrase: str, count: int, processes: list[subprocess.Popen[bytes]]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while (text := log.read_text(errors="replace")).count(phrase) < count:
        if time.monotonic() > deadline or any(p.poll() is not None for p in processes):
            raise LoadscopeError(f"Spark did not start. It last said: {text.strip()[-300:]}")
        time.sleep(0.2)


def _claim(port: int) -> int:
    """Spark would move to the next port in silence, and the address given out would be wrong."""
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError, OverflowError:
        raise LoadscopeError(f"Port {port} is not free. Choose another with --port.") from None

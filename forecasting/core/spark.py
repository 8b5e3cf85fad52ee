"""Apache Spark as a back end, as in Paper C. It runs the same task code as the local pool."""

import os
import re
import shutil
import socket
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError, MissingExtraError, SettingError
from forecasting.core.workers import ONE_THREAD

LOOPBACK = "127.0.0.1"
OLDEST_JAVA = 17
TASKS_PER_CORE = 8  # in one Spark job; results come back, and can be saved, job by job


def require_spark() -> None:
    if not find_spec("pyspark"):
        raise MissingExtraError('Spark needs an extra: run pip install ".[spark]" in the checkout.')
    if (found := _java_version()) < OLDEST_JAVA:
        problem = f"this machine's is {found}" if found else "none was found"
        raise MissingExtraError(
            f"Spark needs Java {OLDEST_JAVA} or later, and {problem}. Install one, such as "
            "Temurin, and point JAVA_HOME at it."
        )


def _java_version() -> int:
    """Of the Java that Spark would start; 0 if there is none. A Mac has a `java` even then."""
    home = os.environ.get("JAVA_HOME")
    if not (java := shutil.which("java", path=str(Path(home, "bin")) if home else None)):
        return 0
    said = subprocess.run([java, "-version"], capture_output=True, check=False).stderr
    version = re.search(rb'version "(?:1\.)?(\d+)', said)
    return int(version[1]) if version else 0


class Spark(Backend):
    """`master` is `spark://HOST:PORT` or `local[N]`."""

    def __init__(self, master: str) -> None:
        require_spark()
        self.master = master

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        # PySpark warns about pandas 3 for its DataFrame API, which is not used here.
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        context, waiting = _context(self.master), iter(tasks)
        while batch := list(islice(waiting, TASKS_PER_CORE * context.defaultParallelism)):
            yield from context.parallelize(batch, len(batch)).map(function).collect()


@cache
def _context(master: str) -> Any:
    from pyspark import SparkConf, SparkContext

    config = SparkConf().setMaster(master).setAppName("Loadscope")
    config.setAll([("spark.ui.enabled", "false"), ("spark.ui.showConsoleProgress", "false")])
    config.set("spark.log.level", "OFF")
    config.setExecutorEnv(pairs=list(ONE_THREAD.items()))
    address = LOOPBACK if master.startswith("local") else _address_towards(master)
    config.setAll([("spark.driver.host", address), ("spark.driver.bindAddress", address)])
    os.environ.setdefault("SPARK_LOCAL_IP", address)
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if running := SparkContext._active_spark_context:  # a process may hold only one
        running.stop()
        _context.cache_clear()
    return SparkContext(conf=config)


def _address_towards(master: str) -> str:
    """This machine as the cluster sees it. Spark itself would retry a dead master for a minute."""
    try:
        url = urlsplit(master)
        with socket.create_connection((url.hostname, url.port or 7077), timeout=5) as connection:
            return str(connection.getsockname()[0])
    except ValueError:
        raise SettingError(f"Give the Spark master as spark://HOST:PORT, not '{master}'.") from None
    except OSError:
        raise LoadscopeError(
            f"No Spark master answers at {master}. `loadscope cluster` starts one."
        ) from None

"""A study of many series: a morning's update, and the step from 200 series to 2,000.

python -m benchmarks.fleet_study DATA_FOLDER

The series are those of `benchmarks.fleet`, and the method is `auto`. Each figure is of whole
commands, start-up included.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil

from benchmarks.fleet import feeders
from benchmarks.report import Measurement, show

COPIES, MORNINGS = 10, 3
FIRST, UPDATE = "the first forecast", "a morning's update"
SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    cpu: float  # with the workers'
    gigabytes: float  # the most that the command and its workers held at once


def cost(*words: object) -> Cost:
    command, started = [sys.executable, "-m", "forecasting", *map(str, words)], time.perf_counter()
    cpu: dict[int, float] = {}
    most = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):  # one has just ended
                family = [process, *process.children(recursive=True)]
                most = max(most, sum(each.memory_info().rss for each in family))
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, sum(cpu.values()), most / 2**30)


def copied(table: pd.DataFrame) -> pd.DataFrame:
    """Ten times the series, each copy with noise of its own."""
    rng = np.random.default_rng(0)
    copies = [table * rng.normal(1, 0.01, table.shape) for _ in range(COPIES)]
    return pd.concat([each.add_suffix(f"-{n}") for n, each in enumerate(copies)], axis=1).round(3)


def mornings(table: pd.DataFrame, scratch: Path, count: int) -> dict[str, Cost]:
    """The update is the median of `count` mornings."""
    study, rows, out = (scratch / f"{table.shape[1]}.{end}" for end in ("study", "csv", "out.csv"))
    table[: -MORNINGS * 24].to_csv(rows)
    made = cost("study", study, rows, "--series=all", "--total=Total")
    first, later = cost("forecast", study, f"--out={out}"), []
    for day in range(-MORNINGS, count - MORNINGS):
        table[day * 24 :][:24].to_csv(rows)
        later.append(cost("forecast", study, rows, f"--out={out}"))
    return {"making the study": made, FIRST: first, UPDATE: sorted(later)[count // 2]}


def ratio(work: str, one: Cost, other: Cost, at_most: float) -> Measurement:
    detail = (
        f"{one.seconds:.1f} s over {other.seconds:.1f} s; {one.cpu / other.cpu:.2f} in CPU time"
    )
    return Measurement(work, one.seconds / other.seconds, "x", at_most, detail=detail)


def measure(folder: Path) -> Iterator[Measurement]:
    table = feeders(folder).pivot(index="timestamp", columns="series", values="load")
    with tempfile.TemporaryDirectory() as scratch:
        few = mornings(table, Path(scratch), MORNINGS)
        yield ratio(f"200 series: {UPDATE} over {FIRST}", few[UPDATE], few[FIRST], 0.2)
        many = mornings(copied(table), Path(scratch), 1)  # so long a run varies little
    yield ratio(f"2,000 series: {UPDATE} over {FIRST}", many[UPDATE], many[FIRST], 0.2)
    for work in few:
        yield ratio(f"2,000 series over 200: {work}", many[work], few[work], COPIES)
    small, large = (max(each.gigabytes for each in costs.values()) for costs in (few, many))
    yield Measurement("Memory, 2,000 series over 200", large / small, "x", COPIES)
    yield Measurement("Memory with 2,000 series, workers included", large, "GB", at_most=4)


if __name__ == "__main__":
    show(measure(Path(sys.argv[1])))

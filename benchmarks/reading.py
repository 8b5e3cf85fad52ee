"""Published files, speed against pandas, and the limits: `python -m benchmarks.reading DATA`.

DATA holds `formats/`, with `expected.json`. The large files need 1 GB of temporary space and
2 GB of memory. Name parts after DATA (`formats`, `speed`, `limits`) to run only those.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import Measurement, show
from forecasting.data.reading import read

YEAR = 365 * 288  # rows at 5 minutes
REFUSAL_SECONDS = 5
# Run through a small parent, since a child's peak memory starts at its parent's.
LAUNCHER = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Inspection:
    status: int
    message: str
    seconds: float
    megabytes: float


def inspect(*words: str | Path) -> Inspection:
    """`loadscope inspect` in a process of its own, start-up included."""
    command = [sys.executable, "-c", LAUNCHER, str(Path(sys.executable).with_name("loadscope"))]
    started = time.perf_counter()
    done = subprocess.run([*command, "inspect", *words], capture_output=True, text=True)
    seconds, peak = time.perf_counter() - started, int(done.stdout)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Inspection(done.returncode, done.stderr.strip(), seconds, megabytes)


def mismatches(case: dict[str, Any], out: Path) -> list[str]:
    table = pd.read_csv(out, index_col="timestamp", parse_dates=True)
    load = table["load"].dropna()
    holds = {
        "first": load.index[0] == pd.Timestamp(case["first"]),
        "last": load.index[-1] == pd.Timestamp(case["last"]),
        "step": (np.diff(table.index) == pd.Timedelta(minutes=case["step_minutes"])).all(),
        "mean": np.isclose(load.mean(), case["mean"], rtol=0.005),
        "factors": len(table.columns) - 1 >= case.get("factors", 0),
        **{at: abs(load.get(at, np.nan) - value) < 1e-3 for at, value in case["values"].items()},
    }
    return [name for name, held in holds.items() if not held]


def formats(folder: Path, scratch: Path) -> Iterator[Measurement]:
    cases, held = json.loads((folder / "expected.json").read_text()), 0
    for case in cases:
        out, files = scratch / "tidy.csv", [folder / name for name in case["files"]]
        run = inspect(*files, *case["options"], "--out", out)
        wrong = [run.message] if run.status else mismatches(case, out)
        held += not wrong
        verdict = f"**wrong**: {', '.join(wrong)}" if wrong else "as expected"
        yield Measurement(case["name"], run.seconds, "s", detail=verdict)
    yield Measurement("Published files read as expected", held, at_least=len(cases))


def clean_csv(path: Path, rows: int, factors: int, decimals: int = 2) -> Path:
    """Load at 5 minutes, with factors of one digit before the point."""
    rng = np.random.default_rng(0)
    stamps = pd.date_range("2000-01-01", periods=rows, freq="5min").astype(str)
    load = 1000 - 300 * np.cos(np.arange(rows) * 2 * np.pi / 288) + rng.normal(0, 10, rows)
    # Formatting every cell would take longer than the measurements.
    blocks = rng.uniform(0, 9, (997, factors))
    tails = ["".join(f",{value:.{decimals}f}" for value in block) for block in blocks]
    with path.open("w") as file:
        file.write(",".join(["timestamp", "load", *(f"price {n}" for n in range(factors))]) + "\n")
        for row, (stamp, value) in enumerate(zip(stamps, load, strict=True)):
            file.write(f"{stamp},{value:.2f}{tails[row % len(tails)]}\n")
    return path


def speed(scratch: Path) -> Iterator[Measurement]:
    for rows in (8760, YEAR, 20 * YEAR):
        path = clean_csv(scratch / "clean.csv", rows, 3)
        repeats = 3 if rows > YEAR else 15
        # CPU time: on a busy machine, the shorter run is the less likely to be interrupted.
        ours, theirs = (
            min(timeit.repeat(partial(f, path), timer=time.process_time, repeat=repeats, number=1))
            for f in (read, pd.read_csv)
        )
        yield Measurement(
            f"A clean CSV of {rows:,} rows against `pandas.read_csv`",
            ours / theirs,
            "x",
            at_most=3,
            detail=f"{1000 * ours:,.1f} ms against {1000 * theirs:,.1f} ms",
        )


def limits(scratch: Path) -> Iterator[Measurement]:
    def measured(work: str, path: Path, *, refused: bool = False) -> Measurement:
        run = inspect(path)
        if run.status != 2 * refused:
            raise RuntimeError(f"{work}: exit status {run.status}. {run.message}")
        detail = f"{path.stat().st_size / 1e6:,.1f} MB of file, {run.megabytes:,.0f} MB of memory"
        target = REFUSAL_SECONDS if refused else None
        return Measurement("Refuse " * refused + work, run.seconds, "s", target, detail=detail)

    path, packed = scratch / "large.csv", scratch / "large.zip"
    yield measured("A day at 5 minutes", clean_csv(path, 288, 3))
    yield measured("10 years at 5 minutes", clean_csv(path, 10 * YEAR, 3))
    yield measured("20 years at 5 minutes", clean_csv(path, 20 * YEAR, 3))
    yield measured("200 MB", clean_csv(path, 1_000_000, 18, decimals=8))
    yield measured("1,000 columns of 8,760 rows", clean_csv(path, 8760, 998))
    yield measured("25 million cells", clean_csv(path, 250_000, 98, decimals=1))
    yield measured("50 million cells", clean_csv(path, 500_000, 98, decimals=1))
    yield measured("70 million cells", clean_csv(path, 700_000, 98, decimals=0), refused=True)
    yield measured("5,000 columns", clean_csv(path, 1000, 4998), refused=True)
    with clean_csv(path, YEAR, 0).open("a") as file:
        file.write("2190-01-01 00:00:00,1000\n")
    yield measured("a stray date in 2190", path, refused=True)
    os.truncate(path, 10**9)
    yield measured("1 GB", path, refused=True)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(path, path.name)
    yield measured("a zip of 1 GB unpacked", packed, refused=True)


def measure(data: Path, parts: list[str]) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        every = {
            "formats": formats(data / "formats", scratch),
            "speed": speed(scratch),
            "limits": limits(scratch),
        }
        for part in parts or every:
            yield from every[part]


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:]))

"""Published files, speed against pandas, and the limits: `python -m benchmarks.reading DATA`.

DATA holds folders of exports, each with an `expected.json`; several may be given. The large files
need 1 GB of temporary space and 2 GB of memory. Name parts after DATA (`formats`, `speed`,
`limits`) to run only those.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
import zipfile
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.report import Measurement, show
from forecasting.core.errors import DataError
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import FILE_OPTIONS
from forecasting.data.reading import Question, read, tidy
from forecasting.shell.files import add_file_options, read_options

YEAR = 365 * 288  # rows at 5 minutes
PARTS = ("formats", "speed", "limits")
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


def mismatches(case: dict[str, Any], data: Dataset) -> list[str]:
    """The facts of a case that the reading does not bear out. A case states any of them."""
    table = tidy(data).set_index("timestamp")
    load, tolerance = table["load"].dropna(), case.get("tolerance", 1e-3)
    air = next(
        (table[n] for n, f in data.factors.items() if f.kind == "temperature"), load * np.nan
    )
    facts = {
        "first": f"{load.index[0]:%Y-%m-%d %H:%M}",
        "last": f"{load.index[-1]:%Y-%m-%d %H:%M}",
        "step_minutes": data.step.total_seconds() / 60,
        "rows": len(table[load.index[0] : load.index[-1]]),
        "unit": data.unit,
    }
    holds = {name: case.get(name, fact) == fact for name, fact in facts.items()}
    holds["mean"] = np.isclose(load.mean(), case.get("mean", load.mean()), rtol=0.005)
    holds["factors"] = len(table.columns) - 1 >= case.get("factors", 0)
    for key, column in (("values", load), ("points", load), ("temperature_points", air)):
        for at, value in case.get(key, {}).items():
            found, expected = column.get(at, np.nan), np.nan if value is None else value
            holds[f"{key} at {at}"] = np.isclose(found, expected, 0, tolerance, equal_nan=True)
    return [name for name, held in holds.items() if not held]


def verdict(
    case: dict[str, Any], folder: Path, words: list[str], may_ask: bool
) -> tuple[bool, str]:
    """Whether the case holds, at once or after one of the answers to one question."""
    parser = ArgumentParser()
    add_file_options(parser)
    args = parser.parse_args([*(str(folder / name) for name in case["files"]), *words])
    try:
        wrong = mismatches(case, read(args.files, read_options(args)).dataset)
    except Question as question:
        for answer in question.answers if may_ask else ():
            choice = f"{FILE_OPTIONS[question.option].flag}={answer}"
            if verdict(case, folder, [*words, choice], may_ask=False)[0]:
                return True, f"as expected, after one question: `{choice}`"
        wrong = [str(question)]
    except DataError as error:
        wrong = [str(error)]
    return not wrong, f"**wrong**: {', '.join(wrong)}" if wrong else "as expected"


def formats(folders: list[Path]) -> Iterator[Measurement]:
    for listing in sorted(path for folder in folders for path in folder.rglob("expected.json")):
        cases, held, asked = json.loads(listing.read_text()), 0, 0
        for case in cases:
            started = time.process_time()
            holds, detail = verdict(case, listing.parent, case["options"], may_ask=True)
            held, asked = held + holds, asked + ("one question" in detail)
            yield Measurement(case["name"], time.process_time() - started, "s", detail=detail)
        name, detail = f"Read as expected in `{listing.parent.name}`", f"{asked} after a question"
        yield Measurement(name, held, at_least=len(cases), detail=detail)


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
    yield measured("6,000 columns", clean_csv(path, 1000, 5998), refused=True)
    with clean_csv(path, YEAR, 0).open("a") as file:
        file.write("2190-01-01 00:00:00,1000\n")
    yield measured("a stray date in 2190", path, refused=True)
    os.truncate(path, 10**9)
    yield measured("1 GB", path, refused=True)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(path, path.name)
    yield measured("a zip of 1 GB unpacked", packed, refused=True)


def measure(folders: list[Path], parts: list[str]) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        every = {
            "formats": formats(folders),
            "speed": speed(scratch),
            "limits": limits(scratch),
        }
        for part in parts or every:
            yield from every[part]


if __name__ == "__main__":
    parts = [word for word in sys.argv[1:] if word in PARTS]
    show(measure([Path(word) for word in sys.argv[1:] if word not in PARTS], parts))

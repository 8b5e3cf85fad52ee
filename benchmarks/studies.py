"""How long a study takes to change, on ten years of 5-minute data.

python -m benchmarks.studies
"""

import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import Measurement, show, timed
from forecasting.data.reading import ReadOptions, Upload, read
from forecasting.study.file import StudyFile
from forecasting.study.study import Study

DAYS, SLOTS, REPEATS = 3653, 288, 5


def made_up(days: int) -> pd.DataFrame:
    rng, phase = np.random.default_rng(0), np.arange(days * SLOTS) * 2 * np.pi / SLOTS
    columns = {
        "timestamp": pd.date_range("2015-01-01", periods=len(phase), freq="5min"),
        "load (MW)": (900 - 200 * np.cos(phase) + rng.normal(0, 9, len(phase))).round(1),
        "temperature (°C)": (12 - 4 * np.cos(phase - 1) + rng.normal(0, 1, len(phase))).round(1),
    }
    return pd.DataFrame(columns)


def measurements(path: Path) -> Iterator[Measurement]:
    table, options, turn = made_up(DAYS + REPEATS), ReadOptions(), count()
    files = [Upload("history.csv", table[: DAYS * SLOTS].to_csv(index=False).encode())]
    study, file = Study.of_files(files, options, read(files).dataset), StudyFile(path)
    seconds, _ = timed(lambda: file.create(study))
    yield Measurement("Save a new study", seconds, "s", detail=f"{path.stat().st_size >> 20} MB")
    yield Measurement("Open it", timed(lambda: Study.open(path), REPEATS)[0], "s")

    def limit(study: Study) -> Study:
        return study.with_limit(next(turn))

    def holiday(study: Study) -> Study:
        day = date(2020, 1, 1) + timedelta(next(turn))
        return study.read_with({"holidays": (*study.options.holidays, day)})

    def morning(study: Study) -> Study:
        return study.with_rows(table[study.data.end :][:SLOTS])[0]

    for work, change, target in (
        ("Save a limit", limit, 0.1),
        ("Save a holiday", holiday, 0.1),
        ("Add a day's rows", morning, None),
    ):
        times = [timed(partial(file.update, change, work))[0] for _ in range(REPEATS)]
        yield Measurement(work, float(np.median(times)), "s", at_most=target)
    seconds, _ = timed(lambda: Study.update(path, limit), REPEATS)
    yield Measurement("Open it and save a limit", seconds, "s", at_most=0.1)
    yield Measurement("Undo", timed(file.undo)[0], "s")
    seconds, _ = timed(lambda: file.update(lambda s: s.read_with({"country": "DE"}), "Read again"))
    yield Measurement("Read its files again", seconds, "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        show(measurements(Path(folder, "long.study")))

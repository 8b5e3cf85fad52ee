"""Are the stated chances true? `python -m benchmarks.risk DATA_FOLDER [SET...]`

Each day of a backtest year is forecast from weather that has been given a typical error. The
outlook then names the limits with a 10%, 50% and 90% chance, and we count how often they fell.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import Measurement, show
from forecasting.core import metrics
from forecasting.data.dataset import Dataset
from forecasting.data.reading import read
from forecasting.evaluation.plan import Plan
from forecasting.methods.bands import LEVELS
from forecasting.methods.contract import Context
from forecasting.methods.record import Issued, Record
from forecasting.methods.registry import DEFAULT, METHODS
from forecasting.methods.run import Run, run_method
from forecasting.outlook.outlook import error_paths, widened
from forecasting.outlook.request import Request
from forecasting.outlook.risk import Day
from forecasting.outlook.weather_error import TYPICAL_ERROR, in_other_weather, unit_noise

SETS = ("victoria", "isone")
CHANCES = (0.1, 0.5, 0.9)
DAYS = 364


def misinformed(run: Run, rng: np.random.Generator) -> Run:
    """The same run, given a weather forecast in place of the weather that came."""
    noise = partial(unit_noise, rng, 1, step=run.view.step)
    view = next(in_other_weather(run.view, noise, TYPICAL_ERROR))
    issued = Issued(view.origin, run.model.predict(view), run.model.difficulty(view))
    return replace(run, view=view, record=Record((*run.record.issued[:-1], issued)))


def calibration(name: str, data: Dataset) -> Iterator[Measurement]:
    plan, rng = Plan(DAYS), np.random.default_rng(1)
    origins, method = plan.origins(data), METHODS[DEFAULT].method
    passed, covered, hours = [], [], []
    for run in run_method(method, data, plan.schedule(data), origins[0], origins[-1], Context()):
        actual = data.actual[run.view.origin :][: data.slots]
        if np.isnan(actual).mean() > 0.1:
            continue
        run = misinformed(run, rng)
        errors, own = error_paths(run, Request())
        days = [Day(data, run.view.origin, run.forecast, paths) for paths in (errors, own)]
        peaks = [day.paths.max(axis=1) for day in days]
        passed.append([np.nanmax(actual) > np.quantile(peaks, 1 - c, axis=1) for c in CHANCES])
        bands = (widened(run, errors, own, LEVELS), run.quantiles())
        covered.append([metrics.coverage(actual, *band) for band in bands])
        stated = days[0].peak_hours
        hours.append((stated.idxmax() == days[0].times[np.nanargmax(actual)].hour, stated.max()))
    for chance, (share, unaware) in zip(CHANCES, 100 * np.mean(passed, axis=0), strict=True):
        # Two and a half standard errors of a share of so many days.
        room = round(250 * np.sqrt(chance * (1 - chance) / len(passed)))
        yield Measurement(
            f"{name}: days past the {chance:.0%} limit",
            share,
            "%",
            at_least=100 * chance - room,
            at_most=100 * chance + room,
            detail=f"{unaware:.1f}% with the weather taken as certain",
        )
    share, unaware = np.mean(covered, axis=0)
    detail = f"{unaware:.1f}% with the weather taken as certain"
    yield Measurement(f"{name}: load in the 80% band", share, "%", 85, 75, detail)
    right, claimed = 100 * np.mean(hours, axis=0)
    yield Measurement(
        f"{name}: peak in the likeliest hour", right, "%", detail=f"{claimed:.1f}% stated"
    )


def measure(folder: Path, sets: Sequence[str] = SETS) -> Iterator[Measurement]:
    for name in sets:
        yield from calibration(name, read(folder / "benchmark" / f"{name}.csv").dataset)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    show(measure(Path(sys.argv[1]), sys.argv[2:] or SETS))

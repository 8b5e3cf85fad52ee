"""Paper C's experiment: six days train and the seventh is forecast, one step at a time.

The paper decomposes the whole week, test day included, so its inputs hold the future. That is
run here, labelled leaky, beside a causal form that decomposes only what precedes each step.
"""

import time
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.backends import Backend, Serial
from forecasting.data.dataset import Dataset
from forecasting.learners.base import Holdout, Learner, Resources, mean_error
from forecasting.learners.forest import Forest
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.search import Optimum, minimize
from forecasting.papers import diagrams, material
from forecasting.papers.claims import TIME_TIE, Claim, Measure, gain
from forecasting.papers.exhibits import Cell, Chart, PaperTable
from forecasting.papers.experiment import Material, Paper, Reading, Results, Trial, TrialResult
from forecasting.papers.paper_c_series import (
    WARM_UP_DAYS,
    WEEK,
    LaggedSeries,
    decomposition_charts,
    known_load,
    mode_groups,
    whole_load,
)
from forecasting.papers.scoring import FLAT_LINE, Forecasts
from forecasting.papers.tasks import Task

STEP = timedelta(minutes=15)
SYSTEM, ON_MODES, TUNED, PLAIN = "VMD-BA-RF", "VMD-RF", "BA-RF", "RF"
TIMED_ITERATIONS = 1  # after the first population; the paper's 100 would take an hour

TEST_DAY = Reading(
    "test-day",
    "Tuned on the test day",
    "The whole week is decomposed, test day included, as the paper states. It names no validation "
    "data, so the bats minimise the test day's MAE, for BA-RF as for VMD-BA-RF.",
    looks_ahead=True,
)
TRAINING_DAYS = Reading(
    "training-days",
    "Tuned on the training days",
    "The whole week is decomposed, test day included, as the paper states. The bats minimise the "
    "MAE on the latest fifth of the training rows.",
    looks_ahead=True,
)
CAUSAL = Reading(
    "causal",
    "Causal",
    f"Each step decomposes only the {WARM_UP_DAYS} days before it, as a forecaster in service "
    "must. The bats minimise the MAE on the latest fifth of the training rows.",
    in_paper=False,
)

INPUTS = "The paper names no inputs; these are the last four values."
BEST = Claim(
    "VMD-BA-RF is the best of the four",
    "MAE 31.99 MW",
    "MAE below the closest rival's (%)",
    INPUTS,
    superlative=True,
)
MODES_HELP = Claim("VMD-RF beats RF", "stated", "MAE below RF's (%)", INPUTS)
BATS_HELP = Claim(
    "Bat tuning improves the forest",
    "stated",
    "MAE below the untuned forest's (%)",
    "The untuned forest has the usual 100 trees and tries a third of the inputs.",
)
MAPE = Claim(
    "VMD-BA-RF's MAPE is 0.60%",
    "0.60%",
    "MAPE (%)",
    above=-np.inf,
    below=0.605,
    tie=0,
    needs_own_data=True,
)
CROWDING = Claim(
    "At K = 7, modes 4 to 7 crowd together",
    "as a figure",
    "Their gaps below those of modes 1 to 3 (%)",
    seeded=False,
    needs_own_data=True,
)
SPARK = Claim(
    "The bat search is faster on Spark",
    "clearly faster",
    "Time below the serial search's (%)",
    "It depends on the cores that are free.",
    tie=TIME_TIE,
    seeded=False,
)


@dataclass(frozen=True, eq=False)
class Forests:
    """One series, forecast by an untuned forest, a tuned one, and one that learns its changes."""

    untuned: Array
    tuned: Array
    on_changes: Array
    search: Optimum


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, STEP)
    usable = material.usable_starts(data, WEEK, warm_up=WARM_UP_DAYS, test=1)
    mondays = [start for start in usable if material.date_of(data, start).weekday() == 0]
    start = (material.starting_on(data, mondays, 1, 13) or mondays or usable)[-1]
    protocol = (
        f"Load every {data.step // timedelta(minutes=1)} minutes, "
        f"{material.span_text(data, start, start + WEEK)}: six days train and the seventh is "
        "forecast one step ahead."
    )
    return Material(data.between(start - WARM_UP_DAYS, start + WEEK), protocol)


def run(data: Dataset, trial: Trial) -> Results:
    return {reading: _run(data, reading, part) for reading, part in trial.each(trial.readings)}


def time_spark(data: Dataset, trial: Trial, cluster: Backend | None) -> TrialResult:
    """The start of each group's search, with its bats scored serially and then on the cluster.

    Every bat grows its own forest, as in the paper. Elsewhere, forests share their trees, which
    gives the same costs and leaves almost no work to spread.
    """
    if cluster is None:
        return TrialResult({SPARK: "It needs a Spark back end and cores to spare."})

    def search(task: Task, backend: Backend, trial: Trial) -> tuple[float, Optimum]:
        forest, bats = _forest(trial), _bats(trial).changed({"iterations": TIMED_ITERATIONS})
        holdout = Holdout(*task.validation, mean_error, Resources(trial.seed, backend=backend))
        started = time.perf_counter()
        objective = Learner.objective(forest, holdout)
        best = minimize(bats, objective, forest.space(task.train), seed=trial.seed)
        return time.perf_counter() - started, best

    tasks = {name: series.task for name, series in mode_groups(data, leaky=False).items()}
    for backend in (Serial(), cluster):  # so that neither is charged for its imports
        search(tasks["R1"], backend, Trial(quick=True))
    rows: list[tuple[Cell, ...]] = []
    totals, identical = np.zeros(2), True
    for name, task in tasks.items():
        (serial, here), (spark, there) = (search(task, b, trial) for b in (Serial(), cluster))
        same = np.array_equal(here.curve, there.curve) and np.array_equal(here.x, there.x)
        rows.append((name, here.evaluations, serial, spark, "yes" if same else "NO"))
        totals, identical = totals + np.array([serial, spark]), identical and same
    columns = ("Group", "Bats scored", "Serial (s)", "Spark (s)", "Identical results")
    measure = gain(totals[1], totals[0]) if identical else "The two gave different results."
    return TrialResult({SPARK: measure}, [PaperTable("Time of the bat search", columns, rows)])


def _run(data: Dataset, reading: Reading, trial: Trial) -> TrialResult:
    load, groups = whole_load(data), mode_groups(data, leaky=reading.looks_ahead)
    whole = _forests(load, reading, trial.during(0, 0.25))
    parts = {
        name: _forests(groups[name], reading, part)
        for name, part in trial.during(0.25, 1).each(groups)
    }
    tested = np.arange(len(data.load) - data.slots, len(data.load))
    by_model = {
        SYSTEM: np.sum([part.tuned for part in parts.values()], axis=0),
        ON_MODES: np.sum([part.untuned for part in parts.values()], axis=0),
        TUNED: whole.tuned,
        PLAIN: whole.untuned,
        "VMD-RF on changes": np.sum([part.on_changes for part in parts.values()], axis=0),
        "RF on changes": whole.on_changes,
        "Last value": load.last_values,
        **material.naive_forecasts(known_load(data), tested, data.slots),
        FLAT_LINE: load.task.flat_line,
    }
    times = data.timestamps[tested]
    forecasts = Forecasts(times, data.actual[tested], data.unit, by_model)
    crowding, decomposition = decomposition_charts(data, leaky=reading.looks_ahead)
    measures: dict[Claim, Measure] = {
        BEST: forecasts.leads("MAE", SYSTEM, (ON_MODES, TUNED, PLAIN)),
        MODES_HELP: forecasts.lead("MAE", ON_MODES, PLAIN),
        BATS_HELP: {
            "on the load": forecasts.lead("MAE", TUNED, PLAIN),
            "on the modes": forecasts.lead("MAE", SYSTEM, ON_MODES),
        },
        MAPE: forecasts.error("MAPE", SYSTEM),
        CROWDING: crowding,
    }
    chosen: list[tuple[Cell, ...]] = [
        (name, *map(int, part.search.x)) for name, part in {"Load": whole, **parts}.items()
    ]
    tables = [
        forecasts.table("Errors on the test day (the forests on changes are not in the paper)"),
        PaperTable("What the bats chose", ("Series", "Trees", "Features per split"), chosen),
    ]
    by_group = [
        Forecasts(times, groups[name].actual, data.unit, {TUNED: part.tuned}).chart(
            f"Forecast of {name}", [TUNED]
        )
        for name, part in parts.items()
    ]
    day = forecasts.chart("Forecasts of the test day", (SYSTEM, ON_MODES, TUNED, PLAIN))
    return TrialResult(measures, tables, [day, *decomposition, _convergence(parts), *by_group])


def _forest(trial: Trial) -> Forest:
    return trial.budget(full=Forest(), quick=Forest(trees=20, most_trees=30))


def _bats(trial: Trial) -> Bats:
    return trial.budget(full=Bats(), quick=Bats(population=5, iterations=6))


def _forests(series: LaggedSeries, reading: Reading, trial: Trial) -> Forests:
    task, forest, done = series.task, _forest(trial), trial.during(1, 1)
    rows = (task.train, series.test_day) if reading == TEST_DAY else task.validation
    objective = forest.objective(Holdout(*rows, mean_error, Resources(trial.seed)))
    search = minimize(
        _bats(trial), objective, forest.space(task.train), seed=trial.seed, progress=trial.progress
    )
    on_changes = series.last_values + series.changes.forecast(forest, done)
    tuned = task.forecast(forest.at(search.x), done)
    return Forests(task.forecast(forest, done), tuned, on_changes, search)


def _convergence(parts: dict[str, Forests]) -> Chart:
    curves = {name: part.search.curve for name, part in parts.items()}
    found = max(int(curve.argmin()) + 1 for curve in curves.values())
    length = len(next(iter(curves.values())))
    caption = f"The last improvement came after {found:,} of {length:,} evaluations."
    x = 1 + np.arange(length)
    return Chart(
        "The bats' convergence", "Evaluations", "MAE (scaled)", x, curves, caption, panels=True
    )


PAPER = Paper(
    "C",
    "Liu Chenglong, Gao Xu and Cao Ming",
    "Short term load forecasting based on VMD and BA optimized random forest",
    system="vmd-ba-rf",
    own_data="an unnamed region's 15-minute load, 13 to 19 January 2014",
    budget="The budget is the published one: 20 bats, 100 iterations and up to 1,000 trees.",
    diagrams=(diagrams.PIPELINE_C, diagrams.FOREST, diagrams.FLOWS["bat"]),
    claims=(BEST, MODES_HELP, BATS_HELP, MAPE, CROWDING, SPARK),
    readings=(TEST_DAY, TRAINING_DAYS, CAUSAL),
    prepare=prepare,
    run=run,
    time_backend=time_spark,
)

"""Paper C's experiment: six days train and the seventh is forecast, one step at a time.

The paper decomposes the whole week, test day included, so its inputs hold the future. That is
run here, labelled leaky, beside a causal form that decomposes only what precedes each step.
"""

import time
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from forecasting.analysis.vmd import VmdSettings, trailing_groups, vmd
from forecasting.core.arrays import Array, Indices
from forecasting.core.backends import Backend, Serial
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.learners.base import Resources, mean_error
from forecasting.learners.forest import Forest
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.search import Optimum, minimize
from forecasting.papers import diagrams, material
from forecasting.papers.claims import Claim, Measure, gain
from forecasting.papers.exhibits import Cell, Chart, PaperTable, figure
from forecasting.papers.experiment import Material, Paper, Trial, TrialResult
from forecasting.papers.scoring import error_table, errors, forecast_chart
from forecasting.papers.tasks import Task

STEP = timedelta(minutes=15)
WEEK, LEAD_DAYS = 7, 3  # the days before the week only fill the first causal windows
RECENT_LAGS = 8
VMD = VmdSettings()
GROUPS = ("R1", "R2", "R3")
LEAKY, CAUSAL = "leaky", "causal"
ERRORS = "Errors; the forests on changes are not in the paper"

BEST = "MAE below the best other's, {} (%)"
MODES_HELP = "MAE below RF's, {} (%)"
MAPE = "MAPE, {} (%)"
TUNING_HELPS = "BA-RF's MAE below RF's (%)"
CROWDING = "gaps of modes 4-7 below those of 1-3 (%)"
SPARK = "time below the serial search's (%)"


@dataclass(frozen=True, eq=False)
class SeriesForecasts:
    """One series, forecast by an untuned forest, a tuned one, and one that learns its changes."""

    actual: Array
    untuned: Array
    tuned: Array
    on_changes: Array
    search: Optimum


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, STEP)
    usable = material.usable_starts(data, WEEK, lead=LEAD_DAYS, test=1)
    mondays = [start for start in usable if material.date_of(data, start).weekday() == 0]
    start = (material.starting_on(data, mondays, 1, 13) or mondays or usable)[-1]
    protocol = (
        f"Load every {data.step // timedelta(minutes=1)} minutes, "
        f"{material.span_text(data, start, start + WEEK)}: six days train and the seventh is "
        "forecast one step ahead. Tuning is checked on the sixth."
    )
    return Material(data.between(start - LEAD_DAYS, start + WEEK), protocol)


def run(data: Dataset, trial: Trial) -> TrialResult:
    load, steps, slots = _load(data), _steps(data), data.slots
    ways = (LEAKY, CAUSAL) if trial.look_ahead else (CAUSAL,)
    series = {"Load": (_pasts(load, steps, slots), load[steps])}
    for way in ways:
        series |= {f"{name}, {way}": rows for name, rows in _groups(data, way).items()}
    parts = {
        name: _forecast(*rows, part)
        for (name, rows), part in zip(series.items(), trial.split(len(series)), strict=True)
    }
    forecasts = {"RF": parts["Load"].untuned, "BA-RF": parts["Load"].tuned}
    yardsticks = {"RF on changes": parts["Load"].on_changes}
    for way in ways:
        groups = [parts[f"{name}, {way}"] for name in GROUPS]
        forecasts[f"VMD-RF, {way}"] = np.sum([part.untuned for part in groups], axis=0)
        forecasts[f"VMD-BA-RF, {way}"] = np.sum([part.tuned for part in groups], axis=0)
        yardsticks[f"VMD-RF on changes, {way}"] = np.sum([p.on_changes for p in groups], axis=0)

    tested = steps[-slots:]
    yardsticks |= {"Last value": load[tested - 1], **material.naive_forecasts(load, tested, slots)}
    actual, times = data.actual[tested], data.timestamps[tested]
    mae, mape = errors("MAE", actual, forecasts), errors("MAPE", actual, forecasts)
    crowding, decomposition = _decomposition(data, ways[0])
    measures: dict[str, Measure] = {TUNING_HELPS: gain(mae["BA-RF"], mae["RF"]), CROWDING: crowding}
    for way in ways:
        system, untuned = f"VMD-BA-RF, {way}", f"VMD-RF, {way}"
        measures[BEST.format(way)] = gain(mae[system], mae[untuned], mae["RF"], mae["BA-RF"])
        measures[MODES_HELP.format(way)] = gain(mae[untuned], mae["RF"])
        measures[MAPE.format(way)] = mape[system]

    tuned: list[tuple[Cell, ...]] = [
        (name, *map(int, part.search.x)) for name, part in parts.items()
    ]
    tables = [
        error_table(ERRORS, actual, forecasts | yardsticks, data.unit),
        PaperTable("What the bats chose", ("Series", "Trees", "Inputs tried at a split"), tuned),
    ]
    shown = {name: parts[name] for name in (f"{group}, {ways[0]}" for group in GROUPS)}
    charts = [
        forecast_chart("The test day", times, actual, forecasts, data.unit),
        *decomposition,
        _convergence(shown),
        *(
            forecast_chart(name, times, part.actual, {"BA-RF": part.tuned}, data.unit)
            for name, part in shown.items()
        ),
    ]
    return TrialResult(measures, tables, charts)


def time_spark(data: Dataset, trial: Trial, cluster: Backend | None) -> TrialResult:
    """The same three searches with each population mapped serially, then over the cluster."""
    if cluster is None:
        return TrialResult({SPARK: "it needs a Spark back end, such as --backend local[2]"})

    def search(task: Task, backend: Backend, trial: Trial) -> tuple[float, Optimum]:
        problem = task.problem(_forest(trial), Resources(trial.seed, backend=backend), mean_error)
        started = time.perf_counter()
        best = minimize(_bats(trial), *problem, seed=trial.seed)
        return time.perf_counter() - started, best

    tasks = {name: _levels(*rows) for name, rows in _groups(data, CAUSAL).items()}
    for backend in (Serial(), cluster):  # so that neither is charged for its imports
        search(tasks["R1"], backend, Trial(quick=True))
    rows: list[tuple[Cell, ...]] = []
    totals, identical = np.zeros(2), True
    for name, task in tasks.items():
        (serial, here), (spark, there) = (search(task, b, trial) for b in (Serial(), cluster))
        same = np.array_equal(here.curve, there.curve) and np.array_equal(here.x, there.x)
        rows.append((name, serial, spark, "yes" if same else "NO"))
        totals, identical = totals + np.array([serial, spark]), identical and same
    columns = ("Group", "Serial (s)", "Spark (s)", "Identical results")
    measure = gain(totals[1], totals[0]) if identical else "the two gave different results"
    return TrialResult({SPARK: measure}, [PaperTable("Time of the bat search", columns, rows)])


def _task(pasts: Array, target: Array) -> Task:
    """From each step's preceding day: the latest values, yesterday's, and the time of day."""
    slots = pasts.shape[1]
    table = np.column_stack([pasts[:, -RECENT_LAGS:], pasts[:, 0], np.arange(len(pasts)) % slots])
    return Task.of(table, target, len(pasts) - slots)


def _levels(pasts: Array, target: Array) -> Task:
    return _task(pasts[:, 1:], target)


def load_task(data: Dataset) -> Task:
    load, steps = _load(data), _steps(data)
    return _levels(_pasts(load, steps, data.slots), load[steps])


def _load(data: Dataset) -> Array:
    return material.as_known(data.admitted, data.cleaned.values, len(data.load) - data.slots)


def _steps(data: Dataset) -> Indices:
    """The week from its second day on, when yesterday's value is at hand."""
    return np.arange((LEAD_DAYS + 1) * data.slots, len(data.load))


def _pasts(series: Array, steps: Indices, slots: int) -> Array:
    """The day before each step, and one value more from which its first change is taken."""
    return series[np.maximum(steps[:, None] + np.arange(-slots - 1, 0), 0)]


def _groups(data: Dataset, way: str) -> dict[str, tuple[Array, Array]]:
    """For each group of modes, the day before each step and the value at it."""
    load, steps, slots = _load(data), _steps(data), data.slots
    if way == LEAKY:
        week = vmd(load[-WEEK * slots :], VMD.modes, VMD.alpha).grouped(VMD.membership)
        steps = steps - LEAD_DAYS * slots
        rows = [(_pasts(group, steps, slots), group[steps]) for group in week]
    else:
        origins = np.append(steps, len(load))
        edges = trailing_groups(load, origins, VMD, window=int(steps[0]), keep=slots + 1)
        rows = [(edge[:-1], edge[1:, -1]) for edge in edges.swapaxes(0, 1)]
    return dict(zip(GROUPS, rows, strict=True))


def _forest(trial: Trial) -> Forest:
    return trial.budget(published=Forest(), quick=Forest(trees=20, most_trees=30))


def _bats(trial: Trial) -> Bats:
    return trial.budget(published=Bats(), quick=Bats(population=5, iterations=6))


def _forecast(pasts: Array, target: Array, trial: Trial) -> SeriesForecasts:
    task, done = _levels(pasts, target), trial.during(1, 1)
    forest, search = task.tune(_forest(trial), _bats(trial), trial, mean_error)
    untuned, tuned = task.forecast(_forest(trial), done), task.forecast(forest, done)
    last, tested = pasts[:, -1], slice(-len(tuned), None)
    changes = _task(np.diff(pasts), target - last).forecast(_forest(trial), done)
    return SeriesForecasts(target[tested], untuned, tuned, last[tested] + changes, search)


def _convergence(parts: dict[str, SeriesForecasts]) -> Chart:
    curves = {name: part.search.curve for name, part in parts.items()}
    found = max(int(curve.argmin()) + 1 for curve in curves.values())
    length = len(next(iter(curves.values())))
    caption = f"The last improvement came after {found:,} of {length:,} evaluations."
    x = 1 + np.arange(length)
    return Chart(
        "The bats' convergence", "Evaluations", "MAE (scaled)", x, curves, caption, panels=True
    )


def _decomposition(data: Dataset, way: str) -> tuple[float, list[Chart]]:
    """The week, or with no look-ahead its six training days, as modes and as groups."""
    span = slice(LEAD_DAYS * data.slots, len(data.load) - (way == CAUSAL) * data.slots)
    load, times, label = _load(data)[span], data.timestamps[span], with_unit("Load", data.unit)
    five, centres = vmd(load, VMD.modes, VMD.alpha), vmd(load, 7).frequencies * data.slots
    groups, gaps = five.grouped(VMD.membership), np.diff(centres)
    slow, fast = float(gaps[:2].mean()), float(gaps[3:].mean())
    of = "the whole week, leaky" if way == LEAKY else "the training days"
    charts = [
        Chart(
            "The week" if way == LEAKY else "The training days",
            "Time", label, times, {"Actual": load},
            f"{label} runs from {figure(load.min())} to {figure(load.max())}.",
        ),
        Chart(
            "Centre frequencies at K = 7",
            "Mode", "Cycles a day", np.arange(1, 8), {"Centre": centres},
            f"The mean gap is {slow:.1f} cycles a day in modes 1 to 3, and {fast:.1f} in 4 to 7.",
        ),
        Chart(
            f"Five modes of {of}",
            "Time", label, times, {f"IMF{k + 1}": mode for k, mode in enumerate(five.modes)},
            f"The modes leave {five.shares[-1]:.1%} of the variance, which joins R3.",
            panels=True,
        ),
        Chart(
            f"Three groups of {of}",
            "Time", label, times, dict(zip(GROUPS, groups, strict=True)),
            f"Their standard deviations are {', '.join(map(figure, groups.std(axis=1)))}.",
            panels=True,
        ),
    ]  # fmt: skip
    return gain(fast, slow), charts


def _claims(way: str) -> tuple[Claim, ...]:
    label = way.capitalize()
    return (
        Claim(f"{label}: VMD-BA-RF is the best of the four", "MAE 31.99 MW", BEST.format(way)),
        Claim(f"{label}: VMD-RF beats RF", "stated", MODES_HELP.format(way)),
        Claim(
            f"{label}: VMD-BA-RF's MAPE is 0.60% or less",
            "0.60%",
            MAPE.format(way),
            at_most=0.605,
            needs_own_data=True,
        ),
    )


PAPER = Paper(
    "C",
    "Liu Chenglong, Gao Xu and Cao Ming",
    "Short term load forecasting based on VMD and BA optimized random forest",
    system="vmd-ba-rf",
    own_data="an unnamed region's 15-minute load, 13 to 19 January 2014",
    diagrams=(diagrams.PIPELINE_C, diagrams.FOREST, diagrams.FLOWS["bat"]),
    claims=(
        *_claims(LEAKY),
        *_claims(CAUSAL),
        Claim("Bat tuning improves the forest", "stated", TUNING_HELPS),
        Claim(
            "At K = 7, modes 4 to 7 crowd together", "as a figure", CROWDING, needs_own_data=True
        ),
        Claim("The bat search is faster on Spark", "clearly faster", SPARK),
    ),
    prepare=prepare,
    run=run,
    looks_ahead="The paper decomposes the whole week, so every input has seen the test day.",
    time_backend=time_spark,
)

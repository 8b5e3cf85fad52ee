"""Paper D's experiment: bare delay states, one step at a time, with no calendar or weather."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.lyapunov import rosenstein
from forecasting.analysis.phase_space.neighbours import DIMENSIONS, Choice
from forecasting.analysis.phase_space.systems import lorenz
from forecasting.core import metrics
from forecasting.data.dataset import Dataset
from forecasting.papers import diagrams, material
from forecasting.papers.claims import TIME_TIE, Claim, Measure, gain
from forecasting.papers.exhibits import PaperTable
from forecasting.papers.experiment import Material, Paper, Reading, Results, Trial, TrialResult
from forecasting.papers.paper_d_models import (
    GRID,
    PLAIN_SVR,
    PSO,
    SYSTEM,
    UNTRACKED,
    ScaledLoad,
    dimension_errors,
    race,
)
from forecasting.papers.scoring import FLAT_LINE, Forecasts, error_label

FIRST_DAY = date(1998, 1, 1)
OWN_MEAN = 680.31  # MW over the paper's days, by which its data are recognised
DAYS, VALIDATION_DAYS, TEST_DAYS, FEWEST_DAYS = 90, 24, 7, 28
STEP = timedelta(minutes=30)
PUBLISHED_DELAY, PUBLISHED_NEIGHBOURS = 16 * STEP, 30

PUBLISHED = Reading(
    "published",
    "Published delay and neighbours",
    "The values that the paper ran: a delay of 8 hours (16 half-hours), and the best 30 of 50 "
    "neighbours. The dimension is chosen on the validation days, as in the paper.",
)
OWN_DELAY = Reading(
    "own-delay",
    "Delay from C-C",
    "The delay is what the paper's improved C-C method gives on these data. The neighbours are "
    "the published 30.",
)
DERIVED = Reading(
    "derived",
    "Delay and neighbours derived",
    "The delay is from improved C-C, and the neighbour count from a Hannan-Quinn criterion that "
    "was rebuilt, since the paper only cites it.",
)


def _published_number(statement: str, published: int, measure: str, rests_on: str) -> Claim:
    """A whole number that the paper found on its own data."""
    claim = Claim(statement, str(published), measure, rests_on, published - 0.5, published + 0.5)
    return replace(claim, tie=0, seeded=False, needs_own_data=True)


CHAOTIC = Claim(
    "The load's largest Lyapunov exponent is positive",
    "0.023",
    "Exponent (per step)",
    "Noise has a positive exponent too.",
    tie=0,
    seeded=False,
)
WINDOW = _published_number(
    "Improved C-C gives a window of 48",
    48,
    "Window (steps)",
    "The rule for the period was rebuilt.",
)
DELAY = _published_number(
    "It gives a delay of 16, and so a dimension of 4",
    16,
    "Delay (steps)",
    "The delay is the first dip in ΔS, however shallow.",
)
NEIGHBOUR_COUNT = Claim(
    "Hannan-Quinn chooses 30 neighbours",
    "30",
    "Neighbours",
    "The paper only cites its criterion, so the one here is a reconstruction.",
    testable=False,
)
STEADIER = Claim(
    "On Lorenz the improved window is steadier",
    "steadier",
    "Its spread below the classic window's (%)",
    "The rule for the period was rebuilt.",
    seeded=False,
)
TRACKING_HELPS = Claim(
    "Tracking the neighbours cuts the error",
    "stated, not shown",
    "MSE below plain neighbours' (%)",
    "The test is one week.",
)
MOST_ACCURATE = Claim(
    "ACPSO tuning is more accurate than PSO and the grid",
    "lowest errors",
    "MSE below the better of PSO-LSSVR and grid LSSVR (%)",
    "There are only two values to tune.",
)
FASTER_THAN_SVR = Claim(
    "LSSVR takes less time than SVR", "much less", "Time below ACPSO-SVR's (%)", tie=TIME_TIE
)
FASTER_THAN_PSO = Claim(
    "ACPSO-LSSVR is faster than PSO-LSSVR",
    "fastest",
    "Time below PSO-LSSVR's (%)",
    "The paper does not give its stopping threshold; both swarms have the same one.",
    tie=TIME_TIE,
)
FASTER_THAN_GRID = Claim(
    "ACPSO-LSSVR is faster than a grid search",
    "fastest",
    "Time below grid LSSVR's (%)",
    "A grid's time follows from its size, which the paper does not give.",
    testable=False,
)


def prepare(data: Dataset) -> Material:
    """January to March 1998 if the data have it, else their latest 90 days, or as few as 28."""
    data = material.coarsened(data, STEP)
    days = min(DAYS, max(data.end // data.slots, FEWEST_DAYS))
    usable = material.usable_starts(data, days, warm_up=0, test=TEST_DAYS)
    own_start = (FIRST_DAY - data.first_day).days
    start = own_start if own_start in usable else usable[-1]
    cut = data.between(start, start + days)
    train, validation, test = _split(cut)
    protocol = (
        f"{material.span_text(cut, 0, days)}: {len(train)} days train, {len(validation)} validate "
        f"and {len(test)} test. Each day is forecast at midnight in {cut.slots} recursive steps."
    )
    own = start == own_start and cut.step == STEP and abs(np.nanmean(cut.load) - OWN_MEAN) < 0.05
    return Material(cut, protocol, bool(own))


def run(data: Dataset, trial: Trial) -> Results:
    train, validation, test = _split(data)
    series = ScaledLoad(data, train)
    training = series.scaled[: len(train) * series.slots]
    found = cc_method(training).improved
    by_cc = Shape(found.delay, min(found.dimension, max(DIMENSIONS))).within(len(training))
    exponent = rosenstein(
        training, delay=by_cc.delay, dimension=by_cc.dimension, fitted_steps=by_cc.delay
    ).exponent
    lorenz_tables, steadier = _lorenz(trial.budget(full=5, quick=3))
    analysed = {CHAOTIC: exponent, WINDOW: found.window, DELAY: found.delay, STEADIER: steadier}

    tried = trial.budget(full=validation, quick=validation[:: max(len(validation) // 2, 1)])
    by_delay: dict[int, Choice] = {}
    results = {}
    for reading, part in trial.each(trial.readings):
        delay = round(PUBLISHED_DELAY / data.step) if reading == PUBLISHED else by_cc.delay
        shape = Shape(delay, by_cc.dimension, PUBLISHED_NEIGHBOURS)
        if delay not in by_delay:
            by_delay[delay] = dimension_errors(series, shape, tried, part.during(0, 0.4))
        shape = replace(shape, dimension=by_delay[delay].best)
        by_count = series.attractor(validation.stop, shape).hannan_quinn(
            len(validation) * series.slots
        )
        if reading == DERIVED:
            shape = replace(shape, neighbours=by_count.best)
        raced = _race(series, shape, test, part.during(0.4, 1))
        mse = error_label("MSE", data.unit)
        tables = (
            *raced.tables,
            PaperTable(
                "The phase space",
                ("Delay (steps)", "Dimension", "Neighbours"),
                [(shape.delay, shape.dimension, shape.neighbours)],
            ),
            _choice_table("Validation error by dimension", ("Dimension", mse), by_delay[delay]),
            _choice_table("Hannan-Quinn by neighbour count", ("Neighbours", "HQ"), by_count),
            *lorenz_tables,
        )
        measures = {**analysed, NEIGHBOUR_COUNT: by_count.best, **raced.measures}
        results[reading] = TrialResult(measures, tables, raced.charts)
    return results


def _split(data: Dataset) -> tuple[range, range, range]:
    """Training, validation and test days; a short file keeps the paper's proportions."""
    test = data.days - TEST_DAYS
    validation = test - test * VALIDATION_DAYS // (DAYS - TEST_DAYS)
    return range(validation), range(validation, test), range(test, data.days)


def _race(series: ScaledLoad, shape: Shape, days: range, trial: Trial) -> TrialResult:
    data, positions, runs = series.data, series.positions(days), race(series, shape, days, trial)
    by_model = {name: run.forecast for name, run in runs.items()}
    by_model |= material.naive_forecasts(data.cleaned.values, positions, data.slots)
    by_model[FLAT_LINE] = np.full(len(positions), data.cleaned.values[: positions[0]].mean())
    forecasts = Forecasts(data.timestamps[positions], data.actual[positions], data.unit, by_model)
    better = min(PSO, GRID, key=lambda model: forecasts.error("MSE", model))
    measures: dict[Claim, Measure] = {
        TRACKING_HELPS: forecasts.lead("MSE", SYSTEM, UNTRACKED),
        MOST_ACCURATE: {
            f"for {model}": forecasts.lead("MSE", model, better) for model in (SYSTEM, PLAIN_SVR)
        },
        FASTER_THAN_SVR: gain(runs[SYSTEM].seconds, runs[PLAIN_SVR].seconds),
        FASTER_THAN_PSO: gain(runs[SYSTEM].seconds, runs[PSO].seconds),
        FASTER_THAN_GRID: gain(runs[SYSTEM].seconds, runs[GRID].seconds),
    }
    tables = (
        forecasts.table("Errors on the test days", ("MSE", "MAE", "MAPE")),
        PaperTable(
            "Cost of tuning and forecasting the test days",
            ("Model", "CPU time (s)", "Evaluations a day"),
            [(name, run.seconds, run.evaluations) for name, run in runs.items()],
        ),
        _daily_table(data, days, forecasts),
    )
    four = SYSTEM, PSO, GRID, PLAIN_SVR
    chart = forecasts.chart("Forecasts of the first test day", four, slice(data.slots))
    return TrialResult(measures, tables, [chart])


def _lorenz(stretches: int) -> tuple[tuple[PaperTable, PaperTable], float]:
    """Both C-C methods on stretches of one path, and how much less the improved window varies."""
    path = lorenz(3000 * stretches, sigma=16, rho=45.92, beta=4).reshape(stretches, -1)
    curves = dict(enumerate(map(cc_method, path), 1))
    classic = PaperTable(
        "Classic C-C on Lorenz (16, 45.92, 4), 3,000 points a stretch",
        ("Stretch", "First zero of mean S", "Delay", "Window", "Dimension"),
        [
            (n, c.first_zero or "none", c.classic.delay, c.classic.window, c.classic.dimension)
            for n, c in curves.items()
        ],
    )
    improved = PaperTable(
        "Improved C-C on the same stretches",
        ("Stretch", "Delay", "Window", "Dimension"),
        [(n, c.improved.delay, c.improved.window, c.improved.dimension) for n, c in curves.items()],
    )
    spreads = np.std([(c.improved.window, c.classic.window) for c in curves.values()], axis=0)
    return (classic, improved), gain(*spreads)


def _choice_table(title: str, columns: tuple[str, str], choice: Choice) -> PaperTable:
    pairs = zip(choice.values, choice.scores, strict=True)
    rows = [(value, score, "chosen" * (value == choice.best)) for value, score in pairs]
    return PaperTable(title, (*columns, "Choice"), rows)


def _daily_table(data: Dataset, days: range, forecasts: Forecasts) -> PaperTable:
    rows, actual, forecast = [], forecasts.actual, forecasts.by_model[SYSTEM]
    for day, true, issued in zip(
        days, *np.reshape([actual, forecast], (2, len(days), -1)), strict=True
    ):
        percent = np.nan * true if metrics.nears_zero(true) else 100 * abs(issued / true - 1)
        extremes = np.fmax.reduce(percent), np.fmin.reduce(percent)
        label = f"{material.date_of(data, day):%a %d %b}"
        rows.append((label, metrics.mse(true, issued), metrics.mape(true, issued), *extremes))
    columns = (
        "Day",
        error_label("MSE", data.unit),
        "MAPE (%)",
        "Largest error (%)",
        "Smallest error (%)",
    )
    return PaperTable(f"{SYSTEM} day by day", columns, rows)


PAPER = Paper(
    "D",
    "Sun Jingwen and Chang Xianrong",
    "Short-term load forecasting with improved chaos theory and ACPSO-LSSVR",
    system="acpso-lssvr",
    own_data="EUNITE's half-hourly load of Eastern Slovakia, January to March 1998",
    budget=(
        "The paper publishes no budget; the swarms have 30 particles, and stop when 10 iterations "
        "gain under 0.1%, or after 100. The grid is 20 x 20."
    ),
    diagrams=(diagrams.PIPELINE_D, diagrams.FLOWS["acpso"]),
    claims=(
        CHAOTIC,
        WINDOW,
        DELAY,
        NEIGHBOUR_COUNT,
        STEADIER,
        TRACKING_HELPS,
        MOST_ACCURATE,
        FASTER_THAN_SVR,
        FASTER_THAN_PSO,
        FASTER_THAN_GRID,
    ),
    readings=(PUBLISHED, OWN_DELAY, DERIVED),
    prepare=prepare,
    run=run,
)

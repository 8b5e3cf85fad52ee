"""Paper D as published: bare delay states, one step at a time, with no calendar or weather."""

import time
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from forecasting.analysis.phase_space.attractor import Attractor
from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.lyapunov import rosenstein
from forecasting.analysis.phase_space.neighbours import DIMENSIONS, Choice
from forecasting.analysis.phase_space.systems import lorenz
from forecasting.core import metrics
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.learners.base import mean_squared_error
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.svr import SVR
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.blind import GridSearch
from forecasting.optimizers.particles import ChaoticSwarm, ParticleSwarm
from forecasting.optimizers.search import minimize
from forecasting.optimizers.space import Dimension, Space
from forecasting.papers import material
from forecasting.papers.claims import Claim, Measure, gain
from forecasting.papers.exhibits import Diagram, PaperTable
from forecasting.papers.experiment import Material, Paper, Trial, TrialResult
from forecasting.papers.scoring import error_table, errors, forecast_chart

FIRST_DAY = date(1998, 1, 1)
OWN_MEAN = 680.31  # MW over the paper's days, by which its data are recognised
DAYS, VALIDATION_DAYS, TEST_DAYS, FEWEST_DAYS = 90, 24, 7, 28
STEP = timedelta(minutes=30)
BOUNDS = Space((Dimension("penalty", 2, 1000, log=True), Dimension("width", 0.01, 10, log=True)))
SYSTEM, PSO, GRID, PLAIN_SVR = "ACPSO-LSSVR", "PSO-LSSVR", "Grid LSSVR", "ACPSO-SVR"
UNTRACKED = "ACPSO-LSSVR, plain neighbours"


def _figure(statement: str, published: int, measure: str) -> Claim:
    """A whole number that the paper found on its own data."""
    return Claim(statement, str(published), measure, published - 1, published, needs_own_data=True)


CLAIMS = (
    Claim("The load's largest Lyapunov exponent is positive", "0.023", "Exponent (per step)"),
    _figure("Improved C-C gives a delay of 16", 16, "Delay (steps)"),
    _figure("Improved C-C gives a window of 48", 48, "Window (steps)"),
    _figure("Improved C-C gives a dimension of 4", 4, "Dimension"),
    _figure("Hannan-Quinn chooses 30 neighbours", 30, "Neighbours"),
    Claim("On Lorenz the improved window is steadier", "steadier", "Its spread below classic (%)"),
    Claim("Tracking the neighbours cuts the error", "lower", "MSE below plain neighbours' (%)"),
    Claim(
        "Both ACPSO models are the most accurate", "lowest", "Worse one's MSE below the rest (%)"
    ),
    Claim("LSSVR takes less time than SVR", "much less", "Time below ACPSO-SVR's (%)"),
    Claim("ACPSO-LSSVR is the fastest LSSVR", "fastest", "Time below the next fastest (%)"),
)


class _Series:
    """The load, scaled to 0..1 on the training days."""

    def __init__(self, data: Dataset, train: range) -> None:
        self.data, self.slots = data, data.slots
        training = data.cleaned.values[: len(train) * data.slots]
        self.low, self.span = training.min(), np.ptp(training) or 1.0
        self.scaled = (data.cleaned.values - self.low) / self.span

    def attractor(self, day: int, shape: Shape) -> Attractor:
        return Attractor(self.scaled[: day * self.slots], shape)

    def positions(self, days: range) -> Indices:
        return (np.array(days)[:, None] * self.slots + np.arange(self.slots)).ravel()


def prepare(data: Dataset) -> Material:
    """January to March 1998 if the data have it, else their latest 90 days, or as few as 28."""
    data = material.coarsened(data, STEP)
    days = min(DAYS, max(data.end // data.slots, FEWEST_DAYS))
    usable = material.usable_starts(data, days, lead=0, test=TEST_DAYS)
    own_start = (FIRST_DAY - data.first_day).days
    start = own_start if own_start in usable else usable[-1]
    cut = data.between(start, start + days)
    train, check, test = _split(cut)
    protocol = (
        f"{material.span_text(cut, 0, days)}: {len(train)} days train, {len(check)} validate and "
        f"{len(test)} test. Each day is forecast at midnight in {cut.slots} recursive steps."
    )
    own = start == own_start and cut.step == STEP and abs(np.nanmean(cut.load) - OWN_MEAN) < 0.05
    return Material(cut, protocol, bool(own))


def run(data: Dataset, trial: Trial) -> TrialResult:
    train, check, test = _split(data)
    series = _Series(data, train)
    training = series.scaled[: len(train) * series.slots]
    found = cc_method(training).improved
    first = Shape(found.delay, min(found.dimension, max(DIMENSIONS))).within(len(training))
    exponent = rosenstein(
        training, delay=first.delay, dimension=first.dimension, fitted_steps=first.delay
    ).exponent
    tried = trial.budget(published=check, quick=check[:: max(len(check) // 3, 1)])
    by_dimension = _dimension_errors(series, first, tried, trial.during(0, 0.2))
    shape = replace(first, dimension=by_dimension.best)
    by_count = series.attractor(check.stop, shape).hannan_quinn(len(check) * series.slots)
    shape = replace(shape, neighbours=by_count.best)
    forecasts, seconds, evaluations = _race(series, shape, test, trial.during(0.2, 1))
    positions = series.positions(test)
    forecasts |= material.naive_forecasts(data.cleaned.values, positions, data.slots)
    actual = data.actual[positions]
    mse = errors("MSE", actual, forecasts)
    lorenz_tables, steadier = _lorenz(trial.budget(published=5, quick=3))
    values: tuple[Measure, ...] = (  # in the order of the claims
        *(exponent, found.delay, found.window, found.dimension, shape.neighbours, steadier),
        gain(mse[SYSTEM], mse[UNTRACKED]),
        gain(max(mse[SYSTEM], mse[PLAIN_SVR]), mse[PSO], mse[GRID]),
        gain(seconds[SYSTEM], seconds[PLAIN_SVR]),
        gain(seconds[SYSTEM], seconds[PSO], seconds[GRID]),
    )
    tables = (
        *lorenz_tables,
        _choice_table(
            "Validation error by dimension", ("Dimension", _mse_label(data)), by_dimension
        ),
        _choice_table("Hannan-Quinn by neighbour count", ("Neighbours", "HQ"), by_count),
        _daily_table(data, test, actual, forecasts[SYSTEM]),
        error_table(
            "Accuracy over the test days", actual, forecasts, data.unit, ("MSE", "MAE", "MAPE")
        ),
        PaperTable(
            "Cost of tuning and forecasting the test days",
            ("Model", "CPU time (s)", "Evaluations a day"),
            [(name, seconds[name], evaluations[name]) for name in seconds],
        ),
    )
    day = slice(data.slots)
    four = {name: forecasts[name][day] for name in (SYSTEM, PSO, GRID, PLAIN_SVR)}
    times = data.timestamps[positions[day]]
    chart = forecast_chart("The first test day", times, actual[day], four, data.unit)
    return TrialResult(
        {c.measure: v for c, v in zip(CLAIMS, values, strict=True)}, tables, (chart,)
    )


def _split(data: Dataset) -> tuple[range, range, range]:
    """Training, validation and test days; a short file keeps the paper's proportions."""
    test = data.days - TEST_DAYS
    check = test - test * VALIDATION_DAYS // (DAYS - TEST_DAYS)
    return range(check), range(check, test), range(test, data.days)


def _forecast_day(
    series: _Series, day: int, shape: Shape, learner: LSSVR | SVR, optimizer: Optimizer, seed: int
) -> tuple[Array, int]:
    """Tune on the neighbours of the state at midnight, then recurse. Also counts evaluations."""
    attractor = series.attractor(day, shape)
    near = attractor.examples(attractor.latest(attractor.series))
    objective = learner.cross_validation([near], loss=mean_squared_error)
    optimum = minimize(optimizer, objective, BOUNDS, seed=seed * DAYS + day)
    scaled = attractor.forecast(learner.at(optimum.x), series.slots)
    return series.low + series.span * scaled, optimum.evaluations


def _dimension_errors(series: _Series, shape: Shape, days: range, trial: Trial) -> Choice:
    """Tuned by the grid, so that the choice favours no swarm and is the same for every seed."""
    actual = series.data.actual[series.positions(days)]
    scores: list[float] = []
    for dimension in DIMENSIONS:
        trial.progress(len(scores) / len(DIMENSIONS), f"Validating dimension {dimension}")
        tried = replace(shape, dimension=dimension)
        issued = [_forecast_day(series, day, tried, LSSVR(), GridSearch(), 0)[0] for day in days]
        scores.append(metrics.mse(actual, np.concatenate(issued)))
    return Choice(tuple(DIMENSIONS), tuple(scores))


def _race(
    series: _Series, shape: Shape, days: range, trial: Trial
) -> tuple[dict[str, Array], dict[str, float], dict[str, int]]:
    """Each model's forecasts, CPU seconds and evaluations a day."""
    swarm = trial.budget(published={}, quick={"population": 6, "iterations": 3})
    grid = trial.budget(published={}, quick={"population": 8, "iterations": 8})
    acpso = ChaoticSwarm().changed(swarm)
    models: dict[str, tuple[Shape, LSSVR | SVR, Optimizer]] = {
        SYSTEM: (shape, LSSVR(), acpso),
        PSO: (shape, LSSVR(), ParticleSwarm().changed(swarm)),
        GRID: (shape, LSSVR(), GridSearch().changed(grid)),
        PLAIN_SVR: (shape, SVR(), acpso),
        UNTRACKED: (replace(shape, trace=0), LSSVR(), acpso),
    }
    series.attractor(days.start, shape).forecast(SVR(), 1)  # loading a library is not SVR's cost
    forecasts, seconds, evaluations = dict[str, Array](), {}, {}
    for name, model in models.items():
        started, issued = time.process_time(), list[Array]()
        for day in days:
            trial.progress((len(forecasts) + len(issued) / len(days)) / len(models), name)
            forecast, evaluations[name] = _forecast_day(series, day, *model, trial.seed)
            issued.append(forecast)
        forecasts[name], seconds[name] = np.concatenate(issued), time.process_time() - started
    return forecasts, seconds, evaluations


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


def _daily_table(data: Dataset, days: range, actual: Array, forecast: Array) -> PaperTable:
    rows = []
    for day, true, issued in zip(
        days, *np.reshape([actual, forecast], (2, len(days), -1)), strict=True
    ):
        percent = np.nan * true if metrics.nears_zero(true) else 100 * abs(issued / true - 1)
        extremes = np.fmax.reduce(percent), np.fmin.reduce(percent)
        label = f"{material.date_of(data, day):%a %d %b}"
        rows.append((label, metrics.mse(true, issued), metrics.mape(true, issued), *extremes))
    columns = ("Day", _mse_label(data), "MAPE (%)", "Largest error (%)", "Smallest error (%)")
    return PaperTable(f"{SYSTEM} day by day", columns, rows)


def _mse_label(data: Dataset) -> str:
    return with_unit("MSE", data.unit and f"{data.unit}²")


PAPER = Paper(
    "D",
    "Sun Jingwen and Chang Xianrong",
    "Short-term load forecasting with improved chaos theory and ACPSO-LSSVR",
    system="acpso-lssvr",
    own_data="EUNITE's half-hourly load of Eastern Slovakia, January to March 1998",
    diagrams=(
        Diagram(
            "Pipeline",
            (
                "Load",
                ("Lyapunov exponent", "Improved C-C"),
                "Delay states",
                "Tracked neighbours",
                "LSSVR tuned by ACPSO",
                "Next step",
            ),
            loops={"append it, until the day is done": (5, 2)},
        ),
        Diagram(
            "ACPSO",
            (
                "Chaotic start",
                "Update the bests",
                "Move",
                "Chaotic search near the best",
                "Adapt each inertia",
                "Penalty and width",
            ),
            loops={"until the last iteration": (4, 1)},
        ),
    ),
    claims=CLAIMS,
    prepare=prepare,
    run=run,
)

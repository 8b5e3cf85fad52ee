"""Paper B's experiment: daily load in Januaries, from a network that a swarm starts off."""

from typing import Any

import numpy as np

from forecasting.analysis.pca import Components, PcaSettings, pca
from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import HistoryError
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.learners.base import mean_squared_error
from forecasting.learners.bp import BP
from forecasting.optimizers.fireflies import Fireflies
from forecasting.optimizers.glowworms import Glowworms
from forecasting.papers import diagrams, material
from forecasting.papers.claims import Claim, Measure, gain
from forecasting.papers.exhibits import Chart, PaperTable, figure
from forecasting.papers.experiment import Material, Paper, Trial, TrialResult
from forecasting.papers.scoring import error_table, errors, forecast_chart
from forecasting.papers.tasks import Task

DAYS, JANUARIES = 31, 4
INPUTS = {"temperature": ("temperature",), "humidity": ("humidity",), "GDP": ("economy",)}
HIGHEST = "Highest temperature"
SYSTEM, PLAIN = "FA-BP", "BP"
ON_SCORES, CONVERGED = " on principal components", " trained to convergence"

MAE = "MAE below BP's (%)"
RMSE = "RMSE below BP's (%)"
RMSE_ON_SCORES = "RMSE below BP's, both on components (%)"
RMSE_CONVERGED = "RMSE below BP's, both converged (%)"
CONTRIBUTION = "its part of the kept variance (%)"


def prepare(data: Dataset) -> Material:
    *train, test = (material.span_text(data, start, start + DAYS) for start in _starts(data))
    protocol = f"Daily mean load, a day ahead. Trained on {', '.join(train)}; tested on {test}."
    return Material(data, protocol, lacking=material.lacking(data, INPUTS))


def run(data: Dataset, trial: Trial) -> TrialResult:
    days = np.concatenate([np.arange(max(s, 1), s + DAYS) for s in _starts(data)])
    split, load = len(days) - DAYS, _daily(data, data.cleaned.values).mean(axis=1)
    columns = factors(data, days)
    forecasts, curves = _networks(task_for(data, days, split), trial.during(0, 0.5))
    tables: list[PaperTable] = []
    measures: dict[str, Measure] = dict.fromkeys(
        (RMSE_ON_SCORES, CONTRIBUTION), "the data have none of the factors"
    )
    if columns:
        table = np.column_stack([*columns.values()])
        components = pca(table[:split], PcaSettings())
        scores = np.column_stack([load[days - 1], components.transform(table)])
        reduced, _ = _networks(Task.of(scores, load[days], split), trial.during(0.5, 1))
        forecasts |= {model + ON_SCORES: forecast for model, forecast in reduced.items()}
        contributions = dict(zip(columns, 100 * components.contributions, strict=True))
        measures[CONTRIBUTION] = contributions.get(HIGHEST, "the data have no temperature")
        tables.append(_components(components, list(columns), table[:split], load[days[:split]]))

    tested = days[split:]
    observed = _daily(data, data.trusted)[tested].mean(axis=1) >= material.OBSERVED_SHARE
    actual = np.where(observed, load[tested], np.nan)
    forecasts |= material.naive_forecasts(load, tested, 1)
    mae, rmse = errors("MAE", actual, forecasts), errors("RMSE", actual, forecasts)
    measures[MAE] = gain(mae[SYSTEM], mae[PLAIN])
    for measure, way in ((RMSE, ""), (RMSE_CONVERGED, CONVERGED), (RMSE_ON_SCORES, ON_SCORES)):
        if SYSTEM + way in rmse:
            measures[measure] = gain(rmse[SYSTEM + way], rmse[PLAIN + way])
    tables.insert(0, error_table("Errors", actual, forecasts, data.unit, ("MAE", "MSE", "RMSE")))
    pair, dates = {model: forecasts[model] for model in (SYSTEM, PLAIN)}, data.dates[tested]
    charts = [
        forecast_chart("The test month", dates, actual, pair, data.unit),
        _misses(dates, actual, pair, data.unit),
        _convergence(curves),
    ]
    return TrialResult(measures, tables, charts)


def task_for(data: Dataset, days: Indices, split: int) -> Task:
    """The previous day's load and the paper's factors, for each of these days."""
    load = _daily(data, data.cleaned.values).mean(axis=1)
    table = np.column_stack([load[days - 1], *factors(data, days).values()])
    return Task.of(table, load[days], split)


def _starts(data: Dataset) -> list[int]:
    """The latest four Januaries or, lacking two, the latest spans as long."""
    usable = material.usable_starts(data, DAYS, lead=0, test=1)
    starts = material.starting_on(data, usable, 1, 1)[-JANUARIES:]
    if len(starts) < 2:
        starts = usable[-1:]
        for start in reversed(usable):
            if start <= starts[0] - DAYS and len(starts) < JANUARIES:
                starts.insert(0, start)
    if len(starts) < 2:
        raise HistoryError(f"This experiment needs two spans of {DAYS} days, and found one.")
    return starts


def _daily(data: Dataset, values: Any) -> Array:
    return values.reshape(data.days, -1)


def factors(data: Dataset, days: Indices) -> dict[str, Array]:
    def known(kind: str) -> Array:
        """Every reading of a kind for each day: its own if known ahead, else the day before's."""
        return np.hstack([
            _daily(data, material.factor(data, name))[days - (not data.factors[name].known_ahead)]
            for name in material.named(data, kind)
        ])  # fmt: skip

    columns = {}
    if material.named(data, "temperature"):
        columns[HIGHEST] = known("temperature").max(axis=1)
        columns["Lowest temperature"] = known("temperature").min(axis=1)
    if material.named(data, "humidity"):
        columns["Humidity"] = known("humidity").mean(axis=1)
    for name in material.named(data, "economy")[:1]:
        # A year's GDP is not known in its January: take the value from before the month began.
        into_month = (data.dates[days] - data.dates[days].astype("datetime64[M]")).astype(int)
        before = np.maximum(days - into_month - 1, 0)
        columns["GDP"] = _daily(data, material.factor(data, name))[before, -1]
    return columns


def _networks(task: Task, trial: Trial) -> tuple[dict[str, Array], dict[str, Array]]:
    """Each network's forecast, and each swarm's convergence."""
    moves, epochs = trial.budget(published=(100, 1000), quick=(30, 200))
    swarms = {"Glowworms": Glowworms(iterations=moves), "Fireflies": Fireflies(iterations=moves)}
    found = {
        name: task.tune(BP(), swarm, trial.during(0, 0), mean_squared_error, validate=False)[1]
        for name, swarm in swarms.items()
    }
    thorough = BP(training="adam", epochs=epochs)
    networks = {
        SYSTEM: BP().at(found["Glowworms"].x),
        PLAIN: BP(),
        f"{SYSTEM} with true fireflies": BP().at(found["Fireflies"].x),
        SYSTEM + CONVERGED: thorough.at(found["Glowworms"].x),
        PLAIN + CONVERGED: thorough,
    }
    parts = zip(networks.items(), trial.split(len(networks)), strict=True)
    forecasts = {name: task.forecast(network, part) for (name, network), part in parts}
    return forecasts, {name: best.curve for name, best in found.items()}


def _components(found: Components, names: list[str], table: Array, load: Array) -> PaperTable:
    parts = zip(found.loadings, found.shares, found.effects(table, load), strict=True)
    rows = [
        (f"PC{number + 1}", names[np.abs(loadings).argmax()], 100 * share, 100 * effect)
        for number, (loadings, share, effect) in enumerate(parts)
    ]
    columns = ("Component", "Mostly", "Factors' variance (%)", "Load's variance explained (%)")
    return PaperTable(f"Principal components ({found.kept} kept)", columns, rows)


def _misses(dates: Any, actual: Array, pair: dict[str, Array], unit: str) -> Chart:
    misses = {model: forecast - actual for model, forecast in pair.items()}
    wins = np.count_nonzero(np.abs(misses[SYSTEM]) < np.abs(misses[PLAIN]))
    caption = f"{SYSTEM} is closer on {wins} of {np.isfinite(actual).sum()} days."
    label = with_unit("Forecast less actual", unit)
    return Chart("Each day's error", "Day", label, dates, misses, caption)


def _convergence(curves: dict[str, Array]) -> Chart:
    ends = " and ".join(f"{name.lower()} {figure(curve[-1])}" for name, curve in curves.items())
    return Chart(
        "The search for starting weights",
        "Evaluations",
        "Least training MSE so far (scaled)",
        1 + np.arange(len(curves["Glowworms"])),
        curves,
        f"Before any training, the best weights have an MSE of: {ends}.",
        log_y=True,
    )


PAPER = Paper(
    "B",
    "Zhu Wanting, He Guoshun and Tao Jinsong",
    "Short-term power-system load forecasting with a firefly algorithm and BP network",
    system="fa-bp",
    own_data="a Shandong city's daily load in the Januaries of 2019 to 2022",
    diagrams=(diagrams.PIPELINE_B, diagrams.FLOWS["glowworm"], diagrams.BP_NETWORK),
    claims=(
        Claim("FA-BP has a lower MAE than BP", "by 10.49", MAE),
        Claim("FA-BP has a lower MSE and RMSE than BP", "RMSE by 29.43, about 22%", RMSE),
        Claim("It does so after PCA too", "stated, not shown", RMSE_ON_SCORES),
        Claim("The swarm keeps BP out of poor minima", "stated, not shown", RMSE_CONVERGED),
        Claim(
            "The highest temperature contributes most",
            "87.23%",
            CONTRIBUTION,
            above=50,
            needs_own_data=True,
        ),
    ),
    prepare=prepare,
    run=run,
)

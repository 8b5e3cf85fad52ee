"""Paper B's experiment: daily load in Januaries, from a network that a swarm starts off."""

from dataclasses import dataclass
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
from forecasting.optimizers.search import Optimum
from forecasting.papers import diagrams, material
from forecasting.papers.claims import Claim, Lead, Measure, gain
from forecasting.papers.exhibits import Cell, Chart, PaperTable, number_text
from forecasting.papers.experiment import Material, Paper, Reading, Results, Trial, TrialResult
from forecasting.papers.scoring import FLAT_LINE, Forecasts
from forecasting.papers.tasks import Task

DAYS, JANUARIES = 31, 4
INPUTS = {"temperature": ("temperature",), "humidity": ("humidity",), "GDP": ("economy",)}
HIGHEST = "Highest temperature"
SYSTEM, PLAIN = "FA-BP", "BP"
ON_SCORES, CONVERGED = " on principal components", " trained to convergence"
NO_FACTORS = "The data have none of the paper's factors."

BY_DAY = Reading(
    "by-day",
    "A step for each day",
    "The paper's 100 passes of plain descent at a rate of 0.01, with the weights adjusted after "
    "each training day, as in classic back-propagation.",
)
BY_PASS = Reading(
    "by-pass",
    "A step for each pass",
    "The paper's 100 passes of plain descent at a rate of 0.01, with the weights adjusted once a "
    "pass by the mean gradient: 100 small steps in all.",
)

LOWER_MAE = Claim("FA-BP has a lower MAE than BP", "by 10.49", "MAE below BP's (%)")
LOWER_RMSE = Claim(
    "FA-BP has a lower MSE and RMSE than BP", "RMSE by 29.43, about 22%", "RMSE below BP's (%)"
)
LOWER_ON_SCORES = Claim(
    "FA-BP beats BP after PCA too", "stated, not shown", "RMSE below BP's, both on components (%)"
)
LEARNS_FASTER = Claim(
    "The swarm's start makes BP learn faster",
    "stated, not shown",
    "Training MSE over the 100 passes, below BP's (%)",
)
BETTER_MINIMA = Claim(
    "The swarm keeps BP out of poor minima",
    "stated, not shown",
    "Training MSE below BP's, both converged (%)",
    "Adam trains both to convergence, as the paper's 100 passes reach no minimum.",
)
TEMPERATURE_LEADS = Claim(
    "The highest temperature contributes most",
    "87.23%",
    "Its part of the kept variance (%)",
    above=50,
    seeded=False,
    needs_own_data=True,
)


@dataclass(frozen=True, eq=False)
class Trained:
    forecast: Array
    losses: Array  # the scaled training MSE in each pass


def prepare(data: Dataset) -> Material:
    *train, test = (material.span_text(data, start, start + DAYS) for start in _starts(data))
    protocol = f"Daily mean load, a day ahead. Trained on {', '.join(train)}; tested on {test}."
    return Material(data, protocol, lacking=material.missing_inputs(data, INPUTS))


def run(data: Dataset, trial: Trial) -> Results:
    days = np.concatenate([np.arange(max(s, 1), s + DAYS) for s in _starts(data)])
    split, load = len(days) - DAYS, _daily(data, data.cleaned.values).mean(axis=1)
    tasks = {"": task_for(data, days, split)}
    contribution: Measure = NO_FACTORS
    pca_tables = []
    if columns := factors(data, days):
        table = np.column_stack([*columns.values()])
        components = pca(table[:split], PcaSettings(standardise=False))  # the paper only centres
        scores = np.column_stack([load[days - 1], components.transform(table)])
        tasks[ON_SCORES] = Task.of(scores, load[days], split)
        parts = dict(zip(columns, 100 * components.contributions, strict=True))
        contribution = parts.get(HIGHEST, "The data have no temperature.")
        pca_tables.append(_components(components, [*columns], table[:split], load[days[:split]]))

    moves, raw = trial.budget(full=100, quick=30), tasks[""]
    starts = {
        suffix: _search(task, Glowworms(iterations=moves), trial) for suffix, task in tasks.items()
    }
    searches = {
        "Glowworms": starts[""],
        "Fireflies": _search(raw, Fireflies(iterations=moves), trial),
    }
    thorough = BP(training="adam", epochs=trial.budget(full=1000, quick=200))
    converged = _train_both(raw, thorough, starts[""], CONVERGED, trial.during(0, 0.1))

    tested = days[split:]
    observed = _daily(data, data.trusted)[tested].mean(axis=1) >= material.OBSERVED_SHARE
    actual = np.where(observed, load[tested], np.nan)
    baselines = {**material.naive_forecasts(load, tested, 1), FLAT_LINE: raw.flat_line}
    results = {}
    for reading, share in trial.during(0.1, 1).each(trial.readings):
        networks: dict[str, Trained] = {}
        for suffix, part in share.each(tasks):
            networks |= _train_both(
                tasks[suffix], _network(reading, trial), starts[suffix], suffix, part
            )
        networks |= converged
        by_model = {name: network.forecast for name, network in networks.items()} | baselines
        forecasts = Forecasts(data.dates[tested], actual, data.unit, by_model)
        errors = forecasts.table("Errors on the test month", ("MAE", "MSE", "RMSE"))
        results[reading] = TrialResult(
            _measures(forecasts, networks) | {TEMPERATURE_LEADS: contribution},
            [errors, _training_table(raw, networks), *pca_tables],
            [
                forecasts.chart("Forecasts of the test month", (SYSTEM, PLAIN)),
                _errors_chart(forecasts),
                _training_chart(networks),
                _convergence(searches),
            ],
        )
    return results


def task_for(data: Dataset, days: Indices, split: int) -> Task:
    """The previous day's load and the paper's factors, for each of these days."""
    load = _daily(data, data.cleaned.values).mean(axis=1)
    table = np.column_stack([load[days - 1], *factors(data, days).values()])
    return Task.of(table, load[days], split)


def _starts(data: Dataset) -> list[int]:
    """The latest four Januaries or, lacking two, the latest spans as long."""
    usable = material.usable_starts(data, DAYS, warm_up=0, test=1)
    starts = material.starting_on(data, usable, 1, 1)[-JANUARIES:]
    if len(starts) < 2:
        starts = material.latest_apart(usable, DAYS, JANUARIES)
    if len(starts) < 2:
        raise HistoryError(f"This experiment needs two spans of {DAYS} days, and found one.")
    return starts


def _daily(data: Dataset, values: Any) -> Array:
    return values.reshape(data.days, -1)


def factors(data: Dataset, days: Indices) -> dict[str, Array]:
    def known(kind: str) -> Array:
        """Every reading of a kind for each day: its own if known ahead, else the day before's."""
        readings = []
        for name in material.factors_of_kind(data, kind):
            lag = 0 if data.factors[name].known_ahead else 1
            readings.append(_daily(data, material.factor_values(data, name))[days - lag])
        return np.hstack(readings)

    columns = {}
    if material.factors_of_kind(data, "temperature"):
        columns[HIGHEST] = known("temperature").max(axis=1)
        columns["Lowest temperature"] = known("temperature").min(axis=1)
    if material.factors_of_kind(data, "humidity"):
        columns["Humidity"] = known("humidity").mean(axis=1)
    for name in material.factors_of_kind(data, "economy")[:1]:
        # A year's GDP is not known in its January: take the value from before the month began.
        into_month = (data.dates[days] - data.dates[days].astype("datetime64[M]")).astype(int)
        before = np.maximum(days - into_month - 1, 0)
        columns["GDP"] = _daily(data, material.factor_values(data, name))[before, -1]
    return columns


def _network(reading: Reading, trial: Trial) -> BP:
    if reading == BY_PASS:
        return BP()
    # A step for several days, as many times as long, follows nearly the same path.
    days = trial.budget(full=1, quick=16)
    return BP(batch=days, learning_rate=days * BP().learning_rate)


def _search(task: Task, swarm: Glowworms | Fireflies, trial: Trial) -> Optimum:
    return task.tune(BP(), swarm, trial.during(0, 0), mean_squared_error, validate=False)[1]


def _train_both(
    task: Task, network: BP, start: Optimum, suffix: str, trial: Trial
) -> dict[str, Trained]:
    """One network, trained from the swarm's weights and from small random ones."""
    networks, trained = {SYSTEM: network.at(start.x), PLAIN: network}, {}
    for name, part in trial.each(networks):
        fitted = task.fit(networks[name], part)
        losses = np.array(fitted.findings["training_loss"])
        # One that met the paper's goal early stays where it stopped.
        losses = np.pad(losses, (0, network.epochs - len(losses)), mode="edge")
        trained[name + suffix] = Trained(task.predict(fitted), losses)
    return trained


def _measures(forecasts: Forecasts, networks: dict[str, Trained]) -> dict[Claim, Measure]:
    def in_training(suffix: str, passes: slice) -> Lead:
        swarm, plain = (networks[name + suffix].losses[passes].mean() for name in (SYSTEM, PLAIN))
        return Lead(gain(swarm, plain), forecasts.has_learnt(PLAIN + suffix))

    reduced = SYSTEM + ON_SCORES, PLAIN + ON_SCORES
    return {
        LOWER_MAE: forecasts.lead("MAE", SYSTEM, PLAIN),
        LOWER_RMSE: forecasts.lead("RMSE", SYSTEM, PLAIN),
        LOWER_ON_SCORES: forecasts.lead("RMSE", *reduced) if reduced[0] in networks else NO_FACTORS,
        LEARNS_FASTER: in_training("", slice(None)),
        BETTER_MINIMA: in_training(CONVERGED, slice(-1, None)),
    }


def _training_table(task: Task, networks: dict[str, Trained]) -> PaperTable:
    variance = float(task.train.targets.var()) or np.nan
    rows: list[tuple[Cell, ...]] = [
        (name, each.losses[-1], 100 * (1 - each.losses[-1] / variance))
        for name, each in networks.items()
    ]
    columns = ("Model", "Training MSE (scaled)", "Training variance explained (%)")
    return PaperTable("What each network learnt", columns, rows)


def _components(found: Components, names: list[str], table: Array, load: Array) -> PaperTable:
    parts = zip(found.loadings, found.shares, found.effects(table, load), strict=True)
    rows = [
        (f"PC{number + 1}", names[np.abs(loadings).argmax()], 100 * share, 100 * effect)
        for number, (loadings, share, effect) in enumerate(parts)
    ]
    columns = ("Component", "Mostly", "Factors' variance (%)", "Load's variance explained (%)")
    return PaperTable(f"Principal components, centred only ({found.kept} kept)", columns, rows)


def _errors_chart(forecasts: Forecasts) -> Chart:
    misses = {model: forecasts.by_model[model] - forecasts.actual for model in (SYSTEM, PLAIN)}
    wins = np.count_nonzero(np.abs(misses[SYSTEM]) < np.abs(misses[PLAIN]))
    caption = f"{SYSTEM} is closer on {wins} of {np.isfinite(forecasts.actual).sum()} days."
    label = with_unit("Forecast less actual", forecasts.unit)
    return Chart("Each day's error", "Day", label, forecasts.times, misses, caption)


def _training_chart(networks: dict[str, Trained]) -> Chart:
    curves = {model: networks[model].losses for model in (SYSTEM, PLAIN)}
    ends = " and ".join(f"{model} at {number_text(curve[-1])}" for model, curve in curves.items())
    passes, label = 1 + np.arange(len(curves[SYSTEM])), "Training MSE (scaled)"
    return Chart("Training", "Pass", label, passes, curves, f"It ends with {ends}.", log_y=True)


def _convergence(searches: dict[str, Optimum]) -> Chart:
    curves = {name: best.curve for name, best in searches.items()}
    ends = " and ".join(
        f"{name.lower()} {number_text(curve[-1])}" for name, curve in curves.items()
    )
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
    budget=(
        "The network's 100 passes, rate and goal are published. The swarm's budget is not; it has "
        "30 glowworms and 100 iterations."
    ),
    diagrams=(diagrams.PIPELINE_B, diagrams.FLOWS["glowworm"], diagrams.BP_NETWORK),
    claims=(
        LOWER_MAE,
        LOWER_RMSE,
        LOWER_ON_SCORES,
        LEARNS_FASTER,
        BETTER_MINIMA,
        TEMPERATURE_LEADS,
    ),
    readings=(BY_DAY, BY_PASS),
    prepare=prepare,
    run=run,
)

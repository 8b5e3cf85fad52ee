"""Paper A's experiment: 25 days train and 6 test, in August and in December."""

import time
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.dataset import Dataset
from forecasting.learners.networks import CNNBiLSTM
from forecasting.papers import diagrams, material
from forecasting.papers import paper_a_searches as searches
from forecasting.papers.claims import Claim, Measure
from forecasting.papers.exhibits import Chart, PaperTable
from forecasting.papers.experiment import Material, Paper, Reading, Results, Trial, TrialResult
from forecasting.papers.scoring import FLAT_LINE, Forecasts
from forecasting.papers.tasks import Task

TRAIN_DAYS, TEST_DAYS, WARM_UP_DAYS = 25, 6, 8
DAYS = TRAIN_DAYS + TEST_DAYS
COMFORT = 18.0  # °C; the subset's objective is linear, so it is offered degrees on either side
INPUTS = {
    "price": ("price",),
    "temperature": ("temperature",),
    "humidity": ("humidity", "dew_point"),
    "wind speed": ("wind",),
    "solar radiation": ("solar",),
}
SYSTEM, PLAIN, NETWORK = "IDPC-MKELM", "MKELM", "CNN-BiLSTM"

DAY_AHEAD = Reading(
    "day-ahead",
    "A day ahead",
    "Both MKELMs are tuned on training RMSE, as the paper states. It forecasts whole days, so its "
    "past load is read as that of 1, 2 and 7 days before.",
)
HOUR_AHEAD = Reading(
    "hour-ahead",
    "An hour ahead",
    "Both MKELMs are tuned on training RMSE. The paper's definition of a sample is lost, so its "
    "past load may also be that of 1, 2 and 24 hours before.",
)
VALIDATED = Reading(
    "validated",
    "Tuned on held-out hours",
    "A day ahead, with both MKELMs tuned on the latest fifth of their training hours, since "
    "training error can reward interpolation. A small cluster has few such hours.",
    in_paper=False,
)

NETWORK_SIZE = "The paper does not describe its CNN-BiLSTM."
REBUILT_BEES = "IABC's formulas were rebuilt from the prose."
BEATS_PLAIN = Claim(
    "IDPC-MKELM has a lower RMSE than MKELM", "by up to 37.5%", "RMSE below MKELM's (%)"
)
BEATS_NETWORK = Claim(
    "IDPC-MKELM has a lower RMSE than CNN-BiLSTM",
    "by 3.5% or more",
    "RMSE below CNN-BiLSTM's (%)",
    NETWORK_SIZE,
)
LOWEST_MAE = Claim(
    "IDPC-MKELM has the lowest mean error", "by 8.8% to 39.8%", "MAE below the better rival's (%)"
)
NETWORK_SECOND = Claim(
    "CNN-BiLSTM comes ahead of MKELM", "in both months", "RMSE below MKELM's (%)", NETWORK_SIZE
)
SUBSET_RACE = Claim(
    "IABC converges fastest on the feature subset",
    "as a figure",
    "Mean of the cost curve, below the rival's (%)",
    REBUILT_BEES,
    superlative=True,
)
KERNEL_RACE = Claim(
    "IABC converges fastest on MKELM's parameters",
    "as a figure",
    "Mean of the cost curve, below the rival's (%)",
    REBUILT_BEES,
    superlative=True,
)
PLATEAU = Claim(
    "Error levels off beyond the chosen features",
    "as a figure",
    "RMSE that more features save (%)",
    "Level is taken to mean a saving under 5%, in the busiest cluster.",
    above=-np.inf,
    below=5,
)


@dataclass(frozen=True, eq=False)
class Month:
    name: str
    forecasts: Forecasts
    clusters: list[searches.DayCluster]
    seconds: float


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, material.HOUR)
    spans = " and ".join(material.span_text(data, s, s + DAYS) for s in _starts(data))
    protocol = (
        f"Hourly load, {spans}: in each span {TRAIN_DAYS} days train and {TEST_DAYS} test. "
        "All three models get the same row of inputs."
    )
    return Material(data, protocol, lacking=material.missing_inputs(data, INPUTS))


def run(data: Dataset, trial: Trial) -> Results:
    return {reading: _run(data, reading, part) for reading, part in trial.each(trial.readings)}


def inputs(data: Dataset, hours: Indices, *, hour_ahead: bool = False) -> dict[str, Array]:
    """What is known of these hours at the midnight before them, or an hour before them."""
    load, slots = data.cleaned.values, data.slots
    dates, angle = data.dates[hours // slots], 2 * np.pi * hours / slots
    holiday, day_off = data.calendar.is_holiday(dates), data.calendar.is_day_off(dates)
    columns = {f"load {days * 24} h earlier": load[hours - days * slots] for days in (1, 2, 7)}
    if hour_ahead:
        known = material.filled_causally(
            data.admitted, load, int(hours[-1]) + 1 - TEST_DAYS * slots
        )
        columns = {f"load {lag} h earlier": known[hours - lag] for lag in (1, 2, slots)}
    columns |= {"hour sine": np.sin(angle), "hour cosine": np.cos(angle)}
    columns |= {
        "holiday": holiday.astype(float),
        "workday": (~day_off).astype(float),
        "weekend": (day_off & ~holiday).astype(float),
    }
    for label, kinds in INPUTS.items():
        for name in material.factors_of_kind(data, *kinds)[:1]:
            lag = 0 if data.factors[name].known_ahead else slots
            columns[label] = material.factor_values(data, name)[hours - lag]
    if "temperature" in columns:
        columns["heating degrees"] = np.maximum(COMFORT - columns["temperature"], 0)
        columns["cooling degrees"] = np.maximum(columns["temperature"] - COMFORT, 0)
    return columns


def task_for(data: Dataset, hours: Indices, split: int, *, hour_ahead: bool = False) -> Task:
    columns = inputs(data, hours, hour_ahead=hour_ahead)
    table = np.column_stack([*columns.values()])
    return Task.of(table, data.cleaned.values[hours], split, list(columns))


def _starts(data: Dataset) -> list[int]:
    """The latest August and December, or else the latest two spans as long."""
    usable = material.usable_starts(data, DAYS, warm_up=WARM_UP_DAYS, test=TEST_DAYS)
    months = [
        start for month in (8, 12) for start in material.starting_on(data, usable, month, 1)[-1:]
    ]
    if len(months) == 2:
        return months
    return material.latest_apart(usable, DAYS, 2)


def _run(data: Dataset, reading: Reading, trial: Trial) -> TrialResult:
    starts = trial.during(0, 0.85).each(_starts(data))
    months = [_month(data, start, reading, part) for start, part in starts]
    first, last = months[0], months[-1]
    busiest = max(first.clusters, key=lambda cluster: cluster.tested.sum())
    subset_leads, subset_chart = searches.race(
        "feature subset", *searches.subset_problem(busiest.task), trial.during(0.85, 0.87)
    )
    kernel = searches.kernel_problem(
        busiest.task.columns(busiest.features), validate=reading == VALIDATED
    )
    kernel_leads, kernel_chart = searches.race("MKELM", *kernel, trial.during(0.87, 1))
    saved, count_chart = searches.feature_counts(
        busiest, first.forecasts.actual[busiest.tested], trial.during(1, 1)
    )

    def by_month(measure: str, model: str, *rivals: str) -> Measure:
        return {
            f"in {month.forecasts.times[-1]:%B %Y}": min(
                month.forecasts.leads(measure, model, rivals).values(), key=lambda x: x.percent
            )
            for month in months
        }

    def day(month: Month, number: int, *models: str) -> Chart:
        steps = slice(number * data.slots, (number + 1) * data.slots)
        title = f"Forecasts of {month.forecasts.times[steps.start]:%A %d %B %Y}"
        return month.forecasts.chart(title, models, steps)

    measures: dict[Claim, Measure] = {
        BEATS_PLAIN: by_month("RMSE", SYSTEM, PLAIN),
        BEATS_NETWORK: by_month("RMSE", SYSTEM, NETWORK),
        LOWEST_MAE: by_month("MAE", SYSTEM, PLAIN, NETWORK),
        NETWORK_SECOND: by_month("RMSE", NETWORK, PLAIN),
        SUBSET_RACE: subset_leads,
        KERNEL_RACE: kernel_leads,
        PLATEAU: saved,
    }
    tables = [month.forecasts.table(f"Errors, {month.name}") for month in months]
    models = SYSTEM, NETWORK, PLAIN
    days = day(first, 5, *models), day(last, 2, *models), day(first, 1, SYSTEM)
    return TrialResult(
        measures, [*tables, _summary(months)], [*days, subset_chart, kernel_chart, count_chart]
    )


def _month(data: Dataset, start: int, reading: Reading, trial: Trial) -> Month:
    slots, split, validate = data.slots, TRAIN_DAYS * data.slots, reading == VALIDATED
    hours = np.arange(start * slots, (start + DAYS) * slots)
    task, tested = task_for(data, hours, split, hour_ahead=reading == HOUR_AHEAD), hours[split:]

    started = time.process_time()
    clusters = searches.fit_clusters(task, trial.during(0, 0.3), validate=validate)
    system = np.empty(len(tested))
    for cluster in clusters:
        if cluster.tested.any():
            kept = cluster.task.columns(cluster.features)
            system[cluster.tested] = kept.forecast(cluster.machine, trial.during(0.3, 0.3))
    seconds = time.process_time() - started

    plain = searches.tuned_machine(task, trial.during(0.3, 0.9), validate=validate)
    network = CNNBiLSTM(epochs=trial.budget(full=100, quick=6))
    by_model = {
        SYSTEM: system,
        NETWORK: task.forecast(network, trial.during(0.9, 1)),
        PLAIN: task.forecast(plain, trial.during(1, 1)),
        **material.naive_forecasts(data.cleaned.values, tested, slots),
        FLAT_LINE: task.flat_line,
    }
    forecasts = Forecasts(data.timestamps[tested], data.actual[tested], data.unit, by_model)
    name = material.span_text(data, start + TRAIN_DAYS, start + DAYS)
    return Month(name, forecasts, clusters, seconds)


def _summary(months: list[Month]) -> PaperTable:
    rows = [
        (m.name, len(m.clusters), float(np.mean([len(c.features) for c in m.clusters])), m.seconds)
        for m in months
    ]
    return PaperTable(
        f"What {SYSTEM} found", ("Test days", "Clusters", "Mean features", "CPU time (s)"), rows
    )


PAPER = Paper(
    "A",
    "Di Shuguang, Liu Feng, Sun Jianyu, Ji Chao, Dong Duoliang and Man Jingyu",
    "Short-term load forecasting with improved ABC and IDPC-MKELM",
    system="idpc-mkelm",
    own_data="an unnamed region's hourly load in an August and a December",
    budget=(
        "The paper publishes no budget; each search has 20 bees and 25 iterations, and the "
        "network 100 epochs."
    ),
    diagrams=(diagrams.PIPELINE_A, diagrams.FLOWS["iabc"]),
    claims=(
        BEATS_PLAIN,
        BEATS_NETWORK,
        LOWEST_MAE,
        NETWORK_SECOND,
        SUBSET_RACE,
        KERNEL_RACE,
        PLATEAU,
    ),
    readings=(DAY_AHEAD, HOUR_AHEAD, VALIDATED),
    prepare=prepare,
    run=run,
)

"""Paper A's experiment: 25 days train and 6 test, in August and in December, a day ahead."""

import time
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.dataset import Dataset
from forecasting.learners.base import root_mean_squared_error
from forecasting.learners.mkelm import MKELM
from forecasting.learners.networks import CNNBiLSTM
from forecasting.papers import diagrams, material
from forecasting.papers import paper_a_searches as searches
from forecasting.papers.claims import Claim, gain
from forecasting.papers.exhibits import Chart, PaperTable
from forecasting.papers.experiment import Material, Paper, Trial, TrialResult
from forecasting.papers.scoring import error_table, errors, forecast_chart
from forecasting.papers.tasks import Task

TRAIN_DAYS, TEST_DAYS, LEAD_DAYS = 25, 6, 8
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

RMSE_PLAIN = "RMSE below MKELM's, worse month (%)"
RMSE_NETWORK = "RMSE below CNN-BiLSTM's, worse month (%)"
MAE_BOTH = "MAE below both rivals', worse month (%)"
SECOND = "CNN-BiLSTM's RMSE below MKELM's, worse month (%)"
SUBSET_RACE = "mean subset cost below ABC's and IGWO's (%)"
KERNEL_RACE = "mean MKELM cost below ABC's and IGWO's (%)"
PLATEAU = "RMSE that more features save (%)"


@dataclass(frozen=True, eq=False)
class Month:
    name: str
    hours: Indices  # the test rows' positions
    actual: Array
    forecasts: dict[str, Array]
    clusters: list[searches.DayCluster]
    seconds: float


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, material.HOUR)
    spans = " and ".join(material.span_text(data, s, s + DAYS) for s in _starts(data))
    protocol = (
        f"Hourly load, {spans}: in each span {TRAIN_DAYS} days train and {TEST_DAYS} are "
        "forecast a day ahead. Tuning is checked on the latest fifth of the training rows."
    )
    return Material(data, protocol, lacking=material.lacking(data, INPUTS))


def run(data: Dataset, trial: Trial) -> TrialResult:
    starts = _starts(data)
    shares = np.linspace(0, 0.85, len(starts) + 1)
    months = [_month(data, s, trial.during(*shares[n : n + 2])) for n, s in enumerate(starts)]
    first, last = months[0], months[-1]
    busiest = max(first.clusters, key=lambda cluster: cluster.tested.sum())
    subset_lead, subset_chart = searches.race(
        "feature subset", *searches.subset_problem(busiest.task), trial.during(0.85, 0.87)
    )
    kept = busiest.task.columns(busiest.features)
    kernel_lead, kernel_chart = searches.race(
        "MKELM", *searches.kernel_problem(kept), trial.during(0.87, 1)
    )
    saved, count_chart = searches.feature_counts(
        busiest, first.actual[busiest.tested], trial.during(1, 1)
    )

    def lead(measure: str, model: str, *rivals: str) -> float:
        scores = (errors(measure, month.actual, month.forecasts) for month in months)
        return min(gain(score[model], *(score[rival] for rival in rivals)) for score in scores)

    def day(month: Month, number: int, *models: str) -> Chart:
        rows = slice(number * data.slots, (number + 1) * data.slots)
        times, shown = (
            data.timestamps[month.hours[rows]],
            {m: month.forecasts[m][rows] for m in models},
        )
        return forecast_chart(
            f"{times[0]:%A %d %B %Y}", times, month.actual[rows], shown, data.unit
        )

    measures = {
        RMSE_PLAIN: lead("RMSE", SYSTEM, PLAIN),
        RMSE_NETWORK: lead("RMSE", SYSTEM, NETWORK),
        MAE_BOTH: lead("MAE", SYSTEM, PLAIN, NETWORK),
        SECOND: lead("RMSE", NETWORK, PLAIN),
        SUBSET_RACE: subset_lead,
        KERNEL_RACE: kernel_lead,
        PLATEAU: saved,
    }
    tables = [error_table(f"Errors, {m.name}", m.actual, m.forecasts, data.unit) for m in months]
    models = SYSTEM, NETWORK, PLAIN
    days = day(first, 5, *models), day(last, 2, *models), day(first, 1, SYSTEM)
    return TrialResult(
        measures, [*tables, _summary(months)], [*days, subset_chart, kernel_chart, count_chart]
    )


def inputs(data: Dataset, hours: Indices) -> dict[str, Array]:
    """What is known of these hours at the midnight before them."""
    load, slots = data.cleaned.values, data.slots
    dates, angle = data.dates[hours // slots], 2 * np.pi * hours / slots
    holiday, day_off = data.calendar.is_holiday(dates), data.calendar.is_day_off(dates)
    columns = {f"load {days * 24} h earlier": load[hours - days * slots] for days in (1, 2, 7)}
    columns |= {"hour sine": np.sin(angle), "hour cosine": np.cos(angle)}
    columns |= {
        "holiday": 1.0 * holiday,
        "workday": 1.0 * ~day_off,
        "weekend": 1.0 * (day_off & ~holiday),
    }
    for label, kinds in INPUTS.items():
        for name in material.named(data, *kinds)[:1]:
            lag = 0 if data.factors[name].known_ahead else slots
            columns[label] = material.factor(data, name)[hours - lag]
    if "temperature" in columns:
        columns["heating degrees"] = np.maximum(COMFORT - columns["temperature"], 0)
        columns["cooling degrees"] = np.maximum(columns["temperature"] - COMFORT, 0)
    return columns


def task_for(data: Dataset, hours: Indices, split: int) -> Task:
    columns = inputs(data, hours)
    table = np.column_stack([*columns.values()])
    return Task.of(table, data.cleaned.values[hours], split, list(columns))


def _starts(data: Dataset) -> list[int]:
    """The latest August and December, or else the latest two spans as long."""
    usable = material.usable_starts(data, DAYS, lead=LEAD_DAYS, test=TEST_DAYS)
    months = [
        start for month in (8, 12) for start in material.starting_on(data, usable, month, 1)[-1:]
    ]
    if len(months) == 2:
        return months
    return [start for start in usable if start <= usable[-1] - DAYS][-1:] + usable[-1:]


def _month(data: Dataset, start: int, trial: Trial) -> Month:
    slots, load, split = data.slots, data.cleaned.values, TRAIN_DAYS * data.slots
    hours = np.arange(start * slots, (start + DAYS) * slots)
    task, colony, loss = (
        task_for(data, hours, split),
        searches.colony(trial),
        root_mean_squared_error,
    )

    started = time.process_time()
    clusters = searches.fit_clusters(task, trial.during(0, 0.2))
    seconds = time.process_time() - started
    system, overfitted = np.empty((2, len(task.test)))
    for cluster, part in zip(clusters, trial.during(0.2, 0.45).split(len(clusters)), strict=True):
        if cluster.tested.any():
            kept = cluster.task.columns(cluster.features)
            system[cluster.tested] = kept.forecast(cluster.machine, part)
            machine, _ = kept.tune(MKELM(), colony, part, loss, validate=False)
            overfitted[cluster.tested] = kept.forecast(machine, part)

    plain, _ = task.tune(MKELM(), colony, trial.during(0.45, 0.85), loss)
    windows = np.stack([*inputs(data, hours[:, None] + np.arange(1 - slots, 1)).values()], axis=1)
    network = CNNBiLSTM(epochs=trial.budget(published=100, quick=6))
    forecasts = {
        SYSTEM: system,
        NETWORK: Task.of(windows, load[hours], split).forecast(network, trial.during(0.85, 1)),
        PLAIN: task.forecast(plain, trial),
        f"{SYSTEM} tuned on training error": overfitted,
        **material.naive_forecasts(load, hours[split:], slots),
    }
    name = material.span_text(data, start + TRAIN_DAYS, start + DAYS)
    return Month(name, hours[split:], data.actual[hours[split:]], forecasts, clusters, seconds)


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
    diagrams=(diagrams.PIPELINE_A, diagrams.FLOWS["iabc"]),
    claims=(
        Claim("IDPC-MKELM has a lower RMSE than MKELM", "by up to 37.5%", RMSE_PLAIN),
        Claim("IDPC-MKELM has a lower RMSE than CNN-BiLSTM", "by 3.5% or more", RMSE_NETWORK),
        Claim("IDPC-MKELM has the lowest mean error", "by 8.8% to 39.8%", MAE_BOTH),
        Claim("CNN-BiLSTM comes second, ahead of MKELM", "in both months", SECOND),
        Claim("IABC converges fastest on the feature subset", "as a figure", SUBSET_RACE),
        Claim("IABC converges fastest on MKELM's parameters", "as a figure", KERNEL_RACE),
        Claim(
            "Error levels off (within 5%) beyond the chosen features",
            "as a figure",
            PLATEAU,
            above=-np.inf,
            at_most=5,
        ),
    ),
    prepare=prepare,
    run=run,
)

"""Paper E's experiment: an autumn trains, and two days are forecast one hour ahead."""

from datetime import date

import numpy as np

from forecasting.analysis.rfe import RfeSettings, rfe
from forecasting.core import metrics
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.cleaning import clean_load
from forecasting.data.dataset import Dataset
from forecasting.learners.base import Resources
from forecasting.learners.knn import KNN
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM
from forecasting.learners.svr import SVR
from forecasting.papers import diagrams, material
from forecasting.papers.claims import Claim, Measure, gain
from forecasting.papers.exhibits import Cell, Chart, PaperTable
from forecasting.papers.experiment import Material, Paper, Trial, TrialResult
from forecasting.papers.scoring import error_table, errors, forecast_chart
from forecasting.papers.tasks import Task

TRAIN_DAYS, TEST_DAYS, FEWEST_DAYS = 91, 2, 14
MOST_FACTORS = 14  # the paper's thirteen and the load
INPUTS = {
    "prices": ("price",),
    "temperature": ("temperature",),
    "humidity": ("humidity", "dew_point"),
}
BID, CONGESTION = "DA_DEMD", "DA_CC"  # as ISO New England names them
OWN_START, OWN_MEAN = date(2014, 9, 1), 13_513.0  # MW over the 93 days; zones share the columns
LOAD, SYSTEM = "Load", "RFE-LSTM-attention"

RMSE_BEST = "RMSE below the best rival's (%)"
MAE_BEST = "MAE below the best rival's (%)"
LEAKY_BEST = "RMSE below the best rival's, leaky (%)"
RMSE_SVR = "RMSE below SVR's (load units)"
MAE_SVR = "MAE below SVR's (load units)"
BEST_COUNT = "K chosen by validation"
TOP_THREE = "how many of the two RFE ranks first"


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, material.HOUR)
    days = max(min(TRAIN_DAYS + TEST_DAYS, data.end // data.slots), FEWEST_DAYS)
    usable = material.usable_starts(data, days, lead=0, test=TEST_DAYS)
    autumns = material.starting_on(data, usable, OWN_START.month, OWN_START.day)
    start = ([s for s in autumns if material.date_of(data, s) == OWN_START] or autumns or usable)[
        -1
    ]
    data = data.between(start, start + days)
    protocol = (
        f"Hourly load, one hour ahead. Trained on {material.span_text(data, 0, days - TEST_DAYS)}; "
        f"tested on {material.span_text(data, days - TEST_DAYS, days)}. K is chosen on the latest "
        "fifth of the training hours."
    )
    has_bids = BID in data.factors or BID in data.rivals
    own = (
        has_bids
        and data.first_day == OWN_START
        and abs(np.nanmean(data.load) / OWN_MEAN - 1) < 0.002
    )
    lacking = material.lacking(data, INPUTS) + ("day-ahead bid load",) * (not has_bids)
    return Material(data, protocol, bool(own), lacking)


def run(data: Dataset, trial: Trial) -> TrialResult:
    test = len(data.load) - TEST_DAYS * data.slots
    names, table = _series(data, test)
    load, tested = table[:, 0], np.arange(test, len(table))
    task, actual = Task.of(table[:-1], load[1:], test - 1, names), data.actual[tested]
    ranking = rfe(task.train.inputs.table, task.train.targets[:, 0], RfeSettings()).order
    order = np.append(0, ranking[ranking != 0])  # the network's query is the load, so it stays

    epochs, most = trial.budget(published=(100, MOST_FACTORS), quick=(4, 4))
    attention = AttentionLSTM(epochs=epochs)
    counts = np.arange(1, min(most, len(order)) + 1)
    tries = [
        _validate(task.columns(order[:count]), attention, part)
        for count, part in zip(counts, trial.during(0, 0.75).split(len(counts)), strict=True)
    ]
    checked = np.array([error for error, _ in tries])
    count = int(counts[checked.argmin()])
    chosen, alone = task.columns(order[:count]), task.columns(order[:1])
    models = {
        SYSTEM: (chosen, attention),
        "RFE-LSTM": (chosen, LSTM(epochs=epochs)),
        "LSTM-attention": (alone, attention),
        "CNN-LSTM": (alone, CNNLSTM(epochs=epochs)),
        "LSTM": (alone, LSTM(epochs=epochs)),
        "SVR": (alone, SVR(width=max(float(alone.train.inputs.table.var()), 0.01))),
        "KNN": (alone, KNN()),
    }
    parts = zip(models.items(), trial.during(0.75, 1).split(len(models)), strict=True)
    forecasts = {name: rows.forecast(learner, part) for (name, (rows, learner)), part in parts}

    rmse, mae = errors("RMSE", actual, forecasts), errors("MAE", actual, forecasts)
    ranked = [names[column] for column in order]
    measures: dict[str, Measure] = {
        RMSE_BEST: gain(*rmse.values()),
        MAE_BEST: gain(*mae.values()),
        RMSE_SVR: rmse["SVR"] - rmse[SYSTEM],
        MAE_SVR: mae["SVR"] - mae[SYSTEM],
        BEST_COUNT: count,
        TOP_THREE: len({BID, CONGESTION} & set(ranked[1:3])),
    }
    curves = {"Validation": checked}
    if trial.look_ahead:
        curves["Test (leaky to choose by)"] = np.array([metrics.rmse(actual, f) for _, f in tries])
        peeked = min(
            forecasts[SYSTEM], *(f for _, f in tries), key=lambda f: metrics.rmse(actual, f)
        )
        forecasts[f"{SYSTEM}, K chosen on the test days (leaky)"] = peeked
        measures[LEAKY_BEST] = gain(metrics.rmse(actual, peeked), *list(rmse.values())[1:])
    forecasts["Last value"] = load[tested - 1]
    shown = {name: forecasts[name] for name in (SYSTEM, "SVR", "Last value")}
    forecasts |= material.naive_forecasts(load, tested, data.slots)

    label = with_unit("RMSE", data.unit)
    by_count: list[tuple[Cell, ...]] = [(int(k), ranked[k - 1], checked[k - 1]) for k in counts]
    tables = [
        error_table("Errors", actual, forecasts, data.unit, ("RMSE", "MAE", "MAPE")),
        PaperTable("The factors at each K", ("K", "Adds", f"Validation {label}"), by_count),
        _dictionary(data, names, table[:test], ranking),
    ]
    caption = f"Validation chose K = {count}: {', '.join(ranked[:count])}."
    charts = [
        forecast_chart("The two test days", data.timestamps[tested], actual, shown, data.unit),
        Chart("Error against the number of factors", "K", label, counts, curves, caption),
    ]
    return TrialResult(measures, tables, charts)


def _series(data: Dataset, test: int) -> tuple[list[str], Array]:
    """The load and every other column, each as it stood at its own hour."""
    columns = [(LOAD, data.admitted, data.cleaned.values)]
    columns += [(n, data.factors[n].values, c.values) for n, c in data.cleaned_factors.items()]
    columns += [(n, raw, clean_load(raw, data.slots).values) for n, raw in data.rivals.items()]
    columns = [column for column in columns if np.isfinite(column[1][:test]).any()]
    table = np.column_stack([material.as_known(raw, clean, test) for _, raw, clean in columns])
    return [name for name, _, _ in columns], table


def _validate(task: Task, network: AttentionLSTM, trial: Trial) -> tuple[float, Array]:
    """The validation RMSE, and the same network's forecast of the test days."""
    train, check = task.validation
    fitted = network.fit(train, Resources(trial.seed, trial.progress))
    error = task.span * metrics.rmse(check.targets, fitted.predict(check.inputs))
    return error, task.low + task.span * fitted.predict(task.test)[:, 0]


def _dictionary(data: Dataset, names: list[str], table: Array, ranking: Indices) -> PaperTable:
    def described(column: int) -> tuple[Cell, ...]:
        factor, values = data.factors.get(names[column]) if column else None, table[:, column]
        kind = with_unit(factor.kind, factor.unit) if factor else with_unit("load", data.unit)
        return names[column], kind.replace("_", " "), values.min(), values.mean(), values.max()

    rows = [(rank + 1, *described(column)) for rank, column in enumerate(ranking)]
    return PaperTable(
        "The data, in RFE's order", ("Rank", "Column", "Kind", "Least", "Mean", "Most"), rows
    )


PAPER = Paper(
    "E",
    "Hu Xin, Feng Jie, Xu Xianfeng and Wang Shixin",
    "Feature-selection-based LSTM-attention forecasting model",
    system="rfe-lstm-attention",
    own_data="ISO New England's hourly system data, September to 2 December 2014",
    diagrams=(diagrams.PIPELINE_E, diagrams.ATTENTION_NETWORK, diagrams.LSTM_CELL),
    claims=(
        Claim("RFE-LSTM-attention has the lowest RMSE of the seven", "lowest", RMSE_BEST),
        Claim("It has the lowest MAE of the seven", "lowest", MAE_BEST),
        Claim("Leaky: it has the lowest RMSE, K chosen on the test days", "lowest", LEAKY_BEST),
        Claim(
            "Its RMSE is at least 14.283 below SVR's",
            "14.283",
            RMSE_SVR,
            14.283,
            needs_own_data=True,
        ),
        Claim(
            "Its MAE is at least 6.507 below SVR's", "6.507", MAE_SVR, 6.507, needs_own_data=True
        ),
        Claim("Three factors are best", "K = 3", BEST_COUNT, 2, 3, needs_own_data=True),
        Claim(
            "Beside the load, they are the day-ahead congestion price and bid load",
            "both",
            TOP_THREE,
            above=1,
            needs_own_data=True,
        ),
    ),
    prepare=prepare,
    run=run,
    looks_ahead="The paper seems to choose the number of factors by the error on its test days.",
)

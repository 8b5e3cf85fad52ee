"""Paper E's experiment: an autumn trains, and two days are forecast one hour ahead."""

from dataclasses import replace
from datetime import date

import numpy as np

from forecasting.analysis.rfe import RfeSettings, rfe
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.cleaning import clean_load
from forecasting.data.dataset import Dataset
from forecasting.learners.base import Learner
from forecasting.learners.knn import KNN
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM
from forecasting.learners.svr import SVR
from forecasting.papers import diagrams, material
from forecasting.papers.claims import Claim, Measure
from forecasting.papers.exhibits import Cell, Chart, PaperTable, number_text
from forecasting.papers.experiment import Material, Paper, Reading, Results, Trial, TrialResult
from forecasting.papers.scoring import FLAT_LINE, Forecasts, error_label
from forecasting.papers.tasks import Task

TRAIN_DAYS, TEST_DAYS, FEWEST_DAYS = 91, 2, 14
KEPT = 3  # the published K, the load included
OTHER_COUNTS = (1, 2, 4, 6, 14)  # that it is compared with; the paper's file has 14 columns
INPUTS = {
    "prices": ("price",),
    "temperature": ("temperature",),
    "humidity": ("humidity", "dew_point"),
}
DAY_AHEAD, BID, CONGESTION = "DA_", "DA_DEMD", "DA_CC"  # as ISO New England names them
OWN_START, OWN_MEAN = date(2014, 9, 1), 13_513.0  # MW over the 93 days; zones share the columns
LOAD, SYSTEM, RFE_LSTM = "Load", "RFE-LSTM-attention", "RFE-LSTM"

ALIGNED = Reading(
    "aligned",
    "Day-ahead columns of the target hour",
    "The paper takes the previous hour's load, and does not say which hour of the other factors. "
    "Day-ahead bids and prices are published the day before, so they are taken for the target "
    "hour. All other columns are the previous hour's.",
)
LAGGED = Reading(
    "lagged",
    "Every column of the previous hour",
    "All factors are taken from the previous hour, like the load, the day-ahead columns included.",
)

BEATS_LOAD_ONLY = Claim(
    "RFE-LSTM-attention has a lower RMSE than the five load-only rivals",
    "lowest; 14.283 below SVR's",
    "RMSE below the closest rival's (%)",
    superlative=True,
)
LOWEST_MAE = Claim(
    "RFE-LSTM-attention has a lower MAE than they do",
    "lowest; 6.507 below SVR's",
    "MAE below the closest rival's (%)",
    superlative=True,
)
ATTENTION_HELPS = Claim(
    "Attention improves on RFE-LSTM",
    "lower RMSE",
    "RMSE below RFE-LSTM's (%)",
    "The attention layer was rebuilt from the prose.",
)
BEATS_EQUALS = Claim(
    "It still beats CNN-LSTM, SVR and KNN when they get its inputs",
    "not tried in the paper",
    "RMSE below the closest rival's (%)",
    superlative=True,
)
THREE_ARE_BEST = Claim(
    "Three factors are best",
    "K = 3",
    "RMSE below the closest other K's (%)",
    superlative=True,
    needs_own_data=True,
)
TOP_THREE = Claim(
    "Beside the load, they are the day-ahead bid load and congestion price",
    "ranks 2 and 3",
    "RFE's rank",
    "The paper does not name RFE's estimator; this one is a ridge regression.",
    below=KEPT + 0.5,
    tie=0,
    seeded=False,
    needs_own_data=True,
)


def prepare(data: Dataset) -> Material:
    data = material.coarsened(data, material.HOUR)
    days = max(min(TRAIN_DAYS + TEST_DAYS, data.end // data.slots), FEWEST_DAYS)
    usable = material.usable_starts(data, days, warm_up=0, test=TEST_DAYS)
    autumns = material.starting_on(data, usable, OWN_START.month, OWN_START.day)
    published = [start for start in autumns if material.date_of(data, start) == OWN_START]
    start = (published or autumns or usable)[-1]
    data = data.between(start, start + days)
    protocol = (
        f"Hourly load, one hour ahead. Trained on {material.span_text(data, 0, days - TEST_DAYS)}; "
        f"tested on {material.span_text(data, days - TEST_DAYS, days)}. The system takes the "
        f"load and RFE's next {KEPT - 1} factors."
    )
    if not any(is_day_ahead(data, name) for name in (*data.factors, *data.rivals)):
        protocol += " These data have no day-ahead column, so the two readings are the same."
    has_bids = BID in data.factors or BID in data.rivals
    own = (
        has_bids
        and data.first_day == OWN_START
        and abs(np.nanmean(data.load) / OWN_MEAN - 1) < 0.002
    )
    lacking = material.missing_inputs(data, INPUTS) + ("day-ahead bid load",) * (not has_bids)
    return Material(data, protocol, bool(own), lacking)


def run(data: Dataset, trial: Trial) -> Results:
    test = len(data.load) - TEST_DAYS * data.slots
    names, table = _series(data, test)
    load, tested = table[:, 0], np.arange(test, len(table))
    alone = Task.of(load[:-1, None], load[1:], test - 1, [LOAD])
    learners = {"LSTM-attention": _attention(trial), "LSTM": LSTM(epochs=_epochs(trial))}
    learners |= _other_rivals(alone, trial)
    load_only = {
        name: alone.forecast(learners[name], part)
        for name, part in trial.during(0, 0.2).each(learners)
    }
    baselines = {
        "Last value": load[tested - 1],
        **material.naive_forecasts(load, tested, data.slots),
        FLAT_LINE: alone.flat_line,
    }
    rivals = Forecasts(data.timestamps[tested], data.actual[tested], data.unit, load_only)

    day_ahead = np.array([column > 0 and is_day_ahead(data, n) for column, n in enumerate(names)])
    results: dict[Reading, TrialResult] = {}
    for reading, part in trial.during(0.2, 1).each(trial.readings):
        if results and not day_ahead.any():
            results[reading] = results[trial.readings[0]]
            continue
        inputs = np.where(day_ahead & (reading == ALIGNED), table[1:], table[:-1])
        task = Task.of(inputs, load[1:], test - 1, names)
        order = _ranking(task)
        result = _compare(task, order, rivals, baselines, part)
        columns = _columns_table(data, names, table[:test], order)
        results[reading] = replace(result, tables=[*result.tables, columns])
    return results


def is_day_ahead(data: Dataset, name: str) -> bool:
    """Whether a column was published before its hour. Weather was observed, so it is not."""
    return name in data.rivals or name.upper().startswith(DAY_AHEAD)


def _epochs(trial: Trial) -> int:
    return trial.budget(full=100, quick=4)


def _attention(trial: Trial) -> Learner:
    return AttentionLSTM(epochs=_epochs(trial))


def _other_rivals(task: Task, trial: Trial) -> dict[str, Learner]:
    """SVR's width is scikit-learn's usual one: the inputs' count times their variance."""
    table = task.train.inputs.table
    width = max(float(table.shape[1] * table.var()), 0.01)
    return {"CNN-LSTM": CNNLSTM(epochs=_epochs(trial)), "SVR": SVR(width=width), "KNN": KNN()}


def _ranking(task: Task) -> Indices:
    """RFE's order. The network's query is the load, so that stays first."""
    order = rfe(task.train.inputs.table, task.train.targets[:, 0], RfeSettings()).order
    return np.append(0, order[order != 0])


def _compare(
    task: Task, order: Indices, load_only: Forecasts, baselines: dict[str, Array], trial: Trial
) -> TrialResult:
    ranked, kept = [task.test.names[column] for column in order], min(KEPT, len(order))
    others = trial.budget(full=OTHER_COUNTS, quick=OTHER_COUNTS[:3])
    counts = sorted({min(count, len(order)) for count in (kept, *others)})
    by_count = {"K = 1": load_only.by_model["LSTM-attention"]} | {
        f"K = {count}": task.columns(order[:count]).forecast(_attention(trial), part)
        for count, part in trial.during(0, 0.75).each(counts[1:])
    }
    chosen = task.columns(order[:kept])
    same_inputs = {f"RFE-{name}": each for name, each in _other_rivals(chosen, trial).items()}
    learners = {RFE_LSTM: LSTM(epochs=_epochs(trial)), **same_inputs}
    by_model = {SYSTEM: by_count[f"K = {kept}"]} | {
        name: chosen.forecast(learners[name], part)
        for name, part in trial.during(0.75, 1).each(learners)
    }
    forecasts = replace(load_only, by_model={**by_model, **load_only.by_model, **baselines})
    sweep = replace(load_only, by_model=by_count)
    measures: dict[Claim, Measure] = {
        BEATS_LOAD_ONLY: forecasts.leads("RMSE", SYSTEM, load_only.by_model),
        LOWEST_MAE: forecasts.leads("MAE", SYSTEM, load_only.by_model),
        ATTENTION_HELPS: forecasts.lead("RMSE", SYSTEM, RFE_LSTM),
        BEATS_EQUALS: forecasts.leads("RMSE", SYSTEM, same_inputs),
        THREE_ARE_BEST: sweep.leads(
            "RMSE", f"K = {kept}", [k for k in by_count if k != f"K = {kept}"]
        ),
        TOP_THREE: (
            {f"for {name}": ranked.index(name) + 1 for name in (BID, CONGESTION)}
            if {BID, CONGESTION} <= set(ranked)
            else "The data lack these columns."
        ),
    }
    label, errors = error_label("RMSE", forecasts.unit), [sweep.error("RMSE", k) for k in by_count]
    rows: list[tuple[Cell, ...]] = [
        (count, ranked[count - 1], error) for count, error in zip(counts, errors, strict=True)
    ]
    tables = [
        forecasts.table("Errors on the test days", ("RMSE", "MAE", "MAPE")),
        PaperTable("Test error at each K", ("K", "Last factor", label), rows),
    ]
    caption = (
        f"At K = {kept} the factors are {', '.join(ranked[:kept])}. The least error is "
        f"{number_text(min(errors))}, at K = {counts[int(np.argmin(errors))]}."
    )
    charts = [
        forecasts.chart("Forecasts of the test days", (SYSTEM, "SVR", "Last value")),
        Chart("Error against the number of factors", "K", label, counts, {SYSTEM: errors}, caption),
    ]
    return TrialResult(measures, tables, charts)


def _series(data: Dataset, test: int) -> tuple[list[str], Array]:
    """The load and every other column, each as it stood at its own hour."""
    columns = [(LOAD, data.admitted, data.cleaned.values)]
    columns += [(n, data.factors[n].values, c.values) for n, c in data.cleaned_factors.items()]
    columns += [(n, raw, clean_load(raw, data.slots).values) for n, raw in data.rivals.items()]
    columns = [column for column in columns if np.isfinite(column[1][:test]).any()]
    table = np.column_stack(
        [material.filled_causally(raw, clean, test) for _, raw, clean in columns]
    )
    return [name for name, _, _ in columns], table


def _columns_table(data: Dataset, names: list[str], table: Array, ranking: Indices) -> PaperTable:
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
    budget="The network is the published one: 50 units, 100 epochs, batches of 72, a rate of 0.01.",
    diagrams=(diagrams.PIPELINE_E, diagrams.ATTENTION_NETWORK, diagrams.LSTM_CELL),
    claims=(BEATS_LOAD_ONLY, LOWEST_MAE, ATTENTION_HELPS, BEATS_EQUALS, THREE_ARE_BEST, TOP_THREE),
    readings=(ALIGNED, LAGGED),
    prepare=prepare,
    run=run,
)

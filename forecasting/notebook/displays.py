"""The displays of data, studies, backtests, decisions and outlooks."""

from collections.abc import Mapping
from functools import partial, singledispatch

import pandas as pd

from forecasting.core.displayable import MOST_ROWS, Chart, Display
from forecasting.data.clock import to_zone
from forecasting.data.dataset import Dataset
from forecasting.data.reading import summary, tidy
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.decision import Decision
from forecasting.evaluation.seeds import SeededBacktest
from forecasting.fleet.backtest import FleetBacktest
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import Outlook
from forecasting.reports.analysis import data as data_charts
from forecasting.reports.forecast import comparison, fleet_backtest, fleet_wording, seeds, wording
from forecasting.reports.forecast import decision as decision_parts
from forecasting.reports.forecast import outlook as outlook_charts
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study

SHOWN_SCORES = ["MAE", "RMSE", "MAPE %", "bias", "peak MAE", "skill %", "coverage %", "seconds"]


@singledispatch
def display_of(result: object) -> Display:
    raise NotImplementedError(f"{type(result).__name__} has no display.")


@display_of.register
def _dataset(data: Dataset) -> Display:
    everything = summary.spans_to_see(data, ())["All of it"]
    charts: dict[str, Chart] = {
        "load": partial(data_charts.series_chart, data, *everything),
        "heat map": partial(data_charts.heat_map, data),
        "typical days": partial(data_charts.typical_days, data),
        "duration": partial(data_charts.duration_curve, data),
        "temperature": partial(data_charts.temperature_chart, data),
    }
    title = f"Dataset: {data.name}" + " (synthetic)" * data.synthetic
    lines = _labelled(summary.facts(data))
    return Display(title, lines, summary.column_table(data), partial(tidy, data), charts)


@display_of.register
def _study(study: Study) -> Display:
    facts = wording.study_facts(study)
    charts: dict[str, Chart] = {
        "outlook": lambda: _outlook_chart(study.outlook(), study),
        "track record": lambda: outlook_charts.track_record_chart(study) if study.issued else None,
    }
    title, lines = f"Study: {facts.pop('Name')}", _labelled(facts)
    lines += [wording.scores_sentence(study)] if study.issued else []
    return Display(title, lines, pd.DataFrame(), lambda: study.scores, charts)


@display_of.register
def _backtest(result: Backtest) -> Display:
    data, days = result.data, result.plan.test_days(result.data)
    unit = f", errors in {data.unit}" if data.unit else ""
    title = f"Backtest: {data.name}, {data.dates[days[0]]} to {data.dates[days[-1]]}{unit}"
    failures = [f"{name} failed: {why}" for name, why in result.failures.items()]
    if not result.finished:
        return Display(title, failures, pd.DataFrame(), lambda: result.table)
    names = [each.name for each in result.finished if each.name not in result.published]
    lines = comparison.lines_for(result, [Variant(name, name) for name in names])
    charts: dict[str, Chart] = {
        "forecasts": partial(comparison.overlay, result, lines),
        "panels": partial(comparison.small_multiples, result, lines),
        "by hour": partial(comparison.errors, result, lines, "hour"),
        "by weekday": partial(comparison.errors, result, lines, "weekday"),
        "by day": partial(comparison.errors, result, lines, "day"),
        "coverage": partial(comparison.coverage, result, lines),
    }
    table, forecasts = result.leaderboard.filter(SHOWN_SCORES), result.table
    ablation_failed = isinstance(result, SeededBacktest) and result.ablated in result.failures
    if isinstance(result, SeededBacktest) and not ablation_failed:
        charts["seeds"] = partial(seeds.seed_bars, result, lines)
        table, forecasts = result.summary, result.every_forecast
    verdict = [] if ablation_failed else [result.verdict]
    said = [*verdict, *result.notes, *failures]
    return Display(title, said, table, partial(to_zone, forecasts, data.timezone), charts)


@display_of.register
def _decision(decision: Decision) -> Display:
    charts: dict[str, Chart] = {
        "by month": partial(decision_parts.months_chart, decision),
        "by lead time": partial(decision_parts.leads_chart, decision),
    }
    title = f"Decision: {decision.backtest.data.name}"
    lines = decision_parts.recommendation(decision)
    table = decision_parts.standings_table(decision)
    return Display(title, lines, table, lambda: decision.days, charts)


@display_of.register
def _outlook(made: Outlook) -> Display:
    study, day = Study(made.data), made.days[made.first_whole]
    charts: dict[str, Chart] = {
        "forecast": partial(_outlook_chart, made, study),
        "peak hour": partial(outlook_charts.peak_hour_chart, day),
        "limit": partial(outlook_charts.limit_chart, day, None),
        "why": partial(outlook_charts.waterfall_chart, made, day),
        "similar days": partial(outlook_charts.similar_days_chart, made, day),
    }
    lines = [wording.origin_sentence(made), "Low to high is the 80% range.", *made.notices]
    figures = Briefing(study, [made]).figures.drop(columns=["method", "expected"])
    title = f"Outlook: {made.data.name}, by {made.variant.name}"
    return Display(title, lines, figures, made.table, charts)


def _outlook_chart(made: Outlook, study: Study) -> outlook_charts.Shown:
    figure = outlook_charts.outlook_figure(made, study.bounds, study.issued)
    return figure, outlook_charts.outlook_sentence(made, study.issued)


def _labelled(facts: Mapping[str, str]) -> list[str]:
    return [f"{label}: {fact}" for label, fact in facts.items()]


@display_of.register
def _fleet_backtest(result: FleetBacktest) -> Display:
    lines = fleet_wording.backtest_sentences(result)
    lines += fleet_wording.failure_lines(result.failures, with_method=True)[:MOST_ROWS]
    ranked = result.summary[result.summary.error.isna()].drop(columns=["note", "error"])
    charts: dict[str, Chart] = {
        "errors": partial(fleet_backtest.errors_chart, result),
        "hardest": partial(fleet_backtest.hardest_chart, result),
    }
    charts |= {"total": partial(fleet_backtest.total_chart, result)} if result.total else {}
    title = f"Backtest: {len(result.series):,} series"
    return Display(title, lines, ranked, lambda: result.table, charts)

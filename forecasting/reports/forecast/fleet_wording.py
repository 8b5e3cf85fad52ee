"""A fleet in sentences and alerts, shared by the shell, Python, the page and the report."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from forecasting.core.text import counted
from forecasting.data.reading.journal import listed
from forecasting.fleet.backtest import FleetBacktest
from forecasting.fleet.briefing import FAILED, RISKS, STALE, FleetBriefing
from forecasting.fleet.fleet import likely_total_notice
from forecasting.fleet.outlook import SeriesForecast
from forecasting.fleet.reconciliation import REST, Gain
from forecasting.reports.forecast.alerts import Alert, Watch
from forecasting.reports.forecast.wording import chance, crossing, spread, study_facts
from forecasting.reports.style import quantity
from forecasting.study.changes import Choices
from forecasting.study.study import Study

AT_RISK = 10  # percent
SAME = 0.005  # MAEs this close count as equal


@dataclass(frozen=True)
class FleetAlert(Alert):
    series: tuple[str, ...]


def headline(briefing: FleetBriefing) -> str:
    """Where to look this morning."""
    table = briefing.overview
    risk = table.filter([*RISKS.values()]).max(axis=1)
    at_risk = risk[risk >= AT_RISK].sort_values(ascending=False, kind="stable")
    groups = {
        "failed": table.series[table.status == FAILED],
        "stale": table.series[table.status == STALE],
        f"with a risk of {AT_RISK}% or more": table.series[at_risk.index],
    }
    found = [f"{len(n):,} {words}: {listed(n, 3)}" for words, n in groups.items() if len(n)]
    calm = "none has failed or lags the others" + (
        ", and none is at risk" if risk.notna().any() else ""
    )
    return f"Of {len(table):,} series, {'; '.join(found) or calm}."


def gain_sentence(gain: Gain, unit: str) -> str:
    better = min(gain.own, gain.summed)
    verdict = "Reconciling matched the better of the two"
    if gain.reconciled < (1 - SAME) * better:
        verdict = "Reconciling beat both"
    elif gain.reconciled > (1 + SAME) * better:
        verdict = f"Reconciling was {gain.reconciled / better - 1:.1%} behind the better of the two"
    parts = gain.parts_after / gain.parts_before - 1 if gain.parts_before else 0
    reconciled, own, summed, gap = (
        quantity(load, unit) for load in (gain.reconciled, gain.own, gain.summed, gain.gap)
    )
    return (
        f"Over {counted(gain.days, 'day')}, the total's MAE was {reconciled} reconciled, {own} by "
        f"its own forecast and {summed} by the plain sum. {verdict}, and moved the parts' MAE by "
        f"{parts:+z.1%}. Before it, the parts missed the total by {gap} on average."
    )


def reconciling(briefing: FleetBriefing) -> str:
    """Empty unless the forecasts were reconciled."""
    outlook = briefing.first
    if not (outlook.is_reconciled and outlook.reconciliation):
        return ""
    if gain := outlook.reconciliation.gain():
        return gain_sentence(gain, outlook.reconciliation.total.unit)
    return "There are too few past errors to learn weights from, so the total is the plain sum."


def total_sentence(briefing: FleetBriefing, total: SeriesForecast) -> str:
    data, day = total.data, max(total.days, key=lambda day: day.peak.value)
    risks = "".join(
        f" Chance of {crossing(bound, data.unit)}: {chance(total.chance_beyond(bound))}."
        for bound in briefing.bounds(data.name)
    )
    return (
        f"{data.name} peaks at {quantity(day.peak.value, data.unit)} on "
        f"{day.peak.time:%a %d %b at %H:%M} (80% range {spread(day.peak, data.unit)}).{risks}"
    )


def fleet_alerts(watch: Watch, briefing: FleetBriefing) -> list[Alert]:
    """One that several series share is given once. A series that failed counts as stale."""
    if watch == Watch():
        return []
    about: dict[Alert, list[str]] = defaultdict(list)
    for name in briefing.study.series:
        if made := [o.forecasts[name] for o in briefing.outlooks if name in o.forecasts]:
            for alert in watch.alerts(made, briefing.bounds(name)):
                about[alert].append(name)
        elif watch.stale is not None:
            about[Alert("stale", "There is no forecast.")].append(name)
    is_common = {alert: len(names) == len(briefing.study.series) for alert, names in about.items()}
    return [
        FleetAlert(
            alert.kind, f"{listed(names)}: " * (not is_common[alert]) + alert.message, (*names,)
        )
        for alert, names in about.items()
    ]


def failure_lines(failures: Mapping[tuple[str, str], str], *, with_method: bool) -> list[str]:
    return [
        f"{name}{f', {method}' * (with_method and bool(method))} failed: {why}"
        for (name, method), why in failures.items()
    ]


def backtest_sentences(result: FleetBacktest) -> list[str]:
    unit = result.series[result.total].unit if result.total else ""
    texts = [f"{method}: {gain_sentence(gain, unit)}" for method, gain in result.gains.items()]
    if (result.table.series == REST).any():
        texts.append(f"The latest load of the series that failed is in the total, as {REST}.")
    if result.unnamed_total:
        texts.append(likely_total_notice(result.unnamed_total))
    return texts


def check_watch(watch: Watch, study: Study, choices: Choices) -> None:
    if not (choices.limits or (choices.limit, choices.floor) != (None, None)):
        watch.check([bound for series in study.series.values() for bound in series.bounds])


def fleet_facts(study: Study) -> dict[str, str]:
    """Those of a study's facts that hold for all its series."""
    facts = study_facts(study)
    shared = ("Name", "Total", "Weather for", "Methods", "Horizon", "Issue time", "Scenarios")
    return {name: facts[name] for name in shared if name in facts} | {
        "Series": f"{len(study.series):,}"
    }


def series_table(study: Study, scores: pd.DataFrame) -> pd.DataFrame:
    """What each series holds, and the MAE of the forecasts that it issued."""
    hours = scores.groupby("series").hours.sum()
    maes = (scores.MAE * scores.hours).groupby(scores.series).sum() / hours
    rows = [
        (
            name,
            data.first_day,
            data.time(data.end),
            each.limit,
            each.floor,
            len(each.issued),
            maes.get(name),
        )
        for name, each in study.series.items()
        for data in [each.data]
    ]
    table = pd.DataFrame(
        rows, columns=["series", "from", "until", "limit", "floor", "issued", "MAE"]
    )
    return table.dropna(axis="columns", how="all")

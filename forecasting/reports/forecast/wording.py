"""Outlooks and studies in sentences, shared by the shell, the pages and the report."""

from datetime import timedelta

import numpy as np

from forecasting.outlook.hours import HOUR
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Estimate, energy_unit
from forecasting.reports.style import quantity
from forecasting.study.study import Study
from forecasting.study.track_record import Previous


def origin_sentence(outlook: Outlook) -> str:
    origin, end = outlook.times[0], outlook.data.time(outlook.data.end)
    opening = f"Forecast from {origin:%a %d %b %Y, %H:%M}"
    if outlook.request.day and origin < end:
        return f"{opening}, replayed from the load before it and the weather as it was observed."
    ending = "where the load ends" if origin == end else f"though the load runs to {end:%H:%M}"
    age = outlook.age()
    return f"{opening}, {ending}." + (f" The data are {duration(age)} old." * (age >= HOUR / 60))


def duration(length: timedelta) -> str:
    hours = length / HOUR
    for size, unit in ((24 * 365.25, "years"), (24, "days"), (1, "hours")):
        if hours >= 2 * size:
            return f"{hours / size:.0f} {unit}"
    return f"{60 * hours:.0f} min"


def previous_sentence(previous: Previous, unit: str) -> str:
    source = "issued before" if previous.issued else "that the method would have issued before"
    lean = "high" if previous.bias > 0 else "low"
    return (
        f"On {previous.times[0]:%a %d %b}, the forecast {source} was off by "
        f"{quantity(previous.mae, unit)} on average, and ran {quantity(abs(previous.bias), unit)} "
        f"{lean}."
    )


def comparison_sentence(outlook: Outlook) -> str:
    unit = outlook.data.unit
    units = f" Peaks are in {unit} and energy in {energy_unit(unit)}." * bool(unit)
    return f"Scenarios for {outlook.days[outlook.first_whole].label}, against the base.{units}"


def chance(share: float) -> str:
    """Some hundreds of past errors cannot show that anything is certain."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def signed(value: float, unit: str = "") -> str:
    return ("−" if value < 0 else "+") + quantity(abs(value), unit)


def spread(estimate: Estimate) -> str:
    return f"{quantity(estimate.low)} to {quantity(estimate.high)}"


def study_facts(study: Study) -> dict[str, str]:
    data = study.data
    ahead = [
        f"{name} to {data.time(int(np.flatnonzero(~np.isnan(factor.values))[-1])):%d %b %Y %H:%M}"
        for name, factor in data.factors.items()
        if factor.known_ahead and not np.isnan(factor.values).all()
    ]
    facts = {
        "Data": data.name + " (synthetic)" * data.synthetic,
        "Load": f"{data.first_day:%d %b %Y} to {data.time(data.end - 1):%d %b %Y %H:%M}",
        "Known ahead": ", ".join(ahead) or "nothing",
        "Methods": ", ".join(variant.name for variant in study.variants or [study.variant]),
        "Horizon": study.request.horizon,
        "Issue time": study.request.issue_time,
        "Limit": None if study.limit is None else quantity(study.limit, data.unit),
        "Scenarios": ", ".join(scenario.name for scenario in study.scenarios),
        "Comparison": study.plan and f"{study.plan.start} to {study.plan.stop}",
        "Forecasts issued": str(len(study.bulletins)),
        "Digest": data.digest,
    }
    return {name: str(fact) for name, fact in facts.items() if fact}


def scores_sentence(study: Study) -> str:
    scores = study.scores
    if scores.empty:
        return "No forecast has been scored yet: each one is, once its load is added."
    sentences = []
    for method, rows in scores.groupby("method"):
        error, inside = np.average(rows[["MAE", "coverage %"]], axis=0, weights=rows["hours"])
        days = rows["day"].nunique()
        sentences.append(
            f"Over {days} day{'s' * (days > 1)}, {method} was off by "
            f"{quantity(error, study.data.unit)} on average, and its 80% band held {inside:.0f}% "
            "of the load."
        )
    return " ".join(sentences)

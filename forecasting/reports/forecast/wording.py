"""Outlooks and studies in sentences, shared by the shell, the pages and the report."""

from datetime import timedelta

import numpy as np
import pandas as pd

from forecasting.core.text import counted, decimals
from forecasting.data.clock import zone_named
from forecasting.data.energy import energy_unit
from forecasting.data.foresight import forecast_share
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.hours import HOUR
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Bound, Estimate
from forecasting.reports.style import quantity
from forecasting.study.study import Study
from forecasting.study.track_record import IssuedForecast, Previous


def origin_sentence(outlook: Forecast, *, with_age: bool = True) -> str:
    origin, end = outlook.times[0], outlook.data.time(outlook.data.end)
    opening = f"Forecast from {origin:%a %d %b %Y, %H:%M}"
    if outlook.request.day and origin < end:
        was_forecast = forecast_share(outlook.data, outlook.origin, outlook.horizon) > 0
        weather = "forecast" if was_forecast else "observed"
        return f"{opening}, replayed from the load before it and the weather as it was {weather}."
    ending = "where the load ends" if origin == end else f"though the load runs to {end:%H:%M}"
    age = outlook.age()
    return f"{opening}, {ending}." + (
        f" The data are {duration(age)} old." * (with_age and age >= HOUR / 60)
    )


def issue_sentence(issued: IssuedForecast | None, outlook: Outlook) -> str:
    if issued is None:
        return "Not issued yet."
    when = ""
    if issued.issued_at:
        zone = zone_named(outlook.data.timezone) if outlook.data.timezone else None
        when = f" on {issued.issued_at.astimezone(zone):%d %b %Y at %H:%M %Z}"
    if not issued.has_model_of(outlook):
        peak = quantity(float(np.nanmax(issued.forecast + issued.edit)), outlook.data.unit)
        return f"An earlier version, with a peak of {peak}, was issued{when}. This one differs."
    return f"Issued{when}" + (f", with an edit: {issued.reason}" if issued.edit.any() else ".")


def duration(length: timedelta) -> str:
    hours = length / HOUR
    for size, unit in ((24 * 365.25, "years"), (24, "days"), (1, "hours")):
        if hours >= 2 * size:
            return f"{hours / size:.0f} {unit}"
    return f"{60 * hours:.0f} min"


def previous_sentence(previous: Previous, unit: str) -> str:
    source = "the forecast issued before" if previous.issued else "that day's forecast, run again,"
    lean = "high" if previous.bias > 0 else "low"
    return (
        f"On {previous.times[0]:%a %d %b}, {source} had an MAE of {quantity(previous.mae, unit)}. "
        f"On average it was {quantity(abs(previous.bias), unit)} too {lean}."
    )


def comparison_sentence(outlook: Outlook) -> str:
    unit = outlook.data.unit
    units = f" Peaks are in {unit} and energy in {energy_unit(unit)}." * bool(unit)
    return f"Scenarios for {outlook.days[outlook.first_whole].label}, against the base.{units}"


def chance(share: float) -> str:
    """Some hundreds of past errors cannot show that anything is certain."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def crossing(bound: Bound, unit: str) -> str:
    """What follows "the chance of"."""
    if bound == Bound("floor", 0):
        return "reverse flow"
    verb = "exceeding" if bound.kind == "limit" else "falling below"
    return f"{verb} {quantity(bound.load, unit)}"


def signed(value: float, unit: str = "") -> str:
    return ("−" if value < 0 else "+") + quantity(abs(value), unit)


def change(before: float, after: float, unit: str = "") -> str:
    """To as many decimals as the figure that changed."""
    return f"{after - before:+z,.{decimals(before)}f}".replace("-", "−") + f" {unit}".rstrip()


def spread(estimate: Estimate, unit: str = "") -> str:
    return f"{quantity(estimate.low)} to {quantity(estimate.high, unit)}"


def with_error_unit(title: str, unit: str) -> str:
    """For a table of scores, whose headings have no room for it."""
    return f"{title}, errors in {unit}" if unit else title


def series_title(study: Study) -> str:
    """What a chart of one series shows: in a fleet, the study's name would pass for the whole."""
    return f"{study.name}: {study.data.name}" if study.is_fleet else study.name


def study_facts(study: Study) -> dict[str, str]:
    data, kept = study.data, study.comparison
    ending: dict[int, list[str]] = {}
    for name, factor in data.factors.items():
        if factor.known_ahead and len(known := np.flatnonzero(~np.isnan(factor.values))):
            ending.setdefault(int(known[-1]), []).append(name)
    ahead = [
        f"{', '.join(each)} to {data.time(end):%d %b %Y %H:%M}" for end, each in ending.items()
    ]
    facts = {
        "Name": study.name,
        "Data": data.name + " (synthetic)" * data.synthetic,
        "Series": study.is_fleet
        and f"{len(study.series):,}; the load below is that of {data.name}",
        "Total": study.total and study.total.name,
        "Load": f"{data.first_day:%d %b %Y} to {data.time(data.end - 1):%d %b %Y %H:%M}",
        "Known ahead": "; ".join(ahead) or "nothing",
        "Weather for": "; ".join(place.label for place in study.places),
        "Methods": ", ".join(variant.name for variant in study.variants or [study.variant]),
        "Missing": " ".join(f"{name} cannot run. {why}" for name, why in study.missing.items()),
        "Horizon": study.request.horizon,
        "Issue time": study.request.issue_time,
        **{bound.kind.title(): quantity(bound.load, data.unit) for bound in study.bounds},
        "Scenarios": ", ".join(scenario.name for scenario in study.scenarios),
        "Comparison": kept and f"{kept.plan.start} to {kept.plan.stop}",
        "Forecasts issued": str(len(study.issued)),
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
        days = counted(rows["day"].nunique(), "day")
        sentences.append(
            f"Over {days}, {method} had an MAE of "
            f"{quantity(error, study.data.unit)}, and its 80% band held {inside:.0f}% "
            "of the load."
        )
    if not (edited := scores.dropna(subset="edited MAE")).empty:
        model, edit = np.average(edited[["MAE", "edited MAE"]], axis=0, weights=edited["hours"])
        days, unit = counted(edited["day"].nunique(), "edited day"), study.data.unit
        sentences.append(
            f"On the {days}, the MAE was {quantity(edit, unit)} with "
            f"the edit and {quantity(model, unit)} without."
        )
    return " ".join(sentences)


def shown_scores(study: Study) -> pd.DataFrame:
    """Without the columns about edits, if there were none."""
    scores = study.scores
    unedited = scores["edited MAE"].isna().all()
    return scores.drop(columns=["edited MAE", "edit reason"]) if unedited else scores

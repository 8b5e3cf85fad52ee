"""A briefing's figures, notices and alerts as JSON, for programs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from forecasting.data.clock import to_zone
from forecasting.data.energy import energy_unit
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.hours import HOUR
from forecasting.outlook.quality import OK
from forecasting.outlook.risk import Bound, Day, Estimate
from forecasting.reports.forecast.alerts import Alert
from forecasting.study.briefing import Briefing
from forecasting.study.series import Series
from forecasting.study.study import Study


def json_summary(briefing: Briefing, alerts: Sequence[Alert], failures: Mapping[str, str]) -> str:
    study, first = briefing.study, briefing.outlooks[0]
    summary = {
        "study": study.name,
        **head_summary(first),
        "limit": study.limit,
        "floor": study.floor,
        "days": [day_summary(made, day, study) for made in briefing.outlooks for day in made.days],
        "notices": briefing.notices,
        "alerts": [asdict(alert) for alert in alerts],
        "failures": dict(failures),
    }
    return json.dumps(summary, indent=2, allow_nan=False) + "\n"


def head_summary(made: Forecast) -> dict[str, Any]:
    data = made.data
    return {
        "digest": data.digest,
        "unit": data.unit,
        "energy_unit": energy_unit(data.unit),
        "timezone": data.timezone,
        "origin": _stamp(made.times[0], data.timezone),
        "load_until": _stamp(data.time(data.end), data.timezone),
        "load_age_hours": round(made.age() / HOUR, 2),
    }


def day_summary(outlook: Forecast, day: Day, study: Study | Series) -> dict[str, Any]:
    own = outlook.times.isin(day.times)
    lacking = [name for name, steps in outlook.lacks.items() if steps[own].any()]
    figures = {"peak": day.peak, "minimum": day.minimum, "ramp": day.ramp, "energy": day.energy}
    return {
        "method": outlook.variant.name,
        "date": day.date.isoformat(),
        "whole": day.whole,
        "quality": " ".join(lacking) or OK,
        **{name: each and _figure(each, day.data.timezone) for name, each in figures.items()},
        "likeliest_peak_hour": int(day.peak_hours.idxmax()),
        "chance_above_limit": None if study.limit is None else day.chance_above(study.limit),
        "chance_below_floor": None if study.floor is None else day.chance_below(study.floor),
        "hours_below_floor": None if study.floor is None else _hours(day, study.floor),
    }


def _hours(day: Day, floor: float) -> dict[str, Any]:
    hours, spans = day.hours_below(floor), day.likely_spans(Bound("floor", floor))
    likely = [[_stamp(edge, day.data.timezone) for edge in span] for span in spans]
    return {"expected": hours.expected, "low": hours.low, "high": hours.high, "likely": likely}


def _figure(estimate: Estimate, zone: str | None) -> dict[str, Any]:
    return vars(estimate) | {"time": estimate.time and _stamp(estimate.time, zone)}


def _stamp(wall: pd.Timestamp, zone: str | None) -> str:
    """With the offset that the forecast file gives it."""
    table = pd.DataFrame({"timestamp": [wall.normalize()], "origin": [wall]})
    return str(to_zone(table, zone)["origin"].iloc[0].isoformat())

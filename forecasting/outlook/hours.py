"""Spans of the day as people type them: `16-19`, `16:30-19:00`, or `22-6` across midnight."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import AfterValidator

from forecasting.core.arrays import Array

HOUR = timedelta(hours=1)
ALL_DAY = "0-24"
_TIME = r"([01]?\d|2[0-3]|24(?!:(?!00)))(?::([0-5]\d))?"


def span(hours: str) -> tuple[float, float]:
    """The start and the length, in hours."""
    match = re.fullmatch(rf"{_TIME}\s*(?:-|–|to)\s*{_TIME}", hours.strip())
    if not match:
        raise ValueError("give hours as in 16-19 or 16:30-19:00")
    start, stop = (int(match[n]) + int(match[n + 1] or 0) / 60 for n in (1, 3))
    if start == stop:
        raise ValueError("the hours must end after they start; the whole day is 0-24")
    return start, (stop - start) % 24 or 24


def _checked(hours: str) -> str:
    span(hours)
    return hours.strip()


Hours = Annotated[str, AfterValidator(_checked)]


def share(times: pd.DatetimeIndex, step: timedelta, start: float, length: float) -> Array:
    """How much of each step, from 0 to 1, lies in a span that comes round every day."""
    return np.diff(_elapsed(times, step, start, length), axis=0)[0] / (step / HOUR)


def in_hours(amounts: Mapping[str, float], times: pd.DatetimeIndex, step: timedelta) -> Array:
    """Each step's mean of steady loads, given by their hours."""
    loads = (amount * share(times, step, *span(hours)) for hours, amount in amounts.items())
    return sum(loads, np.zeros(len(times)))


def arch(times: pd.DatetimeIndex, step: timedelta, start: float, length: float) -> Array:
    """Each step's mean of sin²(π t / length), which rises from 0 to 1 and back over the span."""
    elapsed = _elapsed(times, step, start, length)
    area = elapsed / 2 - length / (4 * np.pi) * np.sin(2 * np.pi * elapsed / length)
    return np.diff(area, axis=0)[0] / (step / HOUR)


def _elapsed(times: pd.DatetimeIndex, step: timedelta, start: float, length: float) -> Array:
    """Hours spent inside the span by the beginning (first row) and by the end of each step."""
    begin = ((times - times.normalize()) / HOUR).to_numpy() - start
    days, hours = np.divmod([begin, begin + step / HOUR], 24)
    return days * length + np.minimum(hours, length)

"""A small made-up dataset with a known structure, on which methods are checked."""

from datetime import date, timedelta

import numpy as np

from forecasting.data.calendar import Calendar
from forecasting.data.dataset import Dataset, Factor

FIRST_DAY = date(2021, 3, 1)  # a Monday


def town(
    days: int = 70, minutes: int = 60, *, weather: bool = True, offset: float = 0.0, seed: int = 0
) -> Dataset:
    """Load with a daily shape, quiet days off, a response to heat and a past-only price."""
    rng = np.random.default_rng(seed)
    slots = 1440 // minutes
    hour = np.tile(np.arange(slots) * 24 / slots, days)
    calendar = Calendar({FIRST_DAY + timedelta(day): "" for day in range(9, days + 30, 23)})
    day_off = calendar.is_day_off(np.datetime64(FIRST_DAY) + np.arange(days)).repeat(slots)
    spells = np.interp(np.arange(days * slots) / slots, np.arange(days), rng.normal(0, 4, days))
    temperature = 20 + spells - 4 * np.cos(2 * np.pi * (hour - 3) / 24)
    shape = -150 * np.cos(2 * np.pi * (hour - 3) / 24) + 50 * np.sin(4 * np.pi * hour / 24)
    load = 1000 + shape - 120 * day_off + 18 * np.maximum(temperature - 18, 0)
    load += rng.normal(0, 5, len(load))
    factors = {"price": Factor(load / 20 + rng.normal(0, 2, len(load)), kind="price")}
    if weather:
        factors["temperature"] = Factor(temperature, True, "temperature", "°C")
    step = timedelta(minutes=minutes)
    return Dataset(FIRST_DAY, step, load + offset, factors, calendar, name="Town", unit="MW")

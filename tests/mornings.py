"""A method whose every answer is known, and data as they stand on a given morning."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

from forecasting.methods.contract import Entry, Method, Model
from forecasting.methods.registry import METHODS, Variant

PER_DEGREE, DAY_OFF = 18.0, -120.0
EXACT = Variant("exact", "exact")
LAST_WEEK = Variant("last-week", "last-week")


@dataclass(frozen=True)
class TownRule(Model):
    """The rule behind `made_up.town`. Without a temperature ahead it takes 20 °C."""

    tuned_on: int

    def predict(self, view):
        positions = np.arange(view.origin, view.origin + view.horizon)
        hour = positions % view.slots * 24 / view.slots
        shape = -150 * np.cos(2 * np.pi * (hour - 3) / 24) + 50 * np.sin(4 * np.pi * hour / 24)
        warmth = 20.0 if view.temperature is None else view.temperature[positions]
        day_off = view.day_off[positions // view.slots]
        return 1000 + shape + DAY_OFF * day_off + PER_DEGREE * np.maximum(warmth - 18, 0)

    @property
    def tuned(self):
        return {"tuned_on": self.tuned_on}


class Exact(Method):
    def fit(self, view, context):
        return TownRule(context.tuned["tuned_on"] if context.tuned else view.origin)


ENTRY = Entry("exact", "Reference", "Knows how the town was made.", Exact())


def morning(data, day, hour=0, weather_days=1):
    """The load up to an hour of a day, and the weather for some days from that day's start."""
    data = data.between(0, day + max(weather_days, 1))

    def until(position, values):
        return np.where(np.arange(len(values)) < position, values, np.nan)

    end = day * data.slots + hour * data.slots // 24
    weather_end = max((day + weather_days) * data.slots, end)
    factors = {
        name: replace(f, values=until(weather_end if f.known_ahead else end, f.values))
        for name, f in data.factors.items()
    }
    return replace(data, load=until(end, data.load), factors=factors)


def rows(data, day, *columns):
    """One day of some columns, as a file would hold them."""
    steps = slice(day * data.slots, (day + 1) * data.slots)
    values = {"load": data.load} | {name: f.values for name, f in data.factors.items()}
    return pd.DataFrame(
        {"timestamp": data.timestamps[steps]} | {c: values[c][steps] for c in columns}
    )


@pytest.fixture(autouse=True)
def exact_method(monkeypatch):
    """Import this into a test module to have `exact` among the methods."""
    monkeypatch.setitem(METHODS.built_in, "exact", ENTRY)

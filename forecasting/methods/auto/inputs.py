"""Turns a view into one row of inputs for each origin, and a row's answer back into load."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.view import View

MOST_COLUMNS = 168
LOOKBACK_DAYS = 7


def means(series: Array, starts: Indices, stops: Indices) -> Array:
    """The mean of a series over each span; spans are pulled inside the series."""
    starts = np.clip(starts, 0, len(series) - 1)
    stops = np.clip(stops, starts + 1, len(series))
    first = starts.min()
    sums = np.concatenate([[0.0], np.cumsum(series[first : stops.max()])])
    return (sums[stops - first] - sums[starts - first]) / (stops - starts)


@dataclass(frozen=True, eq=False)
class Layout:
    edges: Indices
    knee: float
    weather: bool

    @classmethod
    def of(cls, view: View) -> Self:
        recent = view.load[-365 * view.slots :]
        size = float(np.abs(recent).mean()) or 1.0
        knee = size * (0.2 if recent.min() > 0.1 * size else 5)
        edges = np.linspace(0, view.horizon, min(view.horizon, MOST_COLUMNS) + 1).astype(int)
        return cls(edges, knee, view.temperature is not None)

    def load(self, view: View, starts: Indices, stops: Indices) -> Array:
        return np.arcsinh(means(view.load, starts, stops) / self.knee)

    def targets(self, view: View, origins: Indices) -> Array:
        at = origins[:, None]
        ahead = self.load(view, at + self.edges[:-1], at + self.edges[1:])
        return ahead - self.load(view, at - 1, at)

    def restore(self, view: View, change: Array) -> Array:
        curve = self.knee * np.sinh(np.clip(change, -3, 3) + np.arcsinh(view.load[-1] / self.knee))
        return np.interp(np.arange(view.horizon), (self.edges[1:] + self.edges[:-1] - 1) / 2, curve)

    def inputs(self, view: View, origins: Indices) -> Array:
        """Shape (origins, columns, inputs)."""
        slots, at = view.slots, origins[:, None]
        starts, stops = at + self.edges[:-1], at + self.edges[1:]
        base = self.load(view, at - 1, at)
        back = -(-self.edges[1:] // slots)
        day = starts // slots
        bins = np.linspace(-slots, 0, min(slots, 12) + 1).astype(int)
        shared = [base, self.load(view, at + bins[:-1], at + bins[1:]) - base]
        shared.append(self.load(view, at - np.arange(2, 5), at - np.arange(1, 4)) - base)
        own = [
            self.load(view, starts - lag * slots, stops - lag * slots) - base
            for lag in (back, back + 1, 7 * -(-back // 7))
        ]
        own += [self.load(view, at - lag * slots - 1, at - lag * slots) - base for lag in (1, 7)]
        own += [view.weekday[day] == weekday for weekday in range(7)]
        own += [view.day_off[day - lag] for lag in (-1, 0, 1, 7)]
        own += [view.holiday[day - lag] for lag in (-1, 0, 1, 7)]
        own += [f(2 * np.pi * k * day / 365.25) for k in (1, 2) for f in (np.sin, np.cos)]
        if self.weather and view.temperature is not None:
            for width in (1, max(slots // 4, 1), slots):
                for lag in (0, back * slots):
                    heat = means(view.temperature, stops - lag - width, stops - lag)
                    own += [heat, *(np.maximum(heat - knot, 0) for knot in (8, 15, 20, 25))]
        shape = starts.shape
        common = np.concatenate(shared, axis=1)[:, None].repeat(shape[1], axis=1)
        return np.dstack([common, *(np.broadcast_to(part, shape) for part in own)])

"""Load as a sum of smooth curves: of the time of day, the temperature, the wind and the sun."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.core.arrays import Array, Indices
from forecasting.data.view import View
from forecasting.methods.auto.means import Means

# Quantiles of each driver at which its curve may bend. A wind park's has the most knots.
KNOTS = {
    "temperature": (0.01, 0.2, 0.5, 0.8, 0.99),
    "wind": (0.01, 0.2, 0.4, 0.6, 0.75, 0.9, 0.99),
}
STRAIGHT = (0.01, 0.99)
WIND_SHIFTS = ((-12, -4), (-4, -1), (1, 4), (4, 9))  # hours from a step
CLEAR_DAYS = 14  # among which each time of day has had a clear sky
FURTHEST = 3.0  # end pieces by which a curve is carried past its last knot


@dataclass(frozen=True, eq=False)
class Curves:
    """The terms of the sum. They share one penalty, so a larger term is the more trusted."""

    knots: dict[str, Array]  # of each known-ahead factor that varies

    @classmethod
    def of(cls, view: View, factors: list[str], past: slice) -> Self:
        drivers = {name: view.known[name] for name in factors}
        knots = {
            name: np.unique(np.quantile(factor.values[past], KNOTS.get(factor.kind, STRAIGHT)))
            for name, factor in drivers.items()
        }
        return cls({name: at for name, at in knots.items() if len(at) > 1})

    def terms(self, view: View, steps: Indices) -> Array:
        """A row for each of some steps, in order of time."""
        day, clock = steps // view.slots, steps % view.slots / view.slots
        off, quarters = view.day_off[day, None], _hats(clock, 4)
        hours, angle = _hats(clock, min(view.slots, 24)), 2 * np.pi * clock
        waves = np.column_stack([np.sin(angle), np.cos(angle)])
        by_hour = np.column_stack([np.full(len(steps), 1.5), waves, 0.5 * off])
        terms = [3 * hours, 2 * hours * off, 3.0 * off, np.full(off.shape, 10.0)]
        terms += [quarters * view.holiday[day, None], 0.6 * np.eye(7)[view.weekday[day]]]
        for name, knots in self.knots.items():
            factor = view.known[name]
            around = _Around(factor.values, steps, view.slots)
            if factor.kind == "temperature":  # buildings feel it late
                terms += [_crossed(_ramps(around(-3, 0), knots), by_hour)]
                terms += [_crossed(_ramps(around(-24, 0), knots[::2]), by_hour[:, :3])]
            elif factor.kind == "wind":  # a park is wider than a mast, and may lie far from it
                near, wide = around(-1.5, 1.5), around(-5, 5)
                terms += [2 * _ramps(near, knots), 2 * _ramps(wide, knots[[0, -1]])]
                straight = _ramps(near, knots[[0, -1]])
                terms += [straight * waves]
                terms += [4 * (_ramps(around(*s), knots[[0, -1]]) - straight) for s in WIND_SHIFTS]
            elif factor.kind == "solar":  # panels face one way, so the hour matters
                near, wide = (_ramps(around(-h, h), knots).clip(0) for h in (1, 3.5))
                terms += [
                    2 * near * by_hour,
                    near * waves * waves[:, :1],
                    2 * np.sqrt(near),
                    2 * wide,
                    2 * _clear_sky(factor.values, steps, view.slots) / (knots[-1] - knots[0]),
                ]
            else:
                terms += [_ramps(around(0, 0), knots) * by_hour[:, :3]]
        return np.hstack(terms)


class _Around:
    """A factor's mean from some hours before each step to some hours after it."""

    def __init__(self, values: Array, steps: Indices, slots: int) -> None:
        start = max(steps[0] - slots, 0)
        self._means, self._steps, self._hour = Means(values[start:], start), steps, slots / 24

    def __call__(self, first: float, last: float) -> Array:
        before, after = round(first * self._hour), round(last * self._hour)
        return self._means(self._steps + before, self._steps + after + 1)


def _clear_sky(sun: Array, steps: Indices, slots: int) -> Array:
    """The sun of a clear day, and that times the day's clearness: cloud is hard to time."""
    first, last = steps[0] // slots, steps[-1] // slots
    days = sun.reshape(-1, slots)[np.arange(first - CLEAR_DAYS + 1, last + 1).clip(0)].clip(0)
    clear = sliding_window_view(days, CLEAR_DAYS, axis=0).max(axis=-1)
    clearness = days[CLEAR_DAYS - 1 :].sum(axis=1) / (clear.sum(axis=1) + 1e-12)
    day, slot = np.divmod(steps - first * slots, slots)
    return clear[day, slot, None] * np.column_stack([np.ones(len(day)), clearness[day]])


def _hats(clock: Array, count: int) -> Array:
    """Triangles that sum to one, spaced evenly round the clock."""
    apart = np.abs(clock[:, None] * count - np.arange(count))
    return np.maximum(1 - np.minimum(apart, count - apart), 0)


def _ramps(values: Array, knots: Array) -> Array:
    """Each rises from 0 to 1 between two knots. The outer ones carry on."""
    lowest, highest = np.zeros(len(knots) - 1), np.ones(len(knots) - 1)
    lowest[0], highest[-1] = -FURTHEST, 1 + FURTHEST
    return ((values[:, None] - knots[:-1]) / np.diff(knots)).clip(lowest, highest)


def _crossed(left: Array, right: Array) -> Array:
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)

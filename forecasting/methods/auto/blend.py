"""The default forecaster: several models, bounded by one another and weighted by their record."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.data.dataset import TEMPERATURES
from forecasting.data.view import View
from forecasting.methods.auto.gap_filling import GapFilling
from forecasting.methods.auto.kernel import DayKernel
from forecasting.methods.auto.layout import LEAST_DAYS, WINDOW_DAYS
from forecasting.methods.auto.regression import Ridge
from forecasting.methods.contract import Context, Method, Model, Plain

MEMBERS = {
    "day kernel": DayKernel(),
    "change kernel": DayKernel(anchor="yesterday", parts=2),
    "ridge": Ridge(),
}
FIRST_ERRORS = (1.0, 1.08, 1.3)  # how the members are expected to compare
FIRST_DAYS = 5  # the evidence that this expectation is worth
SHARPNESS = 8
LEASH = 4.0  # expected errors by which a member may stray from the median
DRIFT_DAYS = 3  # half-life of the recent error at each step
DRIFT_SHARE = 0.3  # of it, expected again tomorrow
DRIFT_LIMIT = 2.0  # expected errors; more than that is taken as a one-off
SHOWN_ORIGINS = 1500


class Auto(Method):
    memory: int = setting(
        45,
        "Age at which an error counts half in the members' weights.",
        low=3,
        high=365,
        unit="days",
    )

    def days_needed(self) -> int:
        return LEAST_DAYS

    def window_days(self) -> int:
        return WINDOW_DAYS

    def fit(self, view: View, context: Context) -> Model:
        kept, count = context.tuned, len(MEMBERS)
        members = tuple(
            method.fit(
                view, replace(context.during(k / count, (k + 1) / count), tuned=kept.get(name, {}))
            )
            for k, (name, method) in enumerate(MEMBERS.items())
        )
        errors = kept.get("errors", FIRST_DAYS * np.array(FIRST_ERRORS))
        drift = kept.get("drift", np.zeros(view.horizon))
        blend = Blend(self.memory, members, np.array(errors), np.array(drift))
        return GapFilling(blend.issuing(view), view, view)


class Unscored(NamedTuple):
    origin: int
    forecasts: Array  # one member a row
    difficulty: Array


@dataclass(frozen=True, eq=False)
class Blend(Model):
    memory: int
    members: tuple[Model, ...]
    errors: Array  # of each member, relative to the others, and fading
    drift: Array
    unscored: tuple[Unscored, ...] = ()
    shown: tuple[tuple[str, Array], ...] = ()  # times, with the weights then

    @property
    def weights(self) -> Array:
        merit = (self.errors.min() / self.errors) ** SHARPNESS
        return merit / merit.sum()

    def predict(self, view: View) -> Array:
        forecasts = self._forecasts(view)
        middle, leash = np.median(forecasts, axis=0), LEASH * self.difficulty(view)
        blended = self.weights @ forecasts.clip(middle - leash, middle + leash)
        # Over several days the latest scored error is stale; within a day it is another hour's.
        return blended + DRIFT_SHARE * self.drift * (view.horizon == view.stride == view.slots)

    def difficulty(self, view: View) -> Array:
        return self.members[0].difficulty(view)

    def update(self, view: View, context: Context) -> Self:
        blend, waiting = self, []
        for issued in self.unscored:
            if issued.origin + view.horizon > view.origin:
                waiting.append(issued)
            else:
                blend = blend._scored(issued, view)
        members = tuple(member.update(view, context) for member in self.members)
        return replace(blend, members=members, unscored=tuple(waiting)).issuing(view)

    def _scored(self, issued: Unscored, view: View) -> Self:
        span = slice(issued.origin, issued.origin + view.horizon)
        seen, misses = view.trusted[span], view.load[span] - issued.forecasts
        if not seen.any():
            return self
        sizes = np.abs(misses[:, seen]).mean(axis=1) + 1e-9
        limit = DRIFT_LIMIT * issued.difficulty * seen
        miss = (self.weights @ misses).clip(-limit, limit)
        return replace(
            self,
            errors=self.errors * 0.5 ** (1 / self.memory) + sizes / sizes.mean(),
            drift=miss + (self.drift - miss) * 0.5 ** (1 / DRIFT_DAYS),
        )

    def issuing(self, view: View) -> Self:
        latest = Unscored(view.origin, self._forecasts(view), self.difficulty(view))
        return replace(
            self,
            unscored=(*self.unscored, latest),
            shown=(*self.shown[-SHOWN_ORIGINS:], (view.time.isoformat(), self.weights)),
        )

    @property
    def findings(self) -> Plain:
        origins, weights = zip(*self.shown, strict=True)
        members = dict(zip(MEMBERS, np.transpose(weights).tolist(), strict=True))
        return {"weights": {"origins": list(origins), "members": members}}

    @property
    def tuned(self) -> Plain:
        kept = {name: member.tuned for name, member in zip(MEMBERS, self.members, strict=True)}
        return kept | {"errors": self.errors.tolist(), "drift": self.drift.tolist()}

    def _forecasts(self, view: View) -> Array:
        """Kernels flatten out past the temperatures they have seen; the ridge carries on."""
        familiar, ridge = _within_records(view), self.members[-1]
        beyond = 0 if familiar is view else ridge.predict(view) - ridge.predict(familiar)
        return np.array([member.predict(familiar) for member in self.members]) + beyond


def _within_records(view: View) -> View:
    """Temperatures ahead, held between the lowest and highest seen at each time of day."""
    changes, today = {}, view.origin // view.slots
    for name, factor in view.known.items():
        if factor.kind in TEMPERATURES:
            days = factor.values.reshape(-1, view.slots)
            seen = days[max(today - WINDOW_DAYS, 0) : today]
            held = days[today:].clip(seen.min(axis=0), seen.max(axis=0))
            if (held != days[today:]).any():
                changes[name] = held.ravel()[view.origin % view.slots :]
    return view.with_ahead(changes) if changes else view

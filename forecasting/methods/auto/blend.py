"""The default forecaster: several models, bounded by one another and weighted by their record."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.data.view import View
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

    def fit(self, view: View, context: Context) -> "Blend":
        kept, count = context.tuned, len(MEMBERS)
        members = tuple(
            method.fit(
                view, replace(context.during(k / count, (k + 1) / count), tuned=kept.get(name, {}))
            )
            for k, (name, method) in enumerate(MEMBERS.items())
        )
        errors = kept.get("errors", FIRST_DAYS * np.array(FIRST_ERRORS))
        return Blend(self.memory, members, np.array(errors)).issuing(view)


@dataclass(frozen=True, eq=False)
class Blend(Model):
    memory: int
    members: tuple[Model, ...]
    errors: Array
    unscored: tuple[tuple[int, Array], ...] = ()  # origins, with each member's forecast
    shown: tuple[tuple[str, Array], ...] = ()  # times, with the weights then

    @property
    def weights(self) -> Array:
        merit = (self.errors.min() / self.errors) ** SHARPNESS
        return merit / merit.sum()

    def predict(self, view: View) -> Array:
        forecasts = self._forecasts(view)
        middle, leash = np.median(forecasts, axis=0), LEASH * self.members[0].difficulty(view)
        return self.weights @ forecasts.clip(middle - leash, middle + leash)

    def difficulty(self, view: View) -> Array:
        return self.members[0].difficulty(view)

    def update(self, view: View, context: Context) -> Self:
        errors, unscored = self.errors, []
        for origin, forecasts in self.unscored:
            span = slice(origin, origin + view.horizon)
            if span.stop > view.origin:
                unscored.append((origin, forecasts))
            elif view.trusted[span].any():
                missed = np.abs(forecasts - view.load[span])[:, view.trusted[span]].mean(axis=1)
                errors = errors * 0.5 ** (1 / self.memory) + (missed + 1e-9) / (
                    missed.mean() + 1e-9
                )
        members = tuple(member.update(view, context) for member in self.members)
        return replace(self, members=members, errors=errors, unscored=tuple(unscored)).issuing(view)

    def issuing(self, view: View) -> Self:
        return replace(
            self,
            unscored=(*self.unscored, (view.origin, self._forecasts(view))),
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
        return kept | {"errors": self.errors.tolist()}

    def _forecasts(self, view: View) -> Array:
        return np.array([member.predict(view) for member in self.members])

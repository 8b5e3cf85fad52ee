"""Several models as one, each held near the leader and weighted by its out-of-sample errors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.view import View
from forecasting.methods.auto.drift import Drift
from forecasting.methods.auto.means import moving_mean
from forecasting.methods.auto.record_weather import RecordWeather
from forecasting.methods.contract import Context, Model, Plain

FIRST_ERROR = 1.15  # of any other member, over the first one's
FIRST_DAYS = 5  # the evidence that this expectation is worth
SHARPNESS = 12  # a member's weight falls with this power of its error
MOST_DEPARTURE = 4.0  # expected errors by which a member may stray from the leader
NEAR_HOURS, NEAR_SHARE = 2, 0.65  # of a step's evidence, from the hours either side of it
SHOWN_ORIGINS = 1500


class MemberForecasts(NamedTuple):
    origin: int
    forecasts: Array  # one member a row
    difficulty: Array


@dataclass(frozen=True, eq=False)
class Blend(Model):
    members: Mapping[str, Model]  # the first always has a forecast, and gives the difficulty
    record_weather: RecordWeather
    memory: int
    errors: Array  # of each member at each step, relative to the others, and fading
    drift: Drift
    view: View
    unscored: tuple[MemberForecasts, ...] = ()  # from before this view
    shown: tuple[tuple[int, Array], ...] = ()  # earlier origins, with the weights then

    @classmethod
    def of(
        cls,
        members: Mapping[str, Model],
        record_weather: RecordWeather,
        memory: int,
        view: View,
        tuned: Plain,
    ) -> Self:
        expected = [1.0] + [FIRST_ERROR] * (len(members) - 1)
        kept = tuned.get("errors", {})
        errors = [
            np.broadcast_to(kept.get(name, FIRST_DAYS * error), view.horizon)
            for name, error in zip(members, expected, strict=True)
        ]
        drift = Drift(*np.array(tuned.get("drift", np.zeros((3, view.horizon)))))
        return cls(members, record_weather, memory, np.array(errors), drift, view)

    @cached_property
    def weights(self) -> Array:
        """A row for each member, and a column for each step."""
        merit = (self.errors.min(axis=0) / self.errors) ** SHARPNESS
        return merit / merit.sum(axis=0)

    def predict(self, view: View) -> Array:
        _, forecasts, difficulty = (
            self._latest if view is self.view else self._member_forecasts(view)
        )
        return self._blended(forecasts, difficulty) + self.drift.expected(view)

    def difficulty(self, view: View) -> Array:
        return next(iter(self.members.values())).difficulty(view)

    def update(self, view: View, context: Context) -> Self:
        blend, waiting = self, []
        for issued in (*self.unscored, self._latest):
            if issued.origin + view.horizon > view.origin:
                waiting.append(issued)
            else:
                blend = blend._scored(issued, view)
        return replace(
            blend,
            members={name: member.update(view, context) for name, member in self.members.items()},
            record_weather=self.record_weather.update(view),
            view=view,
            unscored=tuple(waiting),
            shown=self._weights_so_far()[-SHOWN_ORIGINS:],
        )

    @property
    def findings(self) -> Plain:
        origins, weights = zip(*self._weights_so_far(), strict=True)
        view, members = self.view, zip(self.members, np.transpose(weights).tolist(), strict=True)
        times = [(view.time - (view.origin - at) * view.step).isoformat() for at in origins]
        return {"weights": {"origins": times, "members": dict(members)}}

    @property
    def tuned(self) -> Plain:
        errors = dict(zip(self.members, self.errors.tolist(), strict=True))
        drift = np.array(self.drift).tolist()
        kept = {name: member.tuned for name, member in self.members.items()}
        return kept | {"errors": errors, "drift": drift}

    def _weights_so_far(self) -> tuple[tuple[int, Array], ...]:
        return (*self.shown, (self.view.origin, self.weights.mean(axis=1)))

    def _blended(self, forecasts: Array, difficulty: Array) -> Array:
        leader, reach = forecasts[self.errors.sum(axis=1).argmin()], MOST_DEPARTURE * difficulty
        return (self.weights * forecasts.clip(leader - reach, leader + reach)).sum(axis=0)

    def _scored(self, issued: MemberForecasts, view: View) -> Self:
        origin, forecasts, difficulty = issued
        span = slice(origin, origin + view.horizon)
        seen, load = view.trusted[span], view.load[span]
        if not seen.any():
            return self
        faded = self.errors * 0.5 ** (1 / self.memory)
        return replace(
            self,
            errors=faded + _relative(view, (load - forecasts) * seen),
            drift=self.drift.after(load - self._blended(forecasts, difficulty), seen, difficulty),
        )

    @cached_property
    def _latest(self) -> MemberForecasts:
        return self._member_forecasts(self.view)

    def _member_forecasts(self, view: View) -> MemberForecasts:
        usual, beyond = self.record_weather.split(view)
        forecasts = np.array(
            [
                member.predict(usual) + beyond
                if name in self.record_weather.carried
                else member.predict(view)
                for name, member in self.members.items()
            ]
        )
        forecasts = np.where(np.isfinite(forecasts), forecasts, forecasts[0])
        return MemberForecasts(view.origin, forecasts, self.difficulty(view))


def _relative(view: View, misses: Array) -> Array:
    """Each member's error over the members' mean, near each step and over the whole horizon."""
    sizes = np.abs(misses)
    near = np.array([moving_mean(row, NEAR_HOURS * view.slots // 24) for row in sizes]) + 1e-9
    whole = sizes.mean(axis=1, keepdims=True) + 1e-9
    return NEAR_SHARE * near / near.mean(axis=0) + (1 - NEAR_SHARE) * whole / whole.mean()

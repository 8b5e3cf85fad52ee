"""The load that temperatures beyond those on record add."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from forecasting.core.arrays import Array
from forecasting.data.dataset import TEMPERATURES
from forecasting.data.view import View
from forecasting.methods.auto.layout import WINDOW_DAYS
from forecasting.methods.contract import Context, Method, Model

REFIT_DAYS = 7


@dataclass(frozen=True, eq=False)
class RecordWeather:
    """Kernels flatten out past the temperatures they have seen; a regression carries on.

    Records are rare, so it is fitted only when one comes.
    """

    method: Method
    view: View  # to fit it on
    carried: tuple[str, ...]  # the members that need it

    def update(self, view: View) -> Self:
        is_due = view.origin >= self.view.origin + REFIT_DAYS * view.slots
        return replace(self, view=view) if is_due else self

    def split(self, view: View) -> tuple[View, Array | float]:
        """The view with no record in it, and the load that the records add."""
        familiar = _within_records(view)
        if familiar is view:
            return view, 0.0
        return familiar, self._model.predict(view) - self._model.predict(familiar)

    @cached_property
    def _model(self) -> Model:
        return self.method.fit(self.view, Context())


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

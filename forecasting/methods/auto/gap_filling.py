"""A day that the meter lost is better filled by its forecast than by the same day last week."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.view import View
from forecasting.methods.auto.layout import LEAST_TRUSTED
from forecasting.methods.contract import Context, Model, Plain


@dataclass(frozen=True, eq=False)
class GapFilling(Model):
    """Shows a model the history with its own forecasts in place of lost days."""

    model: Model
    given: View
    mended: View

    def predict(self, view: View) -> Array:
        return self.model.predict(self._shown(view))

    def difficulty(self, view: View) -> Array:
        return self.model.difficulty(self._shown(view))

    def update(self, view: View, context: Context) -> Self:
        latest, mended = slice(self.given.origin, view.origin), view
        lost = view.horizon >= view.slots and view.trusted[latest].mean() < LEAST_TRUSTED
        if lost or self.mended is not self.given:
            # A day that was unfinished at the last origin has since been cleaned again.
            kept = np.where(self.mended.load == self.given.load, np.nan, self.mended.load)
            fill = self.predict(self.given)[: view.stride] if lost else view.load[latest]
            fill = np.concatenate([kept, fill])
            mended = replace(view, load=np.where(view.trusted | np.isnan(fill), view.load, fill))
        return type(self)(self.model.update(mended, context), view, mended)

    @property
    def findings(self) -> Plain:
        return self.model.findings

    @property
    def tuned(self) -> Plain:
        return self.model.tuned

    def _shown(self, view: View) -> View:
        if self.mended is self.given:
            return view
        return self.mended if view is self.given else replace(view, load=self.mended.load)

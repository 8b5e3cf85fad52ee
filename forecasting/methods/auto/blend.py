"""The default forecaster."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.view import View
from forecasting.methods.auto.inputs import Layout
from forecasting.methods.contract import Context, Method, Model, Plain


@dataclass(frozen=True, eq=False)
class Blend(Model):
    layout: Layout
    centre: Array
    slopes: Array
    offset: Array
    fitted_at: int
    origins: tuple[str, ...]

    def predict(self, view: View) -> Array:
        row = self.layout.inputs(view, np.array([view.origin]))[0]
        return self.layout.restore(view, ((row - self.centre) * self.slopes).sum(1) + self.offset)

    def update(self, view: View, context: Context) -> Self:
        stale = view.origin - self.fitted_at >= 14 * view.slots
        model = Auto().fit(view, context) if stale else self
        return replace(model, origins=(*self.origins, view.time.isoformat()))

    @property
    def findings(self) -> Plain:
        members = {"ridge": [1.0] * len(self.origins)}
        return {"weights": {"origins": list(self.origins), "members": members}}


class Auto(Method):
    def fit(self, view: View, context: Context) -> Blend:
        layout = Layout.of(view)
        origins = view.past_origins(view.slots, 730)
        rows, targets = layout.inputs(view, origins), layout.targets(view, origins)
        centre, spread = rows.mean(0), rows.std(0) + 1e-3
        design = ((rows - centre) / spread).transpose(1, 0, 2)
        gram = design.mT @ design + np.eye(rows.shape[2])
        slopes = np.linalg.solve(gram, design.mT @ targets.T[..., None])[..., 0] / spread
        return Blend(layout, centre, slopes, targets.mean(0), view.origin, (view.time.isoformat(),))

    def days_needed(self) -> int:
        return 10

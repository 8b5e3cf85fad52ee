"""The forecasts that every other method has to beat."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.view import View
from forecasting.methods.contract import Context, Method, Model


@dataclass(frozen=True)
class Repetition(Model):
    days: int

    def predict(self, view: View) -> Array:
        return np.resize(view.load[-self.days * view.slots :], view.horizon)


class Yesterday(Method):
    period_days: ClassVar[int] = 1

    def fit(self, view: View, context: Context) -> Model:
        return Repetition(self.period_days)

    def days_needed(self) -> int:
        return self.period_days

    def window_days(self) -> int:
        return self.period_days


class LastWeek(Yesterday):
    period_days: ClassVar[int] = 7

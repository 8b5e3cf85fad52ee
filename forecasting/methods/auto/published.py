"""A forecast that is published in the data, as a member of the blend."""

from dataclasses import dataclass

from forecasting.core.arrays import Array
from forecasting.data.view import View
from forecasting.methods.contract import Context, Method, Model


class Published(Method):
    column: str

    def fit(self, view: View, context: Context) -> Model:
        return PublishedModel(self.column)


@dataclass(frozen=True)
class PublishedModel(Model):
    column: str

    def predict(self, view: View) -> Array:
        """NaN where nothing had been published."""
        return view.published[self.column]

"""The exported checks pass what keeps the contract, and name what breaks it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest

import forecasting
from forecasting.optimizers.blind import RandomSearch
from forecasting.plugins import Decomposer, Method, Model


@dataclass(frozen=True)
class Flawed(Model):
    flaw: str

    def predict(self, view):
        forecast = np.resize(view.load[-view.slots :], view.horizon)
        if self.flaw == "peeks":  # at the array that its view was cut from
            whole = view.load if view.load.base is None else view.load.base
            return forecast + 1e-6 * whole.sum()
        if self.flaw == "unseeded":
            return forecast + np.random.default_rng().normal(0, 1e-3)
        return forecast * (1.1 if self.flaw == "drifts" else 1)

    @property
    def findings(self):
        return {"weights": np.ones(2)} if self.flaw == "arrays" else {}


class Repeat(Method):
    flaw: str = ""
    days: int = 14

    def days_needed(self):
        return self.days

    def fit(self, view, context):
        return Flawed(self.flaw)


class Halves(Decomposer):
    kind: Literal["halves"] = "halves"
    axis: int = 0

    def split(self, windows):
        return np.stack([windows / 2] * 2, axis=self.axis)


@pytest.mark.slow
@pytest.mark.parametrize("sound", [Repeat(), Repeat(days=90), Halves(), RandomSearch(population=4)])
def test_what_keeps_the_contract_passes(sound):
    forecasting.check_method(sound)


@pytest.mark.parametrize(
    ("check", "flaw", "message"),
    [
        ("check_leaks", "peeks", "changes with data from after its origin"),
        ("check_leaks", "unseeded", "differs between two runs"),
        ("check_method", "peeks", "changes with data from after its origin"),
        ("check_method", "drifts", "a constant load"),
        ("check_method", "arrays", "must fit JSON"),
    ],
)
def test_each_flaw_is_named(check, flaw, message):
    with pytest.raises(AssertionError, match=message):
        getattr(forecasting, check)(Repeat(), {"flaw": flaw})


def test_a_decomposition_of_the_wrong_shape_is_told_so():
    with pytest.raises(AssertionError, match=r"Halves.split must give \(groups, rows, steps\)"):
        forecasting.check_leaks(Halves(axis=1))

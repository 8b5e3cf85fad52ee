"""Nothing that tells the load may reach a forecast from after its origin."""

import numpy as np
import pandas as pd
import pytest

from forecasting.data.view import view_at
from tests.data.reading.look_alikes import reading, series, warmth

LOAD = series(days=30)


@pytest.mark.parametrize(
    "name", ["SYSLoad", "weather adjusted", "Wind Total", "School", "Sky Tower", "Temp Meter 2"]
)
def test_a_twin_of_the_load_is_past_only_whatever_its_name(name):
    frame = pd.DataFrame({"load": LOAD, name: LOAD * 1.02})
    assert not reading(frame).dataset.factors[name].known_ahead
    assert reading(frame, known=name).dataset.factors[name].known_ahead


@pytest.mark.parametrize("name", ["RT_LMP", "RT_EC", "day-ahead price", "wind price", "实时电价"])
def test_a_price_is_past_only(name):
    frame = pd.DataFrame({"load": LOAD, name: warmth(LOAD)})
    assert not reading(frame).dataset.factors[name].known_ahead


@pytest.mark.parametrize("name", ["temperature", "apparent_temperature"])
def test_a_temperature_that_explains_a_small_load_is_still_known_ahead(name):
    frame = pd.DataFrame({"load": 10 + 2 * warmth(LOAD), name: warmth(LOAD)})
    assert reading(frame).dataset.factors[name].known_ahead


@pytest.mark.parametrize("seed", range(8))
def test_a_view_is_the_same_if_the_file_ends_at_its_origin(seed):
    rng = np.random.default_rng(seed)
    columns = {"load": LOAD, "price": LOAD / 7, "School": LOAD + 9, "temp": warmth(LOAD)}
    frame = pd.DataFrame(columns).mask(rng.random((720, 4)) < 0.1)
    frame.iloc[rng.integers(720, size=9), 0] = rng.choice([0, -999, 9000], 9)
    origin = int(rng.integers(400, 690))
    early = frame.copy()
    early.iloc[origin:, :3] = np.nan
    whole, cut = (view_at(reading(file).dataset, origin, 24) for file in (frame, early))
    np.testing.assert_array_equal(whole.load, cut.load)
    assert list(whole.known) == list(cut.known) == ["temp"]
    for name, factor in whole.factors.items():
        np.testing.assert_array_equal(factor.values, cut.factors[name].values)

import pickle
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.core.errors import SettingError
from forecasting.data.countries import calendar_of, place_named
from forecasting.data.dataset import Factor
from forecasting.data.view import view_at
from tests.made_up import scrambled, town


@given(origin=st.integers(30, 600), seed=st.integers(0, 100))
def test_a_view_holds_nothing_from_after_its_origin(origin, seed):
    rng, data = np.random.default_rng(seed), town(30)
    holes = np.where(rng.random(len(data.load)) < 0.3, np.nan, 0)
    late = np.where(np.arange(len(holes)) < rng.integers(600), np.nan, data.load)
    sky = Factor(rng.integers(0, 40, len(holes)) + holes, categories=tuple(map(str, range(40))))
    data = replace(data, load=data.load + holes).with_factors({"late": Factor(late), "sky": sky})
    one, other = view_at(data, origin, 24), view_at(scrambled(data, origin, 24), origin, 24)
    np.testing.assert_array_equal(one.load, other.load)
    assert list(one.factors) == list(other.factors)
    for name, factor in one.factors.items():
        assert np.isfinite(factor.values).all()
        np.testing.assert_array_equal(factor.values, other.factors[name].values)
    assert len(one.factors["price"].values) == origin


def test_past_origins_have_their_whole_horizon_in_the_past():
    view = view_at(town(30), 24 * 20 + 10, 38)
    assert list(view.past_origins(lookback=24 * 16)) == [24 * 16 + 10, 24 * 17 + 10, 24 * 18 + 10]
    assert list(view.past_origins(0, limit=1)) == [24 * 18 + 10]


def test_a_what_if_changes_only_the_horizon_and_leaves_the_view_alone():
    view = view_at(town(30), 480, 24)
    hotter = view.with_ahead({"temperature": view.ahead["temperature"] + 3})
    np.testing.assert_allclose(hotter.temperature - view.temperature, [0] * 480 + [3] * 24)
    with pytest.raises(ValueError, match="read-only"):
        view.load[0] = 1


def test_fahrenheit_is_seen_in_celsius():
    data = town(5).with_factors(
        {"temperature": Factor(np.full(120, 68.0), True, "temperature", "°F")}
    )
    np.testing.assert_allclose(view_at(data, 48, 24).temperature, 20)


def test_the_digest_follows_every_value_and_survives_pickling():
    data = town(30)
    load = data.load.copy()
    load[311] += 1e-6
    assert pickle.loads(pickle.dumps(data)).digest == data.digest != replace(data, load=load).digest


def test_china_works_some_weekends_to_make_up_for_new_year():
    calendar = calendar_of(place_named("cn"), range(2014, 2015))
    days = np.array(["2014-01-25", "2014-01-26", "2014-01-31"], dtype="datetime64[D]")
    assert list(calendar.is_day_off(days)) == [True, False, True]
    assert not calendar.edited(workdays=[date(2014, 1, 31)]).is_day_off(days)[2]
    with pytest.raises(SettingError, match="AU-VIC"):
        place_named("Atlantis")

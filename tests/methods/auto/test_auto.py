from dataclasses import dataclass, replace

import numpy as np
import pytest

import forecasting
from forecasting.data.view import view_at
from forecasting.methods.auto.blend import MOST_DEPARTURE, Blend
from forecasting.methods.auto.drift import LEAN_SHARE, RECENT_SHARE, Drift
from forecasting.methods.auto.gap_filling import GapFilling
from forecasting.methods.auto.record_weather import RecordWeather
from forecasting.methods.contract import Context, Model
from tests.made_up import town

NOISE = 5 * np.sqrt(2 / np.pi)  # the MAE of a forecaster that knew the town's formula
LEVEL = replace(town(70), load=np.full(70 * 24, 100.0), factors={})


@dataclass(frozen=True)
class Constant(Model):
    value: float

    def predict(self, view):
        return np.full(view.horizon, self.value)


def blended(values, days):
    members, view = dict(enumerate(map(Constant, values))), view_at(LEVEL, 240, 24)
    no_drift = Drift(*np.zeros((3, 24)))
    blend = Blend(members, RecordWeather(None, view, ()), 45, np.ones((3, 24)), no_drift, view)
    for day in range(11, 11 + days):
        view = view_at(LEVEL, day * 24, 24)
        blend = blend.update(view, Context())
    return blend, blend.predict(view)


def test_the_member_that_has_been_right_gets_the_weight():
    blend, forecast = blended([103, 100, 98], days=20)
    assert blend.weights[1].min() > 0.99
    np.testing.assert_allclose(forecast, 100, atol=0.02)


def test_a_member_that_blows_up_is_held_to_the_others_before_its_weight_can_fall():
    _, forecast = blended([100, 100, 1e9], days=0)
    np.testing.assert_allclose(forecast, 100 + MOST_DEPARTURE / 3)


def test_part_of_a_lasting_error_is_made_good():
    _, forecast = blended([99, 99, 99], days=40)
    made_good = RECENT_SHARE + LEAN_SHARE * (1 - 0.5**4)  # after four half-lives of the sign
    np.testing.assert_allclose(forecast, 99 + made_good, atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("offset", [0, -1000])
def test_auto_comes_near_the_noise_with_a_band_that_holds(offset):
    result = forecasting.backtest(town(200, offset=offset), "auto", days=42)
    scores = result.leaderboard.loc["auto"]
    assert scores["MAE"] < 1.6 * NOISE
    assert 73 < scores["coverage %"] < 87


@pytest.mark.slow
@pytest.mark.parametrize("factor", [0, [1, 1, 8] * 8, None], ids=["zeros", "spikes", "stuck"])
def test_a_day_of_zeros_spikes_or_stuck_values_does_not_wreck_the_next(factor):
    clean = town(80)
    days = clean.load.reshape(-1, 24).copy()
    days[-2] = days[-2, 0] if factor is None else days[-2] * factor
    faulty = forecasting.backtest(replace(clean, load=days.ravel()), "auto", days=1)
    naive = forecasting.backtest(clean, "last-week", days=28)
    assert faulty.leaderboard.MAE["auto"] < naive.leaderboard.MAE["last-week"]


class Growing(Model):
    def predict(self, view):
        return view.load[-24:] + 1


def test_a_lost_day_is_replaced_by_its_forecast_and_stays_so():
    data = replace(LEVEL, load=np.where(np.arange(70 * 24) // 24 == 10, np.nan, LEVEL.load))
    first, second, third = (view_at(data, day * 24, 24) for day in (10, 11, 12))
    model = GapFilling(Growing(), first, first).update(second, Context())
    np.testing.assert_array_equal(model.predict(second), 102)
    np.testing.assert_array_equal(model.predict(second.with_ahead({})), 102)
    assert model.update(third, Context()).mended.load[216::24].tolist() == [100, 101, 100]


@pytest.mark.slow
def test_auto_has_under_half_of_last_weeks_error_on_victoria():
    errors = forecasting.backtest(forecasting.load_sample("victoria"), days=28).leaderboard.MAE
    assert errors["auto"] < 0.3 * errors["last-week"]

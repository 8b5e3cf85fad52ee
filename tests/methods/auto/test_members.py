from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

import forecasting
from forecasting.data.archive import Issue
from forecasting.data.dataset import Factor
from forecasting.data.view import view_at
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import backtest_method
from forecasting.methods.auto.additive import robust_slopes
from forecasting.methods.registry import Variant
from tests.made_up import town

DAYS = 70


def auto(data, days=14, **changes):
    return backtest_method(data, Plan(days), Variant("auto", "auto", changes))


def error(result):
    return (result.table.forecast - result.table.actual).abs().mean()


def last_weights(result):
    return {name: each[-1] for name, each in result.findings["weights"]["members"].items()}


def wind_park(seed):
    """A substation with a park behind it: flat demand less a power curve, and a little noise."""
    rng, hours = np.random.default_rng(seed), 50 * 24
    gusts = np.convolve(rng.normal(size=hours + 11), np.hanning(12), "valid")
    wind = (7 + 3 * gusts / gusts.std()).clip(0)
    load = 10 - 30 * ((wind - 3) / 9).clip(0, 1) ** 2 + rng.normal(0, 0.5, hours)
    return replace(town(50), load=load, factors={"wind": Factor(wind, True, "wind")})


def test_robust_slopes_pass_by_the_outliers_that_pull_least_squares():
    rng = np.random.default_rng(0)
    inputs = np.column_stack([np.ones(400), rng.normal(size=400)])
    targets = inputs @ [1, 2] + rng.normal(0, 0.1, 400) + 20 * (rng.random(400) < 0.05)
    found = robust_slopes(inputs, targets, np.ones(400), 1e-6, 0.5)
    np.testing.assert_allclose(found, [1, 2], atol=0.03)
    assert np.linalg.lstsq(inputs, targets)[0][0] > 1.5


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_with_few_days_the_additive_model_finds_a_wind_parks_curve_and_leads(seed):
    both, alone = auto(wind_park(seed)), auto(wind_park(seed), additive="none")
    assert last_weights(both)["additive"] > 0.8
    assert error(both) < 0.7 * error(alone)


def test_without_weather_the_kernel_works_alone():
    assert last_weights(auto(replace(town(30), factors={}), days=1)) == {"day kernel": 1}


@pytest.mark.slow
def test_a_published_forecast_gets_the_weight_that_it_earns_and_its_gaps_do_no_harm():
    data = town(DAYS)
    good = np.where(np.arange(DAYS * 24) % 50 == 0, np.nan, data.load + 0.5)
    data = replace(data, rivals={"Vendor": good, "Junk": 5 * data.load})
    plain, helped, hindered = (auto(data, members=m) for m in ("", "vendor", "Junk, yesterday"))
    assert last_weights(helped)["Vendor"] > 0.99
    assert error(helped) < 0.3 * error(plain)
    assert list(last_weights(hindered)) == ["day kernel", "additive", "yesterday", "Junk"]
    assert error(hindered) < 1.05 * error(plain)


def test_a_published_member_sees_only_what_had_been_issued():
    data = town(30)
    origin = data.time(20 * 24).to_pydatetime()
    issues = tuple(
        Issue(origin + timedelta(hours=hours), origin, np.full(24, value))
        for hours, value in ((-6, 1.0), (1, 2.0))
    )
    data = replace(data, rivals={"Vendor": np.full(720, 2.0)}, archives={"Vendor": issues})
    assert view_at(data, 20 * 24, 24).published["Vendor"].tolist() == [1] * 24


def test_an_unknown_member_is_named():
    with pytest.raises(forecasting.LoadscopeError, match="'vendr' is no method"):
        forecasting.forecast(town(30), settings={"auto.members": "vendr"})

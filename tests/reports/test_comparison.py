from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import MethodResult, backtest_method, rival_result
from forecasting.methods.registry import choose
from forecasting.reports.forecast import comparison
from tests.made_up import FIRST_DAY, town

RIVAL = "<b>Grid</b>"


def compared(data):
    """A publisher's forecast that is 10 MW high, and 40 MW high at 18:00 or on the last day."""
    miss = np.full((data.days, data.slots), 10.0)
    miss[(slice(None), 18) if data.slots > 1 else -1] = 40
    data = replace(data, rivals={RIVAL: data.load + miss.ravel()})
    plan, variants = Plan(days=7), choose(["last-week"])
    results = [backtest_method(data, plan, variants[0]), rival_result(data, plan, RIVAL)]
    backtest = Backtest(data, plan, results)
    return backtest, comparison.lines_for(backtest, variants)


@pytest.fixture(scope="module")
def hourly():
    return compared(town(42))


def test_the_overlay_draws_each_forecast_and_names_the_closest(hourly):
    figure, sentence = comparison.overlay(*hourly)
    curves = {trace.name: trace.y for trace in figure.data}
    load = hourly[0].data.load
    np.testing.assert_allclose(curves["Actual"], load[-168:])
    np.testing.assert_allclose(curves["last-week"], load[-2 * 168 : -168])
    assert "&lt;b&gt;Grid&lt;/b&gt;" in curves
    assert sentence.startswith(f"From 05 Apr to 11 Apr 2021, {RIVAL} had the lowest MAE, 11.2 MW")


def test_the_worst_hour_is_named(hourly):
    assert "highest at 18:00 (40.0 MW)" in comparison.errors(*hourly, "hour")[1]


def test_a_forecast_without_a_band_has_no_coverage(hourly):
    figure, _ = comparison.coverage(*hourly)
    assert figure.data[0].y == ("last-week",)


def test_daily_data_has_every_view():
    daily = compared(town(42, minutes=1440))
    assert "on Sunday 11 April (40.0 MW)" in comparison.errors(*daily, "day")[1]
    assert "on Sun (40.0 MW)" in comparison.errors(*daily, "weekday")[1]
    assert len(comparison.small_multiples(*daily)[0].data) == 4
    figure, _ = comparison.one_day(*daily, FIRST_DAY + timedelta(40))
    assert {trace.mode for trace in figure.data} == {"markers"}


def test_member_weights_name_the_heaviest():
    members = {"ridge": [0.8, 0.3], "kernel": [0.2, 0.7]}
    weights = {"origins": ["2021-03-01", "2021-03-02"], "members": members}
    _, sentence = comparison.member_weights(MethodResult("auto", findings={"weights": weights}))
    assert "most weight to kernel (70%), whose weight ran from 20% to 70%" in sentence


def test_seeds_that_change_the_order_are_counted():
    maes = pd.DataFrame([[1.0, 1, 4], [3, 3, 3]], index=["a", "b"])
    _, sentence = comparison.seed_spread(maes, {name: {"color": "red"} for name in "ab"}, "MW")
    assert "a has the lowest MAE under 2 of 3 seeds" in sentence
    assert "a, whose MAE ranges over 3.00 MW" in sentence

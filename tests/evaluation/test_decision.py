from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import forecasting
from benchmarks.significance import Errors, alarms, interval_misses
from forecasting.evaluation import significance
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.decision import Decision, Prices
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import rival_result
from forecasting.evaluation.seeds import SeededBacktest
from tests.made_up import town

TOWN = town(70, 30)
NOISE = np.random.default_rng(0).normal(size=(8, len(TOWN.load)))


def backtest_of(errors, plan=None, data=TOWN):
    """Of forecasts that are off by these errors."""
    data = replace(data, rivals={name: data.load + error for name, error in errors.items()})
    plan = plan or Plan(days=28)
    return Backtest(data, plan, [rival_result(data, plan, name) for name in errors])


def test_the_interval_ends_where_the_test_begins_to_reject():
    gains = np.random.default_rng(1).normal(3, 2, 40)
    for tried, horizon_days in ((1, 1), (6, 1), (1, 7)):
        margin = significance.margin(gains, tried, horizon_days=horizon_days)
        moved = gains - gains.mean() + np.array([[margin], [-margin]])
        p_values = significance.equal_accuracy(moved, horizon_days=horizon_days)
        assert p_values == pytest.approx([0.05 / tried] * 2)


def test_the_interval_of_independent_values_is_students():
    values = np.array([1.0, 4, 2, 6])
    high = stats.ttest_1samp(values, 0).confidence_interval().high
    assert values.mean() + significance.independent_margin(values) == pytest.approx(high)


@pytest.mark.parametrize("methods", [2, 7])
def test_the_interval_holds_for_a_named_pair_and_for_a_winner(methods):
    assert alarms(Errors(0.5), methods, 91, 600, interval_misses) < 7  # 5%, and its sampling error


@pytest.mark.parametrize(("unit", "energy_in_a_day"), [("MW", 24), ("kWh", 48)])
@pytest.mark.parametrize("horizon", ["24h", "3d", "2h"])
def test_a_years_cost_of_steady_errors(unit, energy_in_a_day, horizon):
    result = backtest_of(
        {"old": 10, "new": -4}, Plan(14, horizon=horizon), replace(TOWN, unit=unit)
    )
    decision = Decision.of(result, "old", Prices(over=2, under=3))
    assert (decision.accuracy.value, decision.verdict) == (pytest.approx(6), "switch")
    assert decision.saving.value == pytest.approx((10 * 2 - 4 * 3) * energy_in_a_day * 365.25)
    np.testing.assert_allclose(decision.peaks[1], [[10, -4]] * 10)


def test_with_prices_the_cheapest_wins_and_not_the_most_accurate():
    result = backtest_of({"old": 10, "close": -4, "cheap": 7})
    assert Decision.of(result, "old").challenger == "close"
    assert Decision.of(result, "old", Prices(over=1, under=9)).challenger == "cheap"
    assert Decision.of(result, "cheap", Prices(over=1, under=9)).verdict == "keep"


def test_more_candidates_widen_the_winners_interval():
    errors = {"old": 10 * NOISE[0], "new": 9 * NOISE[1]}
    alone = Decision.of(backtest_of(errors), "old")
    among = Decision.of(backtest_of(errors | dict.fromkeys("abcde", 20 * NOISE[2])), "old")
    assert (among.challenger, among.accuracy.value) == ("new", pytest.approx(alone.accuracy.value))
    assert among.accuracy.margin > 1.3 * alone.accuracy.margin


def test_no_switch_is_advised_without_evidence():
    assert Decision.of(backtest_of({"a": NOISE[0], "b": NOISE[1]}), "a").verdict == "unproven"
    assert Decision.of(backtest_of({"a": NOISE[0], "b": NOISE[0]}), "a").verdict == "unproven"
    assert Decision.of(backtest_of({"a": 50, "b": 1}, Plan(days=6)), "a").verdict == "untested"


def test_one_seeds_luck_is_not_taken_for_skill():
    runs = [backtest_of({"old": 10, "new": e}, Plan(28, seed=n)) for n, e in enumerate((2, 14, 8))]
    assert Decision.of(runs[0], "old").verdict == "switch"
    decision = Decision.of(SeededBacktest.of(runs), "old")
    assert (decision.accuracy.value, decision.verdict) == (pytest.approx(2), "unproven")


def test_errors_by_month_by_lead_and_on_the_worst_days():
    error = np.where(TOWN.timestamps.month == 5, 3.0, 1.0) + 20 * (TOWN.timestamps.day == 20)
    decision = Decision.of(
        backtest_of({"old": 5, "new": error}, Plan(28, issue_time="10:00")), "old"
    )
    assert decision.months.new.tolist() == pytest.approx([1 + 20 / 19, 3])
    assert decision.leads.index.tolist() == list(range(15, 39))
    assert decision.worst_days("new").index[0] == pd.Timestamp("2021-04-20")
    assert decision.peaks[0].iloc[0] == TOWN.load[-28 * 48 :].max()


def test_an_incumbent_that_is_unclear_or_absent_is_refused():
    gone = np.where(np.arange(len(TOWN.load)) < 48 * 50, 1.0, np.nan)
    result = backtest_of({"Vendor A": 1, "Vendor B": 2, "Ended": gone})
    assert Decision.of(result, "or b").incumbent == "Vendor B"
    for name, why in (("vendor", "does not name one"), ("", "does not name"), ("Ended", "too few")):
        with pytest.raises(forecasting.LoadscopeError, match=why):
            Decision.of(result, name)


@pytest.mark.parametrize("prices", [(1, None), (-1, 1), (0, 0), (np.nan, 1), (np.inf, 1)])
def test_prices_that_make_no_sense_are_refused(prices):
    with pytest.raises(forecasting.LoadscopeError, match="rices"):
        Prices.given(*prices)

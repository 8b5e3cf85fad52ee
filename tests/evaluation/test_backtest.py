from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.core.errors import HistoryError, SettingError
from forecasting.methods.naive import Yesterday
from tests.made_up import town

NAIVE = ["yesterday", "last-week"]


def test_the_leaderboard_matches_a_plain_calculation():
    data = town()
    board = forecasting.backtest(data, NAIVE, days=10).leaderboard
    days = data.load.reshape(-1, 24)
    actual, daily, weekly = days[-10:], days[-11:-1], days[-17:-7]
    row = board.loc["yesterday"]
    assert row["MAE"] == pytest.approx(np.abs(actual - daily).mean())
    assert row["bias"] == pytest.approx((daily - actual).mean())
    assert row["peak MAE"] == pytest.approx(np.abs(actual.max(1) - daily.max(1)).mean())
    late = 60 * np.abs(actual.argmax(1) - daily.argmax(1)).mean()
    assert row["peak time error (min)"] == pytest.approx(late)
    assert row["skill %"] == pytest.approx(100 - 100 * row["MAE"] / np.abs(actual - weekly).mean())
    assert list(board.MAE) == sorted(board.MAE)


@pytest.mark.parametrize(
    ("options", "first_origin", "first_stamp", "rows"),
    [
        ({}, "2021-04-20 00:00", "2021-04-20 00:00", 72),
        ({"issue_time": "10:00"}, "2021-04-19 10:00", "2021-04-20 00:00", 72),
        ({"horizon": "1step"}, "2021-04-20 00:00", "2021-04-20 00:00", 72),
        ({"horizon": "2h", "issue_time": "6:00"}, "2021-04-20 06:00", "2021-04-20 06:00", 6),
        ({"horizon": "7d"}, "2021-04-14 00:00", "2021-04-20 00:00", 7 * 72),
        ({"horizon": "4h", "issue_time": "22:00"}, "2021-04-19 22:00", "2021-04-20 00:00", 12),
    ],
)
def test_origins_and_scored_steps(options, first_origin, first_stamp, rows):
    data = town()
    table = forecasting.backtest(data, "last-week", start="2021-04-20", days=3, **options).table
    assert (table.origin[0], table.timestamp[0]) == tuple(
        map(pd.Timestamp, (first_origin, first_stamp))
    )
    assert len(table) == rows
    assert table.timestamp.max().date() == date(2021, 4, 22)
    load = pd.Series(data.load, data.timestamps)
    np.testing.assert_array_equal(table.actual, load[table.timestamp])
    np.testing.assert_array_equal(table.forecast, load[table.timestamp - pd.Timedelta(days=7)])


def test_flagged_values_are_never_scored():
    data = town()
    load = data.load.copy()
    load[-30:-20] = 0
    result = forecasting.backtest(replace(data, load=load), "last-week", days=3)
    assert result.table.actual.isna().sum() == 10
    assert "10 missing or flagged load values were not scored." in result.notes


def test_mape_is_left_out_with_its_reason():
    result = forecasting.backtest(town(offset=-1000), NAIVE)
    assert "MAPE %" not in result.leaderboard
    assert any("nears zero" in note for note in result.notes)


def test_a_failing_method_does_not_stop_the_others(monkeypatch):
    result = forecasting.backtest(town(9), NAIVE, days=2)
    assert list(result.leaderboard.index) == ["yesterday"]
    assert result.failures == {
        "last-week": "Needs 10 days of load before the first forecast, and has 7."
    }
    monkeypatch.setattr(Yesterday, "fit", lambda *args: 1 / 0)
    assert "ZeroDivisionError" in forecasting.backtest(town(), "yesterday").failures["yesterday"]


def test_a_publishers_forecast_joins_as_a_rival():
    data = town()
    data = replace(data, rivals={"published": data.load + 2})
    result = forecasting.backtest(data, NAIVE, days=28, score_rivals=True)
    assert result.leaderboard.MAE["published"] == pytest.approx(2)
    assert "At the 5% level it is significantly better than " in result.verdict
    assert result.leads.real.all()


def test_errors_are_grouped_by_hour_and_by_kind_of_day():
    data = town()
    error = data.timestamps.hour.to_numpy() + 100.0 * data.calendar.is_holiday(
        data.timestamps.values
    )
    data = replace(data, rivals={"published": data.load + error})
    result = forecasting.backtest(data, "yesterday", days=20, score_rivals=True)
    np.testing.assert_allclose(result.errors_by("hour").published, np.arange(24) + 5)
    with pytest.raises(SettingError, match="hour, weekday"):
        result.errors_by("month")
    kinds = result.errors_by("kind of day").published
    assert (kinds["Workdays"], kinds["Holidays"]) == pytest.approx((11.5, 111.5))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"days": 0}, SettingError, "at least one day"),
        ({"days": 500}, HistoryError, "70 whole days"),
        ({"start": "2021-04-20", "stop": "2021-04-01"}, SettingError, "before it starts"),
        ({"start": "20 April"}, SettingError, "as in 2014-01-16"),
        ({"horizon": "8d"}, SettingError, "to 7 days"),
        ({"horizon": "24"}, SettingError, "with a unit"),
        ({"issue_time": "25:00"}, SettingError, "as in 10:00"),
        ({"settings": {"rf.window": 1}}, SettingError, "chosen method"),
    ],
)
def test_bad_options_are_explained(options, error, message):
    with pytest.raises(error, match=message):
        forecasting.backtest(town(), NAIVE, **options)

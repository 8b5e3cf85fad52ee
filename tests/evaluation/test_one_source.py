"""A sentence, the leaderboard and the download of one comparison all agree."""

import io
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import forecasting
from forecasting.core.text import to_csv
from forecasting.data.clock import to_zone
from forecasting.methods.registry import choose
from forecasting.reports.forecast import comparison
from forecasting.reports.style import quantity
from tests.made_up import town

NAIVE = ["yesterday", "last-week"]
CLOCK_CHANGES = [
    ("Europe/Berlin", date(2020, 10, 25)),
    ("Europe/Berlin", date(2021, 3, 28)),
    ("Australia/Lord_Howe", date(2021, 4, 4)),  # by half an hour
    ("America/Havana", date(2021, 11, 7)),  # at midnight
    ("America/Santiago", date(2021, 9, 5)),
    (None, date(2021, 6, 1)),
]


def with_rival(data, lacking):
    published = data.load + np.random.default_rng(0).normal(0, 60, len(data.load))
    published[lacking] = np.nan
    return replace(data, rivals={"published": published})


def downloaded(result):
    """As a user gets it, with each row's local day."""
    rows = pd.read_csv(io.StringIO(to_csv(to_zone(result.table, result.data.timezone))))
    return rows.assign(day=rows.timestamp.str[:10], error=(rows.forecast - rows.actual).abs())


@pytest.mark.slow
@settings(max_examples=25)
@given(
    change=st.sampled_from(CLOCK_CHANGES),
    minutes=st.sampled_from([30, 60]),
    horizon=st.sampled_from(["1step", "5h", "24h", "36h", "2d", "7d"]),
    issue_time=st.sampled_from([None, "02:00", "10:00", "22:00"]),
    days=st.integers(3, 9),
    lost=st.integers(0, 6),
    rivals=st.booleans(),
)
@example(CLOCK_CHANGES[0], 60, "24h", None, 7, 0, False)
@example(CLOCK_CHANGES[0], 30, "7d", "10:00", 7, 5, True)
def test_every_figure_can_be_worked_out_from_the_download(
    change, minutes, horizon, issue_time, days, lost, rivals
):
    (zone, changed_on), data = change, town(40 if horizon == "7d" else 24, minutes)
    load = data.load.copy()
    load[-data.slots + 9 :][:lost] = np.nan
    data = replace(data, first_day=changed_on - timedelta(data.days - 2), timezone=zone, load=load)
    data = with_rival(data, slice(-data.slots + 14, -data.slots + 16))
    options = {"days": days, "horizon": horizon, "issue_time": issue_time, "score_rivals": rivals}
    result = forecasting.backtest(data, NAIVE, **options)
    rows, board = downloaded(result), result.leaderboard
    assert len(board) == 2 + rivals

    asked = [str(day) for day in data.dates[-days:]]
    assert set(rows.day) <= set(asked)
    assert rows.day.nunique() >= days - 1  # a single step a day can be the one that is skipped
    scored = rows.dropna(subset="actual")
    assert scored.groupby(["origin", "timestamp"]).size().eq(len(board)).all()
    errors = scored.groupby("method").error
    maes = errors.mean()[board.index]
    np.testing.assert_allclose(board.MAE, maes)
    np.testing.assert_allclose(board.MSE, errors.agg(lambda e: (e**2).mean())[board.index])
    np.testing.assert_allclose(board["skill %"], 100 - 100 * maes / maes["last-week"], atol=1e-9)
    np.testing.assert_allclose(result.leads["MAE behind"], maes[1:] - maes.min(), atol=1e-9)

    assert result.verdict.startswith(f"{maes.idxmin()} has the lowest MAE")
    lines = comparison.lines_for(result, choose(NAIVE))
    standing = f"{maes.idxmin()} had the lowest MAE, {quantity(maes.min(), 'MW')}"
    assert standing in comparison.overlay(result, lines)[1]
    day = scored.day.iloc[-1]
    daily = scored[scored.day == day].groupby("method").error.mean()
    standing = f"{daily.idxmin()} had the lowest MAE, {quantity(daily.min(), 'MW')}"
    assert standing in comparison.one_day(result, lines, date.fromisoformat(day))[1]


def test_the_mean_of_a_repeated_hour_is_not_passed_off_as_either_reading():
    data = replace(town(30), first_day=date(2020, 9, 26), timezone="Europe/Berlin")
    result = forecasting.backtest(data, "yesterday", days=1)
    rows = downloaded(result)
    assert len(rows) == 25
    assert list(rows.timestamp[rows.actual.isna()].str[11:]) == ["02:00:00+02:00", "02:00:00+01:00"]
    assert "Steps that a clock change repeats or skips were not scored: 1." in result.notes


def test_each_test_day_is_scored_at_every_lead_time():
    data = town()
    result = forecasting.backtest(data, "yesterday", days=4, horizon="3d")
    days = data.load.reshape(-1, 24)
    forecasts = np.array([days[-4 - lead : -lead] for lead in (1, 2, 3)])
    row = result.leaderboard.loc["yesterday"]
    assert row["MAE"] == pytest.approx(np.abs(forecasts - days[-4:]).mean())
    assert row["peak MAE"] == pytest.approx(np.abs(forecasts.max(2) - days[-4:].max(1)).mean())


@pytest.mark.parametrize("kept", [0, 5, 200])
def test_a_published_forecast_with_few_values_is_not_ranked(kept):
    data = with_rival(town(), slice(0, 70 * 24 - kept))
    result = forecasting.backtest(data, NAIVE, score_rivals=True)
    assert f"only {kept} of the 336 observed steps" in result.failures["published"]
    assert result.leaderboard.MAE.equals(forecasting.backtest(data, NAIVE).leaderboard.MAE)


def test_a_published_forecast_that_lacks_a_day_is_ranked_on_the_other_days():
    data = with_rival(town(), slice(-24, None))
    result = forecasting.backtest(data, NAIVE, days=14, score_rivals=True)
    shorter = forecasting.backtest(data.between(0, 69), NAIVE, days=13, score_rivals=True)
    pd.testing.assert_series_equal(result.leaderboard.MAE, shorter.leaderboard.MAE)
    assert "Steps that a published forecast lacks were scored for no method: 24." in result.notes

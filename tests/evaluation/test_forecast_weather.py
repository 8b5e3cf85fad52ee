"""Backtests and outlooks on weather, and on a vendor's load, as they were issued."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import DataError
from forecasting.data.archive import Issue
from forecasting.data.merge import with_archives
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import backtest_method
from forecasting.methods.registry import METHODS
from forecasting.outlook.miss import explain_miss
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.reports.forecast.miss import miss_chart
from forecasting.study.study import Study
from tests.data.test_stations import COLUMNS, region
from tests.forecast_weather import with_forecasts
from tests.made_up import town
from tests.methods.leak_check import shortened
from tests.mornings import EXACT, LAST_WEEK, PER_DEGREE, morning, rows
from tests.mornings import exact_method as exact_method

TOWN = town(130)
FORECAST = with_forecasts(TOWN, 30)


def backtest(data, variants=(EXACT,), **plan):
    return run_backtest(data, Plan(**plan), variants, Serial(), score_rivals=True)


def test_forecast_weather_is_the_default_and_costs_accuracy():
    forecast, observed = (backtest(FORECAST, days=60, weather=w) for w in (None, "observed"))
    pd.testing.assert_frame_equal(observed.table, backtest(TOWN, days=60).table)
    assert forecast.leaderboard.MAE.iloc[0] > 2 * observed.leaderboard.MAE.iloc[0]
    assert 70 < forecast.leaderboard["coverage %"].iloc[0] < 90
    assert forecast.notes == ["The methods saw temperature as forecast by each origin."]
    assert "Observed values stood in" in observed.notes[0]
    assert (
        "the 50% that had no forecast"
        in backtest(FORECAST, days=10, start=date(2021, 3, 26)).notes[1]
    )
    with pytest.raises(DataError, match="no weather forecast"):
        backtest(TOWN, weather="forecast")


def test_the_weathers_error_is_counted_once_and_learnt_where_it_can_be():
    day = date(2021, 6, 20)
    inside = outlook(FORECAST, EXACT, Request(day=day)).table()
    tested = backtest(FORECAST, start=day, stop=day).table
    np.testing.assert_allclose(
        inside[["forecast", "q10", "q90"]], tested[["forecast", "q10", "q90"]]
    )

    def added_width(error):
        """A young archive: most past errors are still from observed weather."""
        data = with_forecasts(TOWN, 96, error=error)
        (part,) = outlook(data, EXACT, Request(day=day)).groups
        return np.sqrt(max(part.errors[:, 15].var() - part.own_errors[:, 15].var(), 0))

    assert added_width(4) > 4 * added_width(0.4)


def other_future(data, origin):
    """Other observations from the origin on, and other values in whatever was issued after it."""
    rng, moment = np.random.default_rng(1), data.time(origin)

    def changed(values, start):
        return np.append(values[:start], values[start:] + rng.normal(0, 3, len(values) - start))

    factors = {
        name: replace(f, values=changed(f.values, origin - f.pace + 1))
        for name, f in data.factors.items()
    }
    archives = {
        name: tuple(i if i.at <= moment else replace(i, values=changed(i.values, 0)) for i in own)
        for name, own in data.archives.items()
    }
    return replace(data, load=changed(data.load, origin), factors=factors, archives=archives)


def two_stations(first_day):
    data = town(42, minutes=240)
    warmth = data.factors["temperature"]
    for seed, column in enumerate(COLUMNS[:2]):
        own = replace(
            warmth, values=warmth.values + np.sin(np.arange(len(data.load)) + seed), pace=2
        )
        archive = with_forecasts(data, first_day, bias=1, seed=seed).archives["temperature"]
        data = with_archives(data.with_factors({column: own}), {column: archive})
    return replace(data, factors={n: f for n, f in data.factors.items() if n != "temperature"})


@pytest.mark.slow
@pytest.mark.parametrize("name", list(METHODS))
def test_nothing_issued_or_observed_after_an_origin_moves_its_forecast(name):
    if install := METHODS[name].method.missing_extra():
        pytest.skip(install)
    assert_blind(shortened(name), first_day=15)


@pytest.mark.parametrize("name", ["ridge", "knn"])
def test_nor_does_it_on_the_archives_first_day(name):
    assert_blind(shortened(name), first_day=35)


def assert_blind(variant, first_day):
    data, plan = two_stations(first_day), Plan(1, date(2021, 4, 6), issue_time="12:00")
    honest = backtest_method(data, plan, variant)
    assert not honest.error
    blind = backtest_method(other_future(data, plan.origins(data)[0]), plan, variant)
    columns = ["forecast", "q10", "q90"]
    pd.testing.assert_frame_equal(honest.table[columns], blind.table[columns], check_exact=True)


def test_a_vendor_is_scored_at_the_same_lead_and_with_its_quantiles():
    def issues(shift):
        starts = (TOWN.time(day * 24).to_pydatetime() for day in range(100, 128))
        ahead = (TOWN.load[day * 24 :][:72] for day in range(100, 128))
        late = np.repeat([10, 20, 30], 24) + shift
        return tuple(
            Issue(s - timedelta(hours=1), s, a + late) for s, a in zip(starts, ahead, strict=True)
        )

    shifts = {"vendor": 0, "vendor P10": -15, "vendor 90%": 15}
    data = replace(TOWN, rivals=dict.fromkeys(shifts, np.full(len(TOWN.load), np.nan)))
    data = with_archives(data, {name: issues(shift) for name, shift in shifts.items()})
    for issue_time, mae, coverage in ((None, 10, 100), ("10:00", 20, 0)):
        board = backtest(
            data, [LAST_WEEK], days=7, start=date(2021, 6, 15), issue_time=issue_time
        ).leaderboard
        assert set(board.index) == {"vendor", "last-week"}
        assert list(board.loc["vendor", ["MAE", "coverage %"]]) == pytest.approx([mae, coverage])


def test_a_study_keeps_each_mornings_weather_and_says_why_a_day_was_missed():
    study, warm = (
        Study(morning(TOWN, 70, weather_days=0), variants=(EXACT,)),
        TOWN.factors["temperature"].values[70 * 24 :][:48],
    )
    forecast = pd.concat([rows(TOWN, day, "temperature") for day in (70, 71)])
    study = study.with_rows(forecast.eval("temperature = temperature + 3"))[0]
    study = study.with_outlook(study.outlook())
    came = rows(TOWN, 70, "load", "temperature")
    came.loc[5, "load"] = 9000
    study = study.with_rows(came)[0]
    np.testing.assert_allclose(study.data.factors["temperature"].values[70 * 24 :][:24], warm[:24])
    assert "is from Mon 10 May, 00:00" in " ".join(study.outlook().notices)

    miss = explain_miss(study.data, EXACT, 70 * 24, study.issued[0].forecast, date(2021, 5, 10))
    caused = PER_DEGREE * (np.maximum(warm[:24] - 15, 0) - np.maximum(warm[:24] - 18, 0))
    np.testing.assert_allclose(miss.by_weather, caused, atol=1e-6)
    assert np.nanmean(np.abs(miss.rest)) < 7 and list(np.flatnonzero(miss.is_faulty)) == [5]
    assert "3.0 °C too warm" in miss_chart(miss, "MW")[1]
    assert np.nanmean(np.abs(miss.error)) == pytest.approx(study.scores.MAE[0])


def test_this_mornings_file_counts_though_the_origin_is_set_before_the_end_of_the_load():
    study = Study(morning(TOWN, 70, 8, weather_days=0), variants=(EXACT,))
    study = study.with_rows(pd.concat([rows(TOWN, day, "temperature") for day in (70, 71)]))[0]
    for request in (Request(), Request(issue_time="06:00")):
        made = study.outlook(request=request)
        assert not [notice for notice in made.notices if "weather" in notice or "temp" in notice]
        assert np.abs(made.forecast[-24:] - TOWN.load[71 * 24 :][:24]).mean() < 7


def test_yesterdays_weather_is_marked_though_the_load_ends_an_hour_earlier():
    study = Study(morning(TOWN, 70, 6, weather_days=0), variants=(EXACT,))
    study = study.with_rows(pd.concat([rows(TOWN, day, "temperature") for day in (70, 71, 72)]))[0]
    for hours, quality in ((8, "ok"), (23, "old-weather")):
        load = pd.concat([rows(TOWN, day, "load") for day in (70, 71)])[: 6 + hours]
        assert set(study.with_rows(load)[0].outlook().table().quality) == {quality}


def test_weighted_stations_beat_their_plain_mean():
    data = region((1, 0, 0, 0))
    mean = replace(
        data.factors[COLUMNS[0]], values=np.mean([data.factors[c].values for c in COLUMNS], axis=0)
    )
    ridge = [shortened("ridge")]
    result, plain = (
        backtest(d, ridge, days=14) for d in (data, replace(data, factors={"temperature": mean}))
    )
    assert result.leaderboard.MAE.iloc[0] < 0.8 * plain.leaderboard.MAE.iloc[0]
    assert "Avon 9" in result.notes[-1]

"""A time of day that was never observed gets no forecast."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.errors import HistoryError
from forecasting.data.view import view_at
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Block, Scenario
from forecasting.outlook.weather_error import is_weather
from forecasting.outlook.what_if import what_if
from forecasting.reports.export.html import html_report
from forecasting.reports.export.workbook import workbook
from forecasting.reports.forecast.outlook import outlook_figure
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study
from tests.made_up import town
from tests.study.steps import reopened

TOWN = town(50)
OPEN = [9, 10, 11, 13, 14, 15]
SHOP = replace(TOWN, load=np.where(TOWN.timestamps.hour.isin(OPEN), TOWN.load, np.nan))


def test_only_the_hours_with_readings_are_forecast_and_hold_the_figures():
    made = outlook(SHOP)
    table = made.table().dropna(subset=["forecast", "q10", "q90"], how="all")
    assert list(table.timestamp.dt.hour) == OPEN
    (day,) = made.days
    assert day.whole
    assert (day.peak.value, day.minimum.value) == (table.forecast.max(), table.forecast.min())
    assert day.energy.value == pytest.approx(table.forecast.sum())
    assert set(day.peak_hours[day.peak_hours > 0].index) <= set(OPEN)
    assert any("never observed in 18 of the day's 24 steps" in text for text in made.notices)
    with pytest.raises(HistoryError, match="never observed"):
        outlook(SHOP, request=Request(horizon="2h"))


def test_the_band_is_not_drawn_across_the_night():
    figure = outlook_figure(outlook(SHOP, request=Request(horizon="2d")))
    bands = [trace for trace in figure.data if trace.fill == "tonexty"]
    assert [len(trace.y) for trace in bands] == [3] * 4
    assert [trace.showlegend for trace in bands].count(False) == 3


def test_such_a_forecast_is_kept_reported_and_asked_what_if():
    study = Study(SHOP).with_limit(1500)
    made = study.outlook()
    study = reopened(study.with_outlook(made))
    assert len(study.with_outlook(made).issued) == 1
    briefing = Briefing(study, [made], [Scenario(name="Hot", temperature=5)])
    assert np.isfinite(briefing.comparison[["peak", "energy"]]).all(axis=None)
    assert briefing.forecasts.forecast.notna().sum() == 2 * len(OPEN)
    assert workbook(briefing)
    assert " nan " not in html_report(briefing).lower().split("<body")[-1].split("<script")[0]


def test_a_what_if_names_only_what_moves_the_metered_hours():
    base = outlook(SHOP, Variant("last-week", "last-week"), Request(day=SHOP.dates[-1].item()))
    outcome = what_if(base, Scenario(temperature=1, block=Block(size=5)))
    assert list(outcome.differences) == list(outcome.added) == ["Block load"]
    assert "last-week ignores" in outcome.notices[-1]


def test_an_equals_sign_in_a_name_does_not_make_weather_a_category():
    warm = TOWN.factors["temperature"]
    sky = replace(warm, values=np.arange(len(warm.values)) % 2.0, kind="weather", unit="")
    factors = {"temperature (z=2m)": warm, "sky": replace(sky, categories=("sun", "fog"))}
    view = view_at(replace(TOWN, factors=factors), 40 * 24, 24)
    assert [name for name, f in view.known.items() if is_weather(f)] == ["temperature (z=2m)"]

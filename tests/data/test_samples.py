from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.samples import PLANTED, SAMPLES, load_sample
from forecasting.data.totals import likely_total
from forecasting.study.samples import sample_study
from scripts.make_fleet import fleet
from scripts.make_synthetic import synthetic


def test_victoria_is_three_years_on_melbournes_clock_with_a_day_of_weather_ahead():
    data = load_sample("victoria")
    assert (data.first_day, data.days, data.step) == (date(2012, 1, 1), 1096, timedelta(minutes=30))
    assert (data.unit, data.timezone, data.synthetic) == ("MW", "Australia/Melbourne", False)
    assert data.end == 1095 * 48
    assert data.factors["temperature"].known_ahead
    assert np.isfinite(data.factors["temperature"].values[data.end :]).all()
    assert data.time(np.nanargmax(data.load)).date() == date(2014, 1, 16)  # the heat wave
    assert date(2014, 11, 4) in data.calendar.holidays  # Melbourne Cup Day
    assert data.trusted[: data.end].mean() > 0.999


def test_the_synthetic_sample_is_labelled_and_has_every_planted_column():
    data = load_sample("synthetic")
    assert data.synthetic
    assert (data.end, data.days) == (1461 * 24, 1468)
    assert data.trusted[: data.end].all()
    assert {*PLANTED.drivers, *PLANTED.copies, *PLANTED.noise} < set(data.factors)
    assert {name for name, f in data.factors.items() if not f.known_ahead} == {"price", "gdp"}
    kinds = {factor.kind for factor in data.factors.values()}
    assert kinds >= {"temperature", "humidity", "wind", "solar", "price", "economy"}


@pytest.mark.parametrize(("name", "script"), [("synthetic", synthetic), ("fleet", fleet)])
def test_a_synthetic_file_is_what_its_script_makes(name, script):
    shipped, made = pd.read_csv(SAMPLES[name].path), script()
    pd.testing.assert_frame_equal(shipped.iloc[:, 1:], made.iloc[:, 1:], atol=0.11)


def test_the_fleet_is_labelled_and_has_a_total_and_limits():
    study = sample_study("fleet")
    assert study.total.name == likely_total(study.datasets()) == "Substation"
    assert all(each.data.synthetic and each.limit for each in study.series.values())
    assert len(study.series) == 9


def test_an_unknown_sample_names_the_known_ones():
    with pytest.raises(SettingError, match="victoria, synthetic"):
        load_sample("atlantis")

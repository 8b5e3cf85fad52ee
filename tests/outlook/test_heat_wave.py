from datetime import date

import numpy as np
import pytest

from forecasting.data.samples import load_sample
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.what_if import what_if

RECORD_HEAT = date(2014, 1, 16)


@pytest.mark.slow
def test_the_default_extrapolates_sensibly_beyond_victorias_record_heat():
    data = load_sample("victoria")
    before = data.between(0, (RECORD_HEAT - data.first_day).days)
    worked = ~before.calendar.is_day_off(before.dates)
    highs, peaks = (
        np.nanmax(values.reshape(-1, data.slots), axis=1)[worked]
        for values in (before.factors["temperature"].values, before.load)
    )
    hottest = highs >= np.quantile(highs, 0.9)
    slope = np.polyfit(highs[hottest], peaks[hottest], 1)[0]

    base = outlook(data, request=Request(day=RECORD_HEAT))
    for degrees in (3, 8):
        outcome = what_if(base, Scenario(temperature=degrees))
        per_degree = (outcome.days[0].peak.value - base.days[0].peak.value) / degrees
        assert 0.5 < per_degree / slope < 2
        assert any("extrapolation" in notice for notice in outcome.notices)


@pytest.mark.slow
def test_the_range_stays_believable_in_record_heat():
    data = load_sample("victoria")
    made = outlook(data, request=Request(day=date(2014, 1, 15)))
    assert made.days[0].peak.high < 1.25 * np.nanmax(data.load[: made.origin])

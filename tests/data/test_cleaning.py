from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.data import faults
from forecasting.data.cleaning import Flag, clean_factor, clean_load
from forecasting.data.quality import findings
from tests.made_up import town

DAY = 40


def spoiled(minutes, fault):
    data = town(minutes=minutes)
    load = data.load.copy()
    day = load[DAY * data.slots : (DAY + 1) * data.slots]
    fault(day)
    return data, load


def zeros(day):
    day[:] = 0


def stuck(day):
    day[:] = day[0]


def spiky(day):
    day[2::5] *= 4


def tenfold(day):
    day *= 10


def catch_up(day):
    day[10], day[5:10] = day[5:11].sum(), 0


def sentinel(day):
    day[3:20] = -9999


@pytest.mark.parametrize("minutes", [10, 60])
@pytest.mark.parametrize("fault", [zeros, stuck, spiky, tenfold, catch_up, sentinel])
def test_exactly_the_faulty_readings_are_flagged_and_filled_near_the_truth(fault, minutes):
    data, load = spoiled(minutes, fault)
    cleaned = clean_load(load, data.slots)
    np.testing.assert_array_equal(~cleaned.trusted, load != data.load)
    assert np.abs(cleaned.values - data.load).max() < 0.25 * data.load.mean()


@pytest.mark.parametrize("minutes", [5, 60, 360, 1440])
@pytest.mark.parametrize("offset", [0, -1000, -3000])
def test_sound_load_is_left_alone_whatever_its_sign(minutes, offset):
    data = town(minutes=minutes, offset=offset)
    assert data.trusted.all()


def bump(day, size):
    day += size * np.clip(np.sin(np.linspace(-1, np.pi + 1, len(day))), 0, None)


@pytest.mark.parametrize("size", [700, -1800], ids=["heat wave", "solar back-feed"])
def test_a_smooth_extreme_is_real(size):
    data, load = spoiled(30, lambda day: bump(day, size))
    assert clean_load(load, data.slots).trusted.all()


@pytest.mark.parametrize("span", [slice(0, 3), slice(900, 903), slice(900, 930)])
def test_a_marker_in_the_load_is_flagged_however_long_it_lasts(span):
    load = town().load.copy()
    load[span] = -999
    np.testing.assert_array_equal(clean_load(load, 24).flags == Flag.IMPOSSIBLE, load == -999)


def test_a_net_load_may_pass_through_a_marker():
    load = town(offset=-2000).load.copy()
    load[np.abs(load + 999).argmin()] = -999
    assert clean_load(load, 24).trusted.all()


def test_a_step_that_comes_every_year_is_a_season():
    data = town(800)
    summer = (data.timestamps.month >= 6) & (data.timestamps.month <= 9)
    found = findings(replace(data, load=data.load + 900 * summer))
    assert "level shift" not in {finding.kind for finding in found}


def test_zeros_by_habit_are_real():
    data = town()
    nights = np.where(data.timestamps.hour < 5, 0, data.load)
    weekends = np.where(data.timestamps.day_of_week > 4, 0, data.load)
    assert clean_load(nights, 24).trusted.all()
    assert clean_load(weekends, 24).trusted[7 * 24 :].all()
    assert clean_load(np.full(240, 5.0), 24).trusted.all()


def test_a_new_level_is_believed_and_reported():
    data = town(120)
    shifted = replace(data, load=data.load + 900 * (np.arange(len(data.load)) >= 60 * 24))
    assert shifted.trusted[62 * 24 :].all()
    (shift,) = [found for found in findings(shifted) if found.kind == "level shift"]
    assert shift.spans[0][0] == data.time(60 * 24)


@pytest.mark.parametrize("days_before", [7, 8])
def test_a_holiday_in_the_week_before_does_not_spoil_a_filled_day(days_before):
    load = np.tile(np.linspace(800, 1200, 24), (30, 1))
    load[29 - days_before] *= 0.7
    load[29] = np.nan
    np.testing.assert_allclose(clean_load(load.ravel(), 24).values[-24:], load[28])


def test_a_short_gap_is_bridged_between_its_neighbours():
    load = np.tile(np.arange(24.0), 10) + 100
    holed = load.copy()
    holed[200:203] = np.nan
    np.testing.assert_allclose(clean_load(holed, 24).values, load)


def test_weather_sentinels_are_replaced():
    temperature = np.tile(np.linspace(10, 20, 24), 5)
    spoilt = temperature.copy()
    spoilt[[50, 80]] = -999, 99.9
    cleaned = clean_factor(spoilt, 24, "temperature", "°C")
    assert list(np.flatnonzero(cleaned.flags == Flag.IMPOSSIBLE)) == [50, 80]
    np.testing.assert_allclose(cleaned.values, temperature)


def test_a_temperature_that_leaps_and_comes_back_is_replaced_and_a_front_is_not():
    temperature = np.tile(np.linspace(44, 52, 24), 5)
    spoilt = temperature.copy()
    spoilt[49], spoilt[85:] = 93, spoilt[85:] - 25
    assert list(np.flatnonzero(~clean_factor(spoilt, 24, "temperature", "°F").trusted)) == [49]


def test_a_pressure_may_be_999_9_and_a_wind_may_not():
    values = np.tile(np.linspace(995, 1004, 24), 3)
    values[36] = 999.9
    assert clean_factor(values, 24, "weather", "hPa").trusted.all()
    assert not clean_factor(np.where(values == 999.9, values, 5), 24, "wind", "").trusted[36]


def test_faults_of_the_first_days_are_found_or_said_to_be_unchecked():
    data = town()
    load = data.load.copy()
    load[9:14], load[48:72], load[84] = 0, load[48], 10 * load[84]
    early = replace(data, load=load)
    first = {found.kind: data.position(found.spans[0][0]) for found in findings(early)}
    assert first == {"dropout": 9, "stuck": 48, "spike": 84}
    assert np.nanmax(early.actual) == data.load.max()
    assert [found.kind for found in findings(data.between(0, 5))] == ["unchecked"]


def test_findings_name_each_fault_and_keep_the_original_values():
    data, load = spoiled(60, catch_up)
    load[100:160] = np.nan
    dirty = replace(data, load=load, excluded=((datetime(2021, 4, 1), datetime(2021, 4, 2)),))
    spans = {found.kind: found.spans for found in findings(dirty)}
    assert set(spans) == {"gap", "long gap", "dropout", "spike", "excluded"}
    assert spans["dropout"] == ((data.time(DAY * 24 + 5), data.time(DAY * 24 + 10)),)
    assert dirty.load[DAY * 24 + 5] == 0
    assert np.isnan(dirty.actual[DAY * 24 + 5])


@given(seed=st.integers(0, 10_000), kept=st.integers(1, 39))
def test_no_day_depends_on_a_later_one(seed, kept):
    rng, load = np.random.default_rng(seed), town(40).load.copy()
    for start in rng.integers(2, len(load), 12):
        span = slice(start, start + rng.integers(1, 40))
        load[span] = rng.choice([0, np.nan, load[start - 1], 9000])
    whole, early = clean_load(load, 24), clean_load(load[: kept * 24], 24)
    assert np.isfinite(whole.values).all()
    np.testing.assert_array_equal(whole.values[: kept * 24], early.values)
    np.testing.assert_array_equal(whole.flags[: kept * 24], early.flags)


def test_what_is_usual_comes_from_the_days_before_alone():
    highest = faults._usual(np.arange(8.0), quantile=1)
    np.testing.assert_array_equal(highest, [np.nan] * 3 + [2, 3, 4, 5, 6])


@pytest.mark.parametrize(("hours", "change"), [(1, -180), (1, 180), (3, -260)])
def test_a_small_blip_is_a_fault_in_a_smooth_load_and_not_in_a_rough_one(hours, change):
    blip = np.zeros(70 * 24)
    blip[DAY * 24 + 8 :][:hours] = change
    smooth = town().load + blip
    np.testing.assert_array_equal(~clean_load(smooth, 24).trusted, blip != 0)
    rough = smooth + np.random.default_rng(0).normal(0, 90, len(blip))
    assert clean_load(rough, 24).trusted[blip != 0].all()


def office_with(outages, days=42):
    """Each outage is a first day and a length. It begins at half past one."""
    hours = np.arange(days * 24)
    load = (
        100
        + 20 * np.sin(2 * np.pi * hours / 24)
        + np.random.default_rng(0).normal(0, 2, len(hours))
    )
    metered = load.copy()
    for day, length in outages:
        metered[day * 24 + 1] /= 2
        metered[day * 24 + 2 : (day + length) * 24] = 0
    return load, metered


def test_a_meter_that_fails_often_but_to_no_timetable_has_no_habit_of_zeros():
    load, metered = office_with([(15, 2), (20, 2), (25, 2), (30, 2), (40, 2)])
    cleaned = clean_load(metered, 24)
    assert not cleaned.trusted[metered != load].any()
    np.testing.assert_allclose(cleaned.values, load, atol=12)


def test_zeros_at_the_same_time_each_week_become_a_habit():
    _, metered = office_with([(day, 2) for day in range(12, 41, 7)])
    assert clean_load(metered, 24).trusted[40 * 24 :].all()


def test_a_new_timetable_of_zeros_speaks_for_its_own_hours_alone():
    _, lately = office_with([(36, 1), *((day, 2) for day in range(5, 41, 7))])
    usual, _ = office_with([])
    trusted = clean_load(np.concatenate([usual, usual, usual, lately]), 24).trusted[-len(lately) :]
    assert trusted.reshape(-1, 24)[[36, 40], 2:].mean(axis=1).tolist() == [0, 1]


def test_whole_days_lost_every_other_day_are_no_habit():
    load, metered = office_with([(day, 1) for day in range(16, 41, 2)])
    assert not clean_load(metered, 24).trusted[metered != load].any()


def test_a_dropout_is_found_however_low_the_base_load():
    hours = np.arange(42 * 24)
    load = np.where(abs(hours % 24 - 13) < 5, 40, 5) + np.random.default_rng(0).random(len(hours))
    load[40 * 24 + 2 : 41 * 24] = 0
    assert not clean_load(load, 24).trusted[load == 0].any()


@pytest.mark.parametrize("zeros", [1, 4])
def test_a_net_load_may_cross_zero_on_a_reading_and_may_not_stay_there(zeros):
    hours = np.arange(42 * 24)
    load = 1 + 5 * np.cos(hours * np.pi / 12) + np.random.default_rng(0).normal(0, 0.3, len(hours))
    crossing = 40 * 24 + 7
    load[crossing - 1 : crossing + zeros] = [2] + [0] * zeros
    assert clean_load(load, 24).trusted[crossing] == (zeros == 1)

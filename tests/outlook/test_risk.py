from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from forecasting.data.energy import energy_unit
from forecasting.outlook.risk import Day
from tests.made_up import town

DATA = town(40, 30)
SHIFTS = np.arange(-50.0, 51)[:, None]  # every path is the curve, moved as a whole


def day_of(curve, data=DATA, start=0, errors=SHIFTS):
    return Day(data, start, curve, errors + np.zeros(len(curve)))


def test_the_figures_of_a_known_curve():
    curve = np.interp(np.arange(48) / 2, [0, 4, 7, 9, 18, 24], [500, 400, 500, 900, 1000, 500])
    day = day_of(curve)
    assert (day.peak.value, day.peak.low, day.peak.high) == (1000, 960, 1040)
    assert (day.minimum.value, day.minimum.time.hour, day.peak.time.hour) == (400, 4, 18)
    assert (day.ramp.value, day.ramp.time.hour) == (200, 7)
    assert day.energy.value == pytest.approx(curve.sum() / 2)
    assert day.energy.high - day.energy.value == pytest.approx(40 * 24)
    assert day_of(-curve).ramp.value == -200


def test_the_chance_of_passing_a_limit_comes_from_whole_paths():
    day = day_of(np.full(48, 1000.0))
    # As 48 independent points, a limit that each passes one time in ten would fall 99 times in 100.
    assert day.chance_above(1040) == pytest.approx(10 / 101)


def test_the_chance_of_each_hour_holding_the_peak():
    curve, errors = np.zeros(48), np.zeros((4, 48))
    curve[[17, 36]], errors[0, 17] = (9, 10), 2
    hours = day_of(curve, errors=errors).peak_hours
    assert (hours[8], hours[18], hours.sum()) == (0.25, 0.75, 1)


def test_energy_counts_the_real_hours_of_a_day_on_which_the_clocks_change():
    london = replace(DATA, timezone="Europe/London")
    start = london.position(date(2021, 3, 28))
    assert day_of(np.ones(48), london, start).energy.value == 23


def test_load_that_is_energy_already_is_summed():
    assert day_of(np.ones(48), replace(DATA, unit="kWh")).energy.value == 48
    assert [energy_unit(unit) for unit in ("MW", "kWh", "")] == ["MWh", "kWh", ""]


def test_a_part_of_a_day_says_so():
    assert day_of(np.ones(28), start=20).label == "Mon 01 Mar, 10:00 to 24:00"


def test_a_limit_is_passed_by_a_path_that_passes_it_at_any_step():
    errors = np.zeros((4, 24))
    errors[0, 5] = errors[1, 17] = 20
    assert Day(town(3), 0, np.full(24, 100.0), errors).chance_above(110) == 0.5

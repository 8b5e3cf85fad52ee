from dataclasses import replace

import numpy as np
import pytest

from forecasting.analysis.factors import beyond_calendar, daily_factors, hourly_factors
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Factor
from tests.made_up import town

DATA = town(minutes=30)
DAYS = range(10, 50)


def column(table, name):
    return table.values[:, table.names.index(name)]


def test_daily_columns_by_hand():
    table = daily_factors(DATA, DAYS, [7])
    heat, price = (DATA.factors[n].values.reshape(-1, 48) for n in ("temperature", "price"))
    assert column(table, "day's highest temperature") == pytest.approx(heat[10:50].max(axis=1))
    degree_hours = np.maximum(heat[10:50] - 22, 0).sum(axis=1) / 2
    assert column(table, "cooling degree hours") == pytest.approx(degree_hours)
    assert column(table, "price, day before") == pytest.approx(price[9:49].mean(axis=1))
    assert column(table, "load, 7 days before")[7:] == pytest.approx(table.load[:-7])
    assert table.sources["cooling degree hours"] == "temperature"


def test_fahrenheit_gives_the_same_degree_hours():
    celsius = DATA.factors["temperature"]
    other = DATA.with_factors(
        {"temperature": replace(celsius, values=celsius.values * 1.8 + 32, unit="°F")}
    )
    one, two = (column(daily_factors(d, DAYS, ()), "heating degree hours") for d in (DATA, other))
    assert one == pytest.approx(two)


def test_a_files_column_is_not_lost_to_a_derived_one_of_the_same_name():
    own = np.random.default_rng(0).normal(size=len(DATA.load))
    data = DATA.with_factors({"day off": Factor(own, known_ahead=True)})
    table = daily_factors(data, DAYS, ())
    assert len(table.names) == len(daily_factors(DATA, DAYS, ()).names) + 1
    assert set(column(table, "day off")) == {0, 1}


def test_nothing_after_the_window_reaches_the_table():
    load = DATA.load.copy()
    load[50 * 48 :] *= 3
    before, after = (
        hourly_factors(data, DAYS, [1], clock=True) for data in (DATA, replace(DATA, load=load))
    )
    assert np.array_equal(before.values, after.values)
    assert np.array_equal(before.load, after.load)


def test_unobserved_load_is_never_a_row():
    load = DATA.load.copy()
    load[20 * 48 : 22 * 48] = np.nan
    data = replace(DATA, load=load)
    assert len(daily_factors(data, DAYS, ()).load) == 38
    assert len(hourly_factors(data, DAYS, (), clock=False).load) == 38 * 24
    with pytest.raises(HistoryError, match="too little observed load"):
        daily_factors(data, range(19, 23), ())


def test_beyond_the_calendar_a_factor_that_only_follows_the_clock_is_gone():
    daylight = np.tile(np.sin(np.linspace(0, np.pi, 48)), DATA.days)
    data = DATA.with_factors({"daylight": Factor(daylight, known_ahead=True)})
    table = hourly_factors(data, DAYS, (), clock=False)
    assert np.corrcoef(table.load, column(table, "daylight"))[0, 1] > 0.5
    assert not column(beyond_calendar(table, data, 700), "daylight").any()

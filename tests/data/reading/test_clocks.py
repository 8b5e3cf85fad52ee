import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import DataError, SettingError
from forecasting.data.clock import to_zone
from forecasting.data.reading import Question
from tests.data.reading.look_alikes import (
    assert_same,
    lines,
    plain,
    reading,
    series,
    table,
    text,
    warmth,
)

CHANGES = [
    ("Europe/London", "2021-03-27"), ("Europe/London", "2021-10-30"),
    ("America/New_York", "2021-03-13"), ("America/New_York", "2021-11-06"),
]  # fmt: skip


def real(zone, start, minutes=60):
    """Three days around a change of the clocks, and what the wall clock's grid should hold."""
    stop = pd.Timestamp(start) + pd.Timedelta(days=3)
    times = pd.date_range(start, stop, freq=f"{minutes}min", tz=zone, inclusive="left")
    load = pd.Series(np.random.default_rng(0).integers(500, 900, len(times)), times)
    return load, load.groupby(times.tz_localize(None)).mean()


@pytest.mark.parametrize(("zone", "start"), CHANGES)
def test_offsets_utc_and_abbreviations_give_the_wall_clock(zone, start):
    load, wall = real(zone, start)
    utc = load.tz_convert("UTC")
    for file in (plain(load), lines("time,tz,load", "{t:%F %R},{t:%Z},{v}", load), load):
        assert_same(table(file).load, wall)
        assert reading(file).dataset.timezone == zone
    for file in (plain(utc), lines("utc_time,load", "{t:%F %R},{v}", utc)):
        assert_same(table(file, timezone=zone).load, wall)
    assert_same(table(lines("ending,load", "{e},{v}", load)).load, wall)
    assert_same(table(plain(utc.tz_localize(None)), timezone=zone, file_timezone="UTC").load, wall)
    assert_same(table(plain(load.tz_localize(None))).load, wall)


@pytest.mark.parametrize("minutes", [30, 60])
@pytest.mark.parametrize(("zone", "start"), CHANGES)
def test_periods_count_real_time_from_midnight(zone, start, minutes):
    load, wall = real(zone, start, minutes)
    assert_same(table(lines("date,period,load", "{t:%F},{p},{v}", load), timezone=zone).load, wall)
    count = 1500 // minutes
    days = load.groupby(load.index.date)
    rows = [f"{day}," + ",".join([*map(str, v), *[""] * count][:count]) for day, v in days]
    header = "date," + ",".join(f"H{n + 1}" for n in range(count))
    assert_same(table(text("\n".join([header, *rows])), timezone=zone).load, wall)


@pytest.mark.parametrize("start", ["2021-03-27", "2021-10-30"])
def test_hour_25_without_a_zone(start):
    load, wall = real("Europe/Madrid", start)
    assert_same(table(lines("Fecha,Hora,Demanda", "{t:%F},{p},{v}", load)).load, wall)


@pytest.mark.parametrize("extra", ["25", "02X", "2*"])
def test_an_extra_hour_beside_wall_clock_labels(extra):
    load, wall = real("America/New_York", "2021-11-06")
    rows = [f"{t:%F},{extra if t.fold else t.hour + 1},{v}" for t, v in load.items()]
    assert_same(table(text("\n".join(["date,hour,load", *rows]))).load, wall)


def test_an_extra_column_for_the_repeated_hour():
    load, wall = real("Europe/Berlin", "2021-10-30")
    header = ["date", "1", "2", "3A", "3B", *map(str, range(4, 25))]
    days = [(day, [*map(str, v)]) for day, v in load.groupby(load.index.date)]
    rows = [[str(day), *v[:3], *[""] * (25 - len(v)), *v[3:]] for day, v in days]
    assert_same(table(text("\n".join(map(",".join, [header, *rows])))).load, wall)


def test_load_and_weather_on_different_clocks():
    load = series()
    utc = warmth(load).tz_localize("Asia/Shanghai").tz_convert("UTC")
    weather = plain(utc, "weather.csv", "temperature")
    with pytest.raises(Question, match="--timezone"):
        reading(plain(load), weather)
    assert_same(table(plain(load), weather, timezone="Asia/Shanghai").temperature, warmth(load))
    bare = plain(utc.tz_localize(None), "weather.csv", "temperature")
    found = table(plain(load), bare, timezone="Asia/Shanghai", weather_timezone="UTC")
    assert_same(found.temperature, warmth(load))


def test_weather_reported_shortly_before_the_hour_belongs_to_that_hour():
    load = series()
    reports = plain(warmth(load).shift(-9, freq="min"), "weather.csv", "temperature")
    assert_same(table(plain(load), reports).temperature, warmth(load))


def test_a_holiday_covers_its_whole_local_day():
    load = series()
    frame = pd.DataFrame({"load": load, "holiday": (load.index + pd.Timedelta("1h")).day == 26})
    found = table(frame)
    assert (found.holiday == (found.index.day == 26)).all()


def test_dates_that_could_be_either_way_are_asked_about():
    load = series("2021-03-04", 1)
    file = lines("time,load", "{t:%d/%m/%Y %R},{v}", load)
    with pytest.raises(Question, match="--dates: 'day-first', 'month-first'"):
        reading(file)
    assert_same(table(file, dates="day-first").load, load)
    history = series("2021-03-01", 3)
    assert_same(table(plain(history), file).load, pd.concat([history, load]))


def test_a_wrong_date_order_and_a_clock_without_am_and_pm_are_refused():
    with pytest.raises(DataError, match="--dates"):
        reading(lines("time,load", "{t:%d/%m/%Y %R},{v}", series()), dates="month-first")
    with pytest.raises(DataError, match="AM and PM"):
        reading(lines("time,load", "{t:%F %I:%M},{v}", series()))


def test_missing_rows_leave_holes_in_time():
    load = series().drop(series().index[30:77])
    assert_same(table(plain(load)).load, load)


@pytest.mark.parametrize(("zone", "start"), CHANGES)
def test_exports_have_the_real_hours_of_the_day(zone, start):
    wall = pd.date_range(start, periods=3 * 48, freq="30min")
    one = pd.DataFrame({"timestamp": wall, "forecast": wall.hour, "origin": wall[0]})
    zoned = to_zone(pd.concat([one, one]), zone)
    assert list(zoned.timestamp) == list(real(zone, start, 30)[0].index) * 2
    assert (zoned.forecast == zoned.timestamp.dt.hour).all()
    assert (zoned.origin == pd.Timestamp(start, tz=zone)).all()


def test_an_unknown_zone_is_named():
    with pytest.raises(SettingError, match="no time zone 'Mars'"):
        reading(plain(series()), timezone="Mars")

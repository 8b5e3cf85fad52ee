"""What a file states about its clock, units and scale is used, wherever it states it."""

import json

import numpy as np
import pandas as pd
import pytest

from forecasting.data.reading import Question, read_rows
from tests.data.reading.look_alikes import (
    air,
    assert_same,
    lines,
    plain,
    reading,
    series,
    table,
    temperature_in,
    text,
)

ZONE = "America/New_York"
LOAD = series("2021-06-07")
AIR = air(LOAD)
IN_UTC = AIR.shift(4, freq="h")


@pytest.mark.parametrize(
    ("top", "hours"),
    [
        ("latitude,utc_offset_seconds,timezone,abbreviation\n40.7,0,GMT,GMT\n", 4),
        ("Source,City,Time Zone,Elevation,Local Time Zone\nModel,-,0,30,-5", 4),
        ("Source,City,Time Zone,Elevation\nModel,-,-5,30", -1),
        ("# All times are in UTC", 4),
        ("Dates (month/day/year): 06/07/2021 through 06/16/2021 in UTC", 4),
        ("Station,Airport\nTime zone,Europe/Paris", 6),
        ("Zeitzone: UTC+01:00", 5),
        ("Times are Pacific Time", -3),
        ("Times are in local standard time", -1),
        ("Exported 2021-07-01 09:15 UTC", 0),
        ("Times are local, not UTC", 0),
    ],
)
def test_a_clock_stated_above_the_table(top, hours):
    weather = lines(f"{top}\ntime,temperature", "{t},{v}", AIR.shift(hours, freq="h"), "air.csv")
    assert_same(table(plain(LOAD), weather, timezone=ZONE).temperature, AIR)


@pytest.mark.parametrize(
    ("header", "row", "hours"),
    [
        ("time (Europe/Paris),temperature", "{t},{v}", 6),
        ("Date/Time (LST),temperature", "{t},{v}", -1),
        ("time,temperature\nUTC,°C", "{t},{v}", 4),
        ("time,utc_offset_seconds,temperature", "{t},3600,{v}", 5),
        ("time,timezone,temperature", "{t},Europe/Paris,{v}", 6),
    ],
)
def test_a_clock_stated_in_the_table(header, row, hours):
    weather = lines(header, row, AIR.shift(hours, freq="h"), "air.csv")
    assert_same(table(plain(LOAD), weather, timezone=ZONE).temperature, AIR)


def test_a_clock_stated_in_a_footer():
    weather = plain(IN_UTC, column="temperature").content.decode() + "\nTimes are UTC.\n"
    found = reading(plain(LOAD), text(weather), timezone=ZONE)
    assert_same(temperature_in(found), AIR)
    assert not found.alerts


def test_stated_utc_beside_plain_stamps_is_asked_about_and_can_be_overruled():
    weather = lines("Time zone: UTC\ntime,temperature", "{t},{v}", AIR, "air.csv")
    with pytest.raises(Question, match="different clocks"):
        reading(plain(LOAD), weather)
    assert_same(table(plain(LOAD), weather, timezone=ZONE, weather_timezone=ZONE).temperature, AIR)


@pytest.mark.parametrize("is_fixed", [True, False])
def test_of_a_zone_and_an_offset_the_stamps_show_which_holds(is_fixed):
    real = pd.date_range("2021-03-10", "2021-03-18", freq="h", tz=ZONE, inclusive="left")
    load = pd.Series(np.arange(len(real)) % 17 + 500.0, real.tz_localize(None))
    stamps = (real.tz_convert("Etc/GMT+4") if is_fixed else real).tz_localize(None)
    top = f"timezone,utc_offset_seconds,elevation\n{ZONE},-14400,30\n\ntime,temp (°C)"
    weather = lines(top, "{t},{v}", pd.Series(air(load).to_numpy(), stamps), "air.csv")
    assert_same(temperature_in(reading(plain(load), weather)), air(load))


@pytest.mark.parametrize(
    ("header", "row", "unit"),
    [
        ("Meter;From;Kind;Unite;Step\n01;07/06/2021;Load curve;W;\nTime;Valeur", "{t};{v}", "W"),
        ("Unit: kWh\ntime,value", "{t},{v}", "kWh"),
        ("Hourly demand in MW\ntime,North", "{t},{v}", "MW"),
        ("Contracted power,9,kVA\nTotal: 1200 kWh\ntime,value", "{t},{v}", ""),
        ("# P: active power (kW)\ntime,P", "{t},{v}", "kW"),
        ("Number,Serial,Value,Type,Time", "1000,0030,{v},Active Import Interval (kW),{t}", "kW"),
        ("time,Volume,Eenheid", "{t},{v},kWh", "kWh"),
    ],
)
def test_a_unit_stated_anywhere(header, row, unit):
    data = reading(lines(header, row, LOAD)).dataset
    np.testing.assert_allclose(data.load, LOAD)
    assert (data.unit, list(data.factors)) == (unit, [])


@pytest.mark.parametrize(
    ("top", "size"), [("Scale factor: 0.01\nUnit: kW", 0.01), ("Values in thousands of kW", 1000)]
)
def test_a_stated_scale_of_the_load(top, size):
    data = reading(lines(f"{top}\ntime,value", "{t},{v:.6f}", LOAD / size)).dataset
    np.testing.assert_allclose(data.load, LOAD)
    assert data.unit == "kW"


@pytest.mark.parametrize("said", ["Hour ending", "Each stamp is the end of the interval"])
def test_stamps_stated_to_be_ends(said):
    assert_same(table(lines(f"{said}\ntime,load", "{e},{v}", LOAD[:-5])).load, LOAD[:-5])


@pytest.mark.parametrize("level", [-15, 0, 8])
@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("time,TMP", lambda v: f'"{round(v * 10):+05},1"'),
        ("# X : Temperature (in 0.1 degrees Celsius) at 1.50 m\n# time,X", lambda v: round(v * 10)),
        ("time,temperature (0.1 °C)", lambda v: round(v * 10)),
        ("time,temperature", lambda v: round(v * 10)),
        ("time,temperature", lambda v: round(v + 273.15, 2)),
        ("-BEGIN-\nX   Air temperature at 2 m (C)\n-END-\ntime,X", lambda v: v),
    ],
)
def test_a_scale_stated_or_evident(header, cell, level):
    weather = lines(header, "{t},{v}", (AIR + level).map(cell), "air.csv")
    found = reading(plain(LOAD), weather)
    assert_same(temperature_in(found).round(6), (AIR + level).round(6))


def test_a_count_of_nines_is_missing_and_a_padded_decimal_is_no_code():
    coded = AIR.map(lambda v: f"{round(v * 10):+05},5").mask(AIR.index.hour == 7, "+9999,9")
    found = reading(plain(LOAD), lines("time;TMP", "{t};{v}", coded))
    assert_same(temperature_in(found), AIR[AIR.index.hour != 7])
    padded = LOAD.round(1).map(lambda v: f"{v:06.1f}".replace(".", ","))
    assert_same(table(lines("time;load", "{t};{v}", padded)).load, LOAD.round(1))


@pytest.mark.parametrize("header", ["Temperatures in °F\ntime,temp", "time,Temp (deg F)"])
def test_a_stated_fahrenheit_is_believed_however_cold(header):
    data = reading(plain(LOAD), lines(header, "{t},{v}", AIR)).dataset
    assert [factor.unit for factor in data.factors.values()] == ["°F"]


STAMPS, VALUES = [f"{t:%FT%R}" for t in LOAD.index], LOAD.tolist()
RECORDS = [{"time": t, "load": v} for t, v in zip(STAMPS, VALUES, strict=True)]
PAIRS = list(zip(STAMPS, VALUES, strict=True))


@pytest.mark.parametrize(
    "written",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"count": 240, "response": {"data": RECORDS, "warnings": [{"a": 1, "b": 2}]}}),
        json.dumps({"hourly": {"time": STAMPS, "load": VALUES}}),
        json.dumps({"meter": "A", "series": PAIRS}),
        json.dumps({"columns": ["time", "load"], "data": PAIRS}),
        LOAD.to_frame("load").to_json(orient="split", date_format="iso"),
        json.dumps({"load": dict(PAIRS)}),
        json.dumps([{"period": {"from": t}, "usage": {"kW": str(v)}} for t, v in PAIRS]),
        json.dumps({"results": [{"name": "load", "values": RECORDS}]}),
    ],
    ids=range(10),
)
def test_json_tables(written):
    assert_same(table(text(written, "load.json")).load, LOAD)


def test_json_states_its_clock_and_units_beside_its_table():
    document = {
        "utc_offset_seconds": 0,
        "timezone": "GMT",
        "hourly_units": {"time": "iso8601", "temperature_2m": "°F"},
        "hourly": {"time": [f"{t:%FT%R}" for t in IN_UTC.index], "temperature_2m": AIR.tolist()},
    }
    found = reading(plain(LOAD), text(json.dumps(document), "air.json"), timezone=ZONE)
    assert_same(temperature_in(found), AIR)
    assert found.dataset.factors["temperature_2m"].unit == "°F"


@pytest.mark.parametrize(
    ("column", "unit", "factor"),
    [("Load (MW)", "GW", 1e-3), ("kWh", "kW", 2), ("kW", "kWh", 0.5), ("load", "GW", 1)],
)
def test_a_chosen_unit_converts_a_stated_one(column, unit, factor):
    load = series(minutes=30)
    data = reading(plain(load[:432], column=column), unit=unit).dataset
    assert data.unit == unit
    np.testing.assert_allclose(data.load, load[:432] * factor)
    rows, _ = read_rows(plain(load[432:]), data)
    np.testing.assert_allclose(rows.load, load[432:] * factor)

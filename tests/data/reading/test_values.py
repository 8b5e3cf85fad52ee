from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import DataError
from forecasting.data.merge import merge
from forecasting.data.reading import Question, ReadOptions, read, read_rows, tidy
from forecasting.data.reading.vocabulary import meaning
from tests.data.reading.look_alikes import (
    assert_same,
    day_rows,
    lines,
    plain,
    reading,
    series,
    table,
    text,
    warmth,
)

LOAD = series()
NAN = np.nan


def cells(written, separator=";", **options):
    rows = (f'{t}{separator}"{cell}"' for t, cell in zip(LOAD.index, written, strict=False))
    return table(text("\n".join([f"time{separator}load", *rows])), **options).load[: len(written)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["1.234,5", "1.234", "987,25"], [1234.5, 1234, 987.25]),
        (["1,234.5", "1,234", "1,23,456"], [1234.5, 1234, 123456]),
        (["0,125", "1,250", "2,500"], [0.125, 1.25, 2.5]),
        (["0.125", "1.250", "2.500"], [0.125, 1.25, 2.5]),
        (["987", "1.012", "995", "970"], [987, 1012, 995, 970]),
        (["1 234,5", "−2,5", "(3,5)", "4,5-", "１２"], [1234.5, -2.5, -3.5, -4.5, 12]),
        (["950 kW", "1.2 MW", "900kW"], [950, 1200, 900]),
        (
            ["5", "N/A", "-", "#DIV/0!", "inf", "about 7", "3k", "8*", "9", "7"],
            [5, *[NAN] * 6, 8, 9, 7],
        ),
    ],
)
def test_numbers_as_people_write_them(written, expected):
    np.testing.assert_array_equal(cells(written), expected)


def test_a_mark_that_could_be_either_is_asked_about():
    with pytest.raises(Question, match="--decimal"):
        cells(["1.234", "1.567"])
    assert list(cells(["1.234", "1.567"], decimal="comma")) == [1234, 1567]
    assert list(cells(["1.234", "1.567"], ",")) == [1.234, 1.567]


def test_an_unquoted_decimal_comma_is_refused():
    with pytest.raises(DataError, match="more fields than names"):
        reading(lines("time,load", "{t},{v:.0f},5", LOAD))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("最高温度", "temperature"), ("相对湿度(平均)", "humidity"), ("DryBulb", "temperature"),
        ("天气类型", "weather"), ("DewPnt", "dew_point"), ("Wind Speed", "wind"),
        ("EMBEDDED_WIND_GENERATION", "unrelated"), ("Wind (MW)", "unrelated"),
        ("solar", "unrelated"), ("solar (W/m2)", "solar"), ("Oil temperature", "unrelated"),
        ("weather-corrected load", "load"), ("temperature forecast", "temperature"),
        ("Day-ahead Total Load Forecast [MW]", "rival"), ("预测负荷", "rival"), ("RT_LMP", "price"),
        ("day-ahead price", "price"), ("Zone C", "other"), ("is_holiday", "holiday"),
        ("school holiday", "calendar"), ("attempts", "other"),
        ("soil_temperature_0cm", "weather"), ("Sea surface (°C)", "weather"),
        ("air_temperature_q", "other"), ("Day-ahead P90", "unrelated"),
    ],
)  # fmt: skip
def test_what_names_mean(name, expected):
    assert meaning(name) == expected


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("日期,负荷,最高温度,湿度", "gbk"), ("日期,负荷,最高温度,湿度", "utf-8-sig"),
        ("日時,実績(万kW),気温,湿度", "cp932"), ("Zeit,Last,Außentemperatur,Luftfeuchte", "cp1252"),
        ("Date,Consommation,Température,Humidité", "cp1252"),
        ("时间,有功功率,气温(℃),湿度(%)", "gbk"), ("日期,負載(MW),溫度,濕度", "big5"),
        ("Дата,Нагрузка,Температура,Влажность", "cp1251"), ("일시,부하,기온,습도", "cp949"),
        ("Data,Zużycie,Temperatura,Wilgotność", "cp1250"),
        ("Tarih,Tüketim Miktarı,Sıcaklık,Bağıl humidity", "cp1254"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("days", [2, 200])
def test_headers_in_other_languages_need_no_options(header, encoding, days):
    data = reading(lines(header, "{t},{v},12,60", series(days=days), encoding=encoding)).dataset
    assert [data.name, *data.factors] == header.split(",")[1:]
    assert [f.kind for f in data.factors.values()] == ["temperature", "humidity"]


def test_a_degree_sign_alone_is_read_and_the_guess_is_told():
    found = reading(lines("time,load,Temp (°F)", "{t},{v},14", LOAD, encoding="cp1252"))
    assert found.dataset.factors["Temp (°F)"].unit == "°F"
    assert "encoding" in {note.option for note in found.notes}


def test_names_that_mean_nothing_are_shown_in_each_encoding_that_fits():
    rows = day_rows(LOAD, [f"{hour}시" for hour in range(1, 25)], "날짜").content.decode()
    file = text(rows, encoding="cp949")
    with pytest.raises(Question) as asked:
        reading(file)
    assert asked.value.meanings["cp949"].startswith("'날짜,1시")
    assert_same(table(file, encoding="cp949").load, LOAD)


def test_only_weather_is_known_ahead_and_a_published_forecast_is_a_rival():
    columns = {
        "load forecast": LOAD + 9,
        "actual load": LOAD,
        "price": LOAD / 9,
        "temp": warmth(LOAD),
    }
    frame = pd.DataFrame(columns).assign(sky=np.tile(["sun", "fog"], 120), hour=LOAD.index.hour)
    data = reading(frame).dataset
    assert (data.name, list(data.rivals)) == ("actual load", ["load forecast"])
    assert {n: f.known_ahead for n, f in data.factors.items()} == {
        "price": False,
        "temp": True,
        "sky": True,
    }
    assert data.factors["sky"].categories == ("sun", "fog")
    chosen = reading(frame, known="Price,holiday").dataset
    assert [name for name, factor in chosen.factors.items() if factor.known_ahead] == ["price"]
    with pytest.raises(Question, match="no column 'tmep'"):
        reading(frame, known="tmep")
    with pytest.raises(Question, match="No column looks like a load"):
        reading(frame[["load forecast", "temp"]])


@pytest.mark.parametrize(
    "names", [("Market Demand", "Ontario Demand"), ("A", "B"), ("ENGLAND_DEMAND", "XY")]
)
def test_two_plausible_loads_are_asked_about(names):
    frame = pd.DataFrame(dict(zip(names, (LOAD, LOAD * 1.1), strict=True)))
    with pytest.raises(Question, match="--load"):
        reading(frame)
    assert_same(table(frame, load=names[1]).load, LOAD * 1.1)


def test_the_later_file_wins_and_the_conflict_is_told():
    revised = LOAD[100:] + 1
    files = plain(LOAD[:130], column="Load (MW)"), plain(revised * 1000, "new.csv", "demand_kw")
    assert_same(table(*files).load, pd.concat([LOAD[:100], revised]))
    assert any("conflict on 30 values" in str(alert) for alert in reading(*files).alerts)


def test_of_two_rows_for_one_time_the_later_wins():
    file = plain(pd.concat([LOAD, LOAD[40:41] + 5, LOAD[50:52]]))
    assert_same(table(file).load, LOAD + 5 * (np.arange(240) == 40))
    assert any("2 duplicates" in str(note) for note in reading(file).notes)


@pytest.mark.parametrize(
    ("column", "combine"), [("MW", "mean"), ("kWh", "sum"), ("load", "sum"), ("load", "mean")]
)
@pytest.mark.parametrize("fine_first", [False, True])
def test_a_step_that_changes_part_way(column, combine, fine_first):
    fine = series(minutes=15)
    hourly = fine.resample("h").agg(combine)
    parts = (fine[:480], hourly[120:]) if fine_first else (hourly[:120], fine[480:])
    assert_same(table(plain(pd.concat(parts), column=column)).load, hourly)


def test_readings_between_the_steps_do_not_move_the_others():
    extra = pd.Series(5.0, LOAD.index[[7, 90]] + pd.Timedelta("13min"))
    assert_same(table(plain(pd.concat([LOAD, extra]).sort_index())).load, LOAD)


def test_a_running_meter_reading_becomes_energy_in_each_step():
    register = (50_000 + LOAD.cumsum()).shift(1, freq="h")
    register[LOAD.index[0]] = 50_000
    register = register.sort_index()
    assert_same(table(plain(register, column="kWh")).load, LOAD)
    register.iloc[50], register.iloc[100:] = 0, register.iloc[100:] - register.iloc[100] + 1
    assert_same(table(plain(register, column="kWh")).load, LOAD.drop(LOAD.index[[49, 50, 99]]))
    ramp = pd.Series(np.arange(240.0), LOAD.index)
    assert_same(table(plain(ramp)).load, ramp)


def test_coarse_weather_is_spread_and_a_coarse_price_never_comes_early():
    days = pd.date_range("2021-01-20", "2021-02-05")
    daily = pd.DataFrame({"max temp": days.day, "price": days.day}, days)
    thirds = pd.Series(np.arange(0, 240, 3) / 10, LOAD.index[::3], name="humidity")
    found = table(plain(LOAD), daily, thirds)
    assert (found.index[0], found.index[-1]) == (LOAD.index[0], pd.Timestamp("2021-02-05 23:00"))
    assert (found["max temp"] == found.index.day).all()
    np.testing.assert_allclose(found.humidity[:238], np.arange(238) / 10)
    assert (found.price.dropna().index.hour == 23).all()
    assert (found.price.dropna() == found.price.dropna().index.day).all()


@pytest.mark.parametrize("seed", range(5))
def test_nothing_read_depends_on_a_later_load(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"load": LOAD, "price": LOAD / 7}).mask(rng.random((240, 2)) < 0.2)
    cut = rng.integers(50, 200)
    other = frame.copy()
    other.iloc[cut:] *= rng.uniform(0, 3, (240 - cut, 2))
    pd.testing.assert_frame_equal(table(frame)[:cut], table(other)[:cut])


@pytest.mark.parametrize("name", [None, "temperature", "temp_c", "forecast temperature"])
def test_a_celsius_forecast_after_fahrenheit_history(name):
    celsius = warmth(LOAD) + 15
    history = pd.DataFrame({"load": LOAD, "temperature": celsius * 1.8 + 32})[:192]
    ahead = celsius[192:].to_frame(name or "temperature")
    found = reading(history, ahead) if name else reading(pd.concat([history, ahead]))
    assert found.dataset.factors["temperature"].unit == "°F"
    np.testing.assert_allclose(found.dataset.factors["temperature"].celsius, celsius)
    assert any("converted" in str(alert) for alert in found.alerts)


def test_a_real_cold_snap_is_left_alone():
    heat = warmth(LOAD) + 50 - np.clip(np.arange(240) - 191, 0, 12) * 3
    frame = pd.DataFrame({"load": LOAD[:192], "temperature": heat})
    assert_same(table(frame).temperature, heat)


WEEKS = series("2021-02-01", 28)
HOLIDAY, WORKED = WEEKS.index.day == 12, WEEKS.index.day == 20
OFF = ((WEEKS.index.day_of_week > 4) & ~WORKED) | HOLIDAY


@pytest.mark.parametrize(
    ("name", "values", "has_workday"),
    [
        ("holiday", HOLIDAY, False),
        ("holiday", np.where(HOLIDAY, "Spring Festival", None), False),
        ("holiday", np.where(HOLIDAY & (WEEKS.index.hour == 0), "New Year", "None"), False),
        ("是否节假日", np.where(OFF, "是", "否"), True),
        ("workday", (~OFF).astype(int), True),
        ("workday", np.where(OFF, "休息日", "工作日"), True),
        ("date type", np.where(HOLIDAY, 1, np.where(OFF, 0, -1)), True),
        ("day type", np.where(HOLIDAY, "holiday", np.where(OFF, "weekend", "weekday")), True),
    ],
)
def test_calendar_columns(name, values, has_workday):
    data = reading(pd.DataFrame({"load": WEEKS, name: values})).dataset
    assert not data.factors
    assert set(data.calendar.holidays) == {date(2021, 2, 12)}
    assert data.calendar.workdays == ({date(2021, 2, 20)} if has_workday else set())


def test_holidays_from_a_list_a_country_and_edits():
    listed = text("date,holiday\n2021-02-03,Town fair\n2021-02-24,Regatta\n")
    found = reading(
        plain(WEEKS), listed, country="CN", holidays="2021-02-04", workdays="2021-02-15"
    )
    holidays = found.dataset.calendar.holidays
    assert holidays[date(2021, 2, 3)] == "Town fair"
    assert {date(2021, 2, 4), date(2021, 2, 12), date(2022, 10, 1)} <= set(holidays)
    assert date(2021, 2, 15) not in holidays


def test_only_holidays_of_every_earlier_year_are_carried_over():
    load = series("2019-01-01", 730, 1440)
    marked = ["2019-12-25", "2020-12-25", "2019-04-22", "2020-04-13"]
    data = reading(
        pd.DataFrame({"load": load, "holiday": load.index.isin(pd.to_datetime(marked))})
    ).dataset
    assert [day for day in data.calendar.holidays if day.year > 2020] == [date(2021, 12, 25)]


def test_an_excluded_span_keeps_its_values():
    data = reading(plain(LOAD), exclude="2021-01-26..2021-01-27").dataset
    np.testing.assert_array_equal(data.load, LOAD)
    assert np.flatnonzero(np.isnan(data.admitted)).tolist() == list(range(24, 72))


def test_a_tidy_table_reads_back_as_it_was():
    frame = pd.DataFrame(
        {"MW": WEEKS, "temp": warmth(WEEKS), "workday": ~OFF, "forecast MW": WEEKS + 1}
    )
    first = reading(
        frame.shift(1, freq="h").assign(weather=np.tile(["sun", "fog"], 336)), stamps="end"
    )
    again = read(text(tidy(first.dataset).to_csv(index=False)), ReadOptions(load="load", unit="MW"))
    assert again.dataset.digest == first.dataset.digest


def test_new_rows_are_laid_over_a_dataset_with_the_options_of_its_files():
    ends = pd.DataFrame({"ERCOT": LOAD, "COAST": LOAD / 4, "temp": warmth(LOAD)}).shift(1, freq="h")
    first = reading(ends[:215], load="ERCOT", stamps="end")
    weather = plain(warmth(LOAD)[216:], column="temperature")
    data = merge(first.dataset, read_rows([ends[215:216], weather], first.dataset)[0])
    assert (data.name, data.end, list(data.factors)) == ("ERCOT", 216, ["COAST", "temp"])
    np.testing.assert_array_equal(data.load[:216], LOAD[:216])
    np.testing.assert_array_equal(data.factors["temp"].values, warmth(LOAD))

import bz2
import gzip
from datetime import datetime, time
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from forecasting.core.errors import DataError
from forecasting.data.reading import Question, ReadOptions, Upload, read_each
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
    workbook,
    zipped,
)  # fmt: skip

HOURLY, QUARTERS = series(), series(days=4, minutes=15)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date,Hour,Demand", "{t:%Y-%m-%d},{h},{v}"),
        ("Date,Hour,Demand", "{t:%Y-%m-%d},{t.hour},{v}"),
        ("Date,HE,Demand", "{t:%m/%d/%Y},HE{h:02},{v}"),
        ("HourEnding,MW", "{t:%m/%d/%Y} {h:02}:00,{v}"),
        ("time,MW", "{t:%Y-%m-%d} {h:02}:00,{v}"),
        ("Interval End,MW", "{e},{v}"),
        ("SETTLEMENTDATE,TOTALDEMAND", "{e:%Y/%m/%d %H:%M:%S},{v}"),
        ("date,time,kW", "{t:%Y-%m-%d},{e:%H:%M},{v}"),
        ("date,hours,kW", "{t:%d-%m-%Y},{t:%H} - {e:%H},{v}"),
        ("Year,Month,Day,Hour,load", "{t.year},{t.month},{t.day},{h},{v}"),
        ("year,month,day,hour,load", "{t:%y},{t:%b},{t.day},{t.hour},{v}"),
        ("YEAR,DOY,HR,load", "{t.year},{t.day_of_year},{t.hour},{v}"),
        ("stamp,load", "{t:%Y%m%d%H},{v}"),
        ("Day,Ora,Totale", "{t:%Y%m%d},{h},{v}"),
        ("date,k,load", "{t:%Y-%m-%d},{h},{v}"),
        ("Date,Time,load", "{t:%Y-%m-%d},{t:%I %p},{v}"),
    ],
)
def test_hours_however_numbered(header, row):
    assert_same(table(lines(header, row, HOURLY)).load, HOURLY)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("SETTLEMENT_DATE,SETTLEMENT_PERIOD,ND", "{t:%d-%b-%Y},{p},{v}"),
        ("MTU,Actual Load", "{t:%d.%m.%Y %H:%M} - {e:%d.%m.%Y %H:%M},{v}"),
        ("MTU,Actual Load", "{t:%Y-%m-%d %H:%M}-{e:%H:%M},{v}"),
        ("interval,load", "{t:%Y-%m-%dT%H:%M}/{e:%Y-%m-%dT%H:%M},{v}"),
        ("Datum bis;Datum von;Verbrauch", "{e:%d.%m.%Y %H:%M};{t:%d.%m.%Y %H:%M};{v}"),
        ("TYPE,DATE,START TIME,END TIME,USAGE,UNITS", "Electric,{t:%F},{t:%R},{e:%R},{v},kWh"),
        ("Date,Time,load", "{t:%Y-%m-%d},{t:%H:%M}-{e:%H:%M},{v}"),
        ("Date,Time,load", "{t:%Y%m%d},{t.hour}{t:%M},{v}"),
        ("Date,Hour,Minute,load", "{t:%Y-%m-%d},{t.hour},{t.minute},{v}"),
        ("Date,Time,load", "{t:%m/%d/%Y} 0:00,{t:%I:%M %p},{v}"),
        ("when,load", "{t:%A %d %B %Y %I:%M %p},{v}"),
        ("when,load", '"{t:%b %d, %Y %H:%M}",{v}'),
        ("when,load", "{t:%H:%M %d/%m/%Y},{v}"),
        ("when,load", "{t:%d%b%Y:%H:%M:%S},{v}"),
        ("when,load", "{t:%Y%m%d%H%M},{v}"),
        ("when,load", "{t:%d/%m/%y %H.%M},{v}"),
        ("日期,负荷", "{t.year}年{t.month}月{t.day}日 {t.hour}时{t.minute}分,{v}"),
        ("序号,户号,日期,时间,有功功率(kW)", "{p},330012,{t:%Y/%m/%d},{t:%H:%M},{v}"),
        ("日期，时刻，负荷", "{t:%Y.%m.%d}，{t:%H：%M}，{v}"),
        ("", "{t},{v}"),
        ("timestamp load", "{t} {v}"),
        ("date time load", "{t} {v}"),
        ("| timestamp | load |\n|---|---|", "| {t} | {v} |"),
        ('"timestamp;load"', '"{t};{v}"'),
        ("timestamp,load", "\t{t},{v}\t"),
        ("Report\nFrom,2021-01-25\nMeter,4711\n\ntimestamp,load\n,MW", "{t},{v}"),
        ("# made by a logger\n# timestamp,load", "{t},{v}"),
        ("created,timestamp,load", "2021-03-01 09:15,{t},{v}"),
        ("timestamp,load", "{t},{v} kW"),
    ],
)
def test_quarters_however_written(header, row):
    assert_same(table(lines(header, row, QUARTERS)).load, QUARTERS)


@pytest.mark.parametrize(
    ("stamp", "zone"),
    [
        (lambda t: f"{t.timestamp() / 86400 + 25569:.5f}", None),
        (lambda t: int(t.timestamp()), "UTC"),
        (lambda t: int(t.timestamp() * 1000), "UTC"),
        (lambda t: t - pd.Timedelta(milliseconds=3 * (t.hour % 2)), None),
        (lambda t: t + pd.Timedelta(seconds=t.hour * 7 % 41 - 20), None),
        (lambda t: t + pd.Timedelta(seconds=899), None),
        (lambda t: f"{t:%m/%d/%Y %H:%M}".removesuffix(" 00:00"), None),
    ],
)
def test_counted_and_untidy_stamps(stamp, zone):
    file = text("time,load\n" + "".join(f"{stamp(t)},{v}\n" for t, v in QUARTERS.items()))
    assert_same(table(file).load, QUARTERS)
    assert reading(file).dataset.timezone == zone


STARTS = QUARTERS.index[:96]
ENDS = [f"{m // 60:02}:{m % 60:02}" for m in range(15, 1441, 15)]


@pytest.mark.parametrize(
    "labels",
    [
        [f"T{t:%H%M}" for t in STARTS],
        [f"{t.hour}:{t:%M}" for t in STARTS],
        [f"{t:%H:%M}-{end}" for t, end in zip(STARTS, ENDS, strict=True)],
        ENDS,
        [*ENDS[:-1], "00:00"],
        [f"P{n}" for n in range(1, 97)],
        [str(n) for n in range(1, 97)],
        [f"hh_{n}" for n in range(96)],
        [],
    ],
    ids=lambda labels: "".join(labels[-1:]),
)
def test_a_row_for_each_day(labels):
    assert_same(table(day_rows(QUARTERS, labels)).load, QUARTERS)


def test_day_rows_keep_their_weather_and_drop_their_totals():
    header = ["zone_id,year,month,day", *(f"h{n}" for n in range(1, 25)), "Total load,最高温度"]
    rows = [
        f"{zone},{day:%Y,%m,%d},{','.join(map(str, values * zone))},{values.sum()},{day.day}"
        for zone in (1, 2)
        for day, values in HOURLY.groupby(HOURLY.index.normalize())
    ]
    found = table(text("\n".join([",".join(header), *rows])), series="2")
    assert_same(found.load, HOURLY * 2)
    assert list(found) == ["load", "最高温度"]
    assert (found["最高温度"] == found.index.day).all()


def test_a_column_for_each_day():
    grid = HOURLY.groupby([HOURLY.index.strftime("%H:%M"), HOURLY.index.date]).sum().unstack()
    assert_same(table(text(grid.to_csv())).load, HOURLY)
    assert_same(table(grid).load, HOURLY)


def test_tables_side_by_side_keep_their_own_times():
    heat = warmth(HOURLY).shift(5, freq="h")
    rows = (f"{t},{v},{u},{w}" for (t, v), (u, w) in zip(HOURLY.items(), heat.items(), strict=True))
    found = table(text("\n".join(["time,load,time,temperature", *rows])))
    assert_same(found.load, HOURLY)
    assert_same(found.temperature, heat)


def test_a_second_table_below_the_first_is_not_more_load():
    below = lines("timestamp,temperature", "{t},{v}", warmth(HOURLY))
    found = table(Upload("load.csv", plain(HOURLY).content + b"\n" + below.content))
    assert_same(found.load, HOURLY)
    assert_same(found.temperature, warmth(HOURLY))


def test_footers_repeated_headers_and_shuffled_rows():
    rows = [f"{t},{v}" for t, v in HOURLY.sample(frac=1, random_state=0).items()]
    rows = ["timestamp,load", *rows[:50], "timestamp,load", ",", *rows[50:], "Total,1e6", "© 2021"]
    assert_same(table(text("\r\n".join(rows))).load, HOURLY)


def test_a_workbook_with_merged_dates_and_typed_times():
    rows = [
        (t.date() if t.hour == 0 else None, time(t.hour), v if t.day % 2 else str(v))
        for t, v in HOURLY.items()
    ]
    book = workbook(
        "load.csv", Notes=[["Read me"]], Data=[["Load"], [], ["日期", "时间", "负荷"], *rows]
    )
    assert_same(table(book).load, HOURLY)


def written_by(fill, **settings):
    file = BytesIO()
    with xlsxwriter.Workbook(file, settings) as book:
        fill(book.add_worksheet(), lambda code: book.add_format({"num_format": code}))
    return Upload("load.xlsx", file.getvalue())


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("date_format", ["yyyy-mm-dd", "0"])
def test_a_spreadsheets_day_numbers_and_its_24_00(from_1904, date_format):
    def fill(sheet, style):
        sheet.write_row(0, 0, ["Date", "Time", "kW"])
        for row, (t, v) in enumerate(HOURLY.items(), 1):
            day = (t - pd.Timestamp("1904-01-01" if from_1904 else "1899-12-30")).days
            sheet.write(row, 0, day, style(date_format))
            sheet.write(row, 1, (t.hour + 1) / 24, style("h:mm"))
            sheet.write(row, 2, v)

    assert_same(table(written_by(fill, date_1904=from_1904)).load, HOURLY)


def test_a_merged_cell_names_the_series_of_its_rows():
    def fill(sheet, _):
        sheet.write_row(0, 0, ["feeder", "time", "kW"])
        for size, name in enumerate(["North", "South"], 1):
            first = 1 + (size - 1) * len(HOURLY)
            sheet.merge_range(first, 0, first + len(HOURLY) - 1, 0, name)
            for row, (t, v) in enumerate(HOURLY.items(), first):
                sheet.write_row(row, 1, [str(t), v * size])

    assert list(dict(read_each(written_by(fill)))) == ["North", "South"]
    assert_same(table(written_by(fill), series="South").load, HOURLY * 2)


def test_dates_that_a_spreadsheet_half_converted():
    def cell(t):
        return datetime(t.year, t.day, t.month, t.hour) if t.day <= 12 else f"{t:%d/%m/%Y %H:%M}"

    book = workbook(Data=[("time", "load"), *((cell(t), v) for t, v in HOURLY.items())])
    assert_same(table(book).load, HOURLY)


def test_a_web_page_named_as_a_workbook():
    page = lines(
        "<table><tr><th>时间<th>负荷</tr>", "<tr><td>{t}</td><td>{v}</td></tr>", HOURLY, "a.xls"
    )
    assert_same(table(page).load, HOURLY)


def test_sheets_stack_in_time_or_are_asked_about():
    def sheet(load):
        return [("time", "load"), *load.items()]

    assert_same(table(workbook(Jan=sheet(HOURLY[:168]), Feb=sheet(HOURLY[168:]))).load, HOURLY)
    zones = workbook(North=sheet(HOURLY), South=sheet(HOURLY * 2))
    with pytest.raises(Question, match="--sheet: 'North', 'South'"):
        reading(zones)
    assert_same(table(zones, sheet="south").load, HOURLY * 2)


def test_a_zip_of_days_settles_its_own_date_order():
    load = series("2021-03-01", 4)
    days = load.groupby(load.index.day)
    files = [lines("time,load", "{t:%m/%d/%Y %H:%M},{v}", part, f"{day}.csv") for day, part in days]
    assert_same(table(zipped(*files, text("Read me.", "readme.txt"))).load, load)


def test_frames_parquet_and_gzip():
    frame, file = HOURLY.to_frame("demand"), BytesIO()
    frame.to_parquet(file)
    packed = Upload("a.csv.gz", gzip.compress(plain(HOURLY).content))
    light = Upload("a.csv.bz2", bz2.compress(plain(HOURLY).content, compresslevel=1))
    for source in (frame, HOURLY, frame.reset_index(), Upload("a", file.getvalue()), packed, light):
        assert_same(table(source).load, HOURLY)


def long_table():
    frames = (
        pd.DataFrame({"zone": zone, "load": HOURLY * k, "temp": warmth(HOURLY) + k})
        for k, zone in enumerate(("West", "East"), 1)
    )
    return pd.concat(frames).sort_index(kind="stable")


def test_a_long_table_is_asked_about_and_never_averaged():
    with pytest.raises(Question, match="--series: 'West', 'East'"):
        reading(long_table())
    found = table(long_table(), series="East")
    assert_same(found.load, HOURLY * 2)
    assert_same(found.temp, warmth(HOURLY) + 2)
    with pytest.raises(DataError, match="different values for the same time"):
        reading(long_table().drop(columns="zone"))


def test_rows_that_name_their_quantity():
    wide = pd.DataFrame({"load": HOURLY, "temperature": warmth(HOURLY)})
    found = table(wide.melt(ignore_index=False))
    assert_same(found.load, HOURLY)
    assert_same(found.temperature, warmth(HOURLY))


def test_files_of_different_regions_are_different_series():
    files = [lines("REGION,time,load", f"{name},{{t}},{{v}}", HOURLY) for name in ("NSW1", "VIC1")]
    with pytest.raises(Question, match="--series"):
        reading(*files)


def test_every_series_of_a_wide_or_long_table():
    wide = pd.DataFrame({"a": HOURLY, "b": np.nan, "c": HOURLY * 2, "temp": warmth(HOURLY)})
    found = dict(read_each(wide))
    assert list(found) == ["a", "b", "c"]
    assert isinstance(found["b"], DataError)
    for data in (found["c"], dict(read_each(long_table(), ReadOptions(series="all")))["East"]):
        np.testing.assert_allclose(data.load, HOURLY * 2)
        assert list(data.factors) == ["temp"]

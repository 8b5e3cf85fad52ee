"""Tables that were laid out for people, or that tell the time more than once."""

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import DataError
from forecasting.data.reading import Question
from tests.data.reading.look_alikes import (
    assert_same,
    lines,
    plain,
    reading,
    series,
    table,
    text,
    workbook,
    zipped,
)

LOAD = series()
DAYS = list(LOAD.groupby(LOAD.index.normalize()))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date,Hour Number,Time at End of Hour,MW", "{t:%x},{h},{e:%m/%d/%Y %I:%M:%S %p},{v}"),
        ("start,hour,MW", "{t:%FT%T}-05:00,{h},{v}"),
        ("date,hour,interval,MW", "{t:%F},{h},0,{v}"),
        ("date,time,MW", "{t:%F},1899-12-30 {t:%T},{v}"),
    ],
)
def test_an_hour_beside_a_full_stamp_or_an_idle_interval(header, row):
    assert_same(table(lines(header, row, LOAD)).load, LOAD)


def test_a_title_with_a_date_above_the_column_of_times():
    file = lines("Report,2021/02/20,04:40:00\nregion,time,demand", "N,{t},{v}", LOAD)
    assert reading(file).load == "demand"
    assert_same(table(file).load, LOAD)


@pytest.mark.parametrize("label", ["Total", "合计"])
def test_a_total_that_adds_up_the_hours_too(label):
    rows = lines("Date,Hour,load", "{t:%F},{h},{v}", LOAD).content.decode()
    assert_same(table(text(f"{rows}{label},3000,{LOAD.sum()}\n")).load, LOAD)


def test_a_file_or_a_sheet_for_each_day_is_dated_by_its_name():
    files = [lines("Hour,MW", "{h},{v}", load, f"report_{day:%Y%m%d}.csv") for day, load in DAYS]
    sheets = {
        f"{day:%d.%m.%Y}": [("time", "MW"), *zip(load.index.time, load, strict=True)]
        for day, load in DAYS
    }
    assert_same(table(*files).load, LOAD)
    assert_same(table(workbook(**sheets)).load, LOAD)
    assert "name gave its day" in reading(*files).alerts[0].text
    with pytest.raises(DataError, match="no column of dates"):
        reading(lines("MW,temp", "{v},5", LOAD, "export 2021-03-01.csv"))


def test_a_high_and_a_low_in_one_cell_and_labels_in_either_case():
    rows = (f"{day:%F},{day.day}℃/-4℃,{('Fog', 'fog', 'sun')[day.day % 3]}" for day, _ in DAYS)
    found = table(plain(LOAD), text("\n".join(["日期,气温,天气", *rows])))
    np.testing.assert_allclose(found["气温"], (found.index.day - 4) / 2)
    assert set(found["天气"]) == {"fog", "sun"}


def test_files_may_differ_in_their_order_of_dates_but_one_file_may_not():
    load = series(days=20)
    early = lines("time,load", "{t:%d/%m/%Y %R},{v}", load[:240])
    late = lines("time,load", "{t:%m/%d/%Y %R},{v}", load[240:])
    assert_same(table(early, late).load, load)
    with pytest.raises(Question, match="'02/13/2021' is not"):
        reading(text((early.content + late.content).decode()))


def test_row_numbers_and_codes_are_not_the_load():
    frame = pd.DataFrame({"time": LOAD.index, "x": LOAD.to_numpy()})
    assert list(table(text(frame.to_csv()))) == ["load"]
    assert reading(lines("time,LOAD_TYPE,MW", "{t},0,{v}", LOAD)).load == "MW"


def test_a_read_me_in_a_zip_is_passed_over():
    notes = text("Made up.\nSee the notes of 2021, 5\n", "README.txt")
    assert_same(table(zipped(notes, plain(LOAD))).load, LOAD)


def test_a_point_that_might_group_thousands_is_told():
    file = lines("time\tload", "{t}\t{v:.3f}", LOAD / 100)
    assert any("--decimal" in str(note) for note in reading(file).notes)
    assert_same(
        table(file, decimal="comma").load, LOAD.map(lambda v: float(f"{v / 100:.3f}")) * 1000
    )

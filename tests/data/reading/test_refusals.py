import gzip
from argparse import ArgumentParser
from contextlib import suppress
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forecasting.core.errors import DataError, LoadscopeError, SettingError
from forecasting.data.reading import ReadOptions, Upload
from forecasting.data.reading.files import limits
from forecasting.shell.files import add_file_options, read_options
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

LOAD = series(days=3)
BOOK = workbook(Data=[("time", "load"), *LOAD.items()])


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (text(""), "is empty"),
        (text(" \n\n"), "is empty"),
        (Upload("a.csv", np.random.default_rng(0).bytes(5000)), "not text"),
        (Upload("a.csv", b"\x7fELF" + bytes(99) + b"x"), "binary|not text"),
        (text("timestamp,load\n"), "no rows of data"),
        (text("date,00:00,01:00,02:00\n"), "no rows of data"),
        (Upload("a.xlsx", BOOK.content[:2000]), "cut short"),
        (Upload("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)), "cut short"),
        (Upload("a.parquet", b"PAR1" + bytes(50)), "cut short"),
        (Upload("a.gz", gzip.compress(plain(LOAD).content)[:90]), "cut short"),
        (text('[{"time": "2021-01-01", "load": 5}'), "JSON that is cut short"),
        (text('{"error": "no such meter"}'), "JSON, but holds no list"),
        (text('<?xml version="1.0"?>\n<feed><entry><value>5</value></entry></feed>'), "is XML"),
        (text("<html><body>Please log in</body></html>"), "a web page without a table"),
        (Upload("a.xls", b"\x09\x00\x04\x00\x02\x00\x10\x00" + bytes(99)), "Excel 2 to 4"),
        (Upload("a.csv", b"%PDF-1.7 and so on"), "a PDF document"),
        (text("a,load\n" + "1,2\n" * 30), "no column of dates"),
        (lines("time,load", "{t},", LOAD), "no numbers"),
        (lines("time,load", "{t},high", LOAD), "numbers"),
        (text(plain(LOAD).content.decode().replace("05:00:00,", '05:00:00,"', 1)), "never closed"),
        (plain(series(days=90, minutes=1440)[::7]), "a day at most"),
        (plain(series(days=7, minutes=7)), "does not divide the day"),
        ("no such file.csv", "cannot be opened"),
        (pd.DataFrame(), "no rows"),
        (42, "Give a path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_one_plain_message(file, message):
    with pytest.raises(DataError, match=message) as caught:
        reading(file)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("stray", ["0201-01-26", "9999-12-31", "1970-01-01", "2112-01-26"])
def test_a_stray_date_is_named(stray):
    file = text(f"{plain(LOAD).content.decode()}{stray} 00:00:00,5\n")
    with pytest.raises(DataError, match=f"stray date, {stray}"):
        reading(file)
    if "1900" < stray < "2200":
        assert_same(table(file, exclude=stray).load, LOAD)


def test_limits_on_size(monkeypatch):
    with pytest.raises(DataError, match="columns; the limit"):
        reading(lines("time" + ",x" * 5001, "{t}" + ",1" * 5001, LOAD[:3]))
    with pytest.raises(DataError, match="limits are"):
        reading(plain(pd.concat([series("1980-01-01", 2, 1), series("2020-01-01", 2, 1)])))
    monkeypatch.setattr(limits, "MAX_BYTES", 1500)
    with pytest.raises(DataError, match="MB unpacked"):
        reading(zipped(plain(LOAD)))


def test_one_far_flung_cell_does_not_fill_the_memory():
    book, file = openpyxl.load_workbook(BytesIO(BOOK.content)), BytesIO()
    book.active["ZZ900000"] = 1
    book.save(file)
    with pytest.raises(DataError, match="cells"):
        reading(Upload("a.xlsx", file.getvalue()))


LAYOUTS = [
    ("time,load,temp,holiday", "{t},{v},5,0"),
    ("Date;Hour;zone;MW", "{t:%d.%m.%Y};{h};A;{v}"),
    ("Title\ndate,time,load", "{t:%m/%d/%y},{t:%R}-{e:%R},{v} kW"),
    ("year,month,day,period,load", "{t:%Y,%m,%d},{p},{v}"),
]


def damaged(layout, rows, places, rng):
    content = list(lines(*layout, LOAD[:rows]).content.decode())
    for at in rng.integers(len(content), size=places):
        content[at] = rng.choice(["", *'09,;.-:/ "\nxé', "99999"])
    return text("".join(content))


@pytest.mark.parametrize("seed", range(120))
def test_a_damaged_file_never_crashes(seed):
    rng = np.random.default_rng(seed)
    file = damaged(LAYOUTS[seed % 4], rng.choice([2, 5, 72]), rng.choice([1, 4, 30]), rng)
    try:
        assert reading(file).dataset.end > 0
    except LoadscopeError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_damaged_character_mostly_costs_one_row_and_never_moves_the_others(layout):
    rng, read = np.random.default_rng(0), 0
    for _ in range(40):
        with suppress(DataError):
            found = table(damaged(layout, 72, 1, rng)).load.reindex(LOAD.index)
            assert (found == LOAD).sum() >= 70
            read += 1
    assert read >= 28


def test_options_survive_the_shell_and_json():
    options = ReadOptions(
        load="-net load", known="", time="a,b", step=30, holidays="2021-01-01", exclude="2021-03-01"
    )
    parser = ArgumentParser()
    add_file_options(parser, required=False)
    assert read_options(parser.parse_args(options.arguments())) == options
    assert ReadOptions.model_validate_json(options.model_dump_json()) == options
    assert set(vars(parser.parse_args([]))) == {"files", *ReadOptions.model_fields}


@pytest.mark.parametrize(
    "bad", [{"lod": "x"}, {"stamps": "middle"}, {"exclude": "soon"}, {"step": 0}]
)
def test_bad_options_are_named(bad):
    with pytest.raises(SettingError, match=next(iter(bad))):
        ReadOptions(**bad)

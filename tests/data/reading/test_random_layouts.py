import numpy as np
import pandas as pd
import pytest

from tests.data.reading.look_alikes import (
    assert_same,
    day_rows,
    lines,
    plain,
    series,
    table,
    text,
    workbook,
    zipped,
)


@pytest.mark.parametrize("seed", range(60))
def test_a_known_series_in_a_random_layout_reads_back(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    start = pd.Timestamp("2015-01-01") + pd.Timedelta(days=int(rng.integers(3000)))
    load = series(start, pick(3, 9, 15), pick(30, 60), seed) - pick(0, 0, 1000)
    date = (
        "{t:"
        + pick("%F", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d-%b-%y", "%Y年%m月%d日")
        + "}"
    )
    names, cells = pick(
        (["Timestamp"], [date + " {t:%H:%M}"]),
        (["Date", "Time"], [date, "{t:%I:%M:%S %p}"]),
        (["Date", "Period"], [date, "{p}"]),
        (["Date", "From", "To"], [date, "{t:%R}", "{e:%R}"]),
        (["Date", "Interval"], [date, "{t:%R} - {e:%R}"]),
    )
    separator = pick(",", ";", "\t", "|")
    marks = pick(("", "."), (",", "."), (".", ","), ("\u00a0", ","), ("'", "."))
    written = load.map(lambda v: f"{v:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]}))
    order = pick(1, -1)
    header = separator.join([*names, pick("Load", "demand [MW]", "负荷", "kWh")][::order])
    top = pick("", "Report\n\n", f"Meter{separator}17\nExported{separator}2030-01-01\n")
    rows = (
        lines("", separator.join([*cells, '"{v}"'][::order]), written).content.decode().splitlines()
    )
    rows = pick(rows, rows[::-1], list(rng.permutation(rows)))
    content = pick("\n", "\r\n").join([top + header, *rows, pick("", "End of report")])
    file = text(content, encoding=pick("utf-8", "utf-8-sig", "utf-16"))
    assert_same(table(pick(file, zipped(file))).load, load)


def by_day(load, rng):
    times = load.index[load.index < load.index[0] + pd.Timedelta(days=1)]
    labels = [times.strftime("%H:%M"), [f"P{n + 1}" for n in range(len(times))]][rng.integers(2)]
    return [day_rows(load, list(labels))], {}


def long(load, rng):
    zones = (pd.DataFrame({"zone": z, "MW": load + n}) for n, z in enumerate(["East", "West"]))
    rows = pd.concat(zones).rename_axis("time").sample(frac=1, random_state=rng)
    return [text(rows.to_csv())], {"series": "East"}


def sheets(load, rng):
    cut = rng.integers(24, len(load) - 24)
    parts = {"Late": load[cut:], "Early": load[:cut]}
    return [workbook(**{n: [("time", "load"), *part.items()] for n, part in parts.items()})], {}


def revised(load, rng):
    cut = rng.integers(24, len(load) - 24)
    first = pd.concat([load[:cut], load[cut : cut + 12] + 1])
    return [plain(first), lines("Date;Period;Load", "{t:%d.%m.%Y};{p};{v}", load[cut:])], {}


@pytest.mark.parametrize("shape", [by_day, long, sheets, revised])
@pytest.mark.parametrize("seed", range(6))
def test_a_known_series_in_any_shape_reads_back(shape, seed):
    rng = np.random.default_rng(seed)
    start = pd.Timestamp("2015-01-01") + pd.Timedelta(days=int(rng.integers(3000)))
    load = series(start, int(rng.integers(3, 7)), int(rng.choice([15, 30, 60])), seed)
    files, options = shape(load, rng)
    assert_same(table(*files, **options).load, load)

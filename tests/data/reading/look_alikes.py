"""A known series, and ways to write it down."""

import zipfile
from html import unescape
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd

from forecasting.data.reading import ReadOptions, Upload, read, tidy


def series(start="2021-01-25", days=10, minutes=60, seed=0):
    times = pd.date_range(start, periods=days * 1440 // minutes, freq=f"{minutes}min")
    noise = np.random.default_rng(seed).normal(0, 30, len(times))
    shape = 1100 - 400 * np.cos(2 * np.pi * (times.hour + times.minute / 60 - 3) / 24)
    return pd.Series(np.round(shape + noise, 2), times)


def warmth(load):
    return pd.Series(np.round(8 - 4 * np.cos(2 * np.pi * load.index.hour / 24), 1), load.index)


def air(load, mean=18, swing=5):
    """A temperature that peaks at 15:00, and wanders from day to day."""
    times = load.index
    wave = swing * np.cos(2 * np.pi * (times.hour + times.minute / 60 - 15) / 24)
    days = (times - times[0]) / pd.Timedelta(days=1)
    return pd.Series(np.round(mean + wave + 0.6 * swing * np.sin(days), 1), times)


def lines(header, row, load, name="load.csv", encoding="utf-8"):
    """`row` is a format with the fields t (start), e (end), v (value), h and p (from 1)."""
    step = load.index[1] - load.index[0]
    row = row.encode("ascii", "xmlcharrefreplace").decode()  # strftime on Windows takes no 年
    rows = (
        unescape(row.format(t=t, e=t + step, v=v, h=t.hour + 1, p=(t - t.normalize()) // step + 1))
        for t, v in load.items()
    )
    return text("\n".join([*filter(None, [header]), *rows]) + "\n", name, encoding)


def text(content, name="load.csv", encoding="utf-8"):
    return Upload(name, content.encode(encoding))


def plain(load, name="load.csv", column="load"):
    return lines(f"timestamp,{column}", "{t},{v}", load, name)


def day_rows(load, labels, lead="date", date="{:%Y-%m-%d}", name="load.csv"):
    days = load.groupby(load.index.normalize())
    rows = (",".join([date.format(day), *map(str, values)]) for day, values in days)
    return text("\n".join([",".join([lead, *labels])] * bool(labels) + [*rows]), name)


def workbook(name="load.xlsx", **sheets):
    book, file = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(list(row))
    book.save(file)
    return Upload(name, file.getvalue())


def zipped(*files):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    return Upload("load.zip", packed.getvalue())


def reading(*sources, **options):
    return read(sources, ReadOptions(**options))


def table(*sources, **options):
    return tidy(reading(*sources, **options).dataset).set_index("timestamp")


def assert_same(found, expected):
    found = found.dropna()
    assert found.index.equals(expected.index)
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def temperature_in(found):
    data = found.dataset
    (factor,) = [f for f in data.factors.values() if f.kind == "temperature" and f.known_ahead]
    return pd.Series(factor.values, data.timestamps)

"""A made-up town's mornings, for the tests of studies."""

import pandas as pd

from forecasting.data.reading import ReadOptions, Upload, read, tidy
from forecasting.study.file import from_bytes, to_bytes
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, morning, rows

TOWN = town(110)


def issued(study, *choices):
    return study.with_outlook(study.outlook(*choices))


def next_morning(study, day):
    files = [rows(TOWN, day - 1, "load", "price"), rows(TOWN, day, "temperature")]
    return study.with_rows(files)[0]


def reopened(study):
    return from_bytes(to_bytes(study), "my.study")


def file_of(table, name="rows.csv"):
    return Upload(name, table.to_csv(index=False).encode())


def of_files(*tables, **options):
    files, options = [file_of(table) for table in tables], ReadOptions(**options)
    return Study.of_files(files, options, read(files, options).dataset).with_variants([EXACT])


def history(day=70, **when):
    return tidy(morning(TOWN, day, **when)).dropna(subset=["load", "temperature"], how="all")


def load_of(study):
    return pd.Series(study.data.load, study.data.timestamps).dropna()

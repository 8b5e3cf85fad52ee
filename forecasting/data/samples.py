"""The datasets that ship with Loadscope, and what was planted in the synthetic one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from forecasting.core.arrays import Indices
from forecasting.core.errors import SettingError
from forecasting.core.files import APP_ROOT
from forecasting.data.calendar import Calendar, Dates, weekdays
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ALL_SERIES
from forecasting.data.reading import Reading, ReadOptions, read, read_all


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file: str
    options: ReadOptions
    units: Mapping[str, str]  # of factors, where their names do not say
    synthetic: bool = False
    limits: Mapping[str, float] = field(default_factory=dict)  # of a fleet, by series

    @property
    def path(self) -> Path:
        return APP_ROOT / "sample_data" / self.file


@dataclass(frozen=True)
class Planted:
    """The truth about the synthetic sample, to check a method's findings against."""

    day_types: tuple[str, ...]
    periods: tuple[float, ...]  # in hours: the waves that every day's shape is made of
    drivers: tuple[str, ...]  # the columns that the load is computed from
    copies: Mapping[str, str]  # near-copy: its original
    noise: tuple[str, ...]

    def is_in(self, data: Dataset) -> bool:
        """Other synthetic data, such as the fleet, have none of this structure."""
        return data.synthetic and any(name in data.factors for name in (*self.copies, *self.noise))

    def day_type(self, dates: Dates, calendar: Calendar) -> Indices:
        """Each day's position in `day_types`."""
        rest = calendar.is_holiday(dates) | (weekdays(dates) == 6)
        return np.where(rest, 2, weekdays(dates) == 5)


PLANTED = Planted(
    day_types=("workday", "Saturday", "Sunday or holiday"),
    periods=(24, 12, 8),
    drivers=("temperature", "humidity", "solar_radiation", "gdp"),
    copies={"temperature_copy": "temperature", "humidity_copy": "humidity"},
    noise=("noise_1", "noise_2"),
)

FLEET_TOTAL = "Substation"
SAMPLES = {
    "victoria": Sample(
        "Victoria, Australia",
        "Real half-hourly demand, 2012-2014, with Melbourne's temperature. From AEMO and the "
        "Bureau of Meteorology, through the R package tsibbledata.",
        "victoria.csv",
        ReadOptions(unit="MW", file_unit="MW", country="AU-VIC", timezone="Australia/Melbourne"),
        units={},
    ),
    "synthetic": Sample(
        "Synthetic city",
        "Made-up hourly load, 2019-2022, with planted day types, drivers and periods.",
        "synthetic.csv",
        ReadOptions(
            unit="MW",
            file_unit="MW",
            known=(
                *("temperature", "humidity", "wind_speed", "solar_radiation"),
                *PLANTED.copies,
                *PLANTED.noise,
            ),
        ),
        units={
            "humidity": "%",
            "humidity_copy": "%",
            "wind_speed": "m/s",
            "solar_radiation": "W/m²",
            "price": "per MWh",
            "gdp": "index",
        },
        synthetic=True,
    ),
    "fleet": Sample(
        "Synthetic fleet",
        "Made-up hourly load of eight feeders and their substation, over 16 weeks.",
        "fleet.csv",
        ReadOptions(unit="MW", file_unit="MW", series=ALL_SERIES),
        units={},
        synthetic=True,
        limits={
            FLEET_TOTAL: 30,
            "Old Town": 6.5,
            "Riverside": 4.6,
            "Sunny Hills": 5,
            "Business Park": 10,
            "Harbour": 10,
            "Hospital": 4,
            "Waterworks": 2,
            "New Estate": 2,
        },
    ),
}


@cache
def read_sample(name: str) -> Reading:
    """A sample, read as any user's file is. Of the fleet, this is its total."""
    if name not in SAMPLES:
        raise SettingError(f"There is no sample '{name}'. Try: {', '.join(SAMPLES)}.")
    sample = SAMPLES[name]
    chosen = {"series": FLEET_TOTAL} if sample.options.series else {}
    reading = read(sample.path, sample.options.changed(**chosen))
    factors = reading.dataset.factors
    dataset = reading.dataset.with_factors(
        {column: replace(factors[column], unit=unit) for column, unit in sample.units.items()}
    )
    return replace(reading, dataset=replace(dataset, name=sample.title, synthetic=sample.synthetic))


def load_sample(name: str) -> Dataset:
    """One of the datasets that come with Loadscope.

    Parameters
    ----------
    name
        "victoria", three years of real half-hourly load, or "synthetic", which has many factors.

    Examples
    --------
    >>> forecasting.load_sample("victoria").unit
    'MW'
    """
    return read_sample(name).dataset


@cache
def load_fleet(name: str) -> dict[str, Dataset]:
    """Every series of a sample that has many."""
    sample = SAMPLES[name]
    series = read_all(sample.path, sample.options).series
    return {own: replace(data, synthetic=sample.synthetic) for own, data in series.items()}

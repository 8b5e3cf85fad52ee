"""Files as publishers and people save them, turned into a Dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.core.errors import DataError
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import WEATHER_KINDS, Dataset, Factor
from forecasting.data.reading.options import ReadOptions


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source = str | Path | pd.DataFrame | Upload
Sources = Source | Sequence[Source]


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    notes: tuple[str, ...] = ()


def _frame(sources: Sources) -> pd.DataFrame:
    frames = []
    for source in [sources] if isinstance(sources, Source) else sources:
        if not isinstance(source, pd.DataFrame):
            try:
                source = pd.read_csv(
                    BytesIO(source.content) if isinstance(source, Upload) else source
                )
            except (OSError, ValueError) as error:
                raise DataError(str(error)) from None
        if not isinstance(source.index, pd.DatetimeIndex):
            source = source.set_index(pd.to_datetime(source.iloc[:, 0])).iloc[:, 1:]
        frames.append(source)
    return pd.concat(frames).groupby(level=0).last()


def _dataset(frame: pd.DataFrame, load: str, options: ReadOptions) -> Dataset:
    step = frame.index.to_series().diff().mode()[0]
    first, last = frame.index[0].normalize(), frame.index[-1].normalize() + pd.Timedelta(days=1)
    frame = frame.reindex(pd.date_range(first, last, freq=step, inclusive="left"))
    years = range(first.year, last.year + 2)
    calendar = Calendar.of_country(options.country, years) if options.country else Calendar()
    if "holiday" in frame:
        calendar = calendar.edited(frame.index[frame.pop("holiday") == 1].date)
    factors = {}
    words = {
        "temp": "temperature",
        "bulb": "temperature",
        "dew": "dew_point",
        "humid": "humidity",
        "wind": "wind",
        "diffuse": "solar",
        "solar": "solar",
        "rain": "rain",
        "price": "price",
    }
    for name in frame.select_dtypes("number").columns.drop(load):
        kind = next((kind for word, kind in words.items() if word in name), "other")
        unit = ("°F" if name.endswith("_f") else "°C") * (kind in ("temperature", "dew_point"))
        known = kind in WEATHER_KINDS if options.known is None else name in options.known
        factors[name] = Factor(np.array(frame[name], float), known, kind, unit)
    values = np.array(frame[load], float)
    return Dataset(
        first.date(),
        step.to_pytimedelta(),
        values,
        factors,
        calendar,
        name=load,
        unit=options.unit or "",
        timezone=options.timezone,
        excluded=options.exclude,
    )


def read(sources: Sources, options: ReadOptions = ReadOptions()) -> Reading:
    return Reading(_dataset(_frame(sources), options.load or "load", options))


def read_each(
    sources: Sources, options: ReadOptions = ReadOptions()
) -> Iterator[tuple[str, Dataset | DataError]]:
    frame = _frame(sources)
    shared = [name for name in frame if name in ("temperature", "holiday")]
    for name in frame.columns.drop(shared):
        try:
            yield name, _dataset(frame[[name, *shared]], name, options)
        except DataError as error:
            yield name, error


def tidy(dataset: Dataset) -> pd.DataFrame:
    columns = {name: factor.values for name, factor in dataset.factors.items()}
    holiday = dataset.calendar.is_holiday(dataset.dates).repeat(dataset.slots).astype(int)
    return pd.DataFrame(
        {"timestamp": dataset.timestamps, "load": dataset.load, **columns, "holiday": holiday}
    )

"""Format version 2: a study as named parts, so that a change rewrites only those it touches."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from forecasting.core.errors import DataError, LoadscopeError
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.feeds.locations import Location
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.sharing import columns_key, with_columns_of
from forecasting.methods.registry import Variant
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.study import entries
from forecasting.study.entries import Entry, Options
from forecasting.study.glance import CHOICES, JSON
from forecasting.study.series import Series, Total
from forecasting.study.sources import GivenFiles
from forecasting.study.store import Pieces, damaged
from forecasting.study.study import Study

TOTAL = "total"
SERIES = "series"  # what belongs to one series lies under its number
PIECE_BYTES = 2**17  # a morning's rows then rewrite only the last piece of each column
BUNDLE = 16  # issued forecasts in one part; a part for each would make a fleet slow to open
SOURCE_KINDS = {
    GivenFiles: "files",
    Dataset: "data",
    Rows: "typed-weather",
    FetchedWeather: "fetched-weather",
}


class ChoicesEntry(Entry):
    name: str
    options: Options
    variants: tuple[Variant, ...]
    request: Request
    scenarios: tuple[Scenario, ...]
    places: tuple[Location, ...] = ()


class SeriesChoicesEntry(Entry):
    limit: float | None
    floor: float | None = None

    def restored(self) -> Self:
        return self


class TotalEntry(Entry):
    name: str
    is_made: bool

    def restored(self) -> Total:
        return Total(self.name, self.is_made)


# By the last word of a part's name.
ENTRIES: Mapping[str, type[Entry]] = {
    CHOICES: ChoicesEntry,
    TOTAL: TotalEntry,
    "load": entries.LoadEntry,
    "limit": SeriesChoicesEntry,
    "files": entries.FilesEntry,
    "typed-weather": entries.TypedWeatherEntry,
    "fetched-weather": entries.FetchedWeatherEntry,
    "data": entries.DataEntry,
    "comparison": entries.ComparisonEntry,
    "issued": entries.IssuedEntry,
    "bundle": entries.BundleEntry,
    "warm-start": entries.WarmStartEntry,
}


class _Arrays:
    """A part's arrays, cut into pieces. The JSON gives each one's number, type and shape."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self._count = dict(pieces), 0

    def put(self, array: np.ndarray) -> dict[str, Any]:
        array = array if array.dtype.kind in "Mu" else array.astype(float, copy=False)
        number, content = self._count, array.tobytes()
        self._count += 1
        for place, start in enumerate(range(0, len(content), PIECE_BYTES)):
            self.pieces[f"{number}.{place}"] = content[start : start + PIECE_BYTES]
        return {"array": number, "type": array.dtype.str, "shape": array.shape}

    def take(self, reference: Mapping[str, Any]) -> np.ndarray:
        """Each piece is given once, so a small file cannot stand for a huge study."""
        content: list[bytes] = []
        while piece := self.pieces.pop(f"{reference['array']}.{len(content)}", None):
            content.append(piece)
        kind = np.dtype(reference["type"])
        if kind.kind not in "fMu":
            raise ValueError("an array holds neither numbers nor times")
        return np.frombuffer(b"".join(content), kind).reshape(reference["shape"])


def parts_of(study: Study) -> dict[str, Any]:
    """What each part is made from. An object that was saved before need not be encoded again."""
    parts: dict[str, Any] = {CHOICES: study} | ({TOTAL: study.total} if study.total else {})
    for number, source in enumerate(study.sources):
        parts[f"source/{number:06}/{SOURCE_KINDS[type(source)]}"] = source
    lenders: dict[Hashable, int] = {}
    for number, series in enumerate(study.series.values()):
        data, place = series.data, f"{SERIES}/{number}"
        shares = data.factors and not data.rivals
        lender = lenders.setdefault(columns_key(data), number) if shares else number
        parts[f"{place}/data" if lender == number else f"{place}/{lender}/load"] = data
        if series.bounds or not number:
            parts[f"{place}/limit"] = series
        bundled = len(series.issued) // BUNDLE * BUNDLE if study.is_fleet else 0
        for count in range(0, bundled, BUNDLE):
            parts[f"{place}/{count:06}/bundle"] = series.issued[count : count + BUNDLE]
        for count, forecast in enumerate(series.issued[bundled:], bundled):
            parts[f"{place}/{count:06}/issued"] = forecast
        for start in series.warm_starts:
            parts[f"{place}/{start.origin:09}-{start.key}/warm-start"] = start
        if series.comparison:
            parts[f"{place}/comparison"] = series.comparison
    return parts


def is_same(value: Any, saved: Any) -> bool:
    """A bundle is a new tuple each time, of the same forecasts."""
    return value is saved or (isinstance(value, tuple) and value == saved)


def study_of(parts: Mapping[str, Any]) -> Study:
    """From parts in the order of their names: decoded, or as `parts_of` gave them."""
    by_series: dict[int, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for part, value in parts.items():
        if part.startswith(f"{SERIES}/"):
            _, number, *names = part.split("/")
            kind = names[-1]
            if kind == "load":
                kind, value = "data", _completed(value, parts[f"{SERIES}/{names[0]}/data"])
            by_series[int(number)][kind].append(value)
    first, *others = (_series_of(by_series[number]) for number in range(len(by_series)))
    study = Study(
        **vars(first),
        **parts[CHOICES] | {"options": ReadOptions(**parts[CHOICES]["options"])},
        sources=tuple(value for part, value in parts.items() if part.startswith("source/")),
        after=tuple(others),
        total=parts.get(TOTAL),
    )
    lacks_total = study.total and study.total.name not in study.series
    if lacks_total or len(study.series) != len(by_series) or (others and not study.is_fleet):
        raise ValueError("the series do not make a fleet")
    return study


def _completed(data: Dataset, lender: Dataset) -> Dataset:
    if (data.first_day, data.step, data.days) != (lender.first_day, lender.step, lender.days):
        raise ValueError("series that share columns share their grid")
    return data if columns_key(data) == columns_key(lender) else with_columns_of(lender, data)


def _series_of(parts: Mapping[str, list[Any]]) -> Series:
    (data,), (bounds,) = parts["data"], parts["limit"] or [SeriesChoicesEntry(limit=None)]
    comparison = next(iter(parts["comparison"]), None)
    issued, starts = (*chain(*parts["bundle"]), *parts["issued"]), tuple(parts["warm-start"])
    return Series(data, bounds.limit, bounds.floor, comparison, issued, starts)


def encoded(part: str, value: Any) -> Pieces:
    arrays = _Arrays({})
    text = ENTRIES[_kind(part)].of(value).model_dump_json(context=arrays)
    return {JSON: text.encode(), **arrays.pieces}


def decoded(part: str, pieces: Pieces, name: str) -> Any:
    is_known = part in (CHOICES, TOTAL) or part.startswith((f"{SERIES}/", "source/"))
    if not is_known or _kind(part) not in ENTRIES:
        raise _newer(name)
    entry = ENTRIES[_kind(part)].model_validate_json(pieces[JSON], context=_Arrays(pieces))
    return entry.restored()


@contextmanager
def untrusted(name: str) -> Iterator[None]:
    """Whatever is wrong inside a file becomes one plain message."""
    try:
        yield
    except LoadscopeError:
        raise
    except ValidationError as error:
        unknown = all(fault["type"] == "extra_forbidden" for fault in error.errors())
        raise (_newer(name) if unknown else damaged(name)) from None
    except LookupError, ArithmeticError, TypeError, ValueError, AttributeError, MemoryError:
        raise damaged(name) from None


def _newer(name: str) -> DataError:
    return DataError(f"{name} holds things that need a newer Loadscope. Update it to open them.")


def _kind(part: str) -> str:
    return part.rpartition("/")[2]

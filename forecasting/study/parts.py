"""Format version 2: a study as named parts, so that a change rewrites only those it touches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import ValidationError

from forecasting.core.errors import DataError, LoadscopeError
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.feeds.locations import Location
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import Request
from forecasting.outlook.scenario import Scenario
from forecasting.study import entries
from forecasting.study.entries import Entry, Options
from forecasting.study.sources import GivenFiles
from forecasting.study.store import Pieces, damaged
from forecasting.study.study import Study

JSON = "json"
CHOICES = "choices"
SERIES = "series/0"  # what belongs to one series lies under its number
PIECE_BYTES = 2**17  # a morning's rows then rewrite only the last piece of each column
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


# By the last word of a part's name.
ENTRIES: Mapping[str, type[Entry]] = {
    CHOICES: ChoicesEntry,
    "limit": SeriesChoicesEntry,
    "files": entries.FilesEntry,
    "typed-weather": entries.TypedWeatherEntry,
    "fetched-weather": entries.FetchedWeatherEntry,
    "data": entries.DataEntry,
    "comparison": entries.ComparisonEntry,
    "issued": entries.IssuedEntry,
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
    parts: dict[str, Any] = {CHOICES: study, f"{SERIES}/limit": study, f"{SERIES}/data": study.data}
    for number, source in enumerate(study.sources):
        parts[f"source/{number:06}/{SOURCE_KINDS[type(source)]}"] = source
    for number, forecast in enumerate(study.issued):
        parts[f"{SERIES}/{number:06}/issued"] = forecast
    for start in study.warm_starts:
        parts[f"{SERIES}/{start.origin:09}-{start.key}/warm-start"] = start
    if study.comparison:
        parts[f"{SERIES}/comparison"] = study.comparison
    return parts


def study_of(parts: Mapping[str, Any]) -> Study:
    """From decoded parts, in the order of their names."""

    def every(kind: str) -> tuple[Any, ...]:
        return tuple(value for part, value in parts.items() if _kind(part) == kind)

    return Study(
        parts[f"{SERIES}/data"],
        **parts[CHOICES] | {"options": ReadOptions(**parts[CHOICES]["options"])},
        **parts[f"{SERIES}/limit"],
        sources=tuple(value for part, value in parts.items() if part.startswith("source/")),
        comparison=parts.get(f"{SERIES}/comparison"),
        issued=every("issued"),
        warm_starts=every("warm-start"),
    )


def encoded(part: str, value: Any) -> Pieces:
    arrays = _Arrays({})
    text = ENTRIES[_kind(part)].of(value).model_dump_json(context=arrays)
    return {JSON: text.encode(), **arrays.pieces}


def decoded(part: str, pieces: Pieces, name: str) -> Any:
    is_known = part == CHOICES or part.startswith((f"{SERIES}/", "source/"))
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

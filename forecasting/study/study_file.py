"""The study format: a zip of `study.json` and the NumPy arrays that it names. No pickle."""

import io
import json
import zipfile
import zlib
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, ValidationInfo

from forecasting.core.errors import DataError, LoadscopeError
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import Dataset, Factor, FactorKind
from forecasting.data.reading import ReadOptions
from forecasting.evaluation.backtest import COLUMNS, MethodResult
from forecasting.evaluation.plan import Plan
from forecasting.methods.bands import Issued, Record
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import Request
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart
from forecasting.study.track_record import IssuedForecast

VERSION = 1
SUFFIX = ".study"
MANIFEST = "study.json"
LARGEST = 2**30  # bytes, unpacked


def _write_array(values: Any, info: Any) -> str:
    name = f"arrays/{len(info.context.namelist())}.npy"
    with info.context.open(name, "w") as member:
        np.save(member, np.asarray(values), allow_pickle=False)
    return name


def _read_array(value: Any, info: ValidationInfo) -> Any:
    if info.context is None:
        return value
    array = np.load(io.BytesIO(info.context.read(value)), allow_pickle=False)
    if array.dtype.kind not in "fM":
        raise ValueError(f"{value} holds neither numbers nor times")
    return array


Stored = Annotated[Any, BeforeValidator(_read_array), PlainSerializer(_write_array)]


class _Entry(BaseModel):
    model_config = ConfigDict(from_attributes=True, ser_json_inf_nan="constants", defer_build=True)


class _Factor(_Entry):
    values: Stored
    known_ahead: bool
    kind: FactorKind
    unit: str
    categories: tuple[str, ...]


class _Calendar(_Entry):
    holidays: dict[date, str]
    workdays: frozenset[date]
    weekend: frozenset[int]
    country: str | None


class _Data(_Entry):
    first_day: date
    step: timedelta
    load: Stored
    factors: dict[str, _Factor]
    calendar: _Calendar
    rivals: dict[str, Stored]
    excluded: tuple[tuple[datetime, datetime], ...]
    name: str
    unit: str
    timezone: str | None
    synthetic: bool

    def restored(self) -> Dataset:
        factors = {name: Factor(**dict(factor)) for name, factor in self.factors.items()}
        parts: dict[str, Any] = {"factors": factors, "calendar": Calendar(**dict(self.calendar))}
        return Dataset(**dict(self) | parts)


class _Result(_Entry):
    name: str
    table: dict[str, Stored]
    seconds: float
    trained_on: str
    findings: dict[str, Any]
    error: str | None

    @classmethod
    def of(cls, result: MethodResult) -> "_Result":
        columns = {} if result.error else dict(result.table.drop(columns="method").items())
        return cls.model_validate(vars(result) | {"table": columns})

    def restored(self) -> MethodResult:
        table = pd.DataFrame(self.table).assign(method=self.name).reindex(columns=COLUMNS)
        return MethodResult(**dict(self) | {"table": table})


class _Bulletin(_Entry):
    method: str
    origin: datetime
    forecast: Stored
    q10: Stored
    q90: Stored


class _Memory(_Entry):
    key: str
    tuned_at: int
    tuned: dict[str, Any]
    origins: list[int]
    forecasts: Stored  # a row for each origin
    difficulties: Stored

    @classmethod
    def of(cls, memory: WarmStart) -> "_Memory":
        issued = memory.record.issued
        record = {
            "origins": [item.origin for item in issued],
            "forecasts": np.array([item.forecast for item in issued], dtype=float),
            "difficulties": np.array([item.difficulty for item in issued], dtype=float),
        }
        return cls.model_validate(vars(memory) | record)

    def restored(self) -> WarmStart:
        rows = zip(self.origins, self.forecasts, self.difficulties, strict=True)
        record = Record(tuple(Issued(*row) for row in rows))
        return WarmStart(self.key, self.tuned_at, self.tuned, record)


class _Manifest(_Entry):
    format: str = "loadscope study"
    version: int = VERSION
    data: _Data
    options: dict[str, Any]
    variants: tuple[Variant, ...]
    request: Request
    limit: float | None
    scenarios: tuple[Scenario, ...]
    plan: Plan | None
    results: list[_Result]
    bulletins: list[_Bulletin]
    memories: list[_Memory]


def pack(study: Any) -> bytes:
    converted = {
        "options": study.options.model_dump(mode="json", exclude_unset=True),
        "results": [_Result.of(result) for result in study.results],
        "memories": [_Memory.of(memory) for memory in study.memories],
    }
    manifest, content = _Manifest.model_validate(vars(study) | converted), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1, context=archive))
    return content.getvalue()


def unpack(content: bytes, name: str) -> dict[str, Any]:
    """The fields of a Study."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise DataError(f"{name} unpacks to more than {LARGEST // 2**30} GB.")
            described = json.loads(archive.read(MANIFEST))
            if described["version"] > VERSION:
                raise DataError(
                    f"{name} was saved by a newer Loadscope (format {described['version']}; this "
                    f"one reads up to {VERSION}). Update Loadscope to open it."
                )
            manifest = _Manifest.model_validate(described, context=archive)
        return _restored(manifest)
    except LoadscopeError:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, MemoryError, RuntimeError,
            LookupError, ArithmeticError, TypeError, ValueError):  # fmt: skip
        raise DataError(f"{name} is damaged, or is not a Loadscope study.") from None


def recognises(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def _restored(manifest: _Manifest) -> dict[str, Any]:
    return {
        "data": manifest.data.restored(),
        "options": ReadOptions(**manifest.options),
        "variants": manifest.variants,
        "request": manifest.request,
        "limit": manifest.limit,
        "scenarios": manifest.scenarios,
        "plan": manifest.plan,
        "results": tuple(result.restored() for result in manifest.results),
        "bulletins": tuple(IssuedForecast(**dict(bulletin)) for bulletin in manifest.bulletins),
        "memories": tuple(memory.restored() for memory in manifest.memories),
    }

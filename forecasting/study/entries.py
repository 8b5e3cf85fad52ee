"""A study's contents as JSON, with arrays and files beside it. Nothing in them can run."""

from datetime import date, datetime, timedelta
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from forecasting.data.archive import Archive, Issue
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import Dataset, Factor, FactorKind, MeterReading
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.feeds.locations import Location
from forecasting.data.feeds.missing_days import LONGEST_REQUEST_DAYS
from forecasting.data.feeds.open_meteo import Answer, Kind
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading import Upload
from forecasting.data.sharing import load_only
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import COLUMNS, MethodResult
from forecasting.methods.record import Issued, Record
from forecasting.methods.registry import Variant
from forecasting.outlook.warm_start import WarmStart
from forecasting.study.comparison import Comparison
from forecasting.study.sources import GivenFiles, non_default
from forecasting.study.track_record import CURVES, IssuedForecast


def _take(value: Any, info: ValidationInfo) -> Any:
    return value if info.context is None else info.context.take(value)


def _put(value: Any, info: Any) -> Any:
    is_file = isinstance(value, bytes)
    return info.context.put(np.frombuffer(value, np.uint8) if is_file else np.asarray(value))


def _options(value: Any) -> Any:
    return non_default(value) if isinstance(value, ReadOptions) else value


Stored = Annotated[Any, BeforeValidator(_take), PlainSerializer(_put)]
Options = Annotated[dict[str, Any], BeforeValidator(_options)]


class Entry(BaseModel):
    """A key that is not known comes from a newer release, and must not be dropped unseen."""

    model_config = ConfigDict(
        from_attributes=True, extra="forbid", ser_json_inf_nan="constants", defer_build=True
    )

    @classmethod
    def of(cls, value: Any) -> Self:
        return cls.model_validate(value)

    def restored(self) -> Any:
        return dict(self)


class FactorEntry(Entry):
    values: Stored
    known_ahead: bool
    kind: FactorKind
    unit: str
    categories: tuple[str, ...]
    pace: PositiveInt = 1

    def restored(self) -> Factor:
        return Factor(**dict(self))


class ArchiveEntry(Entry):
    """A column's issues, with their values end to end in one array."""

    at: list[datetime]
    start: list[datetime]
    is_stated: list[bool]
    lengths: list[PositiveInt]
    values: Stored

    @model_validator(mode="before")
    @classmethod
    def _of_issues(cls, archive: Any) -> Any:
        if not isinstance(archive, tuple):
            return archive
        lists = {name: [getattr(i, name) for i in archive] for name in ("at", "start", "is_stated")}
        arrays = [issue.values for issue in archive]
        return lists | {"lengths": list(map(len, arrays)), "values": np.concatenate(arrays)}

    def restored(self) -> Archive:
        arrays = np.split(self.values, np.cumsum(self.lengths)[:-1])
        return tuple(map(Issue, self.at, self.start, arrays, self.is_stated, strict=True))


class CalendarEntry(Entry):
    holidays: dict[date, str]
    workdays: list[date]
    weekend: list[int]
    country: str | None

    def restored(self) -> Calendar:
        return Calendar(
            self.holidays, frozenset(self.workdays), frozenset(self.weekend), self.country
        )


class TypedWeatherEntry(Entry):
    first_day: date
    step: timedelta
    factors: dict[str, FactorEntry]
    series: tuple[str, ...] = ()

    def restored(self) -> Rows:
        factors = {name: factor.restored() for name, factor in self.factors.items()}
        (length,) = {len(factor.values) for factor in factors.values()}
        return Rows(self.first_day, self.step, np.full(length, np.nan), factors, series=self.series)


class AnswerEntry(Entry):
    place: Location
    kind: Kind
    first_day: date
    days: int = Field(gt=0, le=LONGEST_REQUEST_DAYS)
    values: dict[str, Stored]

    def restored(self) -> Answer:
        if any(values.shape != (24 * self.days,) for values in self.values.values()):
            raise ValueError("an answer holds a value for each hour")
        return Answer(**dict(self))


class FetchedWeatherEntry(Entry):
    at: datetime
    answers: list[AnswerEntry] = Field(min_length=1)

    def restored(self) -> FetchedWeather:
        return FetchedWeather(self.at, tuple(answer.restored() for answer in self.answers))


class DataEntry(Entry):
    first_day: date
    step: timedelta
    load: Stored
    factors: dict[str, FactorEntry]
    calendar: CalendarEntry
    rivals: dict[str, Stored]
    excluded: tuple[tuple[datetime, datetime], ...]
    name: str
    unit: str
    timezone: str | None
    synthetic: bool
    options: Options = {}
    meter_reading: MeterReading | None = None
    archives: dict[str, ArchiveEntry] = {}

    def restored(self) -> Dataset:
        parts: dict[str, Any] = {
            "factors": {name: factor.restored() for name, factor in self.factors.items()},
            "calendar": self.calendar.restored(),
            "options": ReadOptions(**self.options),
            "archives": {name: archive.restored() for name, archive in self.archives.items()},
        }
        return Dataset(**dict(self) | parts)


class LoadEntry(DataEntry):
    """Data without the factors and archives, which another series holds for both."""

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls.model_validate(load_only(data))


class FileEntry(Entry):
    name: str
    content: Stored


class FilesEntry(Entry):
    files: list[FileEntry]
    options: Options
    added_at: datetime
    new_columns: tuple[str, ...]
    left_out: tuple[str, ...] = ()

    def restored(self) -> GivenFiles:
        files = tuple(Upload(file.name, file.content.tobytes()) for file in self.files)
        return GivenFiles(
            files, ReadOptions(**self.options), self.added_at, self.new_columns, self.left_out
        )


class ResultEntry(Entry):
    name: str
    table: dict[str, Stored]
    seconds: float
    trained_on: str
    findings: dict[str, Any]
    error: str | None

    @classmethod
    def of(cls, result: MethodResult) -> Self:
        columns = {} if result.error else dict(result.table.drop(columns="method").items())
        return cls.model_validate(vars(result) | {"table": columns})

    def restored(self) -> MethodResult:
        table = pd.DataFrame(self.table).assign(method=self.name).reindex(columns=COLUMNS)
        return MethodResult(**dict(self) | {"table": table})


class ComparisonEntry(Entry):
    plan: Plan
    variants: tuple[Variant, ...]
    results: list[ResultEntry]
    digest: str

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        results = [ResultEntry.of(result) for result in comparison.results]
        return cls.model_validate(vars(comparison) | {"results": results})

    def restored(self) -> Comparison:
        results = tuple(result.restored() for result in self.results)
        return Comparison(self.plan, self.variants, results, self.digest)


class IssuedEntry(Entry):
    method: str
    origin: datetime
    step: timedelta
    load_until: datetime
    issued_at: datetime | None
    forecast: Stored
    q10: Stored
    q90: Stored
    edit: Stored
    reason: str

    def restored(self) -> IssuedForecast:
        return IssuedForecast(**dict(self))


class BundleEntry(Entry):
    """Many issued forecasts in one part, with their curves end to end in one array."""

    facts: list[tuple[str, datetime, timedelta, datetime, datetime | None]]
    reasons: list[str]
    lengths: list[PositiveInt]
    curves: Stored

    @classmethod
    def of(cls, issued: tuple[IssuedForecast, ...]) -> Self:
        return cls(
            facts=[(f.method, f.origin, f.step, f.load_until, f.issued_at) for f in issued],
            reasons=[each.reason for each in issued],
            lengths=[len(each.forecast) for each in issued],
            curves=np.hstack([[getattr(each, curve) for curve in CURVES] for each in issued]),
        )

    def restored(self) -> tuple[IssuedForecast, ...]:
        if self.curves.shape != (len(CURVES), sum(self.lengths)):
            raise ValueError("the curves are as long as the forecasts")
        curves = np.split(self.curves, np.cumsum(self.lengths)[:-1], axis=1)
        return tuple(
            IssuedForecast(*facts, forecast, low, high, edit, reason)
            for facts, (forecast, low, high, edit), reason in zip(
                self.facts, curves, self.reasons, strict=True
            )
        )


class WarmStartEntry(Entry):
    key: str
    basis: str = ""
    tuned_at: int
    tuned: dict[str, Any]
    origins: list[int]
    forecasts: Stored  # a row for each origin
    difficulties: Stored

    @classmethod
    def of(cls, start: WarmStart) -> Self:
        issued = start.record.issued
        return cls(
            key=start.key,
            basis=start.basis,
            tuned_at=start.tuned_at,
            tuned=dict(start.tuned),
            origins=[item.origin for item in issued],
            forecasts=np.array([item.forecast for item in issued], dtype=float),
            difficulties=np.array([item.difficulty for item in issued], dtype=float),
        )

    def restored(self) -> WarmStart:
        if not self.origins:
            raise ValueError("a warm start holds at least one forecast")
        rows = zip(self.origins, self.forecasts, self.difficulties, strict=True)
        record = Record(tuple(Issued(*row) for row in rows))
        return WarmStart(self.key, self.basis, self.tuned_at, self.tuned, record)

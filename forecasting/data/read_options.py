"""What the user may say about their files. Whatever is left unsaid is proposed from the files."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from forecasting.core.errors import SettingError

ALL_SERIES = "all"
LISTS = ("time", "known", "ignore", "rivals", "holidays", "workdays")
UNITS = ("W", "kW", "MW", "GW", "Wh", "kWh", "MWh", "万kW")
ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254",
    "gb18030", "big5hkscs", "cp932", "cp949",
)  # fmt: skip


@dataclass(frozen=True)
class FileOption:
    """One field of ReadOptions, described well enough for a shell option or a page's control."""

    name: str
    label: str
    help: str
    takes: str  # what a value is: COL, ZONE, DATE and so on
    choices: tuple[Any, ...]  # the usual values
    is_closed: bool  # no other value is allowed

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"


def _option(
    label: str, help: str, takes: str = "", usual: tuple[Any, ...] = (), **field: Any
) -> Any:
    extra: dict[str, Any] = {"takes": takes, "usual": usual}
    field.setdefault("default", None)
    return Field(title=label, description=help, json_schema_extra=extra, **field)


class ReadOptions(BaseModel):
    """Plain data, so that a study can store it. The shell's options and the page's controls are
    derived from these fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    load: str | None = _option("Load column", "the load column", "COL")
    time: tuple[str, ...] | None = _option("Time columns", "the columns that give the time", "COL")
    issued: str | None = _option(
        "Issue times", "the column that says when a forecast was issued, or none", "COL"
    )
    known: tuple[str, ...] | None = _option(
        "Known ahead", "factors known ahead (default: weather and calendar)", "COL"
    )
    ignore: tuple[str, ...] = _option(
        "Columns to leave out", "columns to leave out", "COL", default=()
    )
    rivals: tuple[str, ...] | None = _option(
        "Published forecasts", "columns that hold someone else's load forecast", "COL"
    )
    sheet: str | None = _option("Sheet", "the workbook's sheet", "SHEET")
    series: str | None = _option(
        "Series",
        "one series of a long or wide table, or all; or a meter's import, export or net",
        "NAME",
    )
    encoding: str | None = _option(
        "Encoding", "the text's encoding, such as utf-8, gb18030 or cp1252", "ENCODING", ENCODINGS
    )
    dates: Literal["day-first", "month-first", "year-first"] | None = _option(
        "Order of dates", "how to read 01/02/03"
    )
    decimal: Literal["point", "comma"] | None = _option("Decimal mark", "the decimal mark")
    stamps: Literal["start", "end"] | None = _option(
        "Stamps mark", "which end of its interval a stamp marks"
    )
    step: int | None = _option(
        "Step (minutes)",
        "the grid's step",
        "MINUTES",
        (1, 5, 10, 15, 20, 30, 60, 120, 180, 1440),
        ge=1,
        le=1440,
    )
    timezone: str | None = _option("Time zone", "the local clock, such as Europe/London", "ZONE")
    file_timezone: str | None = _option(
        "Clock of the load's stamps", "the clock of the load's stamps, if it is not local", "ZONE"
    )
    weather_timezone: str | None = _option(
        "Clock of the weather files", "the clock of files that hold no load", "ZONE"
    )
    weather_shift: float | None = _option(
        "Move the weather (hours)",
        "move the weather later by so many hours, or earlier if negative",
        "HOURS",
        tuple(range(-14, 15)),
        ge=-24,
        le=24,
    )
    meter: Literal["power", "energy", "cumulative"] | None = _option(
        "Values are", "whether values are power, energy per interval or a running meter reading"
    )
    unit: str | None = _option(
        "Unit of load",
        "the load's unit, such as MW; a unit that the files state is converted",
        "UNIT",
        UNITS,
    )
    file_unit: str | None = _option(
        "Unit in the files",
        "the unit of files that state none, if it is not the load's",
        "UNIT",
        UNITS,
    )
    temperature_unit: Literal["C", "F"] | None = _option(
        "Temperature scale", "Celsius or Fahrenheit"
    )
    country: str | None = _option(
        "Public holidays", "a country's or region's holidays, such as CN, Canada or AU-VIC", "PLACE"
    )
    holidays: tuple[date, ...] = _option("Holidays", "further days off", "DATE", default=())
    workdays: tuple[date, ...] = _option(
        "Workdays", "holidays or weekend days that are worked", "DATE", default=()
    )
    exclude: tuple[tuple[datetime, datetime], ...] = _option(  # [start, stop)
        "Exclude", "days or times whose load is not to be trusted", "FROM..TO", default=()
    )

    def __init__(self, **options: Any) -> None:
        """Lists may be text with commas, and spans text such as `FROM..TO`."""
        for name in LISTS:
            if isinstance(text := options.get(name), str):
                options[name] = [part.strip() for part in text.split(",") if part.strip()]
        if spans := options.get("exclude"):
            spans = [spans] if isinstance(spans, str) else spans
            options["exclude"] = [
                _span(span) if isinstance(span, str) else span for span in spans if span
            ]
        try:
            super().__init__(**options)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            if first["type"] == "extra_forbidden":
                known = ", ".join(type(self).model_fields)
                raise SettingError(f"There is no file option '{name}'. Try: {known}.") from None
            raise SettingError(f"'{name}' cannot be {first['input']}. {first['msg']}.") from None

    def changed(self, **changes: Any) -> Self:
        return type(self)(**self.model_dump(exclude_unset=True) | changes)

    def arguments(self) -> list[str]:
        """The same options as the words of a command line, not yet quoted."""
        words = []
        for name, value in self.model_dump(mode="json", exclude_defaults=True).items():
            values = map("..".join, value) if name == "exclude" else [value]
            for text in values:
                joined = ",".join(text) if name in LISTS else text
                words.append(f"{FILE_OPTIONS[name].flag}={joined}")
        return words


def _described(name: str, field: FieldInfo) -> FileOption:
    extra: Any = field.json_schema_extra
    literals = [
        get_args(kind) for kind in get_args(field.annotation) if get_origin(kind) is Literal
    ]
    choices = literals[0] if literals else extra["usual"]
    return FileOption(
        name, field.title or "", field.description or "", extra["takes"], choices, bool(literals)
    )


FILE_OPTIONS = {name: _described(name, field) for name, field in ReadOptions.model_fields.items()}


def _span(text: str) -> tuple[datetime, datetime]:
    """A last day without a time of day is included whole."""
    first, _, last = (part.strip() for part in text.partition(".."))
    last = last or first
    try:
        start, stop = (datetime.fromisoformat(part).replace(tzinfo=None) for part in (first, last))
        stop += timedelta(days=":" not in last)
    except ValueError, OverflowError:
        start = stop = datetime.min
    if stop <= start:
        raise SettingError(
            f"'{text}' is not a span to exclude. Write 2024-03-05, 2024-03-05..2024-03-09 "
            "or 2024-03-05T08:00..2024-03-05T14:00."
        )
    return start, stop

"""What the user may say about their files. Whatever is left unsaid is proposed from the files."""

from datetime import date, datetime, timedelta
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from forecasting.core.errors import SettingError

LISTS = ("time", "known", "ignore", "rivals", "holidays", "workdays")


class ReadOptions(BaseModel):
    """Plain data, so that a study can store it. Each field has a shell option of its name."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    load: str | None = None
    time: tuple[str, ...] | None = None
    known: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    rivals: tuple[str, ...] | None = None
    sheet: str | None = None
    series: str | None = None
    encoding: str | None = None
    dates: Literal["day-first", "month-first", "year-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    stamps: Literal["start", "end"] | None = None
    step: int | None = Field(default=None, ge=1, le=1440)  # minutes
    timezone: str | None = None
    file_timezone: str | None = None
    weather_timezone: str | None = None
    meter: Literal["power", "energy", "cumulative"] | None = None
    unit: str | None = None
    temperature_unit: Literal["C", "F"] | None = None
    country: str | None = None
    holidays: tuple[date, ...] = ()
    workdays: tuple[date, ...] = ()
    exclude: tuple[tuple[datetime, datetime], ...] = ()  # [start, stop)

    def __init__(self, **options: Any) -> None:
        """Lists may be text with commas, and spans text such as `FROM..TO`."""
        for name in LISTS:
            if isinstance(text := options.get(name), str):
                options[name] = [part.strip() for part in text.split(",") if part.strip()]
        if spans := options.get("exclude"):
            spans = [spans] if isinstance(spans, str) else spans
            options["exclude"] = [_span(span) if isinstance(span, str) else span for span in spans]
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
                words.append(
                    f"--{name.replace('_', '-')}={','.join(text) if name in LISTS else text}"
                )
        return words

    def for_tidy(self) -> Self:
        """The options for reading back the tidy table of files that were read with these."""
        spent = (
            "time", "sheet", "series", "encoding", "dates", "decimal", "step",
            "file_timezone", "weather_timezone",
        )  # fmt: skip
        meter = "energy" if self.meter in ("energy", "cumulative") else "power"
        kept = self.model_dump(exclude={*spent, "ignore"}, exclude_unset=True)
        return type(self)(**kept | {"load": "load", "stamps": "start", "meter": meter})


def _span(text: str) -> tuple[datetime, datetime]:
    """A last day without a time of day is included whole."""
    first, _, last = (part.strip() for part in text.partition(".."))
    last = last or first
    try:
        start, stop = (datetime.fromisoformat(part).replace(tzinfo=None) for part in (first, last))
        stop += timedelta(days=":" not in last)
    except (ValueError, OverflowError):
        start = stop = datetime.min
    if stop <= start:
        raise SettingError(
            f"'{text}' is not a span. --exclude takes 2024-03-05, 2024-03-05..2024-03-09 "
            "or 2024-03-05T08:00..2024-03-05T14:00."
        )
    return start, stop

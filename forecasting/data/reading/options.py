"""What the user may say about their files. Whatever is left unsaid is proposed from the files."""

from datetime import date, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from forecasting.core.errors import SettingError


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
    step: int | None = None  # minutes
    timezone: str | None = None
    weather_timezone: str | None = None
    meter: Literal["power", "energy", "cumulative"] | None = None
    unit: str | None = None
    temperature_unit: Literal["C", "F"] | None = None
    country: str | None = None
    holidays: tuple[date, ...] = ()
    workdays: tuple[date, ...] = ()
    exclude: tuple[tuple[datetime, datetime], ...] = ()  # [start, stop)

    def changed(self, **changes: Any) -> Self:
        """A checked copy. Lists may be given as text with commas."""
        for name in ("time", "known", "ignore", "rivals", "holidays", "workdays"):
            if isinstance(changes.get(name), str):
                changes[name] = [part.strip() for part in changes[name].split(",") if part.strip()]
        try:
            return self.model_validate(self.model_dump(exclude_unset=True) | changes)
        except ValidationError as error:
            first = error.errors()[0]
            raise SettingError(
                f"'{first['loc'][0]}' cannot be {first['input']}. {first['msg']}."
            ) from None

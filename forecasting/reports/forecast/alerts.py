"""What must not be overlooked in a morning's forecast: stale load, missing weather, high risk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, Self

from forecasting.core.errors import SettingError
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.hours import HOUR
from forecasting.outlook.quality import NO_WEATHER, OLD_WEATHER, PART_WEATHER
from forecasting.outlook.risk import Bound
from forecasting.reports.forecast.wording import chance, crossing, duration

STALE_HOURS = 24.0
ON_WEATHER = {
    NO_WEATHER: "No weather forecast for {days}: the peak is much less certain.",
    OLD_WEATHER: "No new weather forecast for {days}: an earlier one was used.",
    PART_WEATHER: "Part of the weather forecast is missing for {days}.",
}


@dataclass(frozen=True)
class Alert:
    kind: Literal["stale", "weather", "risk"]
    message: str


@dataclass(frozen=True)
class Watch:
    """What to raise an alert for."""

    stale: float | None = None  # hours since the load ended
    weather: bool = False
    risk: float | None = None  # a day's chance of crossing a bound, in percent

    @classmethod
    def of(cls, typed: Sequence[str]) -> Self:
        """From words such as `stale,risk=30`."""
        watch = cls()
        for item in (part.strip() for each in typed for part in each.split(",")):
            kind, _, text = item.lower().partition("=")
            try:
                number = float(text.removesuffix("%" if kind == "risk" else "h"))
            except ValueError:
                number = 0
            if kind == "weather" and not text:
                watch = replace(watch, weather=True)
            elif kind == "stale" and (number > 0 or not text):
                watch = replace(watch, stale=number or STALE_HOURS)
            elif kind == "risk" and 1 <= number <= 100:
                watch = replace(watch, risk=number)
            else:
                raise SettingError(
                    f"--alert takes stale, stale=HOURS, weather and risk=PERCENT (1 to 100), "
                    f"not '{item}'."
                )
        return watch

    def check(self, bounds: Sequence[Bound]) -> None:
        if self.risk is not None and not bounds:
            raise SettingError(
                "An alert on risk needs a limit or a floor. Give --limit or --floor."
            )

    def alerts(self, outlooks: Sequence[Forecast], bounds: Sequence[Bound] = ()) -> list[Alert]:
        """The outlooks are of one request, so they share their load and their weather."""
        found = [*self._on_load(outlooks[0]), *self._on_weather(outlooks[0])]
        for made, bound in product(outlooks, bounds):
            found += self._on_risk(made, bound)
        return found

    def _on_load(self, outlook: Forecast) -> Iterator[Alert]:
        age, end = outlook.age(), outlook.data.time(outlook.data.end)
        if self.stale is not None and not outlook.request.day and age / HOUR > self.stale:
            yield Alert(
                "stale", f"The load is {duration(age)} old: it ends on {end:%a %d %b %Y at %H:%M}."
            )

    def _on_weather(self, outlook: Forecast) -> Iterator[Alert]:
        for lack, steps in outlook.lacks.items():
            if self.weather and lack in ON_WEATHER:
                days = ", ".join(outlook.times[steps].strftime("%a %d %b").unique())
                yield Alert("weather", ON_WEATHER[lack].format(days=days))

    def _on_risk(self, outlook: Forecast, bound: Bound) -> Iterator[Alert]:
        if self.risk is None:
            return
        for day in outlook.days:
            if (share := day.chance_beyond(bound)) >= self.risk / 100:
                yield Alert(
                    "risk",
                    f"Chance of {crossing(bound, outlook.data.unit)} on {day.label}: "
                    f"{chance(share)}, by {outlook.variant.name}.",
                )

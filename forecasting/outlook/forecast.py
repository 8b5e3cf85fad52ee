"""A forecast as it is shown and issued: a curve with its error paths."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.core.errors import SettingError
from forecasting.data.clock import zone_named
from forecasting.data.dataset import Dataset
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Variant
from forecasting.outlook.coverage import (
    day_spans,
)
from forecasting.outlook.request import Request
from forecasting.outlook.risk import Day
from forecasting.outlook.warm_start import WarmStart


class Forecast(ABC):
    """A curve with its error paths, and what can be read off them without the fitted models."""

    data: Dataset
    variant: Variant
    request: Request
    notices: tuple[str, ...]
    lead_in: int
    edit: Array | float

    @property
    @abstractmethod
    def origin(self) -> int: ...

    @property
    @abstractmethod
    def horizon(self) -> int: ...

    @property
    @abstractmethod
    def model(self) -> Array: ...

    @property
    @abstractmethod
    def errors(self) -> Array:
        """Equally likely values of actual minus forecast, one path a row."""

    @property
    @abstractmethod
    def lacks(self) -> Mapping[str, Mask]:
        """The steps that had to do without something, by the name of the lack."""

    @property
    @abstractmethod
    def warm_starts(self) -> Sequence[WarmStart]: ...

    @abstractmethod
    def quantiles(self, levels: tuple[float, ...] = LEVELS) -> Array: ...

    @cached_property
    def times(self) -> pd.DatetimeIndex:
        return self.data.times(self.origin, self.origin + self.horizon)

    @cached_property
    def metered(self) -> Mask:
        """The steps that get a forecast: those whose time of day has ever had readings."""
        return self.data.metered[(self.origin + np.arange(self.horizon)) % self.data.slots]

    @cached_property
    def forecast(self) -> Array:
        return self.model + self.edit

    @cached_property
    def actual(self) -> Array:
        """What happened, for a past day; NaN where that is not known."""
        seen = self.data.actual[self.origin : self.origin + self.horizon]
        return np.pad(seen, (0, self.horizon - len(seen)), constant_values=np.nan)

    @cached_property
    def days(self) -> tuple[Day, ...]:
        """Peak, minimum, ramp, energy and risks of each day."""
        return self.days_of(self.forecast, self.errors)

    @property
    def first_whole(self) -> int:
        """The place in `days` of tomorrow: the first whole day after the day of issue."""
        tomorrow = self.origin + self.lead_in
        return next(
            (n for n, day in enumerate(self.days) if day.whole and day.start >= tomorrow), 0
        )

    def age(self, now: pd.Timestamp | None = None) -> timedelta:
        """How long ago the last observed load ended, on the data's own clock."""
        zone = zone_named(self.data.timezone) if self.data.timezone else None
        now = now or pd.Timestamp.now(zone).tz_localize(None)
        return now - self.data.time(self.data.end)

    def days_of(self, forecast: Array, errors: Array) -> tuple[Day, ...]:
        """Each from its first metered step to its last. In any break, the load before it holds."""
        days = []
        for span in day_spans(self.origin, self.horizon, self.data.slots):
            if (seen := span.start + np.flatnonzero(self.metered[span])).size:
                steps = seen[np.searchsorted(seen, np.arange(seen[0], seen[-1] + 1), "right") - 1]
                days.append(
                    Day(self.data, self.origin + int(seen[0]), forecast[steps], errors[:, steps])
                )
        return tuple(days)


def forecast_table(
    base: Forecast,
    forecast: Array,
    quantiles: Callable[[tuple[float, ...]], Array],
    levels: Iterable[float],
) -> pd.DataFrame:
    """On the wall-clock grid, with q10 and q90 before any other quantiles."""
    ordered = with_band_levels(levels)
    rows = dict(zip(ordered, quantiles(ordered), strict=True))
    columns = {"timestamp": base.times, "method": base.variant.name, "forecast": forecast}
    return pd.DataFrame(columns | {quantile_name(n): rows[n] for n in (*LEVELS, *ordered)})


def with_band_levels(levels: Iterable[float]) -> tuple[float, ...]:
    """These levels and those of the 80% band, in order."""
    return tuple(sorted({*LEVELS, *levels}))


def quantile_name(level: float) -> str:
    return f"q{100 * level:02g}"


def checked_levels(quantiles: Iterable[float]) -> tuple[float, ...]:
    levels = tuple(quantiles)
    if not all(0.01 <= level <= 0.99 for level in levels):
        raise SettingError(f"Quantiles lie between 0.01 and 0.99, unlike {levels}.")
    return levels

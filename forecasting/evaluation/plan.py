"""Which days a backtest forecasts, and from which origins."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from forecasting.core.arrays import Indices
from forecasting.core.errors import HistoryError, SettingError
from forecasting.data.dataset import DAY, Dataset
from forecasting.methods.schedule import Schedule, issue_slot, schedule_for

DEFAULT_DAYS = 14
UNEXPLORED_DAYS = 28  # the last whole days, which an analysis leaves alone unless asked
KEPT_FOR_TRAINING = 21  # days that the default test period leaves before it


@dataclass(frozen=True)
class Plan:
    """The last `days` whole days, or `start` to `stop` inclusive."""

    days: int | None = None
    start: date | None = None
    stop: date | None = None
    horizon: str = "24h"
    issue_time: str | None = None
    seed: int = 0
    weather: str | None = None  # as forecast where the data allow, unless one is asked for

    def __post_init__(self) -> None:
        if self.days is not None and self.days < 1:
            raise SettingError(f"A backtest needs at least one day, not {self.days}.")
        if self.days and self.start and self.stop:
            raise SettingError("Give at most two of --days, --from and --to.")
        if self.weather not in (None, "forecast", "observed"):
            raise SettingError(f"The weather is forecast or observed, not '{self.weather}'.")
        if not 0 <= self.seed < 2**31:
            raise SettingError(f"The seed must be between 0 and {2**31 - 1}, not {self.seed}.")

    def test_days(self, data: Dataset) -> range:
        """The days to forecast, numbered from the first day of the data."""
        whole = data.end // data.slots
        stop = (self.stop - data.first_day).days + 1 if self.stop else whole
        if self.start:
            start = (self.start - data.first_day).days
            stop = start + self.days if self.days else stop
        else:
            start = stop - (self.days or min(DEFAULT_DAYS, max(stop - KEPT_FOR_TRAINING, 1)))
        if self.start and self.stop and start >= stop:
            raise SettingError(f"The test period ends on {self.stop}, before it starts.")
        if not 0 < start < stop <= whole:
            raise HistoryError(
                f"The test period must lie inside the data and leave history before it. There are "
                f"{whole} whole days of load, from {data.first_day} to "
                f"{data.time(data.end - 1).date()}."
            )
        return range(start, stop)

    def test_steps(self, data: Dataset) -> slice:
        days = self.test_days(data)
        return slice(days.start * data.slots, days.stop * data.slots)

    def by_date(self, data: Dataset) -> Self:
        """With its days fixed, so that "the last 14" do not move with the data."""
        days = self.test_days(data)
        start, stop = (data.first_day + day * DAY for day in (days[0], days[-1]))
        return replace(self, days=None, start=start, stop=stop)

    def schedule(self, data: Dataset) -> Schedule:
        return schedule_for(data.step, self.horizon, issue_slot(self.issue_time, data.step))

    def origins(self, data: Dataset) -> range:
        """Every origin that forecasts part of a test day, so that each is seen from every lead."""
        tested, schedule = self.test_steps(data), self.schedule(data)
        earliest = tested.start - schedule.horizon + 1
        slot = issue_slot(self.issue_time, data.step) or 0
        first = earliest + (slot - earliest) % schedule.stride
        return range(first, tested.stop - schedule.lead_in, schedule.stride)

    def positions(self, data: Dataset) -> Indices:
        """Where each origin's horizon lies on the grid, one origin a row."""
        return np.add.outer(self.origins(data), np.arange(self.schedule(data).horizon))


def usual_first_test_day(data: Dataset) -> int:
    """The number of the day before which an analysis stops, so that no test day guides it."""
    whole_days = data.end // data.slots
    return whole_days - min(UNEXPLORED_DAYS, whole_days // 4)

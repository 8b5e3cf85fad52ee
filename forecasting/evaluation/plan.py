"""Which days a backtest forecasts, and from which origins."""

from dataclasses import dataclass
from datetime import date

from forecasting.core.errors import HistoryError, SettingError
from forecasting.data.dataset import Dataset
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

    def schedule(self, data: Dataset) -> Schedule:
        return schedule_for(data.step, self.horizon, issue_slot(self.issue_time, data.step))

    def origins(self, data: Dataset) -> range:
        """Every origin that forecasts part of a test day, so that each is seen from every lead."""
        days, schedule = self.test_days(data), self.schedule(data)
        start, stop = days.start * data.slots, days.stop * data.slots
        earliest = start - schedule.horizon + 1
        slot = issue_slot(self.issue_time, data.step) or 0
        first = earliest + (slot - earliest) % schedule.stride
        return range(first, stop - schedule.lead_in, schedule.stride)


def usual_first_test_day(data: Dataset) -> int:
    """The number of the day before which an analysis stops, so that no test day guides it."""
    whole_days = data.end // data.slots
    return whole_days - min(UNEXPLORED_DAYS, whole_days // 4)

"""Which forecast is asked for, and the origin and schedule that follow."""

from datetime import date

from forecasting.core.errors import SettingError
from forecasting.core.settings import Settings, setting
from forecasting.data.dataset import DAY, Dataset
from forecasting.methods.schedule import Schedule, horizon_steps, issue_slot, schedule_for
from forecasting.outlook.weather_error import (
    TYPICAL_ERROR,
)


class Request(Settings):
    """Which forecast to make."""

    horizon: str = setting("1d", "How far past the rest of today: 1d to 7d, or under a day, as 2h.")
    issue_time: str | None = setting(None, "The time of day at which the data end, as 10:00.")
    day: date | None = setting(None, "A past day to forecast, from the data before it.")
    weather_error: float = setting(
        TYPICAL_ERROR,
        "The temperature forecast's typical error at the origin; 0 takes the weather as certain.",
        low=0,
        high=5,
        unit="°C",
    )
    seed: int = setting(0, "Seeds the method and the weather errors.", low=0, high=2**32 - 1)


def origin_and_schedule(
    data: Dataset, request: Request, end: int | None = None
) -> tuple[int, Schedule]:
    end = data.end if end is None else end
    slot = issue_slot(request.issue_time, data.step)
    under_a_day = horizon_steps(request.horizon, data.step) < data.slots
    if request.day:
        origin = data.position(request.day) + (slot or 0)
        if slot and not under_a_day:
            origin -= data.slots  # issued the day before
        if not 0 < origin <= end:
            raise SettingError(
                f"{request.day:%d %b %Y} cannot be forecast: the load runs from "
                f"{data.first_day:%d %b %Y} to {data.time(end):%d %b %Y %H:%M}."
            )
    elif slot is None:
        origin = end
    else:
        # The day of issue is the one on which that time of day is nearest to the end of the load.
        late = (slot - end) % data.slots
        if 0 < 2 * late < data.slots:
            usual = schedule_for(data.step, request.horizon, slot)
            lead_in = 0 if under_a_day else usual.lead_in + late
            return end, Schedule(usual.horizon + late, usual.stride, lead_in, late)
        origin = end - (end - slot) % data.slots
    if not under_a_day:
        slot = origin % data.slots
    return origin, schedule_for(data.step, request.horizon, slot)


def days_ahead(data: Dataset, request: Request) -> float:
    """How far past the last load the forecast reaches."""
    origin, schedule = origin_and_schedule(data, request)
    return max(origin + schedule.horizon - data.end, 0) / data.slots


def last_whole_day(data: Dataset) -> date:
    """The latest day whose outlook can be set against what happened."""
    return data.first_day + (data.end // data.slots - 1) * DAY

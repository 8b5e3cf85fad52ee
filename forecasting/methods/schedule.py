"""When forecasts are issued and how far they reach."""

import re
from dataclasses import dataclass
from datetime import time, timedelta

from forecasting.core.errors import SettingError
from forecasting.data.dataset import DAY

LONGEST_HORIZON = 7 * DAY
UNITS = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), timedelta(minutes=1)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), timedelta(hours=1)),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "week"), 7 * DAY),
}


@dataclass(frozen=True)
class Schedule:
    """In steps of the data."""

    horizon: int  # forecast from each origin
    stride: int  # between origins
    lead_in: int = 0  # the rest of the day of issue, which a backtest does not score
    late: int = 0  # how long after its origin, where the load ends, a forecast is made


def schedule_for(step: timedelta, horizon: str | timedelta, slot: int | None) -> Schedule:
    """The schedule for forecasts issued at a slot of the day.

    A horizon of a day or more starts after the rest of the day of issue. A shorter one is
    issued all through the day, unless a slot is given.
    """
    slots, steps = DAY // step, horizon_steps(horizon, step)
    if steps >= slots:
        lead_in = -(slot or 0) % slots
        return Schedule(lead_in + steps, slots, lead_in)
    if slot is not None:
        return Schedule(steps, slots)
    return Schedule(steps, max(n for n in range(1, steps + 1) if slots % n == 0))


def horizon_steps(horizon: str | timedelta, step: timedelta) -> int:
    """Read a horizon such as `24h`, `7d` or `1step`."""
    length = horizon
    if not isinstance(length, timedelta):
        units = UNITS | {"step": step, "steps": step}
        match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+)", str(horizon).strip().lower())
        if not match or match[2] not in units:
            raise SettingError(
                f"Give the horizon with a unit, as in 24h, 7d or 1step, not '{horizon}'."
            )
        length = float(match[1]) * units[match[2]]
    if not step <= length <= LONGEST_HORIZON or length % step:
        minutes = step // UNITS["min"]
        raise SettingError(
            f"The horizon must be a whole number of {minutes}-minute steps, from one step to "
            f"7 days, not {horizon}."
        )
    return length // step


def issue_slot(issue_time: str | time | None, step: timedelta) -> int | None:
    """Read an issue time such as `10:00`; the data then end at the last whole step before it."""
    if issue_time is None:
        return None
    match = re.fullmatch(r"([01]?\d|2[0-3])(?::([0-5]\d))?(?::00)?", str(issue_time).strip())
    if not match:
        raise SettingError(f"Give the issue time as in 10:00, not '{issue_time}'.")
    return timedelta(hours=int(match[1]), minutes=int(match[2] or 0)) // step

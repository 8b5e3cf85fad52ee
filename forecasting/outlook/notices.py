"""What the reader of an outlook must know about the data that it rests on."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np

from forecasting.data.archive import issued_by, placed
from forecasting.data.dataset import DAY, WEATHER_KINDS, Dataset
from forecasting.data.foresight import archived, states_issue_times
from forecasting.data.view import View
from forecasting.methods.schedule import Schedule
from forecasting.outlook.coverage import (
    Cover,
    has_history,
    known_ahead,
    missing_ahead,
    usable_factors,
)

UNREMARKED_GAP = timedelta(hours=1)


def cover_notices(data: Dataset, view: View, groups: Cover) -> list[str]:
    """On missing weather, load and holidays."""
    origin, horizon = view.origin, len(next(iter(groups.values())))
    return [
        *_on_unusable_factors(data, origin),
        *_on_missing_load(data, view),
        *_on_factors_ahead(data, origin, horizon, groups),
        *_on_holidays(data, origin + horizon),
    ]


def range_notices(view: View) -> Iterator[str]:
    """Say where a factor ahead goes beyond anything that the method has learnt from."""
    for name, ahead in view.ahead.items():
        factor = view.factors[name]
        past = factor.values[: view.origin]
        for sign, beyond in ((1, "above the highest"), (-1, "below the lowest")):
            extreme, record = sign * np.max(sign * ahead), sign * np.max(sign * past)
            if sign * extreme > sign * record and factor.kind != "calendar":
                reached = f"{extreme:.4g} {factor.unit}".strip()
                yield (
                    f"{name} reaches {reached}, {beyond} in the history ({record:.4g}): "
                    "the forecast is an extrapolation."
                )


def archive_notices(
    data: Dataset, origin: int, schedule: Schedule, *, is_live: bool
) -> Iterator[str]:
    start, moment = data.time(origin), data.time(origin + schedule.late)
    for name in archived(data):
        archive = data.archives[name]
        known = issued_by(archive, moment)
        ahead = (
            i
            for i in reversed(known)
            if not np.isnan(placed(i, start, schedule.horizon, data.step)).all()
        )
        if (latest := next(ahead, None)) and moment - latest.at >= DAY:
            yield f"The latest weather forecast for this is from {latest.at:%a %d %b, %H:%M}."
        if is_live and len(known) < len(archive) and archive[len(known)].at - moment < DAY / 2:
            yield (
                f"The weather forecast of {archive[len(known)].at:%a %d %b, %H:%M} came after the "
                "origin, and was not used. Set a later time of issue to use it."
            )
        if not known and states_issue_times(archive):
            yield "No weather forecast had been issued yet, so observed weather stood in."


def _on_unusable_factors(data: Dataset, origin: int) -> Iterator[str]:
    if not any(data.factors[name].kind in WEATHER_KINDS for name in known_ahead(data)):
        yield "The data hold no weather forecast. Add one if this load depends on the weather."
    if young := [name for name in known_ahead(data) if not has_history(data, name, origin)]:
        yield f"Too little history to learn from, and so not used: {', '.join(young)}."


def _on_missing_load(data: Dataset, view: View) -> Iterator[str]:
    if not data.metered.all():
        yield (
            f"The load was never observed in {(~data.metered).sum()} of the day's {data.slots} "
            "steps, so those have no forecast."
        )
    expected = np.resize(data.metered, view.origin)
    if filled := int((expected & ~view.trusted)[-data.slots :].sum()):
        yield (
            f"{filled} of the last {data.slots} load values were missing or looked faulty, and "
            "were filled in."
        )


def _on_factors_ahead(data: Dataset, origin: int, horizon: int, groups: Cover) -> Iterator[str]:
    usable = usable_factors(data, origin)
    for names, steps in groups.items():
        if absent := [name for name in usable if name not in names]:
            days = data.times(origin, origin + horizon)[steps].strftime("%a %d %b").unique()
            yield (
                f"No forecast of {', '.join(absent)} for {', '.join(days)}, so the load forecast "
                f"does not use {'it' if len(absent) == 1 else 'them'}."
            )
    for name in usable:
        used = np.any([steps & (name in names) for names, steps in groups.items()], axis=0)
        filled = int((missing_ahead(data, name, origin, horizon) & used).sum()) * data.step
        if filled > UNREMARKED_GAP:
            hours = filled / timedelta(hours=1)
            yield f"{hours:g} hours of {name} were missing ahead, and were filled in."


def _on_holidays(data: Dataset, stop: int) -> Iterator[str]:
    """Holidays that came from a file end with it."""
    calendar, length = data.calendar, len(data.load)
    if calendar.country or not calendar.holidays or stop <= length:
        return
    if max(calendar.holidays) < data.time(length).date():
        yield (
            f"Holidays are known only up to {data.time(length - 1):%d %b %Y}; later "
            "days count as ordinary. Give a country to have them filled in."
        )

"""Find meter faults. A day is judged by itself and the days before it, never by a later one.

A fault is abrupt and out of character. Heat waves and solar back-feed build up smoothly, and a
site that shuts every weekend does so by habit, so all three are left alone.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.core.arrays import Array, Indices, Mask, latest_true

MEMORY_DAYS = 28  # what "usual" is measured over
PROFILE_DAYS = 7
FIRST_DAYS = 7  # a series needs about so many to show what is usual for it
STUCK_DAYS = 14  # a reading that stays flat this long is taken as real
SHUTDOWN_DAYS = 3  # and one that stays at zero
SHIFT_AFTER_DAYS = 2  # a jump that has not come back by then is a new level
SAME_SHAPE = 0.6  # correlation with the usual day, at which a second day is a new level
SAME_TIMES = 0.5  # of a weekly habit, which was also there a week before, beyond chance
WHOLE_DAY = 0.8
STUCK_HOURS = 3
NEAR_ZERO = 0.02  # of the usual size
GLIDE = 0.2  # of the usual load at that time; from there it may reach zero by itself
SHORT = 0.7  # of the usual load at that time
JUMP = 4  # times the largest step of an eventful day
BLIP_STEPS = 4
LEAST_BLIP = 0.1  # of the usual size; each further step of a blip needs a quarter more


def dropouts(load: Array, slots: int) -> Mask:
    """Runs at zero that begin abruptly, in a series that does not usually rest there."""
    days = load.reshape(-1, slots)
    size = _usual(np.fmax.reduce(np.abs(days), axis=1), 0.5).repeat(slots)
    running = np.where(np.abs(load) <= NEAR_ZERO * size, np.nan, load)  # or dropouts would count
    floor = _usual(np.fmin.reduce(running.reshape(-1, slots), axis=1), 0.1).repeat(slots)
    # A net load passes close to zero as a matter of course; there, only zero itself counts.
    low = (load == 0) | ((np.abs(load) <= NEAR_ZERO * size) & (floor > 5 * NEAR_ZERO * size))
    if not low.any():
        return low
    starts = _run_starts(low)
    before = np.abs(np.concatenate([[np.nan], load[:-1]]))[starts]
    usual = np.where(floor < 0, size, _usual(days, 0.5, PROFILE_DAYS).ravel())[starts]
    crosses = (floor < 0) & _is_alone(low, slots) & (before <= size / 2)
    abrupt = ~(before <= GLIDE * usual) & ~crosses  # true after a gap as well
    lost = abrupt & _out_of_character(low, slots, SHUTDOWN_DAYS)
    return lost | _partly_counted(days, lost.reshape(-1, slots)).ravel()


def _partly_counted(days: Array, lost: Mask) -> Mask:
    """A meter seldom fails or returns on the hour, so the readings beside a dropout fall short."""
    if days.shape[1] < 24 or not lost.any():
        return lost
    near = sliding_window_view(np.pad(lost, ((0, 0), (2, 2))), 5, axis=1).any(axis=-1)
    usual = _usual(np.where(lost, np.nan, days), 0.5, PROFILE_DAYS)
    return near & (days >= 0) & (days < SHORT * usual)


def stuck(load: Array, slots: int) -> Mask:
    """Hours of one repeated value, in a series that does not usually stand still."""
    repeated = np.concatenate([[False], load[1:] == load[:-1]]) & (load != 0)  # see dropouts
    if not repeated.any():
        return repeated
    positions = np.arange(len(load))
    run_ends = len(load) - _run_starts(repeated[::-1])[::-1]
    seen_by_midnight = np.minimum(run_ends, (positions // slots + 1) * slots)
    long = seen_by_midnight - _run_starts(repeated) >= max(STUCK_HOURS * slots // 24, 3)
    return _out_of_character(repeated & long, slots, STUCK_DAYS)


def spikes(load: Array, slots: int) -> Mask:
    """Excursions that begin with a jump, and either end at once or leave the usual range."""
    days = load.reshape(-1, slots)
    profile = _usual(days, 0.5, PROFILE_DAYS)
    residual = (days - profile).ravel()
    previous = last_observed(residual)
    steps = np.abs(residual - residual[previous])
    high = _usual(np.fmax.reduce(days, axis=1), 0.9)
    low = _usual(np.fmin.reduce(days, axis=1), 0.1)
    # Coarse steps hide how a change built up, so they have to be larger to count.
    least = np.maximum(np.abs(high), np.abs(low)) * (0.15 if slots >= 12 else 0.6)
    jump = np.maximum(JUMP * _usual(np.fmax.reduce(steps.reshape(-1, slots), axis=1), 0.8), least)
    hour = max(slots // 24, 1)
    flagged, resumed = np.zeros(len(load), dtype=bool), -1
    for start in np.flatnonzero(steps > np.where(jump > 0, jump, np.inf).repeat(slots)).tolist():
        if start <= resumed:
            continue
        day, midnight = start // slots, (start // slots + 1) * slots
        away = residual[start : start + SHIFT_AFTER_DAYS * slots] - residual[previous[start]]
        back = np.flatnonzero(away * np.sign(away[0]) <= jump[day] / 2)
        stop = start + (back[0] if len(back) else len(away))
        today = load[start : min(stop, midnight)]
        brief = stop < midnight and stop - start <= max(hour, 2) and steps[stop] > jump[day] / 2
        spread, after_gap = high[day] - low[day], start - previous[start] > hour
        above = np.nanmax(today) > high[day] + (3 * spread if after_gap else jump[day] / 2)
        collapsed = low[day] > spread / 2 and 0 <= load[start] < low[day] / 4 and not after_gap
        below = load[start] < low[day] - 3 * spread - jump[day]
        if brief or above or collapsed or below:
            flagged[start:stop], resumed = True, stop
    flagged &= ~_new_level(days, profile, flagged.reshape(-1, slots)).repeat(slots)
    if slots >= 24:
        for day in np.flatnonzero(np.isnan(jump)[:FIRST_DAYS]).tolist():
            flagged[day * slots : (day + 1) * slots] |= _out_of_its_day(days[day])
    return flagged & ~np.isnan(load)


def blips(load: Array, slots: int) -> Mask:
    """A few readings that stand clear of those on both sides, in a series that runs smoothly."""
    days = load.reshape(-1, slots)
    flagged = np.zeros(days.shape, bool)
    if slots < 24:
        return flagged.ravel()
    residual = (days - _usual(days, 0.5, PROFILE_DAYS)).ravel()
    before = residual[last_observed(residual)]
    bridged = np.where(np.isnan(residual), before, residual).reshape(days.shape)
    rows = np.column_stack([before[::slots], bridged])
    clearances = [_clearance(rows, width) for width in range(1, BLIP_STEPS + 1)]
    rough = _usual(np.fmax.reduce(clearances[0], axis=1), 0.8)
    size = _usual(np.fmax.reduce(np.abs(days), axis=1), 0.5)
    least = np.where(size > 0, np.maximum(LEAST_BLIP * size, 2 * rough), np.inf)
    for further, clearance in enumerate(clearances):
        starts = clearance > least[:, None] * (1 + further / 4)
        for step in range(further + 1):
            flagged[:, step : step + starts.shape[1]] |= starts
    return flagged.ravel() & ~np.isnan(load)


def _clearance(rows: Array, width: int) -> Array:
    """How far each run of `width` values lies above, or below, both of its neighbours."""
    count = rows.shape[1] - width - 1
    left, *run, right = (rows[:, k : k + count] for k in range(width + 2))
    above = np.min(run, axis=0) - np.maximum(left, right)
    return np.maximum(above, np.minimum(left, right) - np.max(run, axis=0))


def _new_level(days: Array, profile: Array, away: Mask) -> Mask:
    """Days that stay away from the usual load, as the day before did, and keep its shape."""
    believed, seen = np.zeros(len(days), bool), ~np.isnan(days - profile)
    is_long = (away & seen).sum(axis=1) >= max(days.shape[1] / 3, 4)
    for day in 1 + np.flatnonzero(is_long[1:] & away[:-1].any(axis=1)):
        load, usual = (x[day, seen[day]] - x[day, seen[day]].mean() for x in (days, profile))
        believed[day] = load @ usual > SAME_SHAPE * np.linalg.norm(load) * np.linalg.norm(usual)
    return believed


def _out_of_its_day(day: Array) -> Mask:
    """With no earlier days to go by: a reading several times the rest of a steady day."""
    running = day[day > 0]
    if len(running) < len(day) / 2:
        return np.zeros(len(day), bool)
    low, high = np.quantile(running, (0.1, 0.9))
    return (day > 2.5 * high) & (low > 0.3 * high)


def leaps(values: Array, slots: int, size: float) -> Mask:
    """One or two readings that stand `size` clear of those before and after them, that day."""
    flagged = np.zeros(len(values), bool)
    steps = np.diff(values, prepend=np.nan)
    for start in np.flatnonzero(np.abs(steps) > size).tolist():
        midnight = (start // slots + 1) * slots
        back = -np.sign(steps[start]) * steps[start + 1 : min(start + 3, midnight)] > 0.75 * size
        if not flagged[start - 1] and (back.any() or start + 1 == midnight):
            flagged[start : start + 1 + (int(back.argmax()) if back.any() else 0)] = True
    return flagged


def _usual(daily: Array, quantile: float, days: int = MEMORY_DAYS) -> Array:
    """For each day (the first axis), a quantile of the days before; NaN until there are three."""
    padded = np.concatenate([np.full((days, *daily.shape[1:]), np.nan), daily[:-1]])
    ranked = np.sort(sliding_window_view(padded, days, axis=0), axis=-1)  # NaN sorts last
    counts = days - np.isnan(ranked).sum(axis=-1, keepdims=True)
    rank = np.rint(quantile * np.maximum(counts - 1, 0)).astype(int)
    return np.where(counts >= 3, np.take_along_axis(ranked, rank, axis=-1), np.nan)[..., 0]


def _out_of_character(state: Mask, slots: int, most_days: int) -> Mask:
    """The runs of a state that the series has no habit of, until they have lasted too long."""
    if not state.any():
        return state
    age = np.arange(len(state)) - _run_starts(state)
    return state & ~_habitual(state, state & (age == 0), slots) & (age < most_days * slots)


def _habitual(state: Mask, run_starts: Mask, slots: int) -> Mask:
    """Where the earlier days make a state unremarkable: at any time, or at its weekly times."""
    day = np.arange(len(state) // slots)
    window = np.minimum(day, MEMORY_DAYS)

    def count_before(steps: Mask) -> Indices:
        return np.concatenate([[0], steps.reshape(-1, slots).sum(axis=1).cumsum()[:-1]])

    def count_lately(steps: Mask) -> Indices:
        totals = count_before(steps)
        return totals - totals[day - window]

    week = min(7 * slots, len(state))
    week_before = np.concatenate([np.ones(week, bool), state[:-week]])
    lately = count_lately(state)
    recent_share = lately / np.maximum(window * slots, 1)
    overall_share = count_before(state) / np.maximum(day * slots, 1)
    beyond_chance = (recent_share + SAME_TIMES * (1 - recent_share)) * lately
    is_weekly = (
        (count_lately(run_starts) >= np.minimum(day // 7, 3))
        & (recent_share >= 0.1)
        & (count_lately(state & week_before) >= beyond_chance)
    )
    # A machine rests and runs within the day, where a failing meter loses whole days.
    is_whole_day = (state.reshape(-1, slots).mean(axis=1) >= WHOLE_DAY) & (slots >= 24)
    pauses_often = count_lately(run_starts & ~is_whole_day.repeat(slots)) >= 0.4 * window
    # A long-standing timetable also has its holidays. A new one speaks for its own hours alone.
    is_long_standing = is_weekly & (overall_share >= 0.1)
    at_any_time = is_long_standing | pauses_often | (overall_share >= 0.5) | (day <= 3)
    return at_any_time.repeat(slots) | (is_weekly.repeat(slots) & week_before)


def _is_alone(state: Mask, slots: int) -> Mask:
    """Whether neither neighbour on the same day shares the state."""
    days = np.pad(state.reshape(-1, slots), ((0, 0), (1, 1)))
    return ~(days[:, :-2] | days[:, 2:]).ravel()


def _run_starts(state: Mask) -> Indices:
    """For each position, where its run of equal values began."""
    return latest_true(np.concatenate([[True], state[1:] != state[:-1]]))


def last_observed(values: Array) -> Indices:
    """For each position, the latest earlier one that holds a number (or else 0)."""
    return np.concatenate([[0], latest_true(~np.isnan(values))[:-1]])

"""What the load can be. Every method's forecasts, bands and paths are held inside it."""

import numpy as np

from forecasting.core.arrays import Array, median
from forecasting.data.view import View

MARGIN = 0.2  # of the history's range, beyond either end of it
PATH_MARGIN = 0.3  # what may happen reaches further than what is expected
EXTREME_DAYS, FEWEST_EXTREMES = 91, 28  # that show a floor or a ceiling
WEATHER_MARGIN = 2.0  # further ranges of load for each range by which a factor passes its record


def lowest(view: View) -> float:
    """Load that was never negative stays so."""
    return 0.0 if view.load.min() >= 0 else -np.inf


def plausible(view: View, forecast: Array) -> Array:
    """Held near the range seen so far, with more room the less familiar the weather."""
    return _near_range(view, forecast, view.load, MARGIN)


def plausible_errors(view: View, forecast: Array, errors: Array) -> Array:
    """Errors that leave the load plausible, at its own level or at one that is in doubt."""
    is_level_in_doubt = view.doubted_level != 1
    seen = np.append(view.load, view.doubted_level * forecast) if is_level_in_doubt else view.load
    paths = _near_range(view, forecast + errors, seen, PATH_MARGIN)
    if not is_level_in_doubt:
        paths = paths.clip(*_floor_and_ceiling(view, forecast))
    return paths - forecast


def _floor_and_ceiling(view: View, forecast: Array) -> tuple[float, float]:
    """Where every day has much the same minimum or peak, as on a base load, paths respect it."""
    count = min(view.origin // view.slots, EXTREME_DAYS)
    if count < FEWEST_EXTREMES or view.slots < 12:
        return -np.inf, np.inf
    days = view.load[-count * view.slots :].reshape(count, -1)
    return -_ceiling(-days, -forecast), _ceiling(days, forecast)


def _ceiling(days: Array, forecast: Array) -> float:
    peaks = days.max(axis=1)
    highest = max(peaks.max(), forecast.max())
    return highest + 2 * PATH_MARGIN * (highest - median(peaks))


def _near_range(view: View, load: Array, seen: Array, share: float) -> Array:
    """Clipped to the range of `seen`, widened by this share of itself."""
    low, high = seen.min(), seen.max()
    if low <= load.min() and load.max() <= high:
        return load
    margin = (share + WEATHER_MARGIN * _past_records(view)) * (high - low)
    return load.clip(max(low - margin, lowest(view)), high + margin)


def _past_records(view: View) -> float:
    """The furthest that a factor ahead goes outside its history, in ranges of that history."""
    furthest = 0.0
    for name, ahead in view.ahead.items():
        past = view.factors[name].values[: view.origin]
        low, high = past.min(), past.max()
        if high > low:
            furthest = max(furthest, max(ahead.max() - high, low - ahead.min()) / (high - low))
    return furthest

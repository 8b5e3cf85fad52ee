"""The error of the weather forecast, and what it does to the load forecast."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.dataset import DAY, INDICATOR, TEMPERATURES, WEATHER_KINDS, Dataset, Factor
from forecasting.data.foresight import archived, forecast_share, foresight
from forecasting.data.view import View
from forecasting.methods.bands import RECENT
from forecasting.methods.run import Run

TYPICAL_ERROR = 1.2  # °C, standard deviation at the origin
DAILY_GROWTH = 0.2  # of that, for each day of lead time
CORRELATION_TIME = timedelta(hours=18)
PERSISTENCE_SHARE = 0.4  # other weather is off by this share of its usual day-to-day change
RECENT_DAYS = 60
PAIRS = 16  # of equal and opposite errors; each costs two predictions


@dataclass(frozen=True, eq=False)
class WeatherUncertainty:
    """How wrong the weather ahead may be, beyond what the method's past errors already show."""

    size: float  # the assumed error of temperature at the origin; 0 takes the weather as certain
    learnt: Mapping[str, Array] = field(default_factory=dict)  # by column, from the origin on
    share: float = 1.0  # of the past forecasts, which were made from observed weather


def weather_uncertainty(data: Dataset, run: Run, size: float, late: int = 0) -> WeatherUncertainty:
    """An archive's own errors take the place of the typical one, unless another was asked for."""
    view, learnt = run.view, {}
    if not (size and archived(data)):
        return WeatherUncertainty(size)
    for name in archived(data) if size == TYPICAL_ERROR else ():
        known = foresight(data, name, view.origin, view.origin + _steps_ahead(view), late)
        if known.skill:
            learnt[name] = known.skill.error_at(known.leads)[view.origin - known.start :]
    origins = np.array([item.origin for item in run.record.issued[:-1]][-RECENT_DAYS:])
    forecast = [forecast_share(data, origin, view.horizon, late) for origin in origins]
    weights = 0.5 ** (np.arange(len(origins))[::-1] / RECENT)
    return WeatherUncertainty(
        size, learnt, 1 - float(np.average(forecast, weights=weights)) if forecast else 1
    )


def load_errors(run: Run, uncertainty: WeatherUncertainty, seed: int) -> Array:
    """How far the load lands from the forecast because the weather differs, one draw a row."""
    rng = np.random.default_rng(seed)

    def noise(steps: int) -> Array:
        draws = unit_noise(rng, PAIRS, steps, run.view.step)
        draws /= np.sqrt(np.mean(draws**2, axis=0))  # so few draws would miss the intended size
        return np.concatenate([draws, -draws])

    loads = []
    if uncertainty.size and uncertainty.share > 1e-6:
        views = in_other_weather(run.view, noise, uncertainty.size, uncertainty.learnt)
        loads = [run.model.predict(view) for view in views]
    if not loads:
        return np.zeros((1, len(run.forecast)))
    # What a pair has in common comes from the response's curve, and would overstate every peak.
    return (loads - np.roll(loads, PAIRS, axis=0)) / 2 * np.sqrt(uncertainty.share)


def in_other_weather(
    view: View,
    noise: Callable[[int], Array],
    size: float,
    learnt: Mapping[str, Array] | None = None,
) -> Iterator[View]:
    """A view for each row of `noise(steps)`. Columns of one kind share their errors."""
    weather = {name: f for name, f in view.known.items() if is_weather(f)}
    steps, learnt = _steps_ahead(view), learnt or {}
    draws = {kind: noise(steps) for kind in dict.fromkeys(f.kind for f in weather.values())}
    columns = [_perturbed(view, f, draws[f.kind], size, learnt.get(n)) for n, f in weather.items()]
    for values in zip(*columns, strict=True):
        yield view.with_ahead(dict(zip(weather, values, strict=True)))


def is_weather(factor: Factor) -> bool:
    """A weather column that holds amounts, as against one category of a column of words."""
    return factor.kind in WEATHER_KINDS and not factor.categories and factor.unit != INDICATOR


def is_daily(factor: Factor, origin: int, slots: int) -> bool:
    """Whether a factor has had one value a day of late, as a day's highest temperature has."""
    days = factor.values.reshape(-1, slots)[: origin // slots]
    recent = days[~np.isnan(days).all(axis=1)][-RECENT_DAYS:]
    return bool((np.nanmax(recent, axis=1) == np.nanmin(recent, axis=1)).all())


def error_growth(steps: int, step: timedelta) -> Array:
    """The size of the error at each step ahead, over its size at the origin."""
    return 1 + DAILY_GROWTH * np.arange(steps) * (step / DAY)


def unit_noise(rng: np.random.Generator, draws: int, steps: int, step: timedelta) -> Array:
    """Ornstein-Uhlenbeck paths of variance 1: x[t] = r x[t-1] + sqrt(1 - r²) e[t]."""
    memory = np.exp(-(step / CORRELATION_TIME))
    noise = rng.standard_normal((draws, steps))
    for index in range(1, steps):
        noise[:, index] = memory * noise[:, index - 1] + np.sqrt(1 - memory**2) * noise[:, index]
    return noise


def _steps_ahead(view: View) -> int:
    """To the end of the horizon's last day."""
    return view.horizon + -(view.origin + view.horizon) % view.slots


def _perturbed(
    view: View, factor: Factor, noise: Array, size: float, learnt: Array | None
) -> Array:
    """A factor from the origin to the end of the horizon's last day, one row for each of noise."""
    positions = view.origin + np.arange(noise.shape[1])
    recent = factor.values.reshape(-1, view.slots)[: view.origin // view.slots][-RECENT_DAYS:]
    errors = noise * size * error_growth(len(positions), view.step)
    errors = errors if learnt is None else noise * learnt[: len(positions)]
    if is_daily(factor, view.origin, view.slots):  # one error a day, that of its noon
        noon = positions // view.slots * view.slots + view.slots // 2
        errors = errors[:, np.maximum(noon - view.origin, 0)]
    values = factor.values[positions]
    if factor.kind in TEMPERATURES:
        return values + errors * (per_celsius(factor) if learnt is None else 1)
    change = np.diff(recent, axis=0).std(axis=0)[positions % view.slots]
    moved = values + errors * (PERSISTENCE_SHARE * change / TYPICAL_ERROR if learnt is None else 1)
    return np.clip(moved, factor.values.min(), factor.values.max())


def per_celsius(factor: Factor) -> float:
    """A difference of 1 °C, in the factor's own unit."""
    return 1.8 if factor.unit == "°F" else 1.0

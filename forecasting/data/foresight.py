"""What was known of a factor's future at an origin, where its forecasts are kept in an archive."""

from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil

import numpy as np

from forecasting.core.arrays import Array, values_at
from forecasting.data.archive import Archive, archive_of, as_of, with_leads
from forecasting.data.dataset import TEMPERATURES, Dataset
from forecasting.data.weather_skill import Skill, skill_of


@dataclass(frozen=True, eq=False)
class Foresight:
    """A factor from `start` on. NaN where nothing was known of it."""

    start: int  # a little before the origin, if later readings shaped the last values before it
    values: Array
    leads: Array  # hours since each value was issued; NaN where it is no forecast
    skill: Skill | None = None


def foresight(data: Dataset, name: str, origin: int, stop: int, late: int = 0) -> Foresight:
    """Up to position `stop`, for a forecast that is made `late` steps after its origin."""
    factor, archive = data.factors[name], data.archives[name]
    moment: datetime = data.time(origin + late)
    start, is_early = _observed_until(data, name, origin), moment < archive[0].at
    if is_early:
        # Observations stand in, but only up to the first issue: later origins must not see them.
        moment = archive[0].at
        start = min(max(start, _observed_until(data, name, data.position(moment))), stop)
    values, leads = with_leads(archive, moment, data.time(start), stop - start, data.step)
    skill = None if is_early else skill_of(data, name, moment, start)
    if skill and factor.kind in TEMPERATURES:
        values = values - skill.bias_at(leads)
    if not states_issue_times(archive):
        own = factor.values[start:stop]
        np.copyto(values[: len(own)], own, where=np.isnan(values[: len(own)]))
    return Foresight(start, values, leads, skill)


def published_at(data: Dataset, name: str, origin: int, horizon: int, late: int = 0) -> Array:
    """Someone else's load forecast as it stood at an origin. NaN where there was none."""
    if name in data.archives:
        moment, start = data.time(origin + late), data.time(origin)
        return as_of(data.archives[name], moment, start, horizon, data.step)
    return values_at(data.rivals[name], np.arange(origin, origin + horizon))


def states_issue_times(archive: Archive) -> bool:
    """A study's own mornings may be few and far between, so observations fill in around them."""
    return any(issue.is_stated for issue in archive)


def archived(data: Dataset) -> list[str]:
    """The known-ahead factors of which forecasts are kept."""
    known = (name for name, f in data.factors.items() if f.known_ahead and not f.categories)
    return [name for name in known if name in data.archives]


def forecast_share(data: Dataset, origin: int, horizon: int, late: int = 0) -> float:
    """How much of a horizon's weather was no observation: 1 if it was all forecast, or unknown."""
    shares = []
    for archive in (data.archives[name] for name in archived(data)):
        moment = data.time(origin + late)
        values = as_of(archive, moment, data.time(origin), horizon, data.step)
        is_inside = states_issue_times(archive) and moment >= archive[0].at
        shares.append(1.0 if is_inside else float(np.mean(~np.isnan(values))))
    return float(np.mean(shares)) if shares else 0.0


def with_observed_weather(data: Dataset) -> Dataset:
    """Without the factors' archives. Published load forecasts keep theirs."""
    if not archived(data):
        return data
    return replace(data, archives={n: a for n, a in data.archives.items() if n in data.rivals})


def with_todays_files(data: Dataset, origin: int) -> Dataset:
    """For a forecast made now: weather that came with no issue time is known at any origin."""
    now = data.time(origin).to_pydatetime()
    if all(issue.is_stated or issue.at <= now for own in data.archives.values() for issue in own):
        return data
    archives = {
        name: archive_of(
            (i if i.is_stated else replace(i, at=min(i.at, now)) for i in own), data.step
        )
        for name, own in data.archives.items()
    }
    return replace(data, archives=archives)


def as_known(data: Dataset, origin: int, stop: int, late: int = 0) -> Dataset:
    """The data with each archived factor, from the origin to `stop`, as it was known then."""
    if not (names := archived(data)):
        return data
    data = data.between(0, max(ceil(stop / data.slots), data.days))
    factors = {}
    for name in names:
        known, values = foresight(data, name, origin, stop, late), data.factors[name].values.copy()
        values[known.start : stop] = known.values
        factors[name] = replace(data.factors[name], values=values)
    return data.with_factors(factors)


def _observed_until(data: Dataset, name: str, origin: int) -> int:
    """Values between two readings were drawn towards the later one, which may lie ahead."""
    pace = data.factors[name].pace
    return max(origin - origin % data.slots if pace >= data.slots else origin - pace + 1, 0)

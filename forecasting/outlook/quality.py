"""What each step of an outlook had to do without: the forecast file's `quality` column."""

from typing import TYPE_CHECKING

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.data.archive import hours_after, issued_by, with_leads
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.outlook.coverage import usable_factors

if TYPE_CHECKING:
    from forecasting.outlook.forecast import Forecast
    from forecasting.outlook.outlook import Outlook

OK = "ok"
NO_WEATHER, PART_WEATHER, OLD_WEATHER = "no-weather", "part-weather", "old-weather"
NO_FACTOR, NOT_METERED, OLD_LOAD = "no-factor", "not-metered", "old-load"
# A forecast issued so long before the origin is an earlier morning's. A study dates its own by the
# end of the load, which may come some hours earlier from one morning to the next.
OLD_HOURS, OLD_MORNING_HOURS = 24, 16


def lacks(outlook: Outlook) -> dict[str, Mask]:
    """The steps that have each lack, the gravest first. One station stands in for another."""
    data = outlook.data
    kinds = {n: data.factors[n].kind for n in usable_factors(data, outlook.origin)}
    weather = {kind for kind in kinds.values() if kind in WEATHER_KINDS}
    names = (NO_WEATHER, OLD_WEATHER, PART_WEATHER, NO_FACTOR)
    found = {name: np.zeros(outlook.horizon, dtype=bool) for name in names}
    for used, steps in ((group.factors, group.steps) for group in outlook.groups):
        used_weather = [name for name in used if kinds[name] in weather]
        absent = weather - {kinds[name] for name in used_weather}
        if not used_weather or "temperature" in absent:
            found[NO_WEATHER] |= steps
        elif absent:
            found[PART_WEATHER] |= steps
        if used_weather:
            found[OLD_WEATHER] |= steps & np.all([_is_old(outlook, n) for n in used_weather], 0)
        if any(name not in used and kind not in weather for name, kind in kinds.items()):
            found[NO_FACTOR] |= steps
    found[NOT_METERED] = ~outlook.metered
    return {name: steps for name, steps in found.items() if steps.any()}


def quality(outlook: Forecast) -> list[str]:
    """For each step `ok`, or its lacks with spaces between them."""
    found = outlook.lacks.items()
    if not found:
        return [OK] * outlook.horizon
    return [
        " ".join(name for name, steps in found if steps[step]) or OK
        for step in range(outlook.horizon)
    ]


def _is_old(outlook: Outlook, name: str) -> Mask:
    archive = outlook.data.archives.get(name)
    if outlook.fetch_failed or not archive:
        return np.full(outlook.horizon, outlook.fetch_failed)
    origin, moment = outlook.times[0], outlook.data.time(outlook.origin + outlook.late)
    grid = (origin, outlook.horizon, outlook.data.step)
    ages = with_leads(archive, moment, *grid)[1] - hours_after(origin, *grid)
    is_stated = all(issue.is_stated for issue in issued_by(archive, moment)[-1:])
    return ages.round(3) >= (OLD_HOURS if is_stated else OLD_MORNING_HOURS)

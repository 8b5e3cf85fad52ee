"""Forecasting the coming days."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import pandas as pd

from forecasting.api.arguments import Source, Words, as_day, listed, opened, warn
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.reading.doubts import doubt_notes
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Methods
from forecasting.outlook.outlook import days_ahead
from forecasting.outlook.scenario import Scenario
from forecasting.study import morning
from forecasting.study.changes import Choices


def forecast(
    source: Source,
    methods: Methods | None = None,
    *,
    horizon: str | None = None,
    issue_time: str | None = None,
    day: date | str | None = None,
    weather_error: float | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    quantiles: Iterable[float] = LEVELS,
    scenarios: Iterable[Scenario] = (),
    place: Words = (),
    backend: str = "pool",
    progress: Progress | bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Forecast from the last observed load to the end of the next whole day.

    The columns are timestamp, method, forecast, q10, q90 and quality. Missing weather and methods
    that fail are reported as warnings. What is left as None follows the study, or the default.
    """
    levels = tuple(quantiles)
    if not all(0.01 <= level <= 0.99 for level in levels):
        raise SettingError(f"Quantiles lie between 0.01 and 0.99, unlike {levels}.")
    asked = {
        "horizon": horizon,
        "issue_time": issue_time,
        "day": as_day(day),
        "weather_error": weather_error,
        "seed": seed,
    }
    choices = Choices(
        [methods] if isinstance(methods, str) else list(methods or ()),
        settings or {},
        {name: value for name, value in asked.items() if value is not None},
        scenarios=tuple(scenarios),
        places=listed(place),
    )
    (study, files), runner = opened(source, options), open_backend(backend)
    with progress_bar("Forecasting", progress) as bar:
        made = morning.forecast(study, choices, runner, files, levels=levels, progress=bar)
    seen = made.briefing.study
    warn(doubt_notes(seen.data, days_ahead(seen.data, seen.request)))
    warn([*made.fetched.notes, *made.briefing.warnings])
    warn(f"{name} failed: {why}" for name, why in made.failures.items())
    return made.briefing.forecasts

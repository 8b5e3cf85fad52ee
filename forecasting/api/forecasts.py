"""Forecasting the coming days."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.api import fleets
from forecasting.api.arguments import (
    Limit,
    Source,
    Words,
    as_day,
    as_tuple,
    chosen,
    opened,
    paths_in,
    study_path,
    warn,
    with_weather_of,
)
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import AlertError, SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.reading.doubts import doubt_notes
from forecasting.fleet.one_series import forecast_series
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Choice, Methods
from forecasting.outlook.forecast import checked_levels
from forecasting.outlook.request import days_ahead
from forecasting.outlook.scenario import Scenario
from forecasting.reports.export.fleet_files import FleetFiles
from forecasting.reports.export.forecast_files import ForecastFiles
from forecasting.reports.forecast.alerts import Watch
from forecasting.study.file import StudyFile
from forecasting.study.morning import file_to_issue_in
from forecasting.study.study import Study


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
    scenario: str | Path | None = None,
    limit: Limit = None,
    floor: float | None = None,
    total: str | None = None,
    edit: Mapping[str, float] | None = None,
    reason: str = "",
    place: Words = (),
    accept: Words = (),
    out: str | Path | None = None,
    report: str | Path | None = None,
    json: str | Path | None = None,
    alert: Words = (),
    dry_run: bool = True,
    backend: str = "pool",
    progress: Progress | bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Forecast from the last observed load to the end of the next whole day.

    What is left as None follows the study, or else the default. Missing weather and methods that
    fail are reported as warnings.

    Parameters
    ----------
    source
        The data: anything that `read` takes.
    methods
        As for `backtest`. By default, the study's method or "auto".
    horizon
        How far past the rest of today: "1d" to "7d", or under a day, as in "2h".
    issue_time
        The time of day at which the data end, as in "10:00".
    day
        A past day to forecast, from the data before it.
    weather_error
        The temperature forecast's typical error in °C. The default is 1.2; 0 takes it as certain.
    seed
        Results repeat with the same seed.
    settings
        Changes by dotted path, as in `{"rf.learner.trees": 100}`.
    quantiles
        Levels from 0.01 to 0.99, beside 0.1 and 0.9.
    scenarios
        What-ifs, each of which adds its rows to the table.
    scenario
        A file of further scenarios.
    limit, floor
        The report, the JSON and `alert` give the chance of exceeding or falling below these loads.
        With `series="all"`, `limit` may be a dict by series, or the path of a CSV file of them.
    total
        With `series="all"`: the series that is the sum of the others, or a name for their sum.
        The forecasts then add up.
    edit
        Load to add by hand in some hours, as in `{"18-20": 50}`.
    reason
        Why the forecast was edited. A study needs it to issue an edit.
    place, accept
        As for `read`.
    out
        Write the table here, as CSV, .xlsx or .parquet.
    report
        Write one HTML file with the charts here.
    json
        Write the figures, notices and alerts here, for programs.
    alert
        Any of "stale", "stale=HOURS", "weather" and "risk=PERCENT". If one applies, everything is
        written, and then `AlertError` is raised.
    dry_run
        If False, and the source starts with a study's path, the other files are added to the study
        and the forecast is issued in it. Unlike in the shell, the default leaves it as it was.
    backend, progress
        As for `backtest`.
    **options
        File options, as for `read`.

    Returns
    -------
    DataFrame
        With the columns timestamp, method, forecast, q10, q90 and quality. With many series,
        `series` comes before `quality`.

    Examples
    --------
    >>> table = forecasting.forecast(forecasting.load_sample("victoria"), "vanilla")
    >>> len(table), list(table)
    (48, ['timestamp', 'method', 'forecast', 'q10', 'q90', 'quality'])
    """
    outputs, watch = ForecastFiles(out, report, json), Watch.of(as_tuple(alert))
    inputs = paths_in(source, scenario, limit)
    outputs.check(inputs)
    levels, edit = checked_levels(quantiles), Scenario().changed({"edit": edit or {}}).edit
    request = {
        "horizon": horizon,
        "issue_time": issue_time,
        "day": as_day(day),
        "weather_error": weather_error,
        "seed": seed,
    }
    series = options.get("series")
    choices = chosen(
        methods, settings, request, limit, floor, scenarios, scenario, place, series, total
    )
    if not (dry_run or study_path(source)):
        raise SettingError("Only a study's file keeps a forecast. Give its path first.")
    if fleets.is_for_all(source, options, total):
        fleets.refuse(edit=edit)
        return fleets.forecast(
            source,
            options,
            accept,
            choices,
            levels=levels,
            inputs=inputs,
            outputs=FleetFiles(out, report, json),
            watch=watch,
            dry_run=dry_run,
            backend=backend,
            progress=progress,
        )
    (study, files), runner = opened(source, options, accept), open_backend(backend)
    path = None if dry_run else study_path(source)
    file = file_to_issue_in(StudyFile(path) if path else None, files, choices, edit, reason)
    watch.check(choices.applied_to(study).bounds)
    with progress_bar("Forecasting", progress) as bar:
        made = forecast_series(
            study, choices, runner, files, edit=edit, levels=levels, progress=bar
        )
    seen = made.briefing.study
    warn(doubt_notes(seen.data, days_ahead(seen.data, seen.request)))
    warn([*made.intake.fetched.notes, *made.briefing.warnings])
    warn(f"{name} failed: {why}" for name, why in made.failures.items())
    alerts = watch.alerts(made.briefing.outlooks, seen.bounds)
    if out or report or json:
        outputs.write(made, made.with_kept_scenarios(), alerts)
    if file:
        made.issue(file, reason)
    if alerts:
        raise AlertError(" ".join(alert.message for alert in alerts))
    return made.briefing.forecasts


def fit(
    source: Source,
    method: Choice = None,
    *,
    horizon: str | None = None,
    issue_time: str | None = None,
    weather_error: float | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limit: float | None = None,
    floor: float | None = None,
    place: Words = (),
    accept: Words = (),
    progress: Progress | bool = True,
    **options: Any,
) -> Study:
    """Fit one method to all the load, so that `.predict` and `.outlook` need no refit.

    Parameters
    ----------
    source
        The data: anything that `read` takes. It need not hold the weather ahead.
    method
        A name, a scikit-learn regressor, a `pipeline`, or a dict that names one of them. By
        default, the study's method or "auto".
    horizon, issue_time, weather_error, seed, settings
        As for `forecast`.
    limit, floor
        Loads that the study's figure and its reports mark.
    place, accept
        As for `read`.
    progress
        As for `backtest`.
    **options
        File options, as for `read`.

    Returns
    -------
    Study
        It holds the fitted model in memory. `save` keeps everything but the model.

    Examples
    --------
    >>> data = forecasting.load_sample("victoria")
    >>> study = forecasting.fit(data, "vanilla")
    >>> weather = data.to_frame().tail(48)[["timestamp", "temperature"]]
    >>> hot = weather.assign(temperature=weather.temperature + 10)
    >>> bool(study.predict(hot).forecast.max() > study.predict().forecast.max())
    True
    """
    request = {
        "horizon": horizon,
        "issue_time": issue_time,
        "weather_error": weather_error,
        "seed": seed,
    }
    choices = chosen(method, settings, request, limit, floor, series=options.get("series"))
    if fleets.is_for_all(source, options):
        raise SettingError("`fit` is for one series. Name one with `series`.")
    study, files = opened(source, options, accept)
    study = files.seen_with(study)
    if len(choices.variants(study)) > 1:
        raise SettingError("Name one method to fit. `backtest` and `forecast` take several.")
    study = choices.applied_to(with_weather_of(study, place))
    warn(doubt_notes(study.data, days_ahead(study.data, study.request)))
    study.fitted(progress)
    return study

"""`series="all"`: what `read`, `backtest` and `forecast` do with many series."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.api.arguments import (
    Source,
    Words,
    naming_keywords,
    new_files,
    paths_in,
    study_path,
    warn,
    with_weather_of,
)
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import AlertError, SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ALL_SERIES
from forecasting.data.reading.doubts import doubt_notes
from forecasting.evaluation.plan import Plan
from forecasting.fleet.backtest import FleetBacktest
from forecasting.fleet.backtesting import backtest_study
from forecasting.fleet.morning import forecast_fleet
from forecasting.fleet.opening import OpenFleet, freshest, open_fleet
from forecasting.fleet.runs import Runner
from forecasting.methods.registry import Variant
from forecasting.outlook.request import days_ahead
from forecasting.reports.export.fleet_files import FleetFiles
from forecasting.reports.forecast import fleet_wording as wording
from forecasting.reports.forecast.alerts import Watch
from forecasting.study.changes import Choices
from forecasting.study.glance import asks_for_all
from forecasting.study.morning import file_to_issue_in
from forecasting.study.study import Study


def is_for_all(source: Source, options: Mapping[str, Any], total: str | None = None) -> bool:
    is_many = isinstance(source, Mapping) or (isinstance(source, Study) and source.is_fleet)
    series = options.get("series") or (ALL_SERIES if is_many else None)
    return asks_for_all(study_path(source), series, total)


def refuse(**options: object) -> None:
    for name, value in options.items():
        if value not in (None, {}):
            raise SettingError(f"`{name}` is for one series. Name one with `series`.")


def read_fleet(
    source: Source,
    options: Mapping[str, Any],
    accept: Words,
    place: Words,
    total: str | None = None,
) -> Study:
    opened = _opened(source, options, accept)
    study = Choices(total=total).with_total(opened.files.seen_with(opened.study))
    study = with_weather_of(study, place)
    warn(doubt_notes(freshest(study)))
    return study


def backtest(
    source: Source,
    study: Study,
    plan: Plan,
    variants: Sequence[Variant],
    *,
    score_rivals: bool,
    out: str | Path | None,
    backend: str,
    progress: Progress | bool,
) -> FleetBacktest:
    outputs = FleetFiles(out)
    with progress_bar("Backtesting", progress) as bar:
        runner = Runner(open_backend(backend), outputs.checkpoints(paths_in(source)), bar)
        result = backtest_study(study, plan, variants, runner, score_rivals=score_rivals)
    outputs.write_backtest(result)
    return result


def forecast(
    source: Source,
    options: Mapping[str, Any],
    accept: Words,
    choices: Choices,
    *,
    levels: Iterable[float],
    inputs: Sequence[str | Path],
    outputs: FleetFiles,
    watch: Watch,
    dry_run: bool,
    backend: str,
    progress: Progress | bool,
) -> pd.DataFrame:
    checkpoints, opened = outputs.checkpoints(inputs), _opened(source, options, accept)
    file = None if dry_run else file_to_issue_in(opened.file, opened.files, choices)
    wording.check_watch(watch, opened.study, choices)
    with progress_bar("Forecasting", progress) as bar:
        runner = Runner(open_backend(backend), checkpoints, bar)
        morning = forecast_fleet(opened.study, choices, runner, opened.files, levels)
    briefing, data = morning.briefing, freshest(morning.briefing.study)
    warn(doubt_notes(data, days_ahead(data, briefing.study.request)))
    warn([*morning.intake.fetched.notes, *briefing.warnings])
    warn(wording.failure_lines(briefing.failures, with_method=len(briefing.outlooks) > 1))
    alerts = wording.fleet_alerts(watch, briefing)
    outputs.write(morning, alerts)
    if file:
        morning.issue(file)
    if alerts:
        raise AlertError(" ".join(alert.message for alert in alerts))
    return briefing.forecasts


def _opened(source: Source, options: Mapping[str, Any], accept: Words) -> OpenFleet:
    options = {**options, "series": ALL_SERIES}
    if isinstance(source, Dataset):
        raise SettingError("A Dataset is one series. Give several in a dict, by name.")
    if isinstance(source, Study | Mapping):
        study = source if isinstance(source, Study) else Study.of_series(source)
        return OpenFleet(study, new_files([], options, accept))
    path, items = study_path(source), source if isinstance(source, list) else [source]
    with naming_keywords():
        opened = open_fleet(path, new_files(items[bool(path) :], options, accept))
    warn(opened.alerts)
    return opened

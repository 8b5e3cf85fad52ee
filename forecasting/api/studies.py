"""Making and changing a study's file."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from forecasting.api.arguments import (
    File,
    Limit,
    Words,
    chosen,
    naming_keywords,
    new_files,
    paths_in,
    warn,
)
from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.reading.doubts import KEPT_DAYS, doubt_notes
from forecasting.methods.registry import Methods
from forecasting.outlook.scenario import Scenario
from forecasting.reports.export.output_files import check_output, table_file, write_table
from forecasting.study.file import StudyFile, is_study
from forecasting.study.opening import study_of_files
from forecasting.study.setting_up import SetUp
from forecasting.study.study import Study


def study(
    path: str | Path,
    files: File | list[File] | None = None,
    methods: Methods | None = None,
    *,
    horizon: str | None = None,
    issue_time: str | None = None,
    weather_error: float | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    scenarios: Iterable[Scenario] = (),
    scenario: str | Path | None = None,
    limit: Limit = None,
    floor: float | None = None,
    total: str | None = None,
    place: Words = (),
    accept: Words = (),
    name: str | None = None,
    undo: bool = False,
    backtest: int | None = None,
    out: str | Path | None = None,
    backend: str = "pool",
    progress: Progress | bool = True,
    **options: Any,
) -> Study:
    """Make a study's file, or add rows and choices to one, as a single change.

    Parameters
    ----------
    path
        The study's file, such as "north.study". With nothing else, it is only opened.
    files
        Paths or DataFrames. A new study is made from them, and one that exists gains their rows.
    methods
        As for `backtest`. The study forecasts with the first.
    horizon, issue_time, weather_error, seed, settings, scenarios, scenario, limit, floor, total
        As for `forecast`, but they become the study's own.
    place
        The places whose weather it fetches for each forecast. "none" removes them.
    accept
        As for `read`.
    name
        What the dashboard calls the study. By default, it is named as its file.
    undo
        Take back the last change.
    backtest
        Compare its methods on this many days, and keep the result.
    out
        Write the scores of its issued forecasts here, as CSV, .xlsx or .parquet.
    backend, progress
        As for `backtest`.
    **options
        File options, as for `read`. With no file, the study's own files are read again.

    Examples
    --------
    >>> made = forecasting.study("north.study", "sample_data/victoria.csv", "vanilla", limit=6000)
    >>> forecasting.study("north.study", limit=7000).limit == 7000
    True
    >>> forecasting.study("north.study", undo=True).limit == 6000
    True
    """
    given = [] if files is None else files if isinstance(files, list) else [files]
    check_output(out and table_file(out), paths_in(path, given, scenario, limit))
    if not is_study(path):
        raise SettingError(f"{path} is not a study. Name the study first, as in north.study.")
    request = {
        "horizon": horizon,
        "issue_time": issue_time,
        "weather_error": weather_error,
        "seed": seed,
    }
    series = options.get("series")
    choices = chosen(
        methods, settings, request, limit, floor, scenarios, scenario, place, series, total
    )
    file, new = StudyFile(path), new_files(given, options, accept)
    set_up, runner = SetUp(choices, new, name, backtest), open_backend(backend)
    if undo and set_up.action:
        raise SettingError("`undo` takes back one change, so it cannot come with another.")
    if undo:
        file.undo()
    with progress_bar("Setting up", progress) as bar:
        if new.uploads and not file.exists:
            with naming_keywords():
                made, alerts = study_of_files(new.uploads, new.options)
            warn(alerts)
            saved = set_up.create(file, made, runner, bar)
        else:
            saved = set_up.update(file, runner, bar)
    warn([*doubt_notes(saved.study.data, KEPT_DAYS), *saved.notes])
    if out:
        write_table(out, choices.scores(saved.study))
    return choices.on_series(saved.study)

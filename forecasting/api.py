"""The Python face. Keywords carry the names of the shell's options."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.data import reading
from forecasting.data.dataset import Dataset
from forecasting.data.reading.doubts import doubt_notes
from forecasting.data.reading.keeping import as_uploads
from forecasting.evaluation.ablation import including
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.seeds import run_seeds
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import BASELINE, DEFAULT, Variant, choose
from forecasting.outlook.outlook import days_ahead
from forecasting.outlook.scenario import Scenario
from forecasting.study import morning
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import fed
from forecasting.study.file import is_study
from forecasting.study.study import Study

COMPARED = (DEFAULT, BASELINE)

type File = str | Path | pd.DataFrame
type Source = File | list[File] | Dataset | Study
Methods = str | Iterable[str | Variant]


def read(source: Source, *, place: str | Sequence[str] = (), **options: Any) -> Dataset:
    """Read a path, a DataFrame, a list of them, or a study. `options` are the file options.

    A `place`, or several, has its weather fetched.
    """
    study = _study(source, options)
    if place:
        study, notes = fed(study, _listed(place))
        for text in notes:
            warnings.warn(text, stacklevel=2)
    if not isinstance(source, Dataset):
        _warn(doubt_notes(study.data))
    return study.data


def backtest(
    source: Source,
    methods: Methods | None = None,
    *,
    days: int | None = None,
    start: date | str | None = None,
    stop: date | str | None = None,
    horizon: str = "24h",
    issue_time: str | None = None,
    seed: int = 0,
    weather: str | None = None,
    settings: Mapping[str, Any] | None = None,
    score_rivals: bool = False,
    ablate: str | None = None,
    seeds: int | None = None,
    place: str | Sequence[str] = (),
    backend: str = "pool",
    progress: Progress = silent,
    **options: Any,
) -> Backtest:
    """Forecast each of the last `days` whole days, or `start` to `stop`, with each method.

    The result has `.leaderboard`, the long `.table`, `.verdict`, `.notes` and `.failures`.
    `ablate` names a method to run with each part removed, and `seeds` repeats every method; the
    result then has a `.summary` too. `methods` defaults to `auto` and `last-week`.
    """
    if ablate is not None:
        ablate, methods = including(ablate, methods or ())
    variants = choose(COMPARED if methods is None else methods, settings)
    runner = open_backend(backend)
    plan = Plan(days, _day(start), _day(stop), horizon, issue_time, seed, weather)
    data = read(source, place=place, **options)
    return run_seeds(
        data,
        plan,
        variants,
        runner,
        progress,
        seeds=seeds,
        ablated=ablate,
        score_rivals=score_rivals,
    )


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
    place: str | Sequence[str] = (),
    backend: str = "pool",
    progress: Progress = silent,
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
        "day": _day(day),
        "weather_error": weather_error,
        "seed": seed,
    }
    choices = Choices(
        [methods] if isinstance(methods, str) else list(methods or ()),
        settings or {},
        {name: value for name, value in asked.items() if value is not None},
        scenarios=tuple(scenarios),
        places=_listed(place),
    )
    study, runner = _study(source, options), open_backend(backend)
    made = morning.forecast(study, choices, runner, levels=levels, progress=progress)
    seen = made.briefing.study
    _warn(doubt_notes(seen.data, days_ahead(seen.data, seen.request)))
    briefing, failures = made.briefing, [f"{n} failed: {why}" for n, why in made.failures.items()]
    for text in (*made.fetched.notes, *briefing.warnings, *failures):
        warnings.warn(text, stacklevel=2)
    return briefing.forecasts


def _study(source: Source, options: Mapping[str, Any]) -> Study:
    """Any source as a study, since a study is data with choices that may all be defaults."""
    first, *others = source if isinstance(source, list) and source else [source]
    if isinstance(first, str | Path) and is_study(first):
        files = NewFiles(as_uploads(others) if others else (), reading.ReadOptions(**options))
        return files.seen_with(Study.open(first))[0]
    if not isinstance(source, Dataset | Study):
        try:
            found = reading.read(source, reading.ReadOptions(**options))
        except reading.ReadError as error:
            if error.option:
                error.add_note(f"In Python, that option is the keyword `{error.option}`.")
            raise
        _warn(found.alerts, depth=4)
        return Study(found.dataset)
    if isinstance(source, Study):
        return source.read_with(options)
    if options:
        raise SettingError(f"These data are already read, so {', '.join(options)} cannot apply.")
    return Study(source)


def _warn(notes: Iterable[reading.Note], depth: int = 3) -> None:
    for note in notes:
        warnings.warn(note.worded(lambda option: f"keyword `{option.name}`"), stacklevel=depth)


def _listed(place: str | Sequence[str]) -> Sequence[str]:
    return [place] if isinstance(place, str) else place


def _day(day: date | str | None) -> date | None:
    try:
        return None if day is None else date.fromisoformat(str(day)[:10])
    except ValueError:
        raise SettingError(f"Give a day as in 2014-01-16, not '{day}'.") from None

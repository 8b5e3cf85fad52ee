"""What the functions take, turned into what a study's operations take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from forecasting.core import notices
from forecasting.core.errors import SettingError
from forecasting.data import reading
from forecasting.data.dataset import Dataset
from forecasting.data.reading.uploads import as_uploads
from forecasting.methods.registry import Methods, named
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.scenario_file import read_scenarios
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import fetch_into
from forecasting.study.file import is_study
from forecasting.study.limits_file import read_limits
from forecasting.study.study import Study

type File = str | Path | pd.DataFrame
type Source = File | list[File] | Dataset | Mapping[str, Dataset] | Study
type Limit = float | Mapping[str, float | None] | str | Path | None
type Words = str | Sequence[str]


def opened(
    source: Source, options: Mapping[str, Any], accept: Words = ()
) -> tuple[Study, NewFiles]:
    """Any source as a study, and the files that follow a study's path, which are yet to be added.

    A study is data with choices, and those may all be defaults.
    """
    if path := study_path(source):
        others = source[1:] if isinstance(source, list) else []
        return Study.open(path), new_files(others, options, accept)
    source = Study.of_series(source) if isinstance(source, Mapping) else source
    if isinstance(source, Study):
        return source.read_with(options), NewFiles()
    if not isinstance(source, Dataset):
        return Study(read_files(source, reading.ReadOptions(**options)).dataset), NewFiles()
    if options:
        raise SettingError(f"These data are already read, so {', '.join(options)} cannot apply.")
    return Study(source), NewFiles()


def study_path(source: Source) -> str | Path | None:
    first = source[0] if isinstance(source, list) and source else source
    return first if isinstance(first, str | Path) and is_study(first) else None


def paths_in(*sources: object) -> list[str | Path]:
    """The inputs, which no output may replace."""
    lists = (source if isinstance(source, list) else [source] for source in sources)
    return [item for items in lists for item in items if isinstance(item, str | Path)]


def with_weather_of(study: Study, place: Words) -> Study:
    """Nothing is fetched unless a place is named."""
    if not place:
        return study
    study, notes = fetch_into(study, as_tuple(place))
    warn(notes)
    return study


def new_files(files: Sequence[File], options: Mapping[str, Any], accept: Words) -> NewFiles:
    if any(map(is_study, paths_in(*files))):
        raise SettingError("Give one study first, then the files to add to it.")
    uploads = as_uploads(files) if files else ()
    return NewFiles(uploads, reading.ReadOptions(**options), _comma_separated(accept))


def read_files(files: reading.Sources, options: reading.ReadOptions) -> reading.Reading:
    with naming_keywords():
        found = reading.read(files, options)
    warn(found.alerts)
    return found


@contextmanager
def naming_keywords() -> Iterator[None]:
    try:
        yield
    except reading.ReadError as error:
        if error.option:
            error.add_note(f"In Python, that option is the keyword `{error.option}`.")
        raise


def warn(notes: Iterable[reading.Note | str]) -> None:
    notices.warn(note if isinstance(note, str) else note.for_python for note in notes)


def chosen(
    methods: Methods | None,
    settings: Mapping[str, Any] | None,
    request: Mapping[str, Any],
    limit: Limit,
    floor: float | None,
    scenarios: Iterable[Scenario] = (),
    scenario_file: str | Path | None = None,
    place: Words = (),
    series: str | None = None,
    total: str | None = None,
) -> Choices:
    """Whatever is None follows the study."""
    scenarios = [scenarios] if isinstance(scenarios, Scenario) else scenarios
    limit = read_limits(limit) if isinstance(limit, str | Path) else limit
    return Choices(
        methods=() if methods is None else tuple(named(methods)),
        settings=settings or {},
        request={name: value for name, value in request.items() if value is not None},
        limit=None if isinstance(limit, Mapping) else limit,
        limits=limit if isinstance(limit, Mapping) else {},
        series=series,
        total=total,
        floor=floor,
        scenarios=(*scenarios, *(read_scenarios(scenario_file) if scenario_file else ())),
        places=as_tuple(place),
    )


def as_tuple(words: Words) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)


def _comma_separated(words: Words) -> tuple[str, ...]:
    """Words that may also be given as in the shell, with commas between them."""
    return tuple(word.strip() for each in as_tuple(words) for word in each.split(","))


def as_day(day: date | str | None) -> date | None:
    try:
        return None if day is None else date.fromisoformat(str(day)[:10])
    except ValueError:
        raise SettingError(f"Give a day as in 2014-01-16, not '{day}'.") from None

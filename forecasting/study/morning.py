"""The morning's run: add files and weather, forecast, and issue, as one change to the study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.data.feeds.server import FeedError
from forecasting.outlook.forecast import Forecast
from forecasting.study.briefing import Briefing
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import Fetch, fetch
from forecasting.study.file import StudyFile
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class Intake:
    """The files and the weather that a morning brings, to one series or to a fleet."""

    study: Study  # to forecast from; its choices and file options hold for this run alone
    with_files: Study  # as it was opened, with the files added and nothing else changed
    files: NewFiles
    fetched: Fetch
    notes: tuple[str, ...]  # on what the files and the fetch added

    @classmethod
    def of(cls, study: Study, choices: Choices, files: NewFiles, progress: Progress) -> Self:
        with_files, notes = files.added_to(study, once=True)
        study = choices.applied_to(files.reread(with_files))
        fetched = _fetch(study, choices.places, progress)
        return cls(fetched.added_to(study), with_files, files, fetched, (*notes, *fetched.notes))

    def save(self, file: StudyFile, forecast: Forecast, issue: Callable[[Study], Study]) -> bool:
        """Keep the rows and `issue` the forecasts, beside whatever others have saved meanwhile."""

        def change(study: Study) -> Study:
            if study.is_fleet and _is_unchanged(study, since=self.with_files):
                study = self.with_files  # a fleet's files are slow to read a second time
            else:
                study, _ = self.files.added_to(study, once=True)
            if self.fetched.places == study.places:  # any others were for this run alone
                study = self.fetched.added_to(study)
            return issue(study)

        steps = [self.files.action] if self.files.uploads else []
        steps += [] if forecast.request.day else [issuing(forecast)]
        return bool(steps) and file.update(change, "; ".join(steps)).changed


@dataclass(frozen=True, eq=False)
class Morning:
    """One series' forecasts, made but not yet issued."""

    briefing: Briefing
    failures: Mapping[str, str]  # by method
    intake: Intake

    def with_kept_scenarios(self) -> Briefing:
        """A study's own scenarios are shown, but add no rows to a file that programs may read."""
        shown = replace(self.briefing, scenarios=self.briefing.study.scenarios)
        _ = shown.outcomes  # one that does not suit the data stops before anything is written
        return shown

    def issue(self, file: StudyFile, reason: str = "") -> bool:
        """False if the file held all this already."""

        def with_outlooks(study: Study) -> Study:
            study = study.on(self.briefing.study.data.name) if study.is_fleet else study
            for outlook in self.briefing.outlooks:
                study = study.with_outlook(outlook, reason)
            return study

        return self.intake.save(file, self.briefing.outlooks[0], with_outlooks)


def file_to_issue_in(
    file: StudyFile | None,
    files: NewFiles,
    choices: Choices,
    edit: Mapping[str, float] | None = None,
    reason: str = "",
) -> StudyFile | None:
    """The study's file, checked before any work, if the run will change it."""
    if file is None or (choices.request.get("day") and not files.uploads):
        return None
    file.check_writable()
    if edit and not reason.strip():
        raise SettingError("An edit is issued with its reason. Give --reason.")
    return file


def issuing(forecast: Forecast) -> str:
    """The line in the study's list of changes."""
    return f"Issue the forecast from {forecast.times[0]:%d %b %Y %H:%M}"


def _is_unchanged(study: Study, since: Study) -> bool:
    """A page that keeps a comparison amends the last revision, whose id then stays the same."""
    return study.revision == since.revision and all(
        series.comparison is since.series[name].comparison for name, series in study.series.items()
    )


def _fetch(study: Study, places: Sequence[str], progress: Progress) -> Fetch:
    """No fault of the service stops a morning. A past day's replay fetches only if asked to."""
    if study.request.day and not places:
        return Fetch(study.places)
    try:
        return fetch(study, places, progress)
    except FeedError as error:
        return Fetch(study.places, failure=f"The place could not be looked up. {error}")

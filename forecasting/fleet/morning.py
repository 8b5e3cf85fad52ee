"""A fleet's morning run: add files and weather, forecast every series, and issue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from forecasting.core.errors import DataError
from forecasting.fleet.briefing import FleetBriefing
from forecasting.fleet.fleet import Fleet
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.runs import Runner
from forecasting.methods.bands import LEVELS
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import Fetch
from forecasting.study.file import StudyFile
from forecasting.study.morning import fetch_for_morning, issuing
from forecasting.study.sources import split
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class FleetMorning:
    """A morning's forecasts, made but not yet issued."""

    briefing: FleetBriefing
    files: NewFiles
    fetched: Fetch
    notes: tuple[str, ...]  # on what the files and the fetch added
    with_rows: Study | None  # the study as opened, with the files added and nothing else changed

    def with_kept_scenarios(self) -> FleetBriefing:
        """A study's own scenarios are shown, but add no rows to a file that programs may read."""
        return replace(self.briefing, scenarios=self.briefing.study.scenarios)

    def issue(self, file: StudyFile) -> bool:
        """Keep the rows and the forecasts, beside whatever others have saved meanwhile."""

        def change(study: Study) -> Study:
            if self.with_rows and self.with_rows.revision == study.revision:
                study = self.with_rows
            else:
                study = self.files.added_to(study, once=True)[0]
            if self.fetched.places == study.places:  # any others were for this run alone
                study = self.fetched.added_to(study)
            return with_issued(study, self.briefing.outlooks)

        leader = self.briefing.leader
        steps = [self.files.action] if self.files.uploads else []
        steps += [] if leader.request.day else [issuing(leader)]
        return bool(steps) and file.update(change, "; ".join(steps)).changed


def forecast_fleet(
    study: Study,
    choices: Choices,
    runner: Runner,
    files: NewFiles | None = None,
    levels: Iterable[float] = LEVELS,
) -> FleetMorning:
    """Add the files and forecast. The choices and the file options hold for this run alone."""
    files, levels = files or NewFiles(), tuple(levels)
    seen, notes = files.seen_with(study)
    typed = files.options.model_dump(exclude_unset=True, exclude={"series"})
    is_plain = not (split(typed)[0] if files.uploads else typed)
    study = choices.applied_to(seen)
    fetched = fetch_for_morning(study, choices.places, runner.progress)
    study = fetched.added_to(study)
    outlooks = Fleet.of(study).outlooks(
        choices.variants(study),
        study.request,
        runner,
        levels=levels,
        scenarios=study.scenarios,
        fetch_failure=fetched.failure,
    )
    if not any(outlook.own for outlook in outlooks):
        name, why = next(iter(outlooks[0].failures.items()))
        raise DataError(f"No series could be forecast. {name}: {why}")
    briefing = FleetBriefing(study, outlooks, choices.scenarios, levels)
    return FleetMorning(
        briefing, files, fetched, (*notes, *fetched.notes), seen if is_plain else None
    )


def with_issued(study: Study, outlooks: Sequence[FleetOutlook]) -> Study:
    """Each series' forecast, kept in its own track record."""

    def issue(one: Study) -> Study:
        for outlook in outlooks:
            if made := outlook.forecasts.get(one.data.name):
                one = one.with_outlook(made)
        return one

    return study.for_each(issue)

"""A fleet's morning run: add files and weather, forecast every series, and issue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from forecasting.fleet.briefing import FleetBriefing
from forecasting.fleet.fleet import Fleet
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.ranking import nothing_forecast
from forecasting.fleet.runs import Runner
from forecasting.methods.bands import LEVELS
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.file import StudyFile
from forecasting.study.morning import Intake
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class FleetMorning:
    """Every series' forecasts, made but not yet issued."""

    briefing: FleetBriefing
    intake: Intake

    def with_kept_scenarios(self) -> FleetBriefing:
        """A study's own scenarios are shown, but add no rows to a file that programs may read."""
        return replace(self.briefing, scenarios=self.briefing.study.scenarios)

    def issue(self, file: StudyFile) -> bool:
        """False if the file held all this already."""
        issue = partial(with_issued, outlooks=self.briefing.outlooks)
        return self.intake.save(file, self.briefing.representative, issue)


def forecast_fleet(
    study: Study,
    choices: Choices,
    runner: Runner,
    files: NewFiles | None = None,
    levels: Iterable[float] = LEVELS,
) -> FleetMorning:
    """Add the files and forecast. The choices and the file options hold for this run alone."""
    intake = Intake.of(study, choices, files or NewFiles(), runner.progress)
    study, levels = intake.study, tuple(levels)
    outlooks = Fleet.of(study).outlooks(
        choices.variants(study),
        study.request,
        runner,
        levels=levels,
        scenarios=study.scenarios,
        fetch_failure=intake.fetched.failure,
    )
    briefing = FleetBriefing(study, outlooks, choices.scenarios, levels)
    if not briefing.first.own:
        raise nothing_forecast(briefing.failures)
    return FleetMorning(briefing, intake)


def with_issued(study: Study, outlooks: Sequence[FleetOutlook]) -> Study:
    """Each series' forecast, kept in its own track record."""

    def issue(one: Study) -> Study:
        for outlook in outlooks:
            if made := outlook.forecasts.get(one.data.name):
                one = one.with_outlook(made)
        return one

    return study.for_each(issue)

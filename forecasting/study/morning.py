"""The morning's run: add files and weather, forecast, and issue, as one change to the study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError, explain
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.server import FeedError
from forecasting.methods.bands import LEVELS
from forecasting.methods.contract import Plain
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook, outlook
from forecasting.outlook.request import Request
from forecasting.outlook.warm_start import WarmStart
from forecasting.study.briefing import Briefing
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import Fetch, fetch
from forecasting.study.file import StudyFile
from forecasting.study.study import Study

# An outlook by each method that gives one, and why each of the others did not.
type Outlooks = tuple[list[Outlook], dict[str, str]]


@dataclass(frozen=True, eq=False)
class Morning:
    """A morning's forecasts, made but not yet issued."""

    briefing: Briefing
    failures: Mapping[str, str]
    files: NewFiles
    fetched: Fetch
    notes: tuple[str, ...]  # on what the files and the fetch added

    def with_kept_scenarios(self) -> Briefing:
        """A study's own scenarios are shown, but add no rows to a file that programs may read."""
        shown = replace(self.briefing, scenarios=self.briefing.study.scenarios)
        _ = shown.outcomes  # one that does not suit the data stops before anything is written
        return shown

    def issue(self, file: StudyFile, reason: str = "") -> bool:
        """Keep the rows and the forecasts, beside whatever others have saved meanwhile."""

        def change(study: Study) -> Study:
            study, _ = self.files.added_to(study, once=True)
            if self.fetched.places == study.places:  # any others were for this run alone
                study = self.fetched.added_to(study)
            study = study.on(self.briefing.study.data.name) if study.is_fleet else study
            for made in self.briefing.outlooks:
                study = study.with_outlook(made, reason)
            return study

        first = self.briefing.outlooks[0]
        steps = [self.files.action] if self.files.uploads else []
        steps += [] if first.request.day else [issuing(first)]
        return bool(steps) and file.update(change, "; ".join(steps)).changed


def forecast(
    study: Study,
    choices: Choices,
    backend: Backend,
    files: NewFiles | None = None,
    *,
    edit: Mapping[str, float] | None = None,
    levels: tuple[float, ...] = LEVELS,
    progress: Progress = silent,
    make: Callable[[Study, Sequence[Variant], Backend, Progress], Outlooks] | None = None,
) -> Morning:
    """Add the files and forecast. The choices and the file options hold for this run alone.

    `make` takes the place of `own_outlooks`.
    """
    files = files or NewFiles()
    study, notes = files.seen_with(study)
    study = choices.applied_to(study)
    fetched = fetch_for_morning(study, choices.places, progress)
    study, notes = fetched.added_to(study), (*notes, *fetched.notes)
    outlooks, failures = (make or own_outlooks)(study, choices.variants(study), backend, progress)
    outlooks = [made.edited(edit) if edit else made for made in outlooks]
    if why := fetched.failure:
        outlooks = [replace(o, notices=(why, *o.notices), fetch_failed=True) for o in outlooks]
    briefing = Briefing(study, outlooks, choices.scenarios, levels)
    return Morning(briefing, failures, files, fetched, notes)


def issuing(made: Forecast) -> str:
    return f"Issue the forecast from {made.times[0]:%d %b %Y %H:%M}"


def fetch_for_morning(study: Study, places: Sequence[str], progress: Progress) -> Fetch:
    """No fault of the service stops a morning. A past day's replay fetches only if asked to."""
    if study.request.day and not places:
        return Fetch(study.places)
    try:
        return fetch(study, places, progress)
    except FeedError as error:
        return Fetch(study.places, failure=f"The place could not be looked up. {error}")


def own_outlooks(
    study: Study,
    variants: Sequence[Variant],
    backend: Backend,
    progress: Progress,
    tuned: Mapping[str, Plain] | None = None,
) -> Outlooks:
    """`tuned` says where each method's tuning starts."""
    tuned = tuned or {}
    if len(variants) == 1 and not any(tuned.values()):  # not worth starting a worker
        return [study.outlook(variants[0], progress=progress)], {}
    attempt = partial(_attempt, study.data, study.request, study.starts_for(study.request), tuned)
    results = list(backend.watch(attempt, variants, progress))
    failures = {v.name: r for v, r in zip(variants, results, strict=True) if isinstance(r, str)}
    if len(failures) == len(variants):
        raise LoadscopeError(" ".join(f"{name}: {why}" for name, why in failures.items()))
    return [result for result in results if isinstance(result, Outlook)], failures


def _attempt(
    data: Dataset,
    request: Request,
    starts: Sequence[WarmStart],
    tuned: Mapping[str, Plain],
    variant: Variant,
    progress: Progress = silent,
) -> Outlook | str:
    try:
        return outlook(
            data, variant, request, starts, tuned=tuned.get(variant.name), progress=progress
        )
    except Exception as error:
        return explain(error)

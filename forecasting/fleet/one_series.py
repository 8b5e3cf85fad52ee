"""One series' outlook as its fleet forecasts it, so that a series has one forecast everywhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError, explain
from forecasting.core.progress import Progress, silent
from forecasting.fleet.fleet import Fleet
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.runs import Runner
from forecasting.fleet.sharing import with_priors
from forecasting.fleet.tasks import Forecasting
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.request import origin_and_schedule
from forecasting.study.briefing import Briefing
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.morning import Intake, Morning
from forecasting.study.outlook_job import OutlookJob
from forecasting.study.study import Study


def forecast_series(
    study: Study,
    choices: Choices,
    backend: Backend,
    files: NewFiles,
    *,
    edit: Mapping[str, float],
    levels: tuple[float, ...],
    progress: Progress,
) -> Morning:
    """The morning's run for the series that the study is on, in a fleet or alone."""
    intake = Intake.of(study, choices, files, progress)
    study = intake.study
    outlooks, failures = series_outlooks(study, choices.variants(study), backend, levels, progress)
    if edit:
        outlooks = [outlook.edited(edit) for outlook in outlooks]
    if why := intake.fetched.failure:
        outlooks = [replace(o, notices=(why, *o.notices), fetch_failed=True) for o in outlooks]
    return Morning(Briefing(study, outlooks, choices.scenarios, levels), failures, intake)


def series_outlooks(
    study: Study,
    variants: Sequence[Variant],
    backend: Backend,
    levels: tuple[float, ...] = LEVELS,
    progress: Progress = silent,
) -> tuple[list[Outlook], dict[str, str]]:
    """An outlook by each method that gives one, and why each of the others did not."""

    def whole(variant: Variant) -> FleetOutlook:
        runner = Runner(backend, progress=progress)
        return Fleet.of(study).outlooks([variant], study.request, runner, levels=levels)[0]

    jobs = [outlook_job(study, variant, backend, partial(whole, variant)) for variant in variants]
    if len(jobs) == 1:  # not worth starting a worker
        return [jobs[0].completed(jobs[0].call(progress=progress))], {}
    outlooks, failures = [], {}
    results = backend.watch(_attempt, [job.call for job in jobs], progress)
    for job, result in zip(jobs, results, strict=True):
        if isinstance(result, str):
            failures[job.variant.name] = result
        else:
            outlooks.append(job.completed(result))
    if not outlooks:
        raise LoadscopeError(" ".join(f"{name}: {why}" for name, why in failures.items()))
    return outlooks, failures


def outlook_job(
    study: Study, variant: Variant, backend: Backend, whole: Callable[[], FleetOutlook]
) -> OutlookJob:
    """With what the other series add. The `whole` fleet is run only if it has a total."""
    if not study.is_fleet:
        return OutlookJob(study, variant)
    fleet, data, request = Fleet.of(study), study.data, study.request
    if fleet.schedule(data, request) != origin_and_schedule(data, request):
        notice = (
            f"The load of most series ends on {fleet.until:%d %b at %H:%M}, and the fleet is "
            "forecast from there. This forecast starts where the series' own load ends"
        )
        notice += ", and is not reconciled." if fleet.total else "."
        return OutlookJob(study, variant, notices=(notice,))
    if fleet.total:
        outlook = whole()
        reconciled = outlook.forecasts.get(data.name) if outlook.is_reconciled else None
        return OutlookJob(study, variant, outlook.priors[data.name], reconciled)
    jobs = with_priors(fleet.jobs(request), Forecasting([variant], request, fleet.until), backend)
    return OutlookJob(study, variant, jobs[data.name].prior(variant))


def _attempt(call: Callable[..., Outlook], progress: Progress = silent) -> Outlook | str:
    try:
        return call(progress=progress)
    except Exception as error:
        return explain(error)

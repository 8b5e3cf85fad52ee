"""One series' outlook as its fleet forecasts it, so that a series has one forecast everywhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from forecasting.core.backends import Backend
from forecasting.core.progress import Progress
from forecasting.fleet.fleet import Fleet
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.runs import Runner
from forecasting.fleet.sharing import with_lessons
from forecasting.fleet.tasks import Forecasting
from forecasting.methods.contract import Plain
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.request import origin_and_schedule
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.morning import Morning, Outlooks, forecast, own_outlooks
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class FromFleet:
    """What the other series add to the forecast of one."""

    tuned: Plain = field(default_factory=dict)  # where its tuning starts
    reconciled: Forecast | None = None
    notices: tuple[str, ...] = ()

    def applied_to(self, own: Outlook) -> Outlook:
        return replace(own, reconciled=self.reconciled, notices=(*self.notices, *own.notices))


def from_fleet(
    study: Study, variant: Variant, backend: Backend, whole: Callable[[], FleetOutlook]
) -> FromFleet:
    """For the series that the study is on. The `whole` fleet is run only if it has a total."""
    fleet, data, request = Fleet.of(study), study.data, study.request
    if fleet.schedule(data, request) != origin_and_schedule(data, request):
        notice = (
            f"The load of most series ends on {fleet.until:%d %b at %H:%M}, and the fleet is "
            "forecast from there. This forecast starts where the series' own load ends"
        )
        return FromFleet(notices=(notice + ", and is not reconciled" * bool(fleet.total) + ".",))
    jobs = with_lessons(fleet.jobs(request), Forecasting([variant], request, fleet.until), backend)
    tuned = jobs[data.name].tuned.get(variant.name, {})
    if fleet.total and (made := whole()).is_reconciled:
        return FromFleet(tuned, made.forecasts.get(data.name))
    return FromFleet(tuned)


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
    make = partial(outlooks_in_fleet, levels=levels)
    return forecast(
        study, choices, backend, files, edit=edit, levels=levels, progress=progress, make=make
    )


def outlooks_in_fleet(
    study: Study,
    variants: Sequence[Variant],
    backend: Backend,
    progress: Progress,
    *,
    levels: tuple[float, ...],
) -> Outlooks:
    """As `own_outlooks`, which is all that a study of one series needs."""
    if not study.is_fleet:
        return own_outlooks(study, variants, backend, progress)

    def whole(variant: Variant) -> FleetOutlook:
        runner = Runner(backend, progress=progress)
        return Fleet.of(study).outlooks([variant], study.request, runner, levels=levels)[0]

    added = {v.name: from_fleet(study, v, backend, partial(whole, v)) for v in variants}
    tuned = {name: each.tuned for name, each in added.items()}
    own, failures = own_outlooks(study, variants, backend, progress, tuned)
    return [added[made.variant.name].applied_to(made) for made in own], failures

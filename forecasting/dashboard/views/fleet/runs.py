"""The fleet's forecast, made by the pages' workers and kept for every user."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError
from forecasting.core.progress import Progress, silent
from forecasting.dashboard import jobs
from forecasting.dashboard.cache import RESULTS, fingerprint
from forecasting.dashboard.views.fleet.controls import possible_scenarios
from forecasting.fleet.fleet import Fleet
from forecasting.fleet.one_series import outlook_job
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.runs import Runner
from forecasting.fleet.tasks import model_inputs_key
from forecasting.methods.registry import Variant
from forecasting.study.outlook_job import OutlookJob
from forecasting.study.study import Study


class _Unfinished(Exception):
    """The page shows the progress, and asks again as each job ends."""


class _PageJobs(Backend):
    """Tasks become the scheduler's jobs, which take turns between users and can be stopped."""

    def __init__(self, slot: str) -> None:
        self._slot, self._rounds = slot, count()

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return self.watch(partial(_unwatched, function), list(tasks), silent)

    def watch[Task, Result](
        self, function: Callable[..., Result], tasks: Sequence[Task], progress: Progress
    ) -> Iterator[Result]:
        calls = {f"Batch {n}": partial(function, task) for n, task in enumerate(tasks, 1)}
        outcomes = jobs.run_all(f"{self._slot}-{next(self._rounds)}", calls)
        if outcomes.errors:
            raise LoadscopeError(next(iter(outcomes.errors.values())))
        if outcomes.pending:
            raise _Unfinished
        return iter(outcomes.results.values())


def outlook(study: Study) -> FleetOutlook | None:
    """None until it is ready."""
    with suppress(_Unfinished):
        return _whole(study, study.variant, _PageJobs("fleet-0"))
    return None


def for_one_series(study: Study, variant: Variant, place: int) -> OutlookJob | None:
    """None until it is ready. Each method on a page has a `place` of its own."""
    whole = partial(_whole, study, variant, _PageJobs(f"fleet-{place}"))
    with suppress(_Unfinished):
        return outlook_job(study, variant, _PageJobs(f"priors-{place}"), whole)
    return None


def _whole(study: Study, variant: Variant, backend: Backend) -> FleetOutlook:
    """The models answer the Fleet page's scenarios too, so that a what-if needs no run."""
    fleet, request = Fleet.of(study), study.request
    asked = [
        *{model_inputs_key(scenario): scenario for scenario in possible_scenarios(study)}.values()
    ]
    starts = [job.start_keys for job in fleet.jobs(request).values()]
    key = fingerprint((outlook, fleet.series, fleet.total, starts, variant, request, asked))
    return RESULTS.compute(
        key, lambda: fleet.outlooks([variant], request, Runner(backend), scenarios=asked)[0]
    )


def _unwatched[Task, Result](
    function: Callable[[Task], Result], task: Task, progress: Progress
) -> Result:
    return function(task)

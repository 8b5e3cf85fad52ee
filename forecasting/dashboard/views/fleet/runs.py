"""The fleet's forecast, made by the pages' workers and kept for every user."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError
from forecasting.core.progress import Progress, silent
from forecasting.dashboard import jobs
from forecasting.dashboard.cache import RESULTS, fingerprint
from forecasting.fleet.morning import fleet_of
from forecasting.fleet.outlook import FleetOutlook
from forecasting.fleet.runs import Runner
from forecasting.fleet.tasks import model_inputs_key
from forecasting.outlook.scenario import Scenario
from forecasting.study.study import Study


class _Unfinished(Exception):
    """The page shows the progress, and asks again as each job ends."""


class _PageJobs(Backend):
    """Tasks become the scheduler's jobs, which take turns between users and can be stopped."""

    def __init__(self) -> None:
        self._rounds = count()

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return self.watch(partial(_unwatched, function), list(tasks), silent)

    def watch[Task, Result](
        self, function: Callable[..., Result], tasks: Sequence[Task], progress: Progress
    ) -> Iterator[Result]:
        calls = {f"Batch {n}": partial(function, task) for n, task in enumerate(tasks, 1)}
        outcomes = jobs.run_all(f"fleet-{next(self._rounds)}", calls)
        if outcomes.errors:
            raise LoadscopeError(next(iter(outcomes.errors.values())))
        if outcomes.pending:
            raise _Unfinished
        return iter(outcomes.results.values())


def outlook(study: Study, scenarios: Sequence[Scenario]) -> FleetOutlook | None:
    """None until it is ready. The models answer the `scenarios` too, so a what-if needs no run."""
    fleet, variant, request = fleet_of(study), study.variant, study.request
    asked = [*{model_inputs_key(scenario): scenario for scenario in scenarios}.values()]
    starts = [job.start_keys for job in fleet.jobs(request).values()]
    key = fingerprint((outlook, fleet.series, fleet.total, starts, variant, request, asked))

    def run() -> FleetOutlook:
        return fleet.outlooks([variant], request, Runner(_PageJobs()), scenarios=asked)[0]

    try:
        return RESULTS.compute(key, run)
    except _Unfinished:
        return None


def _unwatched[Task, Result](
    function: Callable[[Task], Result], task: Task, progress: Progress
) -> Result:
    return function(task)

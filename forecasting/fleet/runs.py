"""The one way through which many series are run: pages, shell, Python, pool and Spark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from math import ceil

from forecasting.core.backends import Backend, Serial
from forecasting.core.progress import Progress, portion, silent
from forecasting.fleet.checkpoints import Checkpoints
from forecasting.fleet.tasks import Job, Result, Results, SeriesTask

BATCHES = 48  # enough to keep workers evenly busy, and few enough to cost nothing
LARGEST_BATCH = 32


@dataclass(frozen=True)
class Runner:
    """Where series are run, where finished ones are kept, and who watches."""

    backend: Backend = field(default_factory=Serial)
    checkpoints: Checkpoints | None = None
    progress: Progress = silent


def run_fleet[Kind: Result](
    jobs: Mapping[str, Job], task: SeriesTask[Kind], runner: Runner
) -> dict[str, Results[Kind]]:
    """Each series' results, in the order given. A bad series is reported; the rest finish."""
    kept = runner.checkpoints
    results = {
        name: saved for name, job in jobs.items() if kept and (saved := kept.load(task, job))
    }
    waiting = [name for name in jobs if name not in results]
    # The weather that the series of a batch share is sent to its worker once.
    size = min(ceil(len(waiting) / BATCHES), LARGEST_BATCH) or 1
    batches = list(batched(waiting, size, strict=False))
    tasks = [[jobs[name] for name in batch] for batch in batches]
    finished = runner.backend.watch(partial(_run_batch, task), tasks, runner.progress)
    for batch, made in zip(batches, finished, strict=True):
        for name, result in zip(batch, made, strict=True):
            results[name] = result
            if kept and not any(isinstance(each, str) for each in result.values()):
                kept.save(task, jobs[name], result)
    return {name: results[name] for name in jobs}


def _run_batch[Kind: Result](
    task: SeriesTask[Kind], jobs: Sequence[Job], progress: Progress = silent
) -> list[Results[Kind]]:
    return [
        task(job, portion(progress, done / len(jobs), (done + 1) / len(jobs)))
        for done, job in enumerate(jobs)
    ]

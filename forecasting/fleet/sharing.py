"""A series with a few weeks of history starts its tuning from what older series have learnt."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError
from forecasting.data.dataset import Dataset
from forecasting.data.stations import weighted
from forecasting.data.view import view_at
from forecasting.fleet.tasks import Job, SeriesTask
from forecasting.methods.contract import Plain, Teachable

YOUNG_DAYS = 84  # of observed load
TEACHER_DAYS = 182
MOST_TEACHERS = 6


def with_lessons(jobs: Mapping[str, Job], task: SeriesTask, backend: Backend) -> dict[str, Job]:
    """The teachers see nothing from the first origin of any pupil on."""
    starts = {name: start for name, job in jobs.items() if (start := _start(task, job))}
    pupils = [
        name
        for name, start in starts.items()
        if not jobs[name].warm_starts and _days_before(jobs[name].data, start) < YOUNG_DAYS
    ]
    if not pupils:
        return dict(jobs)
    cut = min(starts[name] for name in pupils)
    older = [job.data for job in jobs.values() if _days_before(job.data, cut) >= TEACHER_DAYS]
    teachers = older[:: -(-len(older) // MOST_TEACHERS) or 1]
    lessons = {}
    for variant in task.variants:
        if teachers and not variant.missing and isinstance(method := variant.method, Teachable):
            lessons[variant.name] = method.lesson(
                list(backend.map(partial(_tuned, method, cut), teachers))
            )
    return {**jobs, **{name: replace(jobs[name], tuned=lessons) for name in pupils}}


def _start(task: SeriesTask, job: Job) -> datetime | None:
    try:
        return task.earliest_origin(job.data)
    except LoadscopeError:  # its own run will say why
        return None


def _days_before(data: Dataset, time: datetime) -> float:
    return np.isfinite(data.load[: max(data.position(time), 0)]).sum() / data.slots


def _tuned(method: Teachable, cut: datetime, data: Dataset) -> Plain:
    origin = min(data.position(cut), data.end) // data.slots * data.slots
    with threadpool_limits(1):
        return method.learnt(view_at(weighted(data, origin), origin, data.slots))

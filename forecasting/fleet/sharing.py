"""A series with a short history starts its tuning from what a few others have learnt."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

import numpy as np

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError
from forecasting.core.threads import one_thread
from forecasting.data.dataset import Dataset
from forecasting.data.stations import weighted
from forecasting.data.view import view_at
from forecasting.fleet.tasks import Job, SeriesTask
from forecasting.methods.contract import Plain, Teachable

YOUNG_DAYS = 84  # of observed load
OLD_DAYS = 182  # a series with more is best tuned by itself
MOST_TEACHERS = 6
MANY = 24  # series that are not old; the steps that they save then pay for the teachers


def with_lessons(jobs: Mapping[str, Job], task: SeriesTask, backend: Backend) -> dict[str, Job]:
    """The teachers see nothing from the first origin of any pupil on."""
    new = {name: job.data for name, job in jobs.items() if not job.warm_starts}
    starts = {name: start for name, data in new.items() if (start := _start(task, data))}
    ages = {name: _days_before(new[name], start) for name, start in starts.items()}
    is_many = sum(age < OLD_DAYS for age in ages.values()) >= MANY
    pupils = [name for name, age in ages.items() if age < (OLD_DAYS if is_many else YOUNG_DAYS)]
    if not pupils:
        return dict(jobs)
    cut = min(starts[name] for name in pupils)
    days = [(_days_before(job.data, cut), job.data) for job in jobs.values()]
    older = [data for count, data in days if count >= OLD_DAYS]
    older = older or [data for count, data in days if is_many and count >= YOUNG_DAYS]
    teachers = older[:: -(-len(older) // MOST_TEACHERS) or 1]
    lessons: dict[str, Plain] = {}
    for variant in task.variants:
        if teachers and not variant.missing and isinstance(method := variant.method, Teachable):
            learnt = list(filter(None, backend.map(partial(_tuned, method, cut), teachers)))
            lessons |= {variant.name: method.lesson(learnt)} if learnt else {}
    return {**jobs, **{name: replace(jobs[name], tuned=lessons) for name in pupils}}


def _start(task: SeriesTask, data: Dataset) -> datetime | None:
    try:
        return task.earliest_origin(data)
    except LoadscopeError:  # its own run will say why
        return None


def _days_before(data: Dataset, time: datetime) -> float:
    return np.isfinite(data.load[: max(data.position(time), 0)]).sum() / data.slots


def _tuned(method: Teachable, cut: datetime, data: Dataset) -> Plain:
    origin = min(data.position(cut), data.end) // data.slots * data.slots
    with one_thread(), suppress(Exception):  # its own run will say why
        return method.learnt(view_at(weighted(data, origin), origin, data.slots))
    return {}

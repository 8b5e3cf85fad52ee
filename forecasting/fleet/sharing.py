"""A series with a short history starts its tuning from what a few others have learnt."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from math import ceil

import numpy as np

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError
from forecasting.core.threads import one_thread
from forecasting.data.dataset import Dataset
from forecasting.data.stations import weighted
from forecasting.data.view import view_at
from forecasting.fleet.tasks import Job, SeriesTask
from forecasting.methods.contract import Plain, Transferable

YOUNG_DAYS = 84  # of observed load
OLD_DAYS = 182  # a series with more is best tuned by itself
MOST_DONORS = 6
MANY = 24  # series that are not old; the steps that they save then pay for tuning the donors


def with_priors(jobs: Mapping[str, Job], task: SeriesTask, backend: Backend) -> dict[str, Job]:
    """The donors are tuned on nothing from the first origin of any recipient on."""
    new = {name: job.data for name, job in jobs.items() if not job.warm_starts}
    starts = {name: start for name, data in new.items() if (start := _start(task, data))}
    ages = {name: _days_before(new[name], start) for name, start in starts.items()}
    is_many = sum(age < OLD_DAYS for age in ages.values()) >= MANY
    recipients = [name for name, age in ages.items() if age < (OLD_DAYS if is_many else YOUNG_DAYS)]
    if not recipients:
        return dict(jobs)
    cut = min(starts[name] for name in recipients)
    donors = _donors([job.data for job in jobs.values()], cut, is_many=is_many)
    priors: dict[str, Plain] = {}
    for variant in task.variants:
        if donors and not variant.missing and isinstance(method := variant.method, Transferable):
            found = list(filter(None, backend.map(partial(_tuned, method, cut), donors)))
            if found:
                priors[variant.name] = method.pooled_prior(found)
    return {**jobs, **{name: replace(jobs[name], priors=priors) for name in recipients}}


def _donors(series: list[Dataset], cut: datetime, *, is_many: bool) -> list[Dataset]:
    """A few of the old series. Where none is old, many recipients lend from among themselves."""
    ages = [(_days_before(data, cut), data) for data in series]
    older = [data for age, data in ages if age >= OLD_DAYS]
    if is_many and not older:
        older = [data for age, data in ages if age >= YOUNG_DAYS]
    return older[:: ceil(len(older) / MOST_DONORS) or 1]


def _start(task: SeriesTask, data: Dataset) -> datetime | None:
    try:
        return task.earliest_origin(data)
    except LoadscopeError:  # its own run will say why
        return None


def _days_before(data: Dataset, time: datetime) -> float:
    return np.isfinite(data.load[: max(data.position(time), 0)]).sum() / data.slots


def _tuned(method: Transferable, cut: datetime, data: Dataset) -> Plain:
    origin = min(data.position(cut), data.end) // data.slots * data.slots
    with one_thread(), suppress(Exception):  # its own run will say why
        return method.tuned_prior(view_at(weighted(data, origin), origin, data.slots))
    return {}

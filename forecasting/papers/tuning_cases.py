"""The papers' tuning problems, made small enough to watch, each with the forecast that it leads to.

A window's last days are held out: no search and no fit sees them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.arrays import Array, Indices
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at
from forecasting.learners.base import (
    Examples,
    Holdout,
    Learner,
    Loss,
    mean_error,
    mean_squared_error,
    root_mean_squared_error,
)
from forecasting.learners.bp import BP
from forecasting.learners.forest import Forest
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.mkelm import MKELM
from forecasting.methods.local.model import LocalModel, tuning_groups
from forecasting.methods.local.states import Trajectory
from forecasting.optimizers.base import Objective
from forecasting.optimizers.space import Space
from forecasting.papers import material, paper_a, paper_a_searches, paper_b, paper_c_series
from forecasting.papers.experiment import Trial
from forecasting.papers.tasks import Task

MOST_HELD_OUT_DAYS = 7
MOST_ROWS = 700  # that the tuned learner is fitted to
SEARCH_ROWS = 130  # of those, to fit or to check a candidate: few enough to watch
MOST_TREES = 60
NEIGHBOURHOODS = 4

Tuned = Mapping[str, float | str]


@dataclass(frozen=True)
class Case:
    objective: Objective
    space: Space
    forecast: Callable[[Array | None], Array]  # of the held-out days; None asks for no tuning
    tuned: Callable[[Array], Tuned]


def first_held_out_day(data: Dataset) -> int:
    return data.days - min(data.days // 4, MOST_HELD_OUT_DAYS)


def features(data: Dataset) -> Case:
    task = _day_ahead_task(data)
    names = np.array(task.train.inputs.names)

    def forecast(mask: Array | None) -> Array:
        kept = task if mask is None else task.columns(np.flatnonzero(mask))
        return kept.forecast(MKELM(), Trial())

    def tuned(mask: Array) -> Tuned:
        return {"features kept": ", ".join(names[mask > 0])}

    return Case(*paper_a_searches.subset_problem(task), forecast, tuned)


def kernel(data: Dataset) -> Case:
    return _learner_case(_day_ahead_task(data), MKELM(), root_mean_squared_error)


def weights(data: Dataset) -> Case:
    task = paper_b.task_for(data, np.arange(1, data.days), first_held_out_day(data) - 1)
    return _learner_case(task, BP(), mean_squared_error, validate=False)


def forest(data: Dataset) -> Case:
    hours, split = _hours(data, warm_up_days=1)
    load = material.filled_causally(data.admitted, data.cleaned.values, hours[split])
    lags = [*range(paper_c_series.LAGS, 0, -1), data.slots]
    table = np.column_stack([load[hours[:, None] - lags], hours % data.slots]).astype(float)
    task = Task.of(table, load[hours], split)
    return _learner_case(task, Forest(most_trees=MOST_TREES), mean_error)


def neighbourhoods(data: Dataset) -> Case:
    shape, learner = Shape(max(data.slots // 4, 1), 4, 30), LSSVR()
    days = range(first_held_out_day(data), data.days)
    views = [view_at(data, day * data.slots, data.slots) for day in days]
    groups = tuning_groups(Trajectory(views[0], data.days), shape)[:NEIGHBOURHOODS]
    space = learner.space(groups[0])

    def forecast(point: Array | None) -> Array:
        model = LocalModel(shape, learner if point is None else learner.at(point), "", {})
        return np.concatenate([model.predict(view) for view in views])

    return Case(learner.cross_validation(groups), space, forecast, space.named)


def _learner_case(task: Task, learner: Learner, loss: Loss, *, validate: bool = True) -> Case:
    train, check = map(_sample, task.validation if validate else (task.train, task.train))
    objective, space = learner.objective(Holdout(train, check, loss)), learner.space(train)

    def forecast(point: Array | None) -> Array:
        return task.forecast(learner if point is None else learner.at(point), Trial())

    return Case(objective, space, forecast, space.named)


def _sample(examples: Examples) -> Examples:
    return examples[np.random.default_rng(0).permutation(len(examples))[:SEARCH_ROWS]]


def _day_ahead_task(data: Dataset) -> Task:
    return paper_a.task_for(data, *_hours(data, warm_up_days=7))


def _hours(data: Dataset, *, warm_up_days: int) -> tuple[Indices, int]:
    """A sample of hours to learn from, then every held-out hour, and where the two meet."""
    cut = first_held_out_day(data) * data.slots
    sample = np.random.default_rng(0).permutation(np.arange(warm_up_days * data.slots, cut))
    learnt = np.sort(sample[:MOST_ROWS])
    return np.concatenate([learnt, np.arange(cut, len(data.load))]), len(learnt)

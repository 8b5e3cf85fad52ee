"""What the bees search in Paper A: each cluster's features and kernel, and how well they do."""

from dataclasses import dataclass

import numpy as np

from forecasting.analysis.density_peaks import DensityPeaksSettings, density_peaks
from forecasting.analysis.subset import SubsetSettings, subset, subset_objective
from forecasting.core import metrics
from forecasting.core.arrays import Array, Indices, Mask
from forecasting.learners.base import Learner, Resources, root_mean_squared_error
from forecasting.learners.mkelm import MKELM
from forecasting.optimizers.base import Objective
from forecasting.optimizers.bees import BeeColony, ImprovedBeeColony
from forecasting.optimizers.binary import MaskSpace
from forecasting.optimizers.search import minimize
from forecasting.optimizers.space import Space
from forecasting.optimizers.wolves import GreyWolves
from forecasting.papers.claims import Measure, gain
from forecasting.papers.exhibits import Chart, number_text
from forecasting.papers.experiment import Trial
from forecasting.papers.tasks import Task


@dataclass(frozen=True, eq=False)
class DayCluster:
    task: Task
    tested: Mask  # which of the month's test rows were routed here
    features: Indices
    machine: Learner


def subset_problem(task: Task) -> tuple[Objective, Space]:
    table = task.train.inputs.table
    cost = subset_objective(table, task.train.targets[:, 0], SubsetSettings())
    return lambda bits: cost(bits > 0), MaskSpace(table.shape[1])


def kernel_problem(task: Task, *, validate: bool = True) -> tuple[Objective, Space]:
    return task.problem(MKELM(), Resources(), root_mean_squared_error, validate=validate)


def colony(trial: Trial) -> ImprovedBeeColony:
    quick = ImprovedBeeColony(population=10, iterations=4)
    return trial.budget(full=ImprovedBeeColony(population=20, iterations=25), quick=quick)


def tuned_machine(task: Task, trial: Trial, *, validate: bool) -> Learner:
    """The one tuning rule, for a cluster's MKELM and for its unclustered rival."""
    return task.tune(MKELM(), colony(trial), trial, root_mean_squared_error, validate=validate)[0]


def fit_clusters(task: Task, trial: Trial, *, validate: bool) -> list[DayCluster]:
    found = density_peaks(task.train.inputs.table, DensityPeaksSettings(), seed=trial.seed)
    routes, clusters = found.route(task.test.table), []
    for label, part in enumerate(trial.split(found.count)):
        own = task.rows(found.labels == label, routes == label)
        table, target = own.train.inputs.table, own.train.targets[:, 0]
        features = subset(
            table, target, SubsetSettings(optimizer=colony(trial)), seed=trial.seed
        ).selected
        machine = tuned_machine(own.columns(features), part, validate=validate)
        clusters.append(DayCluster(own, routes == label, features, machine))
    return clusters


def race(name: str, objective: Objective, space: Space, trial: Trial) -> tuple[Measure, Chart]:
    """IABC's leads in the mean of the convergence curve, which rewards both speed and depth."""
    size, budget = trial.budget(full=(20, 600), quick=(10, 80))
    rivals = {"IABC": ImprovedBeeColony, "ABC": BeeColony, "IGWO": GreyWolves}
    curves = {
        label: minimize(
            kind(population=size),
            objective,
            space,
            seed=trial.seed,
            evaluations=budget,
            progress=part.progress,
        ).curve[size - 1 :]
        for (label, kind), part in zip(rivals.items(), trial.split(3), strict=True)
    }
    ends = ", ".join(f"{label} {number_text(curve[-1])}" for label, curve in curves.items())
    chart = Chart(
        f"Three optimisers on one cluster's {name}",
        "Evaluations",
        "Least cost so far (scaled)",
        np.arange(size, budget + 1),
        curves,
        f"The costs after {budget:,} evaluations are {ends}.",
        log_y=True,
    )
    means = {label: float(curve.mean()) for label, curve in curves.items()}
    leads = {f"against {rival}": gain(means["IABC"], means[rival]) for rival in ("ABC", "IGWO")}
    return leads, chart


def feature_counts(cluster: DayCluster, actual: Array, trial: Trial) -> tuple[float, Chart]:
    """Errors as features are added, the chosen ones first, each time the one that helps most."""
    objective, space = subset_problem(cluster.task)
    order: list[int] = []
    while len(order) < len(space):
        mask = np.isin(np.arange(len(space)), order)
        left = np.setdiff1d(cluster.features, order)
        left = left if len(left) else np.flatnonzero(~mask)
        order.append(int(left[objective(mask + np.eye(len(space))[left]).argmin()]))
    counts, chosen = np.arange(1, len(order) + 1), len(cluster.features)
    tasks = (cluster.task.columns(np.array(order[:count])) for count in counts)
    forecasts = [task.forecast(cluster.machine, trial) for task in tasks]
    rmse, mae = (
        np.array([f(actual, each) for each in forecasts]) for f in (metrics.rmse, metrics.mae)
    )
    saved = gain(rmse[chosen - 1 :].min(), rmse[chosen - 1])
    chart = Chart(
        "Test error against the number of features, in one cluster",
        "Features",
        "Error (share of the largest)",
        counts,
        {"RMSE": rmse / (rmse.max() or 1), "MAE": mae / (mae.max() or 1)},
        f"The bees kept {chosen} of {len(order)} features; adding more saves at most "
        f"{saved:.1f}% of the RMSE.",
    )
    return saved, chart

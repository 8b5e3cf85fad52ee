"""Paper D's four local models: how each is tuned, and how it forecasts a day."""

import time
from dataclasses import dataclass, replace

import numpy as np

from forecasting.analysis.phase_space.attractor import Attractor
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.neighbours import DIMENSIONS, Choice
from forecasting.core import metrics
from forecasting.core.arrays import Array, Indices
from forecasting.data.dataset import Dataset
from forecasting.learners.base import mean_squared_error
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.svr import SVR
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.blind import GridSearch
from forecasting.optimizers.particles import ChaoticSwarm, ParticleSwarm
from forecasting.optimizers.search import Stall, minimize
from forecasting.optimizers.space import Dimension, Space
from forecasting.papers.experiment import Trial

BOUNDS = Space((Dimension("penalty", 2, 1000, log=True), Dimension("width", 0.01, 10, log=True)))
SYSTEM, PSO, GRID, PLAIN_SVR = "ACPSO-LSSVR", "PSO-LSSVR", "Grid LSSVR", "ACPSO-SVR"
UNTRACKED = "ACPSO-LSSVR, plain neighbours"
# The paper ends its search at a threshold, and does not give its value. Both swarms get this one.
THRESHOLD = Stall(share=1e-3, iterations=10)


class ScaledLoad:
    """The load, scaled to 0..1 on the training days."""

    def __init__(self, data: Dataset, train: range) -> None:
        self.data, self.slots = data, data.slots
        training = data.cleaned.values[: len(train) * data.slots]
        self.low, self.span = training.min(), np.ptp(training) or 1.0
        self.scaled = (data.cleaned.values - self.low) / self.span

    def attractor(self, day: int, shape: Shape) -> Attractor:
        return Attractor(self.scaled[: day * self.slots], shape)

    def positions(self, days: range) -> Indices:
        return (np.array(days)[:, None] * self.slots + np.arange(self.slots)).ravel()


@dataclass(frozen=True, eq=False)
class TimedForecast:
    forecast: Array
    seconds: float  # of CPU time, for tuning and forecasting
    evaluations: float  # a day


@dataclass(frozen=True)
class DelayModel:
    shape: Shape
    learner: LSSVR | SVR
    optimizer: Optimizer
    stall: Stall | None = None

    def run(self, series: ScaledLoad, days: range, trial: Trial) -> TimedForecast:
        """Each day, tune on the neighbours of the state at midnight, then recurse."""
        started, issued, evaluations = time.process_time(), list[Array](), 0
        for day in days:
            trial.progress(len(issued) / len(days), "Forecasting each day")
            attractor = series.attractor(day, self.shape)
            near = attractor.examples(attractor.latest(attractor.series))
            objective = self.learner.cross_validation([near], loss=mean_squared_error)
            seed = trial.seed * series.data.days + day
            optimum = minimize(self.optimizer, objective, BOUNDS, seed=seed, stall=self.stall)
            issued.append(attractor.forecast(self.learner.at(optimum.x), series.slots))
            evaluations += optimum.evaluations
        forecast = series.low + series.span * np.concatenate(issued)
        return TimedForecast(forecast, time.process_time() - started, evaluations / len(days))


def dimension_errors(series: ScaledLoad, shape: Shape, days: range, trial: Trial) -> Choice:
    """Tuned by the grid, so that the choice favours no swarm and is the same for every seed."""
    actual, scores = series.data.actual[series.positions(days)], []
    for dimension, part in trial.each(DIMENSIONS):
        model = DelayModel(replace(shape, dimension=dimension), LSSVR(), _grid(trial))
        scores.append(metrics.mse(actual, model.run(series, days, part).forecast))
    return Choice(tuple(DIMENSIONS), tuple(scores))


def race(series: ScaledLoad, shape: Shape, days: range, trial: Trial) -> dict[str, TimedForecast]:
    swarm = trial.budget(full={}, quick={"population": 6, "iterations": 3})
    system = DelayModel(shape, LSSVR(), ChaoticSwarm().changed(swarm), THRESHOLD)
    models = {
        SYSTEM: system,
        PSO: replace(system, optimizer=ParticleSwarm().changed(swarm)),
        GRID: DelayModel(shape, LSSVR(), _grid(trial)),
        PLAIN_SVR: replace(system, learner=SVR()),
        UNTRACKED: replace(system, shape=replace(shape, trace=0)),
    }
    series.attractor(days.start, shape).forecast(SVR(), 1)  # loading a library is not SVR's cost
    return {name: models[name].run(series, days, part) for name, part in trial.each(models)}


def _grid(trial: Trial) -> GridSearch:
    return trial.budget(full=GridSearch(), quick=GridSearch(population=8, iterations=8))

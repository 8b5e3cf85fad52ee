"""Paper C's bat search, against a scikit-learn fit for each candidate.

python -m benchmarks.forest
"""

import time
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.ensemble import RandomForestRegressor

from benchmarks.report import Measurement, show
from forecasting.core.arrays import Array
from forecasting.data.samples import load_sample
from forecasting.learners.base import Examples, Holdout, Inputs, Learner, Resources
from forecasting.learners.forest import Forest
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.search import minimize
from forecasting.optimizers.space import Space

ROWS, CHECKED, LAGS, SAMPLED, SEEDS = 480, 96, 10, 20, 100


class Watched(Space):
    """Keeps every point that a search decodes: its candidates, then its answer."""

    def __init__(self, space: Space) -> None:
        super().__init__(space.dimensions)
        self.points: list[Array] = []

    def decode(self, unit: Array) -> Array:
        self.points.append(super().decode(unit))
        return self.points[-1]


def paper_sized_rows() -> tuple[Examples, Examples]:
    windows = sliding_window_view(load_sample("victoria").cleaned.values, LAGS + 1)[-ROWS:]
    examples = Examples(Inputs.of(windows[:, :-1]), windows[:, -1:])
    return examples[:-CHECKED], examples[-CHECKED:]


def scikit_learn_cost(train: Examples, check: Examples, point: Array, seed: int = 0) -> float:
    forest = RandomForestRegressor(int(point[0]), max_features=int(point[1]), random_state=seed)
    forest.fit(train.inputs.table, train.targets[:, 0])
    return float(np.abs(forest.predict(check.inputs.table) - check.targets[:, 0]).mean())


def measure() -> Iterator[Measurement]:
    train, check = paper_sized_rows()
    space, objective = Forest().space(train), Forest().objective(Holdout(train, check))
    started = time.process_time()
    minimize(Bats(), objective, space, seed=0)
    ours = time.process_time() - started

    tried = Watched(space)
    minimize(Bats(), objective, tried, seed=0)  # the same search again, now free
    candidates = np.vstack(tried.points[:-1])
    sample = np.random.default_rng(0).permutation(candidates)[:SAMPLED]
    started = time.process_time()
    for point in sample:
        scikit_learn_cost(train, check, point)
    theirs = (time.process_time() - started) * len(candidates) / SAMPLED
    counts = f"{len(candidates)} candidates, {len(np.unique(candidates, axis=0))} of them distinct"
    detail = f"{ours:.1f} CPU s against {theirs:.0f}; {counts}"
    yield Measurement("Bat search over a forest", theirs / ours, "x", at_least=50, detail=detail)
    costs, alone = objective(sample), Learner.objective(Forest(), Holdout(train, check))(sample)
    gap = np.abs(costs / alone - 1).max()
    yield Measurement("Largest relative gap from a forest grown alone", gap, at_most=1e-9)

    # The two draw other inputs from one seed, which moves an MAE by about 4%.
    point, seeds = np.array([30, LAGS // 3]), range(SEEDS)
    holdouts = [Holdout(train, check, resources=Resources(seed)) for seed in seeds]
    own = sum(Forest().objective(holdout)(point[None])[0] for holdout in holdouts)
    peer = sum(scikit_learn_cost(train, check, point, seed) for seed in seeds)
    yield Measurement(f"MAE over scikit-learn's, {SEEDS} seeds", own / peer, at_most=1.02)


if __name__ == "__main__":
    show(measure())

"""What every optimiser must do, whatever its rule."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecasting.core.errors import Cancelled, SettingError
from forecasting.optimizers.binary import minimize_mask
from forecasting.optimizers.catalog import OPTIMIZERS
from forecasting.optimizers.landscapes import FUNCTIONS, landscape
from forecasting.optimizers.search import minimize, search
from forecasting.optimizers.space import Dimension, Space

every_optimizer = pytest.mark.parametrize("kind", OPTIMIZERS)
MIXED = Space(
    [
        Dimension("plain", -3, 2),
        Dimension("log", 0.01, 1e5, log=True),
        Dimension("whole", 1, 7, integer=True),
        Dimension("fixed", 4, 4),
    ]
)


class Recorder:
    def __init__(self, objective=lambda points: np.sin(points).sum(axis=1)):
        self.objective, self.batches = objective, []

    def __call__(self, points):
        self.batches.append(points.copy())
        return self.objective(points)

    @property
    def points(self):
        return np.concatenate(self.batches)


@pytest.mark.parametrize("kind", sorted(set(OPTIMIZERS) - {"grid"}))
@pytest.mark.parametrize("budget", [1, 7, 60, 233])
def test_a_budget_is_spent_exactly_and_the_best_point_ever_is_kept(kind, budget):
    seen = Recorder()
    best = minimize(OPTIMIZERS[kind](iterations=1), seen, MIXED, seed=1, evaluations=budget)
    costs = seen.objective(seen.points)
    assert len(costs) == best.evaluations == budget
    np.testing.assert_array_equal(best.curve, np.minimum.accumulate(costs))
    np.testing.assert_array_equal(best.x, seen.points[costs.argmin()])


@every_optimizer
def test_points_keep_their_bounds_and_scales(kind):
    seen = Recorder(lambda points: -np.abs(points).sum(axis=1))  # drives to the corners
    minimize(OPTIMIZERS[kind](iterations=15), seen, MIXED, seed=0)
    assert (seen.points >= [-3, 0.01, 1, 4]).all()
    assert (seen.points <= [2, 1e5, 7, 4]).all()
    assert (seen.points[:, 2] % 1 == 0).all()


@every_optimizer
def test_a_seed_repeats_and_both_faces_of_the_loop_agree(kind):
    problem, optimizer = landscape("rastrigin", 3), OPTIMIZERS[kind](iterations=8)
    best = minimize(optimizer, problem, problem.space, seed=5)
    states = list(search(optimizer, problem, problem.space, seed=5))
    assert (states[-1].best_cost, states[-1].evaluations) == (best.cost, best.evaluations)
    assert [state.iteration for state in states] == list(range(8 if kind == "grid" else 9))
    assert all(len(state.roles) == len(state.positions) for state in states)
    assert not np.array_equal(states[0].positions[:3], states[-1].positions[:3])


@every_optimizer
def test_every_setting_changes_the_search(kind):
    def tried(optimizer):
        problem = landscape("sphere", 2)
        seen = Recorder(problem)
        minimize(optimizer, seen, problem.space, seed=0)
        return seen.points.tobytes()

    base = OPTIMIZERS[kind](iterations=25)
    for control in base.controls():
        values = [not control.value] if control.low is None else [control.low, control.high]
        others = (base.changed({control.path: value}) for value in values)
        assert any(tried(other) != tried(base) for other in others), control.path


@every_optimizer
@settings(max_examples=12, derandomize=True, deadline=None)
@given(data=st.data())
@pytest.mark.filterwarnings("error")
def test_no_settings_and_no_costs_break_a_search(kind, data):
    optimizer = OPTIMIZERS[kind]()
    ends = {
        c.path: data.draw(st.sampled_from([True, False] if c.low is None else [c.low, c.high]))
        for c in optimizer.controls()
    }
    awkward = data.draw(st.sampled_from([0.0, -5.0, np.nan, np.inf]))
    edge = data.draw(st.sampled_from([0.5, -1.0]))
    space = Space([Dimension("x", 0, 1)] * data.draw(st.sampled_from([1, 3])))
    seen = Recorder(lambda points: np.where(points[:, 0] > edge, awkward, points[:, 0]))
    best = minimize(optimizer.changed(ends), seen, space, seed=0, evaluations=450)
    assert np.isfinite(seen.points).all()
    assert np.isfinite(best.curve).all()


@pytest.mark.parametrize("kind", sorted(set(OPTIMIZERS) - {"grid", "random"}))
def test_every_swarm_beats_random_search(kind):
    problem = landscape("sphere", 10)
    swarm, blind = (
        minimize(OPTIMIZERS[name](), problem, problem.space, seed=0, evaluations=3000).cost
        for name in (kind, "random")
    )
    assert swarm < blind / 2


def test_whole_number_points_are_computed_once():
    seen, space = Recorder(), Space([Dimension("n", 1, 4, integer=True)] * 2)
    best = minimize(OPTIMIZERS["bat"](), seen, space, seed=0)
    assert best.evaluations == 20 * 101
    assert len(seen.points) == len(np.unique(seen.points, axis=0)) <= 16
    assert best.cost == seen.objective(seen.points).min()


def test_progress_sees_the_curve_grow_and_can_cancel():
    problem, reports = landscape("sphere", 2), []

    def progress(fraction, message="", partial=None):
        reports.append((fraction, len(partial)))
        if fraction >= 0.02:
            raise Cancelled

    with pytest.raises(Cancelled):
        minimize(OPTIMIZERS["pso"](), problem, problem.space, seed=0, progress=progress)
    assert reports == [(0, 1), (0.01, 2), (0.02, 3)]


def test_an_empty_budget_is_refused():
    with pytest.raises(SettingError, match="at least one"):
        minimize(OPTIMIZERS["pso"](), Recorder(), MIXED, seed=0, evaluations=0)


def test_scales_share_the_cube_fairly():
    points = MIXED.decode(np.linspace(0, 1, 701)[:, None].repeat(4, axis=1))
    assert points[100, 1] == pytest.approx(0.1)
    assert np.ptp(np.bincount(points[:, 2].astype(int))[1:]) <= 2
    assert MIXED.named(points[-1]) == {
        "plain": 2.0,
        "log": pytest.approx(1e5),
        "whole": 7,
        "fixed": 4,
    }


@every_optimizer
def test_no_mask_is_empty(kind):
    seen = Recorder(lambda masks: masks.sum(axis=1))
    best = minimize_mask(OPTIMIZERS[kind](iterations=20), seen, 5, seed=0)
    assert seen.points.dtype == bool
    assert seen.points.any(axis=1).all()
    assert best.cost == best.x.sum() == 1


@pytest.mark.parametrize("kind", ["abc", "iabc", "igwo"])
@pytest.mark.parametrize("seed", range(3))
def test_mask_search_matches_exhaustive_search(kind, seed):
    pairs = np.random.default_rng(seed).normal(size=(9, 9))

    def cost(masks):
        return ((masks @ pairs) * masks).sum(axis=1)

    every_mask = (np.arange(1, 512)[:, None] >> np.arange(9)) % 2 == 1
    best = minimize_mask(OPTIMIZERS[kind](), cost, 9, seed=seed, evaluations=1200)
    np.testing.assert_array_equal(best.x > 0, every_mask[cost(every_mask).argmin()])


@pytest.mark.parametrize(
    ("name", "offset", "expected"),
    [
        ("sphere", (1, 2), 5),
        ("rastrigin", (0.5, 1), 21.25),
        ("rosenbrock", (-2, 0), 4),
        ("ackley", (1, 1), 3.6253849),
    ],
)
def test_landscapes_have_their_textbook_values(name, offset, expected):
    problem = landscape(name, 2)
    assert problem(problem.minimum + np.array([(0, 0), offset])) == pytest.approx([0, expected])
    assert 0 < np.abs(problem.minimum).min() < FUNCTIONS[name][1]

"""Each optimiser's own rule, against its published equations."""

import numpy as np
import pytest

from forecasting.optimizers import bits
from forecasting.optimizers.base import Role
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.bees import BeeColony, ImprovedBeeColony
from forecasting.optimizers.blind import GridSearch
from forecasting.optimizers.fireflies import successive_moves
from forecasting.optimizers.glowworms import Glowworms, luciferin
from forecasting.optimizers.landscapes import landscape
from forecasting.optimizers.particles import (
    ChaoticSwarm,
    ParticleSwarm,
    grouped_inertia,
    logistic_orbit,
)
from forecasting.optimizers.search import minimize, search
from forecasting.optimizers.space import Dimension, Space
from forecasting.optimizers.wolves import GreyWolves

BOWL = landscape("sphere", 3)


def states(optimizer):
    return list(search(optimizer, BOWL, BOWL.space, seed=0))


def costs(state):
    return BOWL(BOWL.space.decode(state.positions))


def median_cost(optimizer, name):
    problem = landscape(name, 10)
    runs = (minimize(optimizer, problem, problem.space, seed=s, evaluations=6000) for s in range(5))
    return np.median([run.cost for run in runs])


def test_the_improved_colony_wins_on_a_bowl_and_loses_among_many_minima():
    assert (
        median_cost(ImprovedBeeColony(), "sphere")
        < 1e-18
        < median_cost(BeeColony(), "sphere")
        < 1e-6
    )
    assert median_cost(BeeColony(), "rastrigin") < 2 < median_cost(ImprovedBeeColony(), "rastrigin")


def test_employed_bees_give_way_to_onlookers():
    run = states(ImprovedBeeColony(opposition=False, patience=2))
    onlookers = [np.count_nonzero(run[t].roles == Role.ONLOOKER) for t in (1, 50, 100)]
    assert onlookers == [6, 15, 24]
    assert np.count_nonzero(run[1].roles == Role.GUIDED) == 12


@pytest.mark.parametrize("colony", [BeeColony, ImprovedBeeColony])
def test_scouts_never_give_up_the_best_source(colony):
    run = states(colony(patience=0.01, iterations=30))
    assert any(Role.SCOUT in state.roles for state in run)
    assert [costs(state).min() for state in run] == [state.best_cost for state in run]


def test_a_bit_move_copies_up_to_a_third_and_always_changes_something():
    rng, zeros = np.random.default_rng(0), np.zeros((500, 10))
    assert set(bits.copy_bits(rng, zeros, 1 - zeros).sum(axis=1)) == {1, 2, 3, 4}
    assert set(bits.copy_bits(rng, zeros, 1 - zeros, many=False).sum(axis=1)) == {1}
    assert set(bits.unstick(rng, 1 - zeros, 1 - zeros).sum(axis=1)) == {9}


@pytest.mark.parametrize("optimizer", [GreyWolves(iterations=20), Bats(iterations=20)])
def test_wolves_and_bats_never_take_a_worse_place(optimizer):
    history = np.array([costs(state) for state in states(optimizer)])
    assert (np.diff(history, axis=0) <= 0).all()
    assert (history[-1] < history[0]).mean() > 0.9


def test_steady_brightness_settles_luciferin_at_gain_over_decay():
    glow = np.array([5.0])
    for _ in range(60):
        glow = luciferin(glow, np.array([0.8]), decay=0.4)
    assert glow == pytest.approx(0.6 * 0.8 / 0.4)


def test_glowworms_move_as_a_plain_loop_over_the_equations_does():
    start, moved = states(Glowworms(sight=0.3, iterations=1))
    for worm, (place, radius) in enumerate(zip(start.positions, start.radii, strict=True)):
        distances = np.linalg.norm(start.positions - place, axis=1)
        near = np.flatnonzero((distances < radius) & (costs(start) < costs(start)[worm]))
        if len(near):
            best = near[costs(start)[near].argmin()]
            place = place + 0.028 * 3**0.5 * (start.positions[best] - place) / distances[best]
        assert moved.positions[worm] == pytest.approx(place)
        assert moved.radii[worm] == pytest.approx(min(radius, radius + 0.04 * (5 - len(near))))


def test_fireflies_move_as_one_step_after_another_does():
    rng = np.random.default_rng(0)
    flies, attraction, noise = rng.random((6, 2)), rng.random((6, 6)), rng.random((6, 6, 1))
    expected = flies.copy()
    for i, j in np.ndindex(6, 6):
        expected[i] += attraction[i, j] * (flies[j] - expected[i]) + noise[i, j]
    weights, kept = successive_moves(attraction)
    assert weights @ flies + (kept[..., None] * noise).sum(axis=1) == pytest.approx(expected)


def test_particles_keep_their_speed_limit():
    moves = np.diff([state.positions for state in states(ParticleSwarm(top_speed=0.05))], axis=0)
    assert np.abs(moves).max() == pytest.approx(0.05)


def test_the_chaotic_swarm_without_its_improvements_is_the_plain_one():
    plain = ChaoticSwarm(chaotic_start=False, chaotic_search=False, adaptive_inertia=False)
    np.testing.assert_array_equal(
        states(plain)[-1].positions, states(ParticleSwarm())[-1].positions
    )


def test_the_chaotic_swarm_stops_at_a_good_enough_cost():
    *_, before, last = states(ChaoticSwarm(good_enough=0.01))
    assert last.best_cost <= 0.01 < before.best_cost


def test_inertia_follows_a_particles_standing():
    # The average is 4, the better ones average 2, and so Delta is 2/4.
    inertia = grouped_inertia(np.array([0.0, 1, 3.5, 3.5, 12]), 0.8, 0.4)[:, 0]
    assert inertia == pytest.approx([0.4, 0.6, 0.8, 0.8, 1.5 - 1 / (1 + 1.5 / np.e)])
    assert grouped_inertia(np.full(3, 0.1), 0.8, 0.4)[:, 0] == pytest.approx(0.8)


def test_the_logistic_map():
    assert logistic_orbit(np.array([0.2]), 2)[:, 0] == pytest.approx([0.64, 0.9216])


@pytest.mark.parametrize(
    ("dimensions", "budget", "counts"),
    [(2, None, [20, 20]), (2, 50, [7, 7]), (3, 20, [3, 3, 2]), (70, 4, [2, 2] + [1] * 68)],
)
def test_the_grid_is_the_finest_that_fits(dimensions, budget, counts):
    space = Space([Dimension("x", 1, 100, log=True)] * dimensions)
    run = search(GridSearch(), lambda x: x[:, 0], space, seed=0, evaluations=budget)
    points = space.decode(np.concatenate([state.positions for state in run]))
    assert len(np.unique(points, axis=0)) == len(points) == np.prod(counts)
    assert [len(set(column)) for column in points.T] == counts
    assert np.unique(points[:, 0]) == pytest.approx(np.geomspace(1, 100, counts[0]))

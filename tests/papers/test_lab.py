"""The optimiser lab's problems, races, replays and figures."""

import numpy as np
import pytest

from forecasting.core.errors import HistoryError
from forecasting.dashboard.views.lab.lab_notes import NOTES
from forecasting.dashboard.views.lab.variants import changes_for
from forecasting.methods.registry import Variant
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.catalog import OPTIMIZERS, TITLES
from forecasting.papers import lab
from forecasting.papers.diagrams import FLOWS
from forecasting.papers.lab_forecast import BUDGETS
from forecasting.papers.problems import TUNING, Problem, methods_for, tuning_problem
from forecasting.reports.analysis.lab import bit_swap_chart, race_chart, race_table
from forecasting.reports.analysis.swarm import swarm_chart, swarm_table
from forecasting.reports.forecast.diagrams import diagram_chart
from tests.made_up import town


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_every_optimiser_is_explained_and_animated(kind):
    assert kind in TITLES.keys() & NOTES.keys()
    assert "repeat" in diagram_chart(FLOWS[kind])[1]
    replay = lab.replay(OPTIMIZERS[kind](iterations=3), Problem("sphere", 3), 0, (2, 0))
    frames = swarm_chart(replay)[0].to_dict()["frames"]
    star = frames[-1]["data"][-1]
    assert len(frames) == len(replay.states)
    assert [*star["x"], *star["y"]] == pytest.approx(replay.states[-1].best[[2, 0]], abs=1e-3)
    assert len(swarm_table(replay)) == sum(len(state.positions) for state in replay.states)


def test_the_terrain_lies_under_the_swarm():
    problem = Problem("sphere", 3)
    replay = lab.replay(OPTIMIZERS["iabc"](iterations=300), problem, 0, (2, 0))
    row, column = np.unravel_index(replay.terrain.argmin(), replay.terrain.shape)
    assert np.array([column, row]) / 80 == pytest.approx(replay.states[-1].best[[2, 0]], abs=0.01)
    assert (len(replay.states), replay.states[-1].iteration) == (lab.MOST_FRAMES, 300)


def test_a_changed_optimiser_races_its_defaults_and_random_search_on_one_budget():
    field = lab.entrants("bat", Bats(walk=0.01), ["grid", "bat"])
    assert list(field) == ["Bats, as set", "Bats", "Grid search", "Random search"]
    curves = {name: lab.race(each, Problem("sphere"), 500, 3) for name, each in field.items()}
    assert {runs.shape for runs in curves.values()} == {(3, 500)}
    assert np.array_equal(curves["Bats"][2], lab.race_seed(Bats(), Problem("sphere"), 500, 2))
    winner = race_table(curves).iloc[0]
    assert winner["Median"] == min(np.median(runs[:, -1]) for runs in curves.values())
    assert f"from {winner['Optimiser']};" in race_chart(curves, "Cost")[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", TUNING)
def test_a_tuning_problem_can_be_improved_on_and_carried_into_its_methods(name):
    problem = tuning_problem(name, town(20, 30), range(3, 17))
    (curve,) = lab.race(OPTIMIZERS["iabc"](population=8), problem, 100, 1)
    assert 0 < curve[-1] < curve[0] < 1e3
    for method in methods_for(name):
        for budget in (BUDGETS[0], BUDGETS[-1]):
            changes = changes_for(name, Bats(population=4, walk=0.3), budget)
            settings = Variant("mine", method, changes).method
            assert (settings.reduce if name == "subset" else settings).optimizer.walk == 0.3


def test_a_short_window_is_refused():
    with pytest.raises(HistoryError, match="14 days"):
        tuning_problem("mkelm", town(20), range(10))


@pytest.mark.parametrize("seed", range(1, 21))
def test_the_bit_swap_says_what_happened(seed):
    masks, copied = lab.bit_swap(12, seed)
    bee, guide, moved = masks.values()
    flipped = "flips" in bit_swap_chart(masks, copied)[1]
    assert np.count_nonzero(moved != np.where(copied, guide, bee)) == flipped
    assert (moved != bee).any()

"""Verdicts, tables over seeds, and the cutting and scaling that every experiment shares."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import DataError, HistoryError, SettingError
from forecasting.data.dataset import Factor
from forecasting.papers import material
from forecasting.papers.claims import Claim, gain, judge
from forecasting.papers.exhibits import PaperTable, over_seeds
from forecasting.papers.experiment import Material, Paper, TrialResult, run_paper
from forecasting.papers.tasks import Task
from tests.made_up import town

WINS = Claim("It wins", "by 5%", "gain")


@pytest.mark.parametrize(
    ("claim", "measures", "verdict"),
    [
        (WINS, [3, 1, -9], "reproduced"),
        (WINS, [30, -1], "not reproduced"),
        (WINS, [0, 0, 0], "not reproduced"),
        (WINS, [1, np.nan, 1], "not testable"),
        (WINS, ["no such factor"], "not testable"),
        (replace(WINS, above=2, at_most=3), [3, 3, 4], "reproduced"),
        (replace(WINS, above=2, at_most=3), [2, 3, 4], "not reproduced"),
        (replace(WINS, needs_own_data=True), [3, 3, 3], "not testable"),
    ],
)
def test_verdicts(claim, measures, verdict):
    assert judge(claim, measures, own_data=False).verdict == verdict


def test_a_finding_gives_the_median_and_the_range():
    finding = judge(replace(WINS, needs_own_data=True), [1.5, 1234.5678, -9], own_data=True)
    assert (finding.measured, finding.reason) == ("1.5 (-9 to 1,235)", "holds for 2 of 3 seeds")


def test_a_gain_is_against_the_best_rival():
    assert gain(75, 100, 300) == 25
    assert np.isnan(gain(1, 0))


def test_tables_are_merged_by_their_rows_labels():
    rows = [("a", 10.0, 2, "x", 0.5)], [("a", 12.0, 5, "y", 0.5)], [("a", 14.0, 3, "y", 0.5)]
    merged = over_seeds([PaperTable("", tuple("vwxyz"), each) for each in rows])
    assert merged.rows == [("a", "12.00 ± 2.00", "2 to 5", "y (2 of 3 seeds)", "0.5000")]


def count_seeds(data, trial):
    trial.progress(0.5)
    return TrialResult({"gain": trial.seed} | ({"leaky gain": 1} if trial.look_ahead else {}))


COUNTING = Paper(
    *"XXXXX", (), (WINS, Claim("", "", "leaky gain")), lambda data: Material(data, ""), count_seeds
)


@pytest.mark.parametrize(("backend", "bar"), [(None, [0.25, 0.5, 0.75, 1]), (Serial(), [0.5, 1])])
def test_each_seed_runs_once_and_a_claim_that_is_switched_off_is_left_out(backend, bar):
    seen = []
    options = {
        "look_ahead": False,
        "backend": backend,
        "progress": lambda done, *_: seen.append(done),
    }
    report = run_paper(COUNTING, town(7), seeds=2, first_seed=3, **options)
    assert [finding.values for finding in report.findings] == [(3, 4)]
    assert seen == bar


@pytest.mark.parametrize("options", [{"seeds": 0}, {"seeds": 101}, {"first_seed": -1}])
def test_impossible_seeds_are_refused(options):
    with pytest.raises(SettingError):
        run_paper(COUNTING, town(7), **options)


@pytest.mark.parametrize(("minutes", "expected"), [(5, 15), (10, 20), (15, 15), (60, 60)])
def test_fine_data_are_averaged_towards_the_papers_step(minutes, expected):
    data = town(3, minutes)
    coarse = material.coarsened(data, timedelta(minutes=15))
    assert coarse.step == timedelta(minutes=expected)
    assert coarse.load[1] == pytest.approx(data.load.reshape(len(coarse.load), -1)[1].mean())


def test_daily_data_and_short_data_are_refused():
    with pytest.raises(DataError, match="every hour"):
        material.coarsened(town(50, 1440), material.HOUR)
    with pytest.raises(HistoryError, match="needs 10 days"):
        material.usable_starts(town(9), 7, lead=3, test=1)


def test_a_span_may_not_end_in_a_missing_day():
    data = town(23)
    load = np.where(np.arange(len(data.load)) // 24 == 21, np.nan, data.load)
    assert material.usable_starts(replace(data, load=load), 19, lead=1, test=1) == [1, 2, 4]


def test_an_empty_column_is_lacking():
    data = town(3).with_factors({"damp": Factor(np.full(72, np.nan), kind="humidity")})
    wanted = {"humidity": ("humidity",), "price": ("price",)}
    assert material.lacking(data, wanted) == ("humidity",)


def test_gaps_among_the_test_steps_repeat_the_past():
    raw, cleaned = np.array([1, np.nan, np.nan, 7, np.nan, 9]), np.array([1.0, 3, 5, 7, 8, 9])
    assert material.as_known(raw, cleaned, 2).tolist() == [1, 3, 3, 7, 7, 9]


def test_only_the_training_rows_set_the_scale():
    table = np.array([[0.0, 5], [10, 5], [30, 9]])
    task = Task.of(table, np.array([100.0, 200, 900]), 2)
    assert task.test.table.tolist() == [[3, 0]]
    assert (task.low, task.span) == (100, 100)

"""Verdicts, tables over seeds, and the cutting and scaling that every experiment shares."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import DataError, HistoryError, SettingError
from forecasting.data.dataset import Factor
from forecasting.papers import material
from forecasting.papers.claims import Claim, Lead, gain, judge
from forecasting.papers.exhibits import PaperTable, over_seeds
from forecasting.papers.experiment import Material, Paper, Reading, TrialResult, run_paper
from forecasting.papers.scoring import Forecasts
from forecasting.papers.tasks import Task
from tests.made_up import town

WINS = Claim("It wins", "by 5%", "gain")
BEST = replace(WINS, superlative=True)


CLEAR, LOST, CLOSE, WILD = [12, 14, 13], [-12, -14, -13], [1, 2, 1.5], [40, 30, -25]


def cases(**by_case):
    return [dict(zip(by_case, seed, strict=True)) for seed in zip(*by_case.values(), strict=True)]


@pytest.mark.parametrize(
    ("claim", "measures", "verdict", "words"),
    [
        (WINS, CLEAR, "reproduced", "holds (3 of 3 seeds)"),
        (WINS, LOST, "not reproduced", "fails (3 of 3 seeds)"),
        (WINS, CLOSE, "inconclusive", "tie"),
        (WINS, [0, 0, 0], "inconclusive", "tie"),
        (WINS, [-1, -2, -1.5], "inconclusive", "tie"),
        (WINS, WILD, "inconclusive", "within seed noise (true in 2 of 3 seeds)"),
        (WINS, [-30], "inconclusive", "more than one seed"),
        (replace(WINS, seeded=False), [-30], "not reproduced", "It fails."),
        (WINS, [Lead(x, rival_learnt=False) for x in CLEAR], "inconclusive", "hardly follows"),
        (WINS, [Lead(x, rival_learnt=False) for x in LOST], "not reproduced", "fails"),
        (WINS, cases(May=CLEAR, June=LOST), "mixed", "holds May (3 of 3 seeds), and fails June"),
        (WINS, cases(May=CLEAR, June=CLOSE), "mixed", "is a tie June"),
        (WINS, cases(May=CLOSE, June=CLOSE), "inconclusive", "It is a tie May and June."),
        (WINS, cases(May=WILD, June=LOST), "not reproduced", "fails June"),
        (BEST, cases(x=CLEAR, y=LOST, z=CLOSE), "not reproduced", "It fails y (3 of 3 seeds)."),
        (BEST, cases(x=CLEAR, y=WILD), "inconclusive", "noise y"),
        (BEST, cases(x=[30, 31, 32], y=CLEAR), "reproduced", "It holds y"),
        (replace(WINS, above=2.5, below=3.5, tie=0), [3, 3], "reproduced", "holds"),
        (replace(WINS, above=2.5, below=3.5, tie=0), [4, 4], "not reproduced", "fails"),
        (WINS, [1, np.nan, 1], "not testable", "undefined"),
        (WINS, ["No such factor."], "not testable", "No such factor."),
        (replace(WINS, needs_own_data=True), CLEAR, "not testable", "own data"),
        (replace(WINS, testable=False, rests_on="A guess."), CLEAR, "not testable", "A guess."),
        (replace(WINS, rests_on="A guess."), CLEAR, "reproduced", "seeds). A guess."),
    ],
)
def test_each_verdict_says_what_it_hangs_on(claim, measures, verdict, words):
    judgement = judge(claim, measures, own_data=False)
    assert judgement.verdict == verdict
    assert words in judgement.hangs_on


def test_seed_noise_alone_decides_about_one_claim_in_twenty():
    draws = np.random.default_rng(0).normal(0, 50, (2000, 5))
    decided = [judge(WINS, seeds, own_data=True).verdict != "inconclusive" for seeds in draws]
    assert 0.035 < np.mean(decided) < 0.065


def test_a_judgement_gives_the_mean_and_the_range_of_each_case():
    measures = cases(May=[1.5, 1234.5678, -9], June=[2, 2, 2])
    assert judge(WINS, measures, own_data=True).measured == "409 (-9 to 1,235) May; 2 June"


def test_a_rival_that_is_nearly_a_flat_line_has_not_learnt():
    actual = np.sin(np.arange(50))
    by_model = {"good": 0.9 * actual, "fair": 0.5 * actual, "idle": 0.1 * actual}
    forecasts = Forecasts(range(50), actual, "", by_model)
    assert forecasts.lead("MAE", "good", "fair") == Lead(pytest.approx(80), rival_learnt=True)
    assert not forecasts.lead("MAE", "good", "idle").rival_learnt


def test_a_charts_table_names_its_axis_its_series_and_their_unit():
    times = pd.date_range("2014-08-26", periods=2, freq="h")
    chart = Forecasts(times, np.ones(2), "MW", {"BP": np.zeros(2)}).chart("A day", ["BP"])
    assert list(chart.frame) == ["Time", "Actual: Load (MW)", "BP: Load (MW)"]
    assert chart.frame.Time.tolist() == times.tolist()


def test_a_gain_is_against_the_best_rival():
    assert gain(75, 100, 300) == 25
    assert np.isnan(gain(1, 0))


def test_tables_are_merged_by_their_rows_labels():
    rows = [("a", 10.0, 2, "x", 0.5)], [("a", 12.0, 5, "y", 0.5)], [("a", 14.0, 3, "y", 0.5)]
    merged = over_seeds([PaperTable("", tuple("vwxyz"), each) for each in rows])
    assert merged.rows == [("a", "12.00 ± 2.00", "2 to 5", "y (2 of 3 seeds)", "0.5000")]


PEEKING, HONEST = Reading("peek", "Peeking", "", looks_ahead=True), Reading("fair", "Honest", "")


def count_seeds(data, trial):
    trial.progress(0.5)
    sign = {PEEKING: 1, HONEST: -1}
    return {r: TrialResult({WINS: sign[r] * (100 + trial.seed)}) for r in trial.readings}


COUNTING = Paper(*"XXXXXX", (), (WINS,), (PEEKING, HONEST), lambda d: Material(d, ""), count_seeds)


@pytest.mark.parametrize(("backend", "bar"), [(None, [0.25, 0.5, 0.75, 1]), (Serial(), [0.5, 1])])
def test_each_seed_runs_once_under_every_reading(backend, bar):
    seen = []
    options = {"backend": backend, "progress": lambda done, *_: seen.append(done)}
    report = run_paper(COUNTING, town(7), seeds=2, first_seed=3, **options)
    assert report.outcomes[PEEKING].judgements[0].values == {"": (103, 104)}
    assert report.verdicts.columns == ("Claim", "Peeking (leaky)", "Honest")
    assert report.verdicts.rows == [("It wins", "reproduced", "not reproduced")]
    assert seen == bar


@pytest.mark.parametrize("options", [{"look_ahead": False}, {"readings": ["fair"]}])
def test_readings_can_be_left_out(options):
    assert list(run_paper(COUNTING, town(7), **options).outcomes) == [HONEST]


@pytest.mark.parametrize(
    "options",
    [
        {"seeds": 0},
        {"seeds": 101},
        {"first_seed": -1},
        {"readings": ["other"]},
        {"readings": ["peek"], "look_ahead": False},
    ],
)
def test_impossible_runs_are_refused(options):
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
        material.usable_starts(town(9), 7, warm_up=3, test=1)


def test_a_span_may_not_end_in_a_missing_day():
    data = town(23)
    load = np.where(np.arange(len(data.load)) // 24 == 21, np.nan, data.load)
    assert material.usable_starts(replace(data, load=load), 19, warm_up=1, test=1) == [1, 2, 4]


def test_an_empty_column_is_lacking():
    data = town(3).with_factors({"damp": Factor(np.full(72, np.nan), kind="humidity")})
    wanted = {"humidity": ("humidity",), "price": ("price",)}
    assert material.missing_inputs(data, wanted) == ("humidity",)


def test_gaps_among_the_test_steps_repeat_the_past():
    raw, cleaned = np.array([1, np.nan, np.nan, 7, np.nan, 9]), np.array([1.0, 3, 5, 7, 8, 9])
    assert material.filled_causally(raw, cleaned, 2).tolist() == [1, 3, 3, 7, 7, 9]


def test_only_the_training_rows_set_the_scale():
    table = np.array([[0.0, 5], [10, 5], [30, 9]])
    task = Task.of(table, np.array([100.0, 200, 900]), 2)
    assert task.test.table.tolist() == [[3, 0]]
    assert (task.low, task.span) == (100, 100)

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score

from forecasting.data.samples import load_sample
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import LAST_WEEK, MethodResult, backtest_method
from forecasting.evaluation.seeds import SeededBacktest
from forecasting.reports.forecast.seeds import seed_table
from tests.pdflatex import faults, paper_with

DATA, PLAN = load_sample("synthetic"), Plan(days=14)
BASELINE = backtest_method(DATA, PLAN, LAST_WEEK)


def seeded(sizes, *, seeds=5, luck=0.0, trial=0, ablated="full"):
    """Errors of the given sizes. A seed's luck scales a method's errors on every day."""
    random, table, runs = np.random.default_rng(trial), BASELINE.table, []
    for seed in range(seeds):
        results = []
        for name, size in sizes.items():
            errors = random.normal(0, size * np.exp(random.normal(0, luck)), len(table))
            forecasts = table.assign(method=name, forecast=table.actual + errors)
            results.append(MethodResult(name, forecasts))
        runs.append(Backtest(DATA, replace(PLAN, seed=seed), results, BASELINE))
    return SeededBacktest.of(runs, ablated)


def test_the_summary_agrees_with_scikit_learn_on_the_forecasts():
    result = seeded({"full": 100, "less": 125})
    runs = result.every_forecast.dropna(subset="actual").groupby(["method", "seed"])
    maes = runs.apply(lambda run: mean_absolute_error(run.actual, run.forecast))
    fits = runs.apply(lambda run: r2_score(run.actual, run.forecast))
    less = result.summary.loc["less"]
    assert [less.MAE, less["MAE sd"], less["R²"], less["improvement %"]] == pytest.approx(
        [
            maes["less"].mean(),
            maes["less"].std(),
            fits["less"].mean(),
            100 * (1 - maes["full"].mean() / maes["less"].mean()),
        ]
    )


def test_every_variant_is_tested_against_the_full_method_even_when_that_loses():
    assert seeded({"full": 100, "less": 150, "same": 100, "more": 60}).verdict.endswith(
        "full is significantly better than less; significantly worse than more; "
        "not significantly different from same."
    )


@pytest.mark.slow
def test_a_seeds_luck_is_not_taken_for_a_difference():
    trials = (seeded({"full": 100, "same": 100}, seeds=3, luck=0.2, trial=n) for n in range(20))
    assert sum(trial.summary.p["same"] < 0.05 for trial in trials) <= 2


def test_without_an_ablation_the_best_is_the_reference():
    result = seeded({"a": 150, "b": 100}, ablated=None)
    assert list(result.summary.index) == ["b", "a"]
    assert result.verdict.endswith("b is significantly better than a.")


def test_a_method_that_fails_under_one_seed_is_left_out():
    first, second = seeded({"full": 100, "less": 150}, seeds=2).runs
    second = replace(second, results=[second.results[0], MethodResult("less", error="Diverged.")])
    result = SeededBacktest.of([first, second], "full")
    assert list(result.summary.index) == ["full"]
    assert result.failures == {"less": "Diverged."}


@pytest.mark.slow
def test_the_printed_table_has_the_best_in_bold_and_fits_in_one_block(tmp_path):
    name = "rfe-lstm-attention"
    sizes = {name: 200, f"{name} without RFE": 150, f"{name} without attention": 400}
    table = seed_table(seeded(sizes, luck=0.1, ablated=name))
    assert sorted(table.best) == [(1, "MAE (MW)"), (1, "MAPE (%)"), (1, "RMSE (MW)"), (1, "R²")]
    assert (table.latex.count(r"\toprule"), table.latex.count(r"\boldmath")) == (1, 4)
    assert faults(paper_with([table.latex], tmp_path), tmp_path) == []

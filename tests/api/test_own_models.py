"""scikit-learn regressors as methods and as learners, and what a study keeps of them."""

import sqlite3
from contextlib import closing
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted
from xgboost import XGBRegressor

import forecasting
from forecasting.core.errors import SettingError
from forecasting.learners.base import Examples, Inputs
from forecasting.optimizers.catalog import OPTIMIZERS
from tests.made_up import town

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TOWN = town(70, 240)
TUNABLE = forecasting.regressor(
    Ridge(), {"alpha": (0.01, 1e6, "log"), "fit_intercept": [True, False]}
)


def backtest(methods, **options):
    return forecasting.backtest(TOWN, methods, **{"days": 7, "backend": "serial"} | options)


@pytest.mark.slow
def test_a_regressor_is_ranked_beside_a_named_method_in_other_processes():
    mine = ExtraTreesRegressor()
    result = backtest({"mine": mine, "auto": "auto", "old": "last-week"}, backend="pool:2")
    assert set(result.leaderboard.index[:2]) == {"mine", "auto"}
    assert result.leaderboard.loc["mine", "coverage %"] > 50
    with pytest.raises(NotFittedError):
        check_is_fitted(mine)


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator",
    [
        LGBMRegressor(n_estimators=20, min_child_samples=3),
        XGBRegressor(n_estimators=10, max_depth=2),
        make_pipeline(StandardScaler(), SVR()),
        GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=2),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
@pytest.mark.parametrize("horizon", ["24h", "1step"])
def test_other_libraries_regressors_beat_last_week_in_silence(estimator, horizon, capfd):
    result = backtest(estimator, horizon=horizon)
    assert result.leaderboard.loc[type(estimator).__name__, "skill %"] > 20
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "estimator", [Ridge(3.0), SVR()], ids=["every output at once", "each apart"]
)
def test_the_learner_gives_the_regressors_own_answers(estimator):
    rng = np.random.default_rng(0)
    table, targets = rng.normal(size=(30, 4)), rng.normal(size=(30, 3))
    fitted = forecasting.regressor(estimator).fit(Examples(Inputs.of(table), targets))
    expected = [estimator.fit(table, column).predict(table[:5]) for column in targets.T]
    np.testing.assert_allclose(fitted.predict(Inputs.of(table[:5])).T, expected)


def test_an_unseeded_regressor_follows_the_runs_seed_and_a_seeded_one_its_own():
    def forecasts(seed, **own):
        inside = make_pipeline(ExtraTreesRegressor(3, **own))
        return backtest(inside, seed=seed, days=1).table.forecast

    assert forecasts(1).equals(forecasts(1))
    assert not forecasts(1).equals(forecasts(2))
    assert forecasts(1, random_state=5).equals(forecasts(2, random_state=5))


class Offset(RegressorMixin, BaseEstimator):
    """Right at `at` = 3, and the further from it the worse."""

    tried: ClassVar[set] = set()

    def __init__(self, at=0.0):
        self.at = at

    def fit(self, table, target):
        self.tried.add(self.at)
        self.mean_ = target.mean()
        return self

    def predict(self, table):
        return np.full(len(table), self.mean_ + 100 * (self.at - 3))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimiser_finds_a_planted_best_value(optimizer):
    Offset.tried.clear()
    method = forecasting.pipeline(
        forecasting.regressor(Offset(), {"at": (0, 5)}), {"optimizer": optimizer, "budget": 60}
    )
    assert backtest(method, days=1).results[0].findings["tuned"] == {"at": 3}
    assert {type(value) for value in Offset.tried} == {int}


def test_a_regressor_takes_the_place_of_a_presets_learner():
    settings = {"bp.learner": TUNABLE, "bp.optimizer": "random", "bp.budget": 8}
    made = forecasting.pipeline(
        TUNABLE, {"reduce": "pca", "refit": 14, "optimizer": "random", "budget": 8}
    )
    pd.testing.assert_frame_equal(
        backtest("bp", settings=settings).table, backtest({"bp": made}).table
    )


def test_its_parts_can_be_removed_in_turn():
    mine = forecasting.pipeline(Ridge(), {"reduce": "pca"})
    result = backtest({"mine": mine, "plain": Ridge()}, ablate="mine", seeds=1)
    errors = result.summary.MAE
    assert errors["mine without PCA"] == errors["plain"] != errors["mine"]


def test_the_search_space_gives_the_settings():
    method = forecasting.pipeline(
        TUNABLE, {"learner.alpha": "30", "learner.fit_intercept": "False"}
    )
    assert method.learner.searched_values == {"alpha": 30.0, "fit_intercept": False}
    assert forecasting.methods({"m": method}).allowed["m.learner.alpha"] == "0.01 to 1e+06"
    for path, value in [("alpha", 1e9), ("alpha", "nan"), ("fit_intercept", 2), ("solver", "svd")]:
        with pytest.raises(SettingError, match=path):
            method.changed({f"learner.{path}": value})


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        (Ridge, r"an instance, as in Ridge\(\)"),
        (ExtraTreesClassifier(), "not a scikit-learn regressor"),
        ({"mine": 3}, "not a scikit-learn regressor"),
        ({1: Ridge()}, "must be text"),
        ({"mine": "all"}, "only one method"),
        ({"mine": "prophet"}, "no method 'prophet'"),
        ([Ridge(1), Ridge(2)], "Two methods are called Ridge"),
    ],
)
def test_what_is_no_method_is_refused(methods, message):
    with pytest.raises(SettingError, match=message):
        backtest(methods)


@pytest.mark.parametrize(
    "space",
    [{"alfa": (0, 1)}, {"alpha": (2, 1)}, {"alpha": (0, 1, "log")}, {"alpha": []}, {"alpha": 1}],
)
def test_a_faulty_search_space_is_refused(space):
    with pytest.raises(SettingError, match=next(iter(space))):
        forecasting.regressor(Ridge(), space)


def test_a_regressor_that_fails_leaves_the_others():
    methods = {"greedy": KNeighborsRegressor(500), "untunable": Ridge(), "knn": "knn"}
    result = backtest(methods, settings={"untunable.optimizer": "pso"})
    assert list(result.leaderboard.index) == ["knn"]
    assert "n_neighbors" in result.failures["greedy"]
    assert "needs a search space" in result.failures["untunable"]


class Keyed(Offset):
    def __init__(self, at=3, key=""):
        self.at, self.key = at, key


def test_a_study_keeps_the_name_and_the_results_and_no_code(tmp_path):
    path, methods = tmp_path / "town.study", {"mine": Keyed(key="hunter2"), "knn": "knn"}
    made = forecasting.study(path, TOWN.to_frame(), methods, backtest=3, backend="serial")
    forecasting.forecast(path, {"mine": methods["mine"]}, dry_run=False)
    with closing(sqlite3.connect(path)) as database:
        stored = "".join(database.iterdump())
    assert "hunter2" not in stored
    assert b"hunter2".hex().upper() not in stored

    study = forecasting.Study.open(path)
    pd.testing.assert_frame_equal(study.backtest.table, made.backtest.table)
    assert [forecast.method for forecast in study.issued] == ["mine"]
    assert "mine cannot run. Keyed was given from Python" in repr(study)
    with pytest.raises(SettingError, match=r"Keyed was given.*keeps no code"):
        forecasting.forecast(path)
    with pytest.warns(UserWarning, match="mine failed"):
        assert set(forecasting.forecast(path, ["mine", "knn"], backend="serial").method) == {"knn"}


def test_a_warm_start_is_for_the_same_parameters_alone(tmp_path):
    def key(alpha):
        return forecasting.fit(TOWN, Ridge(alpha)).outlook().warm_starts[0].key

    assert key(1.0) == key(1.0) != key(2.0)


def test_regressors_that_differ_deep_inside_print_differently():
    def printed(copy):
        scalers = [StandardScaler(with_mean=False) for _ in range(30)]
        inner = make_pipeline(*scalers[:15], StandardScaler(copy=copy), *scalers[15:], Ridge())
        return repr(forecasting.pipeline(inner))

    assert printed(True) == printed(True) != printed(False)

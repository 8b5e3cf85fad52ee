"""From an optimiser's settings to the forecast of a window's held-out days."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.errors import HistoryError, SettingError
from forecasting.core.metrics import mae
from forecasting.optimizers.catalog import OPTIMIZERS
from forecasting.papers import lab
from forecasting.papers.lab_forecast import Effort, Setup, tune, untuned
from forecasting.papers.problems import TUNING, opening_problem, tuning_problem
from forecasting.reports.analysis.tuning import convergence_chart, forecast_chart, tuned_table
from tests.forecast_weather import with_forecasts
from tests.made_up import scrambled, town

TOWN, WINDOW, HELD_OUT_FROM = town(42), range(42), 35
QUICK = Setup.parse("iabc population=8 budget=100")


@pytest.mark.slow
@pytest.mark.parametrize("name", TUNING)
def test_neither_the_search_nor_a_forecast_sees_the_load_that_it_forecasts(name):
    hidden = scrambled(TOWN, HELD_OUT_FROM * 24, 24)
    seen, blind = (tune(tuning_problem(name, data, WINDOW), QUICK) for data in (TOWN, hidden))
    assert np.array_equal(seen.convergence, blind.convergence)
    assert seen.tuned == blind.tuned
    first = 1 if name in ("bp", "forest") else 24
    assert np.array_equal(seen.forecast[:first], blind.forecast[:first])
    assert not np.array_equal(seen.forecast, blind.forecast)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["subset", "mkelm", "forest", "lssvr"])
def test_the_forecast_lines_up_with_the_held_out_load(name):
    problem = tuning_problem(name, TOWN, WINDOW)
    times, actual = problem.held_out()
    assert np.array_equal(times, TOWN.timestamps[HELD_OUT_FROM * 24 :])
    forecast = tune(problem, QUICK).forecast
    assert mae(actual, forecast) < 0.5 * mae(actual, actual.mean())
    assert mae(actual, forecast) < min(mae(actual, np.roll(forecast, lag)) for lag in (-1, 1))


def test_the_search_is_the_one_that_the_race_runs_and_is_reported_as_it_goes():
    problem, reported = tuning_problem("mkelm", TOWN, WINDOW), []
    outcome = tune(problem, QUICK, progress=lambda _, __, course: reported.append(course[-1]))
    spent, costs = outcome.convergence.T
    assert np.array_equal(reported, outcome.convergence)
    assert np.array_equal(
        costs, lab.race(QUICK.optimizer, problem, 100, 1)[0, spent.astype(int) - 1]
    )


def test_the_sentence_and_the_table_give_the_difference_in_mae():
    problem = tuning_problem("mkelm", TOWN, WINDOW)
    actual, found = problem.held_out()[1], tune(problem, QUICK)
    outcomes = {
        "Current": replace(found, forecast=actual + 10),
        "Previous": replace(found, forecast=actual - 14),
        "Untuned": replace(untuned(problem), forecast=actual + 7),
    }
    assert forecast_chart(problem, outcomes)[1] == (
        "MAE 10.0 MW, a day ahead: 4.00 MW less than with the previous setting, "
        "and 3.00 MW more than with no tuning."
    )
    setups = dict.fromkeys(["Current", "Previous"], QUICK)
    table = tuned_table(problem, setups, outcomes)[0]
    assert table["Against current (MW)"].tolist() == [0, 4, -3]
    assert "starting" in convergence_chart(problem, setups, {}, running=True)[1]


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_a_setup_survives_being_written_as_text(kind):
    usual = OPTIMIZERS[kind]()
    changes = {c.path: not c.value if c.low is None else c.low for c in usual.controls()}
    setup = Setup(kind, usual.changed(changes), Effort(budget=300, seed=4))
    assert Setup.parse(str(setup)) == setup
    assert str(Setup(kind, usual, Effort())) == kind


@pytest.mark.parametrize("text", ["", "wasps", "bat wings=2", "bat walk", "bat budget=1000000"])
def test_text_that_is_no_setup_is_refused(text):
    with pytest.raises(SettingError):
        Setup.parse(text)


def test_daily_data_opens_on_a_problem_that_it_suits():
    data = town(42, 1440)
    problem = tuning_problem(opening_problem(data), data, WINDOW)
    assert np.array_equal(problem.held_out()[1], data.load[HELD_OUT_FROM:])


def test_a_window_with_nothing_to_score_is_refused():
    load = np.where(np.arange(42 * 24) < HELD_OUT_FROM * 24, TOWN.load, np.nan)
    with pytest.raises(HistoryError, match="no load to score"):
        tuning_problem("mkelm", replace(TOWN, load=load), WINDOW)


@pytest.mark.slow
@pytest.mark.parametrize("name", TUNING)
def test_the_weather_enters_as_observed_where_its_forecasts_are_kept(name):
    observed = town(42, minutes=30)
    plain, archived = (
        untuned(tuning_problem(name, data, WINDOW)).forecast
        for data in (observed, with_forecasts(observed, 20))
    )
    assert np.array_equal(plain, archived)

"""Issuing, scoring and warm starts."""

from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from forecasting.core.backends import Serial
from forecasting.core.errors import SettingError
from forecasting.data.reading import ReadOptions
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant
from forecasting.outlook import warm_start
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.study.choosing import unused_name
from forecasting.study.study import Study
from forecasting.study.track_record import previous
from tests.mornings import EXACT, LAST_WEEK, morning, rows
from tests.mornings import exact_method as exact_method
from tests.study.steps import TOWN, issued, next_morning, reopened


@pytest.fixture
def study():
    return issued(Study(morning(TOWN, 70), variants=(EXACT,)))


def tuned_on(study, request=None):
    return study.outlook(request=request).groups[0].run.model.tuned_on


def test_the_next_morning_scores_the_last_and_skips_the_tuning(study):
    first = study.outlook()
    later = next_morning(reopened(study), 71)
    second = later.outlook()
    assert second.groups[0].run.model.tuned == first.groups[0].run.model.tuned
    assert second.groups[0].run.fitted_at == first.origin
    error = first.forecast - TOWN.load[70 * 24 : 71 * 24]
    assert later.scores[["hours", "MAE", "bias"]].to_numpy().tolist() == [
        pytest.approx([24, np.abs(error).mean(), error.mean()])
    ]
    assert previous(second, later.issued).issued
    assert not previous(second).issued
    assert later.data.calendar == TOWN.calendar
    np.testing.assert_array_equal(second.forecast, Study(morning(TOWN, 71)).outlook(EXACT).forecast)


def test_tuned_values_never_reach_back_to_an_earlier_day_and_do_not_last_for_ever(
    study, monkeypatch
):
    past = Request(day=date(2021, 4, 20))
    assert tuned_on(study, past) == tuned_on(replace(study, warm_starts=()), past)
    monkeypatch.setattr(warm_start, "RETUNE_DAYS", 1)
    assert tuned_on(next_morning(study, 71)) == tuned_on(study) + 24


@pytest.mark.parametrize(
    "revise",
    [
        lambda study: study.with_rows(rows(TOWN, 60, "load").eval("load = 1.1 * load"))[0],
        lambda study: study.with_rows(rows(TOWN, 40, "temperature").assign(temperature=5))[0],
        lambda study: study.read_with({"holidays": "2021-04-13"}),
        lambda study: study.read_with({"exclude": "2021-04-13"}),
    ],
    ids=["load", "old weather", "calendar", "exclusion"],
)
def test_a_revised_past_drops_the_warm_start(study, revise):
    later = next_morning(study, 71)
    assert tuned_on(later) == tuned_on(study)
    revised = revise(later)
    fresh = replace(revised, warm_starts=())
    assert tuned_on(revised) == tuned_on(study) + 24
    pd.testing.assert_frame_equal(revised.outlook().table(), fresh.outlook().table())


@pytest.mark.slow
@pytest.mark.parametrize("method", ["auto", "ridge"])
def test_one_morning_gives_the_same_numbers_however_often_it_is_run(method):
    study = Study(morning(TOWN, 70), variants=(Variant(method, method),))
    for day in (71, 72):
        first = study.outlook()
        study = reopened(study.with_outlook(first))
        again = study.outlook()
        pd.testing.assert_frame_equal(again.table(), first.table(), check_exact=True)
        assert study.with_outlook(again) is study
        study = next_morning(study, day)


def test_late_weather_replaces_a_forecast_but_hindsight_does_not():
    blind = issued(Study(morning(TOWN, 70, weather_days=0), variants=(EXACT,)))
    informed = issued(blind.with_rows(rows(TOWN, 70, "temperature"))[0])
    truth = TOWN.load[70 * 24 : 71 * 24]
    first, second = (np.abs(each.forecast - truth) for each in informed.issued)
    assert second.mean() < first.mean()
    assert list(next_morning(informed, 71).scores.MAE) == pytest.approx([second.mean()])

    noon, _ = blind.with_rows(rows(TOWN, 70, "load", "temperature")[:12])
    assert issued(noon, EXACT, Request(day=date(2021, 5, 10))) is noon
    hindsight = issued(noon, EXACT, Request(issue_time="01:00"))
    assert list(hindsight.scores.MAE) == pytest.approx([first[:12].mean()])
    assert list(next_morning(hindsight, 71).scores.hours) == [24, 12]


def test_load_that_another_writer_added_before_the_issue_is_not_scored(study):
    made = study.outlook(LAST_WEEK)
    scores = next_morning(study, 71).with_outlook(made).scores
    assert list(scores.method) == ["exact"]


def test_model_and_edit_are_scored_apart(study):
    made = study.outlook().edited({"18-20": 60})
    with pytest.raises(SettingError, match="reason"):
        study.with_outlook(made)
    later = next_morning(reopened(study.with_outlook(made, "a match")), 71)
    error = made.model - TOWN.load[70 * 24 : 71 * 24]
    (row,) = later.scores.to_dict("records")
    assert row["MAE"] == pytest.approx(np.abs(error).mean())
    assert row["edited MAE"] == pytest.approx(np.abs(error + np.pad([60, 60], (18, 4))).mean())
    assert row["edit reason"] == "a match"
    assert row["issued at (UTC)"] == later.issued[-1].issued_at.replace(tzinfo=None)
    assert later.issued[-1].issued_at <= datetime.now(UTC)


def test_open_forecasts_with_no_archive_are_made_again_from_the_weather_that_came():
    data = morning(TOWN, 70, weather_days=3)
    values = data.factors["temperature"].values.copy()
    values[70 * 24 : 71 * 24] = 40
    data = data.with_factors({"temperature": replace(data.factors["temperature"], values=values)})
    wrong = issued(Study(data, variants=(EXACT,), request=Request(horizon="3d")))
    corrected = [rows(TOWN, 70, "load", "temperature"), rows(TOWN, 73, "temperature")]
    later = wrong.with_rows(corrected)[0]
    assert tuned_on(later) == tuned_on(wrong)
    assert np.abs(later.outlook().groups[0].own_errors).max() < 40


def test_tuned_values_that_no_longer_fit_are_tuned_afresh(study):
    later = next_morning(study, 71)
    stale = replace(later, warm_starts=(replace(later.warm_starts[0], tuned={"old": 1}),))
    np.testing.assert_array_equal(stale.outlook().forecast, later.outlook().forecast)


def test_a_missing_hour_is_not_scored(study):
    later, addition = study.with_rows(rows(TOWN, 70, "load").drop(index=9), ReadOptions())
    assert addition.notes == ("Added 23 load values, 10 May 2021 00:00 to 10 May 2021 23:00.",)
    assert list(later.scores["hours"]) == [23]


def test_a_kept_comparison_stays_on_its_own_days(study):
    methods = [EXACT, LAST_WEEK]
    study = study.with_backtest(run_backtest(study.data, Plan(3), methods, Serial()), methods)
    later = next_morning(study, 71)
    pd.testing.assert_frame_equal(later.backtest.leaderboard, study.backtest.leaderboard)
    assert len(study.comparison.results_for(study.data, Plan(3))) == 2
    assert not study.comparison.results_for(later.data, Plan(3))


def test_a_name_in_use_is_never_overwritten(study):
    mine, hot = Variant("mine", "knn", {"refit": 1}), Scenario(name="Hot", temperature=3)
    study = study.with_new_variant(mine).with_new_scenario(hot)
    assert (study.variant, study.own_variants) == (EXACT, [mine])
    with pytest.raises(SettingError, match="Try 'Mine 2'"):
        study.with_new_variant(Variant("Mine", "ridge"))
    with pytest.raises(SettingError, match="Try 'Hot 2'"):
        study.with_new_scenario(Scenario(name="Hot"))
    both = study.with_scenarios_beside([hot, Scenario(name="Hot", temperature=5)])
    assert [(s.name, s.temperature) for s in both.scenarios] == [("Hot", 3), ("Hot 2", 5)]
    assert unused_name("a", ["a", "a 2"]) == "a 3"


def test_trying_methods_leaves_only_the_users_own_behind(study):
    mine = Variant("mine", "knn", {"refit": 1})
    for variant in (mine, LAST_WEEK, Variant("ridge", "ridge")):
        study = study.with_method(variant)
    assert [variant.name for variant in study.variants] == ["ridge", "mine"]

from dataclasses import replace

import numpy as np
import pytest

from forecasting.evaluation.decision import Decision, Prices
from forecasting.evaluation.plan import Plan
from forecasting.reports.export.decision import decision_report
from forecasting.reports.forecast.decision import recommendation
from tests.evaluation.test_decision import NOISE, TOWN, backtest_of
from tests.made_up import town
from tests.reports.test_exports import MARKUP, Page


def said(errors, prices=None, **options):
    return " ".join(recommendation(Decision.of(backtest_of(errors, **options), "old", prices)))


def test_the_recommendation_gives_the_gain_its_worth_and_its_limits():
    text = said({"old": 10, "new": -4}, Prices(2, 3, "EUR"))
    for part in (
        "Switch to new.",
        "4.00 MW, against the incumbent's 10.0 MW: 60% less",
        "switching saves 70,100 EUR a year",
        "chosen before the test",
        "The weather was observed, not forecast",
        "covers 28 days",
    ):
        assert part in text


def test_an_unproven_saving_is_not_stated_as_a_fact():
    text = said({"old": 10, "new": -4}, Prices(2, 3), plan=Plan(3))
    assert "If that difference is real, switching would save" in text
    assert "switching saves" not in text


def test_it_says_when_the_winner_was_picked_and_when_cost_overrules_accuracy():
    assert "picked as the best of 2" in said({"old": 10, "new": 4, "other": 5})
    text = said({"old": 10, "new": -4}, Prices(1, 9))
    assert "Keep the incumbent." in text and "Cost and MAE disagree" in text


def test_it_warns_of_a_winner_that_is_worse_at_the_peaks():
    shaved = -50.0 * (TOWN.load > np.quantile(TOWN.load, 0.95))
    assert "incumbent did better at the 10 highest" in said({"old": 10, "new": shaved})
    assert "did better" not in said({"old": 10, "new": 4})


def test_the_report_stands_alone_and_users_text_stays_text():
    data = replace(TOWN, name=MARKUP, unit=MARKUP)
    result = backtest_of({f"old {MARKUP}": 9 * NOISE[0], MARKUP: NOISE[1]}, data=data)
    decision = Decision.of(result, "old", Prices(1, 1, MARKUP))
    page = Page(decision_report(decision, "{{ 7 * 7 }}" + MARKUP))
    assert not page.links and "img" not in page.tags
    assert page.tags.count("figure") == 4
    assert {"{{ 7 * 7 }}" + MARKUP, f"Switch to {MARKUP}", result.data.digest} <= set(page.texts)


@pytest.mark.parametrize(
    ("minutes", "plan"),
    [(1440, Plan(14, horizon="3d")), (60, Plan(1)), (15, Plan(7, horizon="1step"))],
)
@pytest.mark.parametrize(
    "errors", [{"old": 0, "new": 3}, {"old": 3, "new": 0}, {"old": 0, "new": 0}]
)
def test_the_report_copes_with_any_step_one_day_and_a_perfect_forecast(minutes, plan, errors):
    decision = Decision.of(backtest_of(errors, plan, town(40, minutes)), "old", Prices(1, 2))
    words = " ".join(text for text in Page(decision_report(decision)).texts if len(text) < 900)
    assert "A test on" in words
    assert not {"nan", "nan%", "n/a", "inf", "None"} & set(words.split())


def test_a_decision_shows_itself_in_a_notebook():
    decision = Decision.of(backtest_of({"old": 10, "new": -4}), "old")
    assert "Switch to new." in repr(decision)
    assert [bars.y[0] for bars in decision.plot().data] == pytest.approx([10, 4])
    assert decision.to_frame().shape == (28, 2)

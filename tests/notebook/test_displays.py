"""Each result's display, figures and DataFrame."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import forecasting
from forecasting.core.errors import SettingError
from forecasting.dashboard import display
from tests.made_up import town
from tests.plugins.installing import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MARKUP = "<img src=x> $a$"
TOWN = replace(town(70, 120), name=MARKUP).between(0, 71)
QUICK = {"days": 3, "backend": "serial"}


def issued():
    study = forecasting.fit(TOWN.between(0, 69), "yesterday")
    return study.with_outlook(study.outlook()).with_rows(TOWN.to_frame()[-24:-12])[0]


MAKERS = {
    "data": lambda: TOWN,
    "inspection": lambda: forecasting.inspect(TOWN.to_frame()),
    "backtest": lambda: forecasting.backtest(TOWN, {MARKUP: "knn", "y": "yesterday"}, **QUICK),
    "seeds": lambda: forecasting.backtest(TOWN, ["knn", "yesterday"], seeds=2, **QUICK),
    "fleet": lambda: forecasting.backtest(
        {MARKUP: TOWN, "b": replace(TOWN, load=TOWN.load + 900)},
        {MARKUP: "last-week", "y": "yesterday"},
        total="All",
        **QUICK,
    ),
    "study": issued,
    "outlook": lambda: forecasting.fit(TOWN.between(0, 69), "knn").outlook(),
    "vmd": lambda: forecasting.vmd(TOWN),
    "plain vmd": lambda: forecasting.vmd(TOWN.load[:200]),
    "clusters": lambda: forecasting.clusters(TOWN),
    "pca": lambda: forecasting.pca(TOWN),
    "ranking": lambda: forecasting.ranking(TOWN),
}


@cache
def made(name):
    return MAKERS[name]()


@pytest.mark.parametrize("name", MAKERS)
def test_the_display_is_short_and_keeps_text_as_text(name):
    text, html = repr(made(name)), made(name)._repr_html_()
    assert len(text) < 1500
    assert "array(" not in text
    assert "<img" not in html
    assert html.count("&lt;img") == text.count("<img")


@pytest.mark.parametrize("name", MAKERS)
def test_every_view_that_is_offered_draws_something(name):
    result = made(name)
    for view in result._display().charts:
        assert repr(view) in repr(result)
        figure = result.plot(view)
        assert figure.data, view
        figure.update_traces(legendgroup=None)  # a key, which is never drawn
        assert "<img" not in json.dumps(json.loads(figure.to_json())), view
    with pytest.raises(SettingError, match="no view 'pie'"):
        result.plot("pie")


@pytest.mark.parametrize("name", MAKERS)
def test_the_frame_is_the_users_own(name):
    before = made(name).to_frame().copy()
    made(name).to_frame().drop(before.index, inplace=True)
    assert len(before)
    pd.testing.assert_frame_equal(made(name).to_frame(), before)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "key", "name"),
    [
        ("vmd", "modes", "vmd"),
        ("clusters", "shapes", "clusters"),
        ("pca", "shares", "pca"),
        ("ranking", "errors", "ranking"),
        ("data", "series", "read"),
    ],
)
def test_the_plot_is_the_figure_that_the_page_opens_with(page, key, name, monkeypatch):
    drawn = {}
    monkeypatch.setattr(display, "chart", lambda figure, *_, key, **__: drawn.update({key: figure}))
    AppTest.from_file(ROOT / f"pages/{page}.py", default_timeout=120).run()
    plot = getattr(forecasting, name)(forecasting.load_sample("victoria")).plot()
    ours, theirs = (
        json.loads(f.update_layout(template=None).to_json()) for f in (plot, drawn[key])
    )
    assert ours == theirs


def test_the_modes_add_up_to_the_days_that_were_asked_for():
    frame = forecasting.vmd(TOWN, 3, days=7, stop="2021-03-14").to_frame()
    week = slice(7 * TOWN.slots, 14 * TOWN.slots)
    assert frame.index.equals(TOWN.timestamps[week])
    np.testing.assert_allclose(frame.sum(axis=1), TOWN.load[week])


def test_the_clusters_part_days_off_from_workdays():
    data = town(120, 120)
    day_off = data.calendar.is_day_off(data.dates).repeat(data.slots)
    frame = forecasting.clusters(replace(data, load=data.load - 400 * day_off), 2).to_frame()
    assert list(frame.Cluster == 1) == list(frame["Kind of day"] == "workday")


@pytest.mark.parametrize(
    ("analysis", "keywords"),
    [
        ("vmd", {"stop": "2030-01-01"}),
        ("vmd", {"days": 0}),
        ("clusters", {"kernel": "cubic"}),
        ("pca", {"without": "rainfall"}),
        ("ranking", {"estimator": "oracle"}),
    ],
)
def test_an_analysis_refuses_what_it_cannot_do(analysis, keywords):
    with pytest.raises(SettingError):
        getattr(forecasting, analysis)(TOWN, **keywords)


def test_a_backtest_in_which_all_failed_says_why():
    result = forecasting.backtest(town(10), "knn", **QUICK)
    assert "knn failed: Needs" in repr(result)


@pytest.mark.slow
def test_a_papers_result_shows_its_verdicts_and_draws_its_charts():
    result = forecasting.paper("b", seeds=1, quick=True, causal=True)
    assert repr(result).startswith("Paper B: ")
    assert all(claim in repr(result) for claim in result.to_frame().Claim)
    assert result.plot().data


def test_a_fleets_figures_hold_its_tables_values():
    result = made("fleet")
    best = result.leaderboard.index[0]
    shares = result.summary[result.summary.method == best]["MAE % of load"]
    assert list(result.plot().data[0].x) == sorted(shares, reverse=True)
    total = result.table.query("series == 'All' and method == 'y'")
    curves = {trace.name: trace.y for trace in result.plot("total").data}
    np.testing.assert_array_equal(curves["y"], total.forecast)
    np.testing.assert_array_equal(curves["Actual"], total.actual)

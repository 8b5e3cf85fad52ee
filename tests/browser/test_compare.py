import io
import shlex
from codecs import BOM_UTF8

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.cli import main
from forecasting.data.reading import tidy
from tests.made_up import town

pytestmark = [pytest.mark.browser, pytest.mark.slow]

QUICK = "compare?compare.methods=last-week"


def csv(content):
    return pd.read_csv(io.BytesIO(content), index_col=0)


def test_an_uploaded_file_gives_the_shells_leaderboard_and_stays_private(
    app, new_user, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "my town.csv"
    names = {"load": "DEMAND", "temperature": "Temp, dry bulb"}
    table = tidy(town(90)).rename(columns=names)
    table.assign(timestamp=table.timestamp + pd.Timedelta(hours=1)).to_csv(file, index=False)
    app.open("data")
    app.upload(file)
    app.open(f"{QUICK}&compare.methods=ridge&compare.days=7")  # a new session, as after a refresh
    shown = csv(app.download("CSV", "leaderboard")).drop(columns="seconds")
    expected = forecasting.backtest(file, ["last-week", "ridge"], days=7, backend="serial")
    pd.testing.assert_frame_equal(shown, expected.leaderboard.drop(columns="seconds"))
    assert list(shown.index) == ["ridge", "last-week"]

    app.choose("compare.view", "Export")
    command, script = app.page.locator("pre code").all_inner_texts()
    (tmp_path / "my-town.study").write_bytes(app.download("The study"))
    assert main([*shlex.split(command)[1:], "--out", "again.csv"]) == 0
    assert app.download("All forecasts as CSV") == BOM_UTF8 + (tmp_path / "again.csv").read_bytes()
    exec(script, names := {})
    np.testing.assert_allclose(names["result"].leaderboard.MAE, shown.MAE)

    stranger = new_user()
    stranger.open(f"{QUICK}&study=my-town")
    assert "my town" not in stranger.text
    assert "2014" in stranger.sentence("curves")


def test_a_weeks_horizon_has_one_figure_and_an_earlier_link_opens_its_significance(app):
    address = f"{QUICK}&compare.methods=ridge&compare.horizon=A+week"
    app.open(address)
    board = csv(app.download("CSV", "leaderboard"))
    rows = csv(app.download("CSV", "curves"))
    maes = (rows.forecast - rows.actual).abs().groupby(rows.method).mean()
    np.testing.assert_allclose(board.MAE, maes[board.index])
    assert f"{board.index[0]} had the lowest MAE, {maes.min():.0f} MW" in app.sentence("curves")
    assert "every lead time" in app.sentence("curves")
    app.open(f"{address}&compare.view=Trust")
    assert "significantly" in app.sentence("leads")
    app.choose("compare.view", "Errors")
    assert "highest at" in app.sentence("by-hour")


def test_a_click_on_a_day_shows_that_day(app):
    app.open(f"{QUICK}&compare.view=Day+by+day")
    marker = app.control("chart-by-day").locator(".scatterlayer .point").nth(2)
    app.click_point("by-day", marker)
    assert app.sentence("day").startswith("On Friday 19 December 2014")
    assert app.traces("day")[-1]["x"][0].startswith("2014-12-19")


def test_an_edited_method_joins_the_comparison_under_its_name(app):
    name = "<b>*x*</b> :tada: ![a](b) $c$"
    app.open("compare?compare.methods=knn&compare.days=2&compare.view=Variants&compare.base=knn")
    app.slide("knn.learner.knn.neighbours", -3)
    app.page.get_by_label("Name", exact=True).fill(name)
    app.click("Add to the comparison")
    app.page.get_by_text("Remove", exact=True).wait_for()
    app.idle()
    assert name in app.text
    app.choose("compare.view", "Forecasts")
    curves = {trace["name"]: trace["y"] for trace in app.traces("curves")}
    (mine,) = (y for label, y in curves.items() if label.endswith("c&#36;"))
    assert mine != curves["knn"]
    assert name in app.control("chart-curves").locator(".legendtext").all_text_contents()
    assert not app.errors


def test_a_comparison_can_be_cancelled_and_run_again(app):
    app.open(f"{QUICK}&compare.methods=vmd-ba-rf&compare.days=365&compare.seeds=9", jobs=False)
    app.control("table-leaderboard").wait_for()
    app.click("Cancel")
    app.page.get_by_text("Cancelled. Run again").wait_for()
    assert "last-week" in csv(app.download("CSV", "leaderboard")).index
    app.page.reload()
    app.idle()
    app.click("Cancelled. Run again", jobs=False)
    app.page.get_by_text("of 10 done").wait_for()
    app.click("Cancel")


def test_use_in_forecast_adds_a_curve_of_its_own(app):
    app.open("pca?pca.share=0.6")
    app.click("Use in forecast")
    app.click("Save variant")
    app.open("compare?compare.methods=bp&compare.days=2&compare.seeds=2")
    curves = {trace["name"]: trace["y"] for trace in app.traces("curves")}
    assert curves["pca 60%"] != curves["bp"]
    app.choose("compare.view", "Repeats")
    assert [len(set(trace["x"])) for trace in app.traces("seeds")] == [2, 2]

"""The example plug-in on the pages, and a study of it on a machine that lacks it."""

from io import BytesIO

import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import forecasting
from tests.browser.driver import Dashboard
from tests.browser.server import serving
from tests.made_up import town
from tests.plugins.installing import EXAMPLE, install, seeing

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LACK = "No installed package adds the method 'ceemdan-rf'."


def test_the_example_shows_on_compare_and_its_study_opens_without_it(tmp_path, chromium, app):
    file, kept = tmp_path / "town.csv", tmp_path / "kept.study"
    town(40, 240).to_frame().to_csv(file, index=False)
    with serving(env=seeing(install(EXAMPLE, tmp_path / "site"))) as server:
        author = Dashboard(chromium, server.url)
        author.open("data")
        author.upload(file)
        author.open("compare?compare.methods=last-week&compare.days=3")
        author.choose("compare.methods", "ceemdan-rf")
        assert "ceemdan-rf" in author.download("CSV", "leaderboard").decode()

        author.choose("compare.view", "Variants")
        author.choose("compare.base", "ceemdan-rf")
        author.slide("ceemdan-rf.decompose.ceemdan.groups", -1)
        author.click("Add to the comparison")
        assert "ceemdan-rf with decompose.groups = 2" in author.text
        author.choose("compare.view", "Forecasts")
        board = author.download("CSV", "leaderboard")
        assert b"my ceemdan-rf" in board
        author.choose("compare.view", "Export")
        kept.write_bytes(author.download("The study"))
        assert author.errors == []
        author.page.context.close()

    app.open("data")
    app.upload(kept)
    app.go("Compare")
    assert app.download("CSV", "leaderboard") == board
    assert f"my ceemdan-rf cannot run here, so its results are the study's own. {LACK}" in app.text
    for view in ("Day by day", "Findings", "Ablation", "Variants", "Decision", "Export"):
        app.choose("compare.view", view)
        assert app.errors == [], view

    app.slide("compare.days", 1)
    assert f"ceemdan-rf: {LACK}" in app.text
    kept.write_bytes(app.download("The study"))
    assert len(forecasting.Study.open(kept).backtest.leaderboard) == 3


def test_a_model_from_python_keeps_its_results_on_every_page(tmp_path, app):
    path, methods = tmp_path / "town.study", {"mine": Ridge(), "knn": "knn"}
    made = forecasting.study(path, town(40, 240).to_frame(), methods, backtest=7, backend="serial")
    app.open("data")
    app.upload(path)
    for page in ("Studies", "Outlook", "What-if", "Home", "Compare"):
        app.go(page)
        assert "Ridge was given from Python" in app.text, page
        assert app.errors == [], page
    app.open("compare")  # as after a refresh
    shown = pd.read_csv(BytesIO(app.download("CSV", "leaderboard")), index_col=0)
    pd.testing.assert_frame_equal(shown, made.backtest.leaderboard)

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from forecasting.data.samples import load_sample
from tests.made_up import town

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def curves(app):
    return {trace["name"]: np.array(trace["y"], dtype=float) for trace in app.traces("home")}


def test_home_shows_tomorrow_and_the_score_that_compare_gives(app):
    app.open()
    shown, said, data = curves(app), app.text, load_sample("victoria")
    actual, week = shown["Actual"], 7 * data.slots
    np.testing.assert_allclose(actual, data.load[data.end - len(actual) : data.end])
    last_week = data.load[data.end - len(actual) - week : data.end - week]
    assert np.abs(shown["auto, past days"] - actual).mean() < np.abs(last_week - actual).mean()
    assert f"{shown['auto, ahead'].max():,.0f} MW" in said
    assert said.count("MAE") == 1
    assert "look smaller than they will be" in app.sentence("home")

    app.open("compare?compare.methods=auto")
    board = pd.read_csv(BytesIO(app.download("CSV", "leaderboard")), index_col=0)
    assert f"{board.MAE['auto']:.1f} MW" in said


def test_a_methods_picture_is_on_screen_and_opens_its_page(app):
    app.open()
    card = app.control("sketch-vmd")
    box = card.bounding_box()
    assert box["y"] + box["height"] <= 720
    card.click(position={"x": box["width"] / 2, "y": 25})
    app.page.wait_for_url("**/vmd")


def test_a_file_dropped_on_home_is_forecast_and_listed_on_return(app, tmp_path):
    data = town(42)
    data.to_frame().to_csv(tmp_path / "town.csv", index=False)
    app.open(jobs=False)
    assert "Your studies" not in app.text
    app.upload(tmp_path / "town.csv", key="upload")
    assert len(curves(app)["auto, ahead"]) == data.slots

    app.open("?sample=victoria", jobs=False)
    app.control("studies").get_by_role("button", name="town").click()
    app.page.wait_for_url("**study=*")
    app.idle()
    np.testing.assert_allclose(curves(app)["Actual"][-1], data.load[data.end - 1])
    assert not app.errors

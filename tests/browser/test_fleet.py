import io
import re

import numpy as np
import pandas as pd
import pytest

from tests.fleet.feeders import feeders, gaps
from tests.made_up import town

pytestmark = [pytest.mark.browser, pytest.mark.slow]

HEADING, ROW = 34, 33  # pixels


def campus():
    """Buildings of many sizes, with zeros for missing readings, a silent meter and a new one."""
    data, rng = town(51), np.random.default_rng(0)
    sizes = {f"b{2 * n}": size for n, size in enumerate([0.01, 0.4, 0.05, 0.1, 0.002, 0.2])}
    loads = {name: size * data.load * rng.normal(1, 0.08, 51 * 24) for name, size in sizes.items()}
    table = pd.DataFrame({"timestamp": data.timestamps, **loads}).round(dict.fromkeys(sizes, 1))
    table.loc[300:330, "b2"] = 0
    table.loc[48 * 24 :, "b4"] = table.loc[: 45 * 24, "b8"] = np.nan
    table.loc[50 * 24 :, list(sizes)] = np.nan
    weather = {"temperature": data.factors["temperature"].values.round(1), "holiday": 0}
    return table.assign(**weather)


def csv(app, label="CSV", key="fleet"):
    return pd.read_csv(io.BytesIO(app.download(label, key)))


def chosen(app):
    return app.control("series-chooser").get_by_role("combobox").input_value()


def click_grid(app, x, row):
    grid = app.control("table-fleet").get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    place = {"x": x, "y": HEADING + ROW * (row + 0.5)}
    grid.hover(position=place)  # the grid misses a press that comes with the pointer's arrival
    app.idle()
    grid.click(position=place, delay=50)


def open_row(app, row):
    click_grid(app, 30, row)
    app.page.wait_for_function("document.title.startsWith('Outlook')")
    app.idle()


def start(app, table, path):
    table.to_csv(path, index=False)
    app.open("fleet")
    app.upload(path, key="upload")
    app.click("Take every series, as one study")


def test_from_a_campus_file_to_one_buildings_outlook(app, tmp_path):
    start(app, campus(), tmp_path / "campus.csv")
    assert "Of 6 series, 1 failed: 'b8'; 1 stale: 'b4'." in app.text
    table = csv(app)
    assert list(table.series) == ["b8", "b4", "b2", "b10", "b6", "b0"]
    assert sum(app.traces("shares")[0]["x"]) == pytest.approx(100)

    open_row(app, 3)
    assert chosen(app) == "b10"
    peak = re.search(r"highest load, ([\d.]+),", app.sentence("outlook"))
    assert float(peak[1]) == pytest.approx(table.peak[3], rel=0.05)
    app.control("outlook.limit").get_by_role("spinbutton").fill("100")
    app.page.keyboard.press("Enter")
    app.page.wait_for_timeout(300)
    app.idle()
    app.page.reload()
    app.idle()
    assert chosen(app) == "b10"
    assert "over 99%" in app.sentence("limit")
    app.choose("series-chooser", "b0")
    assert "chance of exceeding 100" not in app.sentence("limit")

    app.go("Fleet")
    table = csv(app).set_index("series")
    assert table.index[2] == "b10"
    assert table["risk %"].dropna().to_dict() == {"b10": 100}
    assert app.traces("loading")[0]["y"][:1] == ["b10"]
    assert not app.errors


def test_a_total_is_offered_reconciled_changed_by_a_what_if_and_issued(app, tmp_path):
    start(app, feeders(total="Town"), tmp_path / "feeders.csv")
    app.choose("outlook.method", "ridge")
    assert gaps(csv(app, "Forecast CSV", None), "Town").max() > 0.1
    app.click("Make them add up")
    assert "reconciled" in app.control("reconciling").inner_text()
    before = csv(app).set_index("series").peak
    every = csv(app, "Forecast CSV", None)
    open_row(app, list(before.index).index("South"))
    assert "It is reconciled" in app.text
    alone, curves = csv(app, "Forecast CSV", None), ["forecast", "q10", "q90"]
    np.testing.assert_allclose(alone[curves], every[every.series == "South"][curves])
    app.go("Fleet")

    app.slide("fleet.temperature", 4)
    assert (csv(app).set_index("series").peak - before > 0).all()
    assert gaps(csv(app, "Forecast CSV", None), "Town", ["scenario", "timestamp"]).max() < 1e-9
    sheets = pd.read_excel(io.BytesIO(app.download("Excel workbook")), None, engine="openpyxl")
    assert len(sheets["Scenarios"]) == 8
    assert b"Town peaks at" in app.download("Report")
    assert b"North" in app.download("LaTeX", "fleet")

    app.click("Issue all")
    assert app.control("issue-all").get_by_role("button").first.is_disabled()
    app.go("Studies")
    feeders(51, total="Town")[50 * 24 :].to_csv(tmp_path / "morning.csv", index=False)
    app.upload(tmp_path / "morning.csv", key="upload")
    assert "Added 96 load values of 4 series" in app.text
    assert "Over 1 day, ridge had an MAE of" in app.sentence("track-record")
    assert not app.errors

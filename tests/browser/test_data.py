import io

import pandas as pd
import pytest

from tests.data.reading.look_alikes import air, assert_same, lines, series

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LOAD = series(days=21)


def tidy_load(app):
    file = io.BytesIO(app.download("Tidy table"))
    return pd.read_csv(file, index_col="timestamp", parse_dates=True).load


def test_an_upload_is_asked_about_read_and_read_again(app, tmp_path):
    file = lines("Zeit;**North**;South", "{t:%d.%m.%Y %R};{v};7{v}", LOAD)
    (tmp_path / "zones.csv").write_bytes(file.content)
    (tmp_path / "empty.csv").touch()

    app.open("data")
    app.upload(tmp_path / "zones.csv", key="upload")
    assert "More than one column could be the load." in app.text
    assert "to 71," in app.text  # what choosing the other column would mean
    app.click("**North**")
    assert "Load: **North**" in app.text
    assert app.traces("series")[0]["y"] == pytest.approx(LOAD.tolist())

    app.click("More choices")
    app.choose("data-stamps", "end")
    assert "Observed: 2021-01-24 23:00" in app.text
    app.click("Preview")
    assert_same(tidy_load(app), LOAD.shift(-1, freq="h"))

    app.choose("data-stamps", "As proposed")
    app.choose("data-unit", "kW")
    assert "Load: **North**, in kW" in app.text

    app.upload(tmp_path / "empty.csv", key="upload")
    (error,) = app.errors
    assert error.endswith("empty.csv is empty.")
    app.click("Cancel")
    assert "Observed: 2021-01-25 00:00" in app.text
    assert not app.errors

    app.click("Exclude")  # the form opens on the last day
    assert "The load is excluded for 24 steps from 2021-02-14 00:00" in app.text
    app.click("Holidays")
    app.click("Make a holiday")
    assert "Holidays: 1 day." in app.text


def test_utc_is_asked_about_and_weather_on_another_clock_is_noticed(app, tmp_path):
    utc = LOAD.tz_localize("Asia/Tokyo").tz_convert("UTC")
    utc.rename("Load (MW)").to_csv(tmp_path / "load.csv")
    air(LOAD).shift(5, freq="h").rename("temperature").to_csv(tmp_path / "weather.csv")

    app.open("data")
    app.upload(tmp_path / "load.csv", key="upload")
    assert "The stamps are in UTC" in app.text
    app.click("Asia/Tokyo")
    assert "Observed: 2021-01-25 00:00" in app.text

    app.click("Stamps are ends")
    assert "the first value is for 23:00 to 00:00" in app.text
    app.click("Stamps are starts")
    app.choose("data-unit", "GW")
    assert app.traces("series")[0]["y"] == pytest.approx((LOAD / 1000).tolist())

    app.upload(tmp_path / "weather.csv", key="upload")
    assert "'temperature' peaks at about 20:00" in app.text
    app.click("-5")
    assert "may be on another clock" not in app.text
    assert "--" not in app.text
    assert not app.errors

import io

import pandas as pd
import pytest

from tests.browser.printing import print_chart

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def clusters(app):
    return len(app.traces("decision"))


def click_point(app, trace):
    """Click the point of a cluster that is farthest from any denser one: its centre."""
    heights = app.traces("decision")[trace]["y"]
    points = app.control("chart-decision").locator(".scatterlayer .trace").nth(trace)
    app.click_point("decision", points.locator(".point").nth(heights.index(max(heights))))


def test_the_planted_day_types_show_and_follow_the_count(app):
    app.open("clusters?sample=synthetic")
    assert "exactly the 3 planted day types" in app.sentence("calendar")
    app.slide("clusters.count", +2)
    assert clusters(app) == 2
    assert "differ from" in app.sentence("calendar")
    for view, chart in [("Count and cut-off", "cutoff"), ("What sets them apart", "traits")]:
        app.choose("clusters.view", view)
        assert app.traces(chart)
    assert not app.errors


def test_a_click_removes_a_centre_and_reset_brings_it_back(app):
    app.open("clusters?sample=synthetic")
    click_point(app, 2)
    assert clusters(app) == 2
    assert app.page.url.count("clusters.centres=") == 2
    click_point(app, 1)
    assert clusters(app) == 1
    app.click("Reset")
    assert clusters(app) == 3
    click_point(app, 2)
    assert clusters(app) == 2
    assert not app.errors


def test_of_a_click_and_the_count_the_last_one_wins(app):
    app.open("clusters?sample=synthetic&clusters.count=6")
    click_point(app, 1)
    assert clusters(app) == 5
    app.slide("clusters.count", +1)
    assert clusters(app) == 7
    assert "clusters.centres" not in app.page.url
    days = pd.read_csv(io.BytesIO(app.download("CSV", "calendar")))
    assert days["Date"].nunique() == len(days) == 365
    assert days["Cluster"].nunique() == 7


def test_the_calendar_numbers_its_days_wherever_colour_is_not_enough(app):
    numbers = app.control("chart-calendar").locator(".heatmap-label")
    app.open("clusters")
    assert numbers.count() == 0
    assert print_chart(app, "calendar")[1].count(b"heatmap-label") > 100  # the days off
    app.open("clusters?clusters.count=7")
    assert numbers.count() > 100

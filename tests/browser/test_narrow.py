"""Nothing is cut off in a window of 1024 px."""

import pytest

from tests.browser.test_fleet import campus, start

pytestmark = [pytest.mark.browser, pytest.mark.slow]

SCROLLING = """() => [...document.querySelectorAll(".dvn-scroller, [data-testid=stTable] *")]
  .filter((box) => box.offsetParent && box.scrollWidth > box.clientWidth + 3)
  .map((box) => `${box.scrollWidth} px in ${box.clientWidth}`)"""
CARD_TOPS = "(cards) => cards.map((card) => card.getBoundingClientRect().top)"
OUTLOOK = "outlook?outlook.method=last-week&outlook.limit=4500"


@pytest.fixture
def app(new_user):
    return new_user(size=(1024, 768))


@pytest.mark.parametrize(("floor", "rows"), [("", [3, 2]), ("&outlook.floor=3000", [3, 3])])
def test_no_card_is_alone_in_its_row_and_the_tables_fit(app, floor, rows):
    app.open(f"{OUTLOOK}{floor}&outlook.view=Day+by+day")
    tops = app.page.get_by_test_id("stMetric").evaluate_all(CARD_TOPS)
    assert [tops.count(top) for top in sorted(set(tops))] == rows
    assert not app.page.evaluate(SCROLLING)


def test_a_long_scenario_is_shown_whole_and_its_form_closes_once_it_is_kept(app):
    app.open(
        "what_if?outlook.method=last-week&outlook.limit=4500&outlook.floor=3000&what_if.day=Holiday"
        "&what_if.growth=3&what_if.ev=100&what_if.solar=100&what_if.demand_response=100"
    )
    name = "+3 °C, holiday, +3% growth, EV charging, rooftop solar, demand response"
    assert name in app.control("table-comparison").inner_text()
    assert not app.page.evaluate(SCROLLING)
    app.click("Keep this scenario")
    app.click("Keep")
    app.page.get_by_test_id("stPopoverBody").wait_for(state="hidden")


def test_a_fleet_with_long_names_fits_and_its_page_takes_the_next_morning(app, tmp_path):
    table = campus().rename(columns={"b2": "Engineering main building"})
    start(app, table[: 49 * 24], tmp_path / "campus.csv")
    assert "Started the study “campus”, with 6 series." in app.text
    assert "b8 failed: " in app.text
    app.choose("outlook.method", "last-week")
    app.click("Issue all")
    app.go("Outlook")
    app.control("outlook.limit").get_by_role("spinbutton").fill("10")
    app.page.keyboard.press("Enter")
    app.page.get_by_text("Chance of exceeding 10.0").first.wait_for()
    app.go("Fleet")
    assert not app.page.evaluate(SCROLLING)

    table[49 * 24 :].to_csv(tmp_path / "morning.csv", index=False)
    app.upload(tmp_path / "morning.csv", key="upload")
    assert "Added 120 load values of 5 series" in app.text
    app.slide("fleet.growth", 5)
    assert "What if: +5% growth" in app.control("headline").inner_text()
    assert b",+5% growth," in app.download("Forecast CSV").replace(b"'", b"")

    app.go("Studies")
    app.click("Every series")
    assert app.download("CSV", "series").splitlines()[0].endswith(b"issued,MAE")
    assert not app.page.evaluate(SCROLLING) and not app.errors

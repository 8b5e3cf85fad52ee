import re
from pathlib import Path

import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LESSONS = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
A, B, GLOWWORMS, C, D, E = re.findall(r"localhost:8501/([^)]+)", LESSONS)


def test_each_link_opens_its_lesson_in_the_starting_state(app):
    for link, sentence in {
        A: "2 centres",
        B: "3 of 17 components",
        GLOWWORMS: "3,030 evaluations",
        C: "The residual keeps 18.6%",
        D: "folded on to a line",
        E: "67.5 MW with the top 2",
    }.items():
        app.open(link)
        assert sentence in app.text, link


def test_the_point_of_each_lesson_fits_a_projector(app):
    def overflowing():
        """The charts and tables that, with their sentences, end below the window."""
        blocks = app.page.locator('[class*="st-key-chart-"], [class*="st-key-table-"]').all()
        assert blocks
        boxes = {block.inner_text()[:30]: block.bounding_box() for block in blocks}
        return {name: box for name, box in boxes.items() if box["y"] + box["height"] > 720}

    for link, views in (
        (A, ["Count and cut-off"]),
        (B, ["Variance is not effect"]),
        (GLOWWORMS, []),
        (C, ["Edge"]),
        (D, ["Divergence"]),
        ("phase_space?sample=victoria", ["Divergence", "Neighbours"]),
        (E, ["Attention"]),
    ):
        app.open(link)
        assert not overflowing(), link
        for view in views:
            app.click(view)
            assert not overflowing(), view
    app.open(E)
    assert not overflowing()
    rows = app.control("table-ranking").locator(".dvn-scroller")
    assert rows.evaluate("(grid) => grid.scrollHeight <= grid.clientHeight + 1")
    app.choose("ranking.view", "Correlations")
    assert not overflowing()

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
        D: "squashed on to a line",
        E: "67.5 MW with the top 2",
    }.items():
        app.open(link)
        assert sentence in app.text, link

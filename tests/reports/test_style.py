import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.methods.registry import METHODS, Variant
from forecasting.reports import style


@given(st.integers(1, 5000), st.integers(10, 400), st.integers(0, 99))
def test_thinning_keeps_the_extremes_and_the_ends(count, most, seed):
    values = np.random.default_rng(seed).standard_cauchy(count)
    kept = style.thin(values, most)
    assert len(kept) <= most + 3
    assert (np.diff(kept) > 0).all()
    assert {0, count - 1, values.argmax(), values.argmin()} <= set(kept)


def test_thinning_keeps_a_long_gap_open():
    values = np.arange(10_000.0)
    values[4000:5000] = np.nan
    assert np.isnan(values[style.thin(values, 100)]).any()


def test_every_method_looks_different_and_keeps_its_look_in_any_company():
    mine = Variant("mine", "last-week")
    lines = style.method_lines([*METHODS, mine])
    assert len({(line["color"], line["dash"]) for line in lines.values()}) == len(METHODS) + 1
    assert lines["mine"]["color"] == lines["last-week"]["color"]
    assert all(style.method_lines([name])[name] == lines[name] for name in METHODS)


def test_users_text_is_not_markup():
    assert not {"<", ">", "$"} & set(style.label("<a href='x'>$y$</a>"))
    assert "%{" not in style.label("%{x}")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (5123.4, "5,123 MW"),
        (-51.23, "−51.2 MW"),
        (0.5123, "0.512 MW"),
        (0, "0 MW"),
        (np.nan, "n/a"),
    ],
)
def test_quantities_have_three_figures(value, text):
    assert style.quantity(value, "MW") == text

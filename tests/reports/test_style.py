import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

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


def test_no_two_methods_look_the_same():
    lines = style.method_lines([*METHODS, Variant("mine", "last-week")])
    assert len({(line["color"], line["dash"]) for line in lines.values()}) == len(METHODS) + 1


def test_variants_of_one_method_have_colours_that_can_be_told_apart():
    variants = [Variant(f"forest {n}", "rf") for n in range(6)]
    lines = style.method_lines([*variants, "rf", "vmd-ba-rf", "auto"])
    assert lines["vmd-ba-rf"]["color"] == style.FAMILY_COLOURS["Paper C"]
    colours = [list(bytes.fromhex(line["color"][1:])) for line in lines.values()]
    assert pdist(colours).min() > 45


def test_users_text_is_not_markup():
    assert not {"<", ">", "$"} & set(style.label("<a href='x'>$y$</a>"))
    assert "%{" not in style.label("%{x}")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (5123.4, "5,123 MW"),
        (-51.23, "−51.2 MW"),
        (0.5123, "0.512 MW"),
        (1.6e-7, "1.60e−07 MW"),
        (0, "0 MW"),
        (np.nan, "n/a"),
    ],
)
def test_quantities_have_three_figures(value, text):
    assert style.quantity(value, "MW") == text

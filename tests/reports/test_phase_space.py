from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from forecasting.analysis.phase_space import exploration
from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.lyapunov import rosenstein
from forecasting.core.errors import HistoryError
from forecasting.data.samples import load_sample
from forecasting.methods.local.model import LocalMethod
from forecasting.reports.analysis import phase_space as report
from forecasting.reports.analysis.attractor import attractor_chart
from tests.made_up import town


@pytest.mark.slow
@settings(max_examples=12)
@example(1440, 48, 10, 100, 0)
@example(120, 48, 2, 100, 0)
@example(360, 48, 1, 5, -1)
@given(
    st.sampled_from([10, 45, 120, 360, 1440]),
    st.integers(1, 48),
    st.integers(1, 10),
    st.integers(5, 100),
    st.sampled_from([0, -1]),
)
def test_any_sliders_work_on_the_shortest_window(minutes, delay, dimension, neighbours, moment):
    data = town(exploration.window_limits(town(1, minutes))["least"], minutes)
    signal = exploration.load_signal(data, range(data.days))
    series, curves = signal.values, cc_method(signal.values)
    shape = Shape(min(delay, signal.longest_delay), dimension, neighbours).within(len(series))
    steps, fitted = exploration.divergence_steps(signal)
    divergence = rosenstein(
        series, delay=shape.delay, dimension=shape.dimension, fitted_steps=fitted, steps=steps
    )
    end = list(signal.moments.values())[moment]
    near = exploration.neighbourhood(series, shape, end, signal.ahead)
    assert max(*near.plain, *near.tracked) + signal.ahead <= end
    for figure, sentence in (
        attractor_chart(signal, shape),
        attractor_chart(signal, shape, turnable=True),
        report.state_chart(signal, shape),
        report.classic_chart(signal, curves),
        report.improved_chart(signal, curves),
        report.divergence_chart(signal, divergence),
        report.neighbours_chart(signal, near),
        report.dimension_chart(
            signal, exploration.error_by_dimension(series, shape.delay, neighbours)
        ),
        report.count_chart(exploration.criterion_by_count(series, shape.delay, shape.dimension)),
    ):
        assert figure.data
        assert "nan" not in sentence.split()
        assert "n/a" not in sentence
    assert LocalMethod().changed(exploration.as_settings(signal, shape)).dimension == dimension


@pytest.mark.slow
def test_the_synthetic_sample_shows_its_daily_period():
    signal = exploration.load_signal(load_sample("synthetic"), range(1300, 1412))
    _, sentence = report.improved_chart(signal, cc_method(signal.values))
    assert "repeats every 24 steps (24 h)" in sentence


def test_a_short_delay_squashes_the_lorenz_attractor():
    signal = exploration.lorenz_signal()
    assert "folded on to a line" in attractor_chart(signal, Shape(1, 3))[1]
    assert "unfolded" in attractor_chart(signal, Shape(17, 3))[1]


def test_fine_data_are_averaged_to_half_hours():
    data = town(7, 10)
    signal = exploration.load_signal(data, range(7))
    assert signal.values[1] == pytest.approx(data.load[3:6].mean())
    assert list(signal.moments)[:2] == ["00:00", "00:30"]
    assert exploration.as_settings(signal, Shape(9, 4))["delay"] == 4.5


def test_too_few_or_constant_readings_are_refused():
    with pytest.raises(HistoryError, match="needs 84 days"):
        exploration.load_signal(town(60, 1440), range(60))
    with pytest.raises(HistoryError):
        exploration.load_signal(replace(town(9), load=np.ones(9 * 24)), range(9))

"""The path through the newest three delay coordinates, whatever the dimension."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.analysis.phase_space.embedding import Shape, embed
from forecasting.analysis.phase_space.exploration import Signal
from forecasting.core.arrays import Array
from forecasting.core.text import with_unit
from forecasting.reports import style
from forecasting.reports.analysis.phase_space import HEIGHT, steps_text
from forecasting.reports.style import Shown, quantity

AXES = ("x(t − 2τ)", "x(t − τ)", "x(t)")
QUARTERS = {
    "00–06 h": style.BLUE,
    "06–12 h": style.GREEN,
    "12–18 h": style.ORANGE,
    "18–24 h": style.PINK,
}
PROJECTION = np.array([[0.8, -0.3], [0.65, 0.36], [0.0, 0.9]])  # where each axis points
FOLDED_SHARE = 0.9  # of the variance in one direction

Piece = tuple[str, Array, dict[str, Any]]  # a name, states with NaN between the stretches, a line


def attractor_chart(signal: Signal, shape: Shape, *, turnable: bool = False) -> Shown:
    """Drawn flat unless it is to be turned: WebGL takes a second without a graphics card."""
    delay, states = _states(signal, shape)
    figure = (_turnable_figure if turnable else _flat_figure)(signal, list(_pieces(signal, states)))
    spreads = np.linalg.eigvalsh(np.cov(states.T))
    share = spreads[-1] / (spreads.sum() or 1)
    verdict = (
        "the attractor is folded on to a line"
        if share > FOLDED_SHARE
        else "the attractor is unfolded"
    )
    sentence = f"At a delay of {steps_text(signal, delay)}, {share:.0%} of the path's variance lies"
    return figure, f"{sentence} along one direction: {verdict}."


def states_table(signal: Signal, shape: Shape) -> pd.DataFrame:
    states = _states(signal, shape)[1]
    columns = {with_unit(name, signal.unit): x for name, x in zip(AXES, states.T, strict=True)}
    return pd.DataFrame({"t": signal.times[-len(states) :], **columns})


def _states(signal: Signal, shape: Shape) -> tuple[int, Array]:
    """The delay, shortened if three coordinates would not fit, and the states."""
    delay = min(shape.delay, len(signal.values) // 3)
    return delay, embed(signal.values, delay=delay, dimension=3)


def _pieces(signal: Signal, states: Array) -> Iterator[Piece]:
    """The path by quarter of the day, each stretch joined to the state before it."""
    if signal.hours is None or signal.hours > 6:
        yield signal.name, states, {"color": style.BLUE, "width": 1}
        return
    quarter = signal.times[-len(states) :].astype("datetime64[h]").astype(int) % 24 // 6
    for number, (name, colour) in enumerate(QUARTERS.items()):
        drawn = np.equal(quarter, number)
        drawn[:-1] |= drawn[1:]
        piece = np.where(drawn[:, None], states, np.nan)[drawn | np.roll(drawn, 1)]
        yield name, piece, {"color": colour, "width": 1}


def _flat_figure(signal: Signal, pieces: list[Piece]) -> go.Figure:
    """A parallel projection of the cube that just holds the path."""
    low, high = signal.values.min(), signal.values.max()
    # The three labelled edges: two along the front of the floor, and one upright.
    edges = np.array([[[0, 0, 0], [1, 0, 0]], [[1, 0, 0], [1, 1, 0]], [[0, 0, 0], [0, 0, 1]]])
    span = f"{quantity(low)} to {quantity(high, signal.unit)}"
    labels = [
        {"x": x, "y": y, "text": f"{name}<br>{style.label(span)}", "showarrow": False}
        | {"xanchor": side, "yanchor": "top"}
        for name, (x, y), side in zip(
            AXES, edges.mean(axis=1) @ PROJECTION, ("right", "left", "right"), strict=True
        )
    ]
    figure = style.figure(
        height=HEIGHT,
        xaxis={"visible": False},
        yaxis={"visible": False, "scaleanchor": "x", "scaleratio": 0.85},
        annotations=labels,
        hovermode=False,
        showlegend=True,
    )
    walls = "100 000 001 011 010 000 100 110 111 011 010 110"  # the floor and the two far walls
    frame = np.array([list(corner) for corner in walls.split()], int) @ PROJECTION
    grey = {"color": style.translucent(style.GREY, 0.6), "width": 1}
    figure.add_scatter(
        x=frame[:, 0], y=frame[:, 1], mode="lines", line=grey, name="Frame", showlegend=False
    )
    for name, states, line in pieces:
        x, y = ((states - low) / (high - low or 1) @ PROJECTION).T
        figure.add_scatter(x=x, y=y, mode="lines", line=line, name=name)
    return figure


def _turnable_figure(signal: Signal, pieces: list[Piece]) -> go.Figure:
    scene: dict[str, Any] = {
        f"{axis}axis": {"title": {"text": style.label(with_unit(name, signal.unit))}, "nticks": 5}
        for axis, name in zip("xyz", AXES, strict=True)
    }
    camera = {"eye": {"x": 1.75, "y": -1.25, "z": 0.6}, "center": {"z": -0.15}}
    scene |= {"aspectmode": "cube", "camera": camera}
    figure = style.figure(height=HEIGHT, scene=scene, uirevision=signal.name)
    for name, states, line in pieces:
        x, y, z = states.T
        figure.add_scatter3d(x=x, y=y, z=z, mode="lines", line=line | {"width": 2}, name=name)
    return figure

"""Several curves as lanes of one plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from forecasting.core.arrays import Array
from forecasting.core.text import with_unit
from forecasting.reports import style

PANEL_POINTS = 900
LANE_FOOT, LANE_TOP = 0.04, 0.67  # of a lane's height; its heading takes the rest


def _two_ticks(values: Array) -> list[float]:
    """Round values near the bottom and the top of a low panel, where Plotly would show only 0."""
    low, high = values.min(), values.max()
    step = 10 ** np.floor(np.log10((high - low) / 3 or 1))
    inset = (high - low) / 12
    return [np.ceil((low + inset) / step) * step, np.floor((high - inset) / step) * step]


@dataclass(frozen=True, eq=False)
class Lane:
    """One of the rows that share a vertical axis, scaled so that these values fill it."""

    row: int  # from the top
    values: Array

    def place(self, values: ArrayLike) -> Array:
        shares = (np.asarray(values) - self.values.min()) / (np.ptp(self.values) or 1)
        return LANE_FOOT + (LANE_TOP - LANE_FOOT) * shares - self.row - 1


def stack(times: np.ndarray, unit: str, panels: Sequence[tuple[str, Array, str]]) -> go.Figure:
    """Curves one above another on one time axis, each with a scale of its own.

    They are lanes of one plot: a subplot for each would take Plotly far longer to draw.
    """
    lanes = [Lane(row, panel[1]) for row, panel in enumerate(panels)]
    ticks = [(lane, tick) for lane in lanes for tick in _two_ticks(lane.values)]
    heading = {"x": 0, "xanchor": "left", "yanchor": "bottom", "borderpad": 0}
    notes = [
        heading | {"text": name, "y": 1 - (row + 1 - LANE_TOP) / len(panels), "yshift": 2}
        for row, (name, _, _) in enumerate(panels)
    ]
    title = style.label(with_unit("Load", unit))
    notes += [{"text": title, "x": 0, "y": 0.5, "xshift": -70, "textangle": -90, "font_size": 14}]
    figure = style.figure(
        height=max(66 * len(panels), 330) + 30,
        showlegend=False,
        margin={"t": 4, "l": 72},
        annotations=[{"xref": "paper", "yref": "paper", "showarrow": False} | n for n in notes],
        xaxis=style.TIME_AXIS,
        yaxis={
            "range": [-len(panels), 0],
            "fixedrange": True,
            "zeroline": False,
            "tickvals": [float(lane.place(tick)) for lane, tick in ticks],
            "ticktext": [f"{tick:z,.10g}".replace("-", "−") for _, tick in ticks],
        },
    )
    for lane, (name, values, colour) in zip(lanes, panels, strict=True):
        line = {"color": colour, "width": 1}
        add_to_lane(figure, lane, times[-len(values) :], values, name, line)
    return figure


def add_to_lane(
    figure: go.Figure, lane: Lane, times: Any, values: Array, name: str, line: dict[str, Any]
) -> None:
    """The hover label and the CSV give the values themselves, not their places."""
    kept, hover = style.thin(values, PANEL_POINTS), "%{x}<br>%{customdata:,.4~r}"
    shown: dict[str, Any] = {"customdata": values[kept], "hovertemplate": hover, "line": line}
    style.add_curve(figure, times[kept], lane.place(values[kept]), name, **shown)
    style.whole_curves(figure)[len(figure.data) - 1] = (np.asarray(times), values)

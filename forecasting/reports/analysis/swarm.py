"""A search as an animation that the browser plays, pauses and steps without the server."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from PIL import Image

from forecasting.core.arrays import Array
from forecasting.optimizers.base import Role
from forecasting.optimizers.search import State
from forecasting.papers.exhibits import number_text
from forecasting.papers.lab import Replay
from forecasting.reports import style

Trace = dict[str, Any]

ROLE_STYLES = {
    Role.MEMBER: ("Member", style.BLUE, "circle"),
    Role.EMPLOYED: ("Employed", style.BLUE, "circle"),
    Role.GUIDED: ("Employed, guided", style.GREEN, "diamond"),
    Role.ONLOOKER: ("Onlooker", style.ORANGE, "square"),
    Role.OPPOSED: ("Tried its opposite", style.PINK, "triangle-down"),
    Role.SCOUT: ("Scout", style.RED, "x"),
    Role.LEADER: ("Leader", style.ORANGE, "diamond"),
    Role.LOCAL_WALK: ("Walked near the best", style.ORANGE, "square"),
    Role.CHAOTIC: ("Chaotic find", style.ORANGE, "diamond"),
}
HEIGHT, PLOT_SHARE = 450, 0.58  # the legend and the controls take the rest of the width
FRAME_MS = 160
MOST_RINGS = 40
RING = np.append(np.exp(np.linspace(0, 2j * np.pi, 17)), complex(np.nan, np.nan))
BIT_COLOURS = ((0, style.translucent(style.GREY)), (1, style.BLUE))
PIXELS, BANDS = 560, 11


class _Animation(go.Figure):
    """Keeps its frames as plain dicts: Plotly would take a second to validate a hundred."""

    _plain_frames: list[Trace]

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "frames": self._plain_frames}


def swarm_chart(replay: Replay) -> style.Shown:
    states, last = replay.states, replay.states[-1]
    if replay.space.binary:
        base = style.figure(x="Feature", y="Member (the best so far on top)", height=HEIGHT)
        moving = [[_masks(replay, state)] for state in states]
    else:
        base = _terrain(replay)
        roles = np.unique(np.concatenate([state.roles for state in states]))
        moving = [_members(replay, state, roles.tolist()) for state in states]
    base.add_traces(moving[0])
    base.layout.update(updatemenus=_buttons(0, len(states)), sliders=[_slider(states)])
    base.layout.xaxis.update(domain=(0, PLOT_SHARE), constrain="domain")
    base.layout.legend.update(orientation="v", x=PLOT_SHARE + 0.04, yanchor="top")
    figure = _Animation(base)
    figure._plain_frames = [
        {
            "name": str(place),
            "data": [{key: t[key] for key in ("type", "x", "y", "z") if key in t} for t in traces],
            "layout": {"updatemenus": _buttons(place, len(states))},
        }
        for place, traces in enumerate(moving)
    ]
    sentence = (
        f"In {last.iteration} iterations and {last.evaluations:,} evaluations the least cost falls "
        f"from {number_text(states[0].best_cost)} to {number_text(last.best_cost)}."
    )
    if len(replay.space) > 2 and not replay.space.binary:
        sentence += f" The contours cut the {len(replay.space)} dimensions at the best point."
    return figure, sentence


def swarm_table(replay: Replay) -> pd.DataFrame:
    """Every member in every frame, in the dimensions' own units."""
    names = [dimension.name for dimension in replay.space.dimensions]
    return pd.concat(
        pd.DataFrame(replay.space.decode(state.positions), columns=names).assign(
            iteration=state.iteration, role=[ROLE_STYLES[role][0] for role in state.roles.tolist()]
        )
        for state in replay.states
    )


def _terrain(replay: Replay) -> go.Figure:
    """Drawn in the unit square, where the swarm moves, with ticks in the dimensions' units."""
    across, up = (replay.space.dimensions[axis].name.replace("_", " ") for axis in replay.axes)
    figure = style.figure(x=across, y=up, height=HEIGHT)
    figure.add_layout_image(
        source=_contours(replay.terrain), xref="x", yref="y", x=0, y=1, sizex=1, sizey=1,
        sizing="stretch", layer="below",
    )  # fmt: skip
    marks = np.linspace(0, 1, 5)
    values = replay.space.decode(marks[:, None].repeat(len(replay.space), axis=1))
    for axis, dimension in zip(
        (figure.layout.xaxis, figure.layout.yaxis), replay.axes, strict=True
    ):
        text = [f"{value:.3g}" for value in values[:, dimension]]
        axis.update(
            range=(-0.02, 1.02), tickvals=marks, ticktext=text, showgrid=False, zeroline=False
        )
    figure.layout.yaxis.update(scaleanchor="x", constrain="domain")
    return figure


def _contours(terrain: Array) -> Image.Image:
    """A picture, because Plotly hides a contour trace while an animation plays."""
    # Contours at equal shares of the area show the valleys on any scale of cost.
    ranks = np.sort(terrain, axis=None).searchsorted(terrain[::-1]) / terrain.size
    heights = Image.fromarray(np.sqrt(ranks).astype(np.float32))
    edge = (len(terrain) - 0.5,) * 2  # the grid's outer points lie on the borders
    fine = heights.resize((PIXELS, PIXELS), Image.Resampling.BICUBIC, box=(0.5, 0.5, *edge))
    bands = (np.asarray(fine) * BANDS).clip(0, BANDS - 1).astype(int)
    lines = (np.diff(bands, axis=0, prepend=bands[:1]) | np.diff(bands, prepend=bands[:, :1])) != 0
    opacity = 12 * bands + 50 * lines
    return Image.fromarray(np.dstack([np.full_like(bands, 140), opacity]).astype(np.uint8))


def _members(replay: Replay, state: State, roles: list[Role]) -> list[Trace]:
    places = state.positions[:, replay.axes]
    traces = []
    if state.radii is not None:
        rings = (places @ (1, 1j))[:MOST_RINGS, None] + state.radii[:MOST_RINGS, None] * RING
        line = {
            "color": style.translucent(style.ORANGE, 0.55),
            "width": 1,
            "shape": "spline",
            "smoothing": 1.3,
        }
        traces.append(
            _scatter("Radius of sight", rings.reshape(-1, 1).view(float), "lines", line=line)
        )
    for role in roles:
        name, colour, symbol = ROLE_STYLES[role]
        marker = {"color": colour, "symbol": symbol, "size": 11, "opacity": 0.9}
        traces.append(_scatter(name, places[state.roles == role], "markers", marker=marker))
    star = {"color": style.INK, "symbol": "star-open", "size": 20, "line": {"width": 2}}
    return [*traces, _scatter("Best so far", state.best[None, replay.axes], "markers", marker=star)]


def _scatter(name: str, points: Array, mode: str, **look: Any) -> Trace:
    # A point off the plot keeps a role in the legend while nobody has it.
    x, y = (points if len(points) else np.full((1, 2), -1)).round(3).T
    return {
        "type": "scatter",
        "mode": mode,
        "name": name,
        "x": x,
        "y": y,
        "hoverinfo": "name",
    } | look


def _masks(replay: Replay, state: State) -> Trace:
    masks = replay.space.decode(np.vstack([state.positions, state.best])).astype(int)
    return {
        "type": "heatmap", "name": "Kept", "x": 1 + np.arange(masks.shape[1]), "z": masks,
        "colorscale": BIT_COLOURS, "zmin": 0, "zmax": 1, "showscale": False, "xgap": 3, "ygap": 1,
    }  # fmt: skip


def _jump(frame: int | None) -> list[Any]:
    at_once = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
    return [[None if frame is None else str(frame)], at_once]


def _buttons(place: int, frames: int) -> list[Trace]:
    """Each frame carries its own buttons, so that Back and Step know where they lead."""
    pace = {"frame": {"duration": FRAME_MS}, "transition": {"duration": 0}, "fromcurrent": True}
    actions = {
        "Play": [None, pace],
        "Pause": _jump(None),
        "Back": _jump(max(place - 1, 0)),
        "Step": _jump(min(place + 1, frames - 1)),
    }
    buttons = [{"label": name, "method": "animate", "args": args} for name, args in actions.items()]
    look = {"bgcolor": "#e8f1fb", "bordercolor": style.BLUE, "font": {"color": "#134d7f"}}
    where = {"x": PLOT_SHARE + 0.05, "xanchor": "left", "y": 0.28, "yanchor": "bottom"}
    return [
        {"type": "buttons", "direction": "left", "showactive": False, "buttons": buttons}
        | look
        | where
    ]


def _slider(states: list[State]) -> Trace:
    steps = [
        {"label": str(state.iteration), "method": "animate", "args": _jump(place)}
        for place, state in enumerate(states)
    ]
    return {
        "steps": steps, "x": PLOT_SHARE + 0.04, "len": 0.95 - PLOT_SHARE, "y": 0.26,
        "currentvalue": {"prefix": "Iteration ", "font": {"size": 14}},
        "ticklen": 0, "minorticklen": 0, "transition": {"duration": 0},
    }  # fmt: skip

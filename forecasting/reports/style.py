"""One look for every figure. Each colour reads on a light page and on a dark one."""

import html
from collections.abc import Iterable, Sequence
from itertools import starmap
from math import ceil, dist
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.subplots import make_subplots

from forecasting.core.arrays import Array, Indices, runs_of
from forecasting.core.text import decimals, with_unit
from forecasting.methods.contract import Family
from forecasting.methods.registry import BASELINE, METHODS, Variant

# After Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#1f7fd1", "#e69f00", "#009e73", "#d55e00"
PINK, SKY, GREY, VIOLET = "#cc79a7", "#56b4e9", "#8b919c", "#8f6bd6"
PALETTE = (BLUE, ORANGE, GREEN, RED, PINK, SKY, GREY, "#b5a800", VIOLET, "#a9744f")
INK = "#1b1f27"  # observed load; the dashboard turns it into the text colour
SEQUENTIAL = "Viridis"
DIVERGING = ((0, BLUE), (0.5, "#e9e9e9"), (1, RED))
DASHES = (
    "solid", "8px,4px", "2px,3px", "9px,3px,2px,3px", "16px,5px", "4px,7px",
    "14px,3px,2px,3px,2px,3px", "1px,6px", "5px,2px", "20px,3px,6px,3px",
)  # fmt: skip
HATCHES = ("", "/", ".", "\\", "x", "-", "|", "+", "/", ".")  # of bars, one for each dash
FAMILY_COLOURS: dict[Family, str] = {
    "Default": BLUE,
    "Paper A": ORANGE,
    "Paper B": GREEN,
    "Paper C": RED,
    "Paper D": PINK,
    "Paper E": SKY,
    "Reference": GREY,
    "Plug-in": "#8a7a1f",
    "Yours": "#a0409c",
}
# For a method whose family's colour is taken; after Paul Tol's muted and vibrant schemes.
SPARE_COLOURS = (
    "#aa4499", "#999933", "#a9744f", "#6a5acd", "#ee3377", "#44aa99", "#4c8c2b", "#b03a48",
    "#5b7f95", "#e8896b",
)  # fmt: skip
PRINT_MILLIMETRES = {1: 88, 2: 180}  # the width of a figure, by the columns that it spans
PRINT_PIXELS = {1: 374, 2: 765}  # at which letters of 12 pixels print at 8 points
MOST_POINTS = 2000  # of one curve: about two for each pixel
MOST_STRETCHES = 16  # of a band with gaps
TIME_AXIS = {
    "hoverformat": "%a %d %b %Y %H:%M",
    "tickformatstops": [
        {"dtickrange": [None, 86_399_999], "value": "%H:%M\n%a %d %b"},
        {"dtickrange": [86_400_000, 604_799_999], "value": "%a %d %b"},
        {"dtickrange": [604_800_000, "M1"], "value": "%d %b\n%Y"},
        {"dtickrange": ["M1", None], "value": "%b %Y"},
    ],
}

Shown = tuple[go.Figure, str]  # a figure, and the sentence that says what it shows

WHOLE_NUMBERS = {"separatethousands": True, "minexponent": 7}  # 24,000 kW, and not 24k kW
_LAYOUT = {
    # Plotly's own template is slow to copy, and the dashboard lays its theme over this one.
    "template": {"layout": {"colorway": PALETTE, "yaxis": WHOLE_NUMBERS}},
    "margin": {"l": 8, "r": 8, "t": 28, "b": 8, "pad": 2},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 13}},
    "hoverlabel": {"namelength": -1},
}
_FULL_HEIGHT: dict[str, Any] = {"yref": "paper", "y0": 0, "y1": 1}


def figure(*, x: str = "", y: str = "", height: int = 340, **layout: Any) -> go.Figure:
    """An empty figure with its axes named."""
    usual = {**_LAYOUT, "xaxis": _axis(x), "yaxis": _axis(y), "height": height}
    return go.Figure(layout=_merged(usual, layout))  # far quicker than `update_layout`


def load_figure(unit: str, *, name: str = "Load", height: int = 340) -> go.Figure:
    """An empty figure of load against time."""
    return figure(
        y=with_unit(name, unit),
        height=height,
        hovermode="x unified",
        xaxis=TIME_AXIS,
        yaxis={"hoverformat": ",.5~r"},
        legend={"traceorder": "normal"},
    )


def panels(
    rows: int, columns: int = 1, *, titles: Sequence[str] = (), height: int = 340, **options: Any
) -> go.Figure:
    """An empty grid of plots. The options are those of Plotly's `make_subplots`."""
    made = make_subplots(
        rows,
        columns,
        subplot_titles=[label(title) for title in titles],
        figure=go.Figure(layout={**_LAYOUT, "height": height}),
        **options,
    )
    return made.update_annotations(font_size=13)


def name_columns(figure: go.Figure, **names: str) -> go.Figure:
    """Name the CSV's columns for `x`, `y` or `z`, where the figure shows no title for them."""
    figure.layout.meta = {"columns": {letter: label(name) for letter, name in names.items()}}
    return figure


def label(text: object) -> str:
    """Users' text for Plotly, which would otherwise read tags, templates and TeX in it."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def quantity(value: float, unit: str = "") -> str:
    """A number for a sentence, to at least three figures: 5,123 MW, 51.2 MW or 0.512 MW."""
    if not np.isfinite(value):
        return "n/a"
    number = f"{value:.2e}" if 0 < abs(value) < 1e-4 else f"{value:,.{decimals(value)}f}"
    return number.replace("-", "−") + f" {unit}".rstrip()


def nth_colour(place: int) -> str:
    return PALETTE[place % len(PALETTE)]


def translucent(colour: str, opacity: float = 0.18) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def vertical_line(x: Any) -> dict[str, Any]:
    """A dotted line up the whole plot, for the layout's `shapes`."""
    return _FULL_HEIGHT | {"type": "line", "x0": x, "x1": x, "line": {"color": GREY, "dash": "dot"}}


def shaded_span(start: Any, stop: Any, opacity: float = 0.18) -> dict[str, Any]:
    """A grey band up the whole plot, for the layout's `shapes`."""
    look = {"fillcolor": translucent(GREY, opacity), "line": {"width": 0}}
    return _FULL_HEIGHT | {"type": "rect", "x0": start, "x1": stop} | look


def method_lines(variants: Iterable[Variant | str]) -> dict[str, dict[str, Any]]:
    """A Plotly line for each method by name.

    The family's colour goes to its first member here, in the registry's order; the others, and
    then users' variants, take the spare colour least like the rest, and dashes of their own.
    """
    chosen = [Variant(item, item) if isinstance(item, str) else item for item in variants]
    families = {variant.name: variant.family for variant in chosen}
    registered = [name for name in (BASELINE, *METHODS) if name in families]
    used = [FAMILY_COLOURS[family] for family in families.values()]
    lines: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys([*registered, *families]):
        line = {"color": FAMILY_COLOURS[families[name]], "dash": "solid", "width": 1.8}
        if line in lines.values():
            colour = _least_like(used)
            turn = SPARE_COLOURS.index(colour) + used.count(colour)
            line |= {"color": colour, "dash": DASHES[1:][turn % (len(DASHES) - 1)]}
            used.append(colour)
        lines[name] = line
    return lines


def thin(values: Array, most: int = MOST_POINTS) -> Indices:
    """Positions of about `most` points: the highest and lowest of each stretch, and the ends.

    A stretch with no values keeps a NaN, so a long gap stays a gap.
    """
    count = len(values)
    if count <= most:
        return np.arange(count)
    width = ceil(2 * count / most)
    stretches = np.pad(values.astype(float), (0, -count % width), constant_values=np.nan)
    stretches = stretches.reshape(-1, width)
    missing, starts = np.isnan(stretches), np.arange(0, count, width)
    lows = starts + np.where(missing, np.inf, stretches).argmin(axis=1)
    highs = starts + np.where(missing, -np.inf, stretches).argmax(axis=1)
    return np.unique(np.concatenate([lows, highs, [0, count - 1]]))


def add_curve(
    figure: go.Figure,
    x: ArrayLike,
    y: ArrayLike,
    name: str,
    *,
    row: int | None = None,
    col: int | None = None,
    most: int = MOST_POINTS,
    **trace: Any,
) -> None:
    """Add a line, thinned if it is long. `whole_curves` still gives every point."""
    x, y = np.asarray(x), np.asarray(y, dtype=float)
    kept = thin(y, most)
    whole_curves(figure)[len(figure.data)] = (x, y)
    shown = np.datetime_as_string(x[kept], "m") if x.dtype.kind == "M" else x[kept]
    line = {"type": "scatter", "mode": "lines", "x": shown, "y": y[kept], "name": label(name)}
    figure.add_trace(line | trace, row=row, col=col)


def add_band(
    figure: go.Figure,
    x: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    colour: str,
    name: str = "80% band",
    **options: Any,
) -> None:
    """Shade between two curves. The options are those of `add_curve`."""
    edge: dict[str, Any] = {"line": {"width": 0, "color": colour}, "legendgroup": name, **options}
    runs = runs_of(np.isfinite(np.asarray(low, dtype=float)))
    # Plotly shades straight across a gap, so each stretch between a few gaps is its own band.
    for run in starmap(slice, runs) if 1 < len(runs) <= MOST_STRETCHES else [slice(None)]:
        xs, lows, highs = (np.asarray(each)[run] for each in (x, low, high))
        add_curve(figure, xs, highs, f"{name}, top", **edge | {"showlegend": False})
        add_curve(figure, xs, lows, name, fill="tonexty", fillcolor=translucent(colour), **edge)
        edge = edge | {"showlegend": False}


def whole_curves(figure: go.Figure) -> dict[int, tuple[np.ndarray, Array]]:
    """The points that `add_curve` was given, by the number of the trace."""
    return vars(figure).setdefault("_whole_curves", {})


def _least_like(used: Sequence[str]) -> str:
    def gap(colour: str) -> float:
        return min(dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:])) for other in used)

    return max(SPARE_COLOURS, key=lambda colour: (gap(colour), -used.count(colour)))


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merged(base[name], value) if both else value
    return merged


def _axis(title: str) -> dict[str, Any]:
    # A standoff takes up room even beside an empty title.
    return {"title": {"text": label(title), "standoff": 8 if title else 0}, "automargin": True}

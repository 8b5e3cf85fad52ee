"""The numbers behind any figure, under the names that the figure gives them."""

import html
import re
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.reports.style import whole_curves

_STAMP = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")


def figure_table(figure: go.Figure) -> pd.DataFrame:
    """A row for each point of each trace, with the points that thinning left out.

    A column takes its axis's title, or the name given to it with `style.name_columns`.
    """
    whole, parts = whole_curves(figure), []
    for number, trace in enumerate(figure.data):
        points = dict(zip("xy", whole[number], strict=True)) if number in whole else _points(trace)
        columns: dict[str, pd.Series] = {}
        for letter, values in points.items():
            column = _column(values)
            name = _name(figure, trace, letter) or _kind(column)
            columns[f"{name} 2" if name in columns else name] = column
        series = _plain(trace.name or f"series {number + 1}")
        parts.append(pd.DataFrame({"series": series, **columns}, pd.RangeIndex(_rows(columns))))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["series"])


def _rows(columns: dict[str, pd.Series]) -> int:
    return max(map(len, columns.values()), default=0)


def _points(trace: Any) -> dict[str, Any]:
    axes = {a: trace[a] for a in ("x", "y", "z") if a in trace and trace[a] is not None}
    if np.ndim(axes.get("z", 0)) == 2:
        z = np.asarray(axes["z"])
        x, y = axes.get("x", range(z.shape[1])), axes.get("y", range(z.shape[0]))
        x, y = np.meshgrid(np.asarray(x)[: z.shape[1]], np.asarray(y)[: z.shape[0]])
        return {"x": x.ravel(), "y": y.ravel(), "z": z.ravel()}
    return axes


def _name(figure: go.Figure, trace: Any, letter: str) -> str:
    layout = figure.layout
    if given := (layout.meta or {}).get("columns", {}).get(letter):
        return _plain(given)
    if "scene" in trace:
        return _plain(layout.scene[f"{letter}axis"].title.text or "")
    if letter == "z":
        return _plain(trace.colorbar.title.text or trace.name or "")
    own = layout[(trace[f"{letter}axis"] or letter).replace(letter, f"{letter}axis")]
    # Panels often share one title, which stands beside only one of them.
    axes = figure.select_xaxes() if letter == "x" else figure.select_yaxes()
    titles = {axis.title.text for axis in axes if axis.title.text}
    if letter == "y":
        titles |= {note.text for note in layout.annotations if note.textangle == -90}
    return _plain(own.title.text or (titles.pop() if len(titles) == 1 else ""))


def _kind(column: pd.Series) -> str:
    if column.dtype.kind == "M":
        return "Date" if (column == column.dt.normalize()).all() else "Time"
    return "Value" if column.dtype.kind in "iuf" else "Name"


def _column(values: Any) -> pd.Series:
    column = pd.Series(np.asarray(values))
    if column.dtype.kind != "O":
        return column
    if len(column) and all(_STAMP.fullmatch(str(value)) for value in column.unique()):
        return pd.to_datetime(column, format="ISO8601")
    return column.map(lambda value: _plain(value) if isinstance(value, str) else value)


def _plain(text: str) -> str:
    """Plotly's markup as the text that it shows."""
    return html.unescape(re.sub("<[^>]*>", "", text.replace("<br>", " ")))

"""Tables to take away: the numbers behind any figure, and any table as LaTeX."""

import html
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.reports.style import quantity, whole_curves

_LATEX = str.maketrans(
    {char: rf"\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # they would extend the line break before them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"²": r"\textsuperscript{2}", "°": r"\textdegree{}", "−": "$-$", "±": r"$\pm$"}
)


def figure_table(figure: go.Figure) -> pd.DataFrame:
    """A row for each point of each trace, with the points that thinning left out."""
    whole = whole_curves(figure)
    parts = []
    for number, trace in enumerate(figure.data):
        points = dict(zip("xy", whole[number], strict=True)) if number in whole else _points(trace)
        series = html.unescape(trace.name or f"series {number + 1}")
        columns = {axis: _unescaped(values) for axis, values in points.items()}
        parts.append(pd.DataFrame(columns).assign(series=series))
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["series"])
    table.insert(0, "series", table.pop("series"))
    if any(getattr(trace, "yaxis", None) not in (None, "y") for trace in figure.data):
        return table  # the first panel's axis titles need not hold for the others
    titles = {axis: figure.layout[f"{axis}axis"].title.text for axis in "xy"}
    return table.rename(columns={a: html.unescape(title) for a, title in titles.items() if title})


def latex(table: pd.DataFrame) -> str:
    """A `tabular` for the booktabs package."""
    align = "".join("r" if dtype.kind in "iuf" else "l" for dtype in table.dtypes)
    header, *rows = (
        " & ".join(_cell(value) for value in row) + r" \\"
        for row in (table.columns, *table.itertuples(index=False))
    )
    opening = (rf"\begin{{tabular}}{{{align}}}", r"\toprule", header, r"\midrule")
    return "\n".join((*opening, *rows, r"\bottomrule", r"\end{tabular}", ""))


def _points(trace: Any) -> dict[str, Any]:
    axes = {a: trace[a] for a in ("x", "y", "z") if a in trace and trace[a] is not None}
    if np.ndim(axes.get("z", 0)) == 2:
        z = np.asarray(axes["z"])
        x, y = axes.get("x", range(z.shape[1])), axes.get("y", range(z.shape[0]))
        x, y = np.meshgrid(np.asarray(x)[: z.shape[1]], np.asarray(y)[: z.shape[0]])
        return {"x": x.ravel(), "y": y.ravel(), "z": z.ravel()}
    return axes


def _unescaped(values: Any) -> pd.Series:
    series = pd.Series(np.asarray(values))
    if series.dtype.kind != "O":
        return series
    return series.map(lambda value: html.unescape(value) if isinstance(value, str) else value)


def _cell(value: Any) -> str:
    if np.ndim(value) == 0 and pd.isna(value):
        return "--"
    return (quantity(value) if isinstance(value, float) else str(value)).translate(_LATEX)

"""Figures of a fleet's backtest, each with the sentence that says what it shows."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from forecasting.core.text import with_unit
from forecasting.fleet.backtest import FleetBacktest
from forecasting.methods.registry import Variant
from forecasting.reports import style
from forecasting.reports.forecast.comparison import ACTUAL, Lines
from forecasting.reports.style import Shown, label

MOST_BARS, MOST_PANELS = 30, 4
SHARE = "MAE % of load"


def errors_chart(result: FleetBacktest) -> Shown | None:
    """The hardest series first, with a bar for each method."""
    shares, lines = _shares(result), _lines(result)
    if shares.empty:
        return None
    shown = shares.head(MOST_BARS)
    figure = style.figure(
        x="MAE (% of the series' load)",
        height=max(110 + len(shown) * (8 + 12 * len(shown.columns)), 200),
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
        showlegend=True,
    )
    style.name_columns(figure, y="Series")
    for method, own in shown.items():
        colour, names = lines[method]["color"], [*map(label, shown.index)]
        figure.add_bar(x=[*own], y=names, orientation="h", name=label(method), marker_color=colour)
    best = shares.iloc[:, 0].dropna()
    return figure, (
        f"By {best.name}, the MAE runs from {best.min():.1f}% of the load for {best.idxmin()} to "
        f"{best.max():.1f}% for {best.idxmax()}."
    )


def total_chart(result: FleetBacktest) -> Shown | None:
    if not (result.total and (result.table.series == result.total).any()):
        return None
    return _panels(result, [result.total]), f"The reconciled forecasts of {result.total}."


def hardest_chart(result: FleetBacktest) -> Shown | None:
    if not (names := [*_shares(result).index[:MOST_PANELS]]):
        return None
    return _panels(result, names), "The series with the largest errors for their size."


def _shares(result: FleetBacktest) -> pd.DataFrame:
    """A row for each series, hardest first, and a column for each method, best first."""
    scored = result.summary.dropna(subset=SHARE)
    table = scored.pivot(index="series", columns="method", values=SHARE)
    table = table.filter(result.leaderboard.index)
    return table if table.empty else table.sort_values(table.columns[0], ascending=False)


def _lines(result: FleetBacktest) -> Lines:
    return style.method_lines([Variant(name, name) for name in result.leaderboard.index])


def _panels(result: FleetBacktest, names: Sequence[str]) -> go.Figure:
    """Where forecasts overlap, the one with the longest lead is drawn."""
    figure = style.panels(len(names), titles=names, height=170 * len(names) + 150)
    lines = _lines(result)
    for row, name in enumerate(names, 1):
        table = result.table[result.table.series == name].drop_duplicates(["method", "timestamp"])
        curves = dict(list(table.assign(timestamp=_wall_clock(table.timestamp)).groupby("method")))
        panel: dict[str, Any] = {"row": row, "col": 1, "showlegend": row == 1}
        for place, method in enumerate(method for method in lines if method in curves):
            own, line = curves[method], lines[method]
            if not place:
                style.add_curve(figure, own.timestamp, own.actual, "Actual", line=ACTUAL, **panel)
            style.add_curve(figure, own.timestamp, own.forecast, method, line=line, **panel)
        load = label(with_unit("Load", result.series[name].unit))
        figure.update_yaxes(title_text=load, row=row)
    return figure.update_xaxes(style.TIME_AXIS).update_layout(showlegend=True)


def _wall_clock(stamps: pd.Series) -> pd.DatetimeIndex:
    """Series in several time zones make a column of objects."""
    return pd.DatetimeIndex([stamp.replace(tzinfo=None) for stamp in stamps])

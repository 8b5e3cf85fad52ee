"""Figures of a backtest, each with the sentence that says what it shows."""

from collections.abc import Mapping, Sequence
from datetime import date
from math import ceil
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from forecasting.core.text import with_unit
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.running import MethodResult
from forecasting.evaluation.scores import Grouping
from forecasting.methods.registry import BASELINE, Variant
from forecasting.reports import style
from forecasting.reports.style import Shown, label, quantity

MOST_OVERLAID = 8  # the rest wait in the legend
ACTUAL = {"color": style.INK, "width": 2}
GROUPS = {"hour": "hours", "day": "days", "weekday": "weekdays", "kind of day": "kinds of day"}

Lines = Mapping[str, Mapping[str, Any]]


def lines_for(backtest: Backtest, variants: Sequence[Variant]) -> Lines:
    """A line for each result. Publishers' forecasts belong to no family, and share a colour."""
    lines = style.method_lines(variants)
    published = [result.name for result in backtest.results if result.name not in lines]
    for place, name in enumerate(published):
        dash = style.DASHES[place % len(style.DASHES)]
        lines[name] = {"color": style.VIOLET, "dash": dash, "width": 1.8}
    return lines


def overlay(backtest: Backtest, lines: Lines) -> Shown:
    """The test period, with the leader's band and the leaderboard's MAE."""
    return _overlay(backtest, backtest.curves, lines, 330), _standing(backtest)


def one_day(backtest: Backtest, lines: Lines, day: date) -> Shown:
    curves = backtest.curves[backtest.curves.timestamp.dt.normalize() == pd.Timestamp(day)]
    figure = _overlay(backtest, curves, lines, 290)
    if backtest.data.slots == 1:
        figure.update_traces(mode="markers").update_xaxes(dtick=86_400_000)
    return figure, _standing(backtest, pd.Timestamp(day))


def small_multiples(backtest: Backtest, lines: Lines) -> Shown:
    board, unit = backtest.leaderboard, backtest.data.unit
    columns = 1 if len(board) < 3 else 2 if len(board) < 11 else 3
    rows = ceil(len(board) / columns)
    figure = style.panels(
        rows,
        columns,
        titles=[f"{name}: MAE {quantity(mae, unit)}" for name, mae in board.MAE.items()],
        height=160 * rows + 70,
        shared_xaxes="all",
        shared_yaxes="all",
        vertical_spacing=0.3 / rows,
        horizontal_spacing=0.02,
    )
    curves = dict(list(backtest.curves.groupby("method")))
    for place, name in enumerate(board.index):
        row, column = divmod(place, columns)
        panel: dict[str, Any] = {"row": row + 1, "col": column + 1, "most": 700}
        curve, thin_ink = curves[name], ACTUAL | {"width": 1}
        style.add_curve(figure, curve.timestamp, curve.actual, "Actual", line=thin_ink, **panel)
        style.add_curve(figure, curve.timestamp, curve.forecast, name, line=lines[name], **panel)
        if place + columns >= len(board):  # nothing lies below it
            figure.update_xaxes(style.TIME_AXIS, showticklabels=True, row=row + 1, col=column + 1)
    figure.update_layout(showlegend=False)
    figure.update_yaxes(title_text=label(with_unit("Load", unit)), col=1)
    return figure, f"{_standing(backtest)} The thin line is the actual load."


def errors(backtest: Backtest, lines: Lines, grouping: Grouping, *, height: int = 270) -> Shown:
    """MAE by hour or day as lines with markers, and by weekday or kind of day as bars."""
    ranked, unit = backtest.leaderboard.index, backtest.data.unit
    table = backtest.errors_by(grouping)[ranked]
    bars = grouping in ("weekday", "kind of day")
    figure = style.figure(
        x="Hour of the day" if grouping == "hour" else "",
        y=with_unit("MAE", unit),
        height=height,
        hovermode="closest",
        yaxis_rangemode="tozero",
        showlegend=True,
        xaxis=style.TIME_AXIS if grouping == "day" else {},
    )
    if bars:
        style.name_columns(figure, x=grouping.capitalize())
    for place, name in enumerate(ranked):
        line = lines[name]
        trace = {"x": table.index, "y": table[name].to_numpy(), "name": label(name)}
        if bars:
            hatch = style.HATCHES[style.DASHES.index(line["dash"])]
            pattern = {"shape": hatch, "fillmode": "overlay", "solidity": 0.25}
            trace |= {"type": "bar", "marker": {"color": line["color"], "pattern": pattern}}
        else:
            trace |= {"type": "scatter", "mode": "lines+markers", "line": line}
            trace |= {
                "marker": {"size": 7 if len(table) < 60 else 4},
                "unselected_marker_opacity": 1,
            }
        figure.add_trace(trace | {"visible": _visible(place)})
    leader = table[ranked[0]].dropna()
    worst, best = (_group(grouping, at) for at in (leader.idxmax(), leader.idxmin()))
    sentence = f"The MAE of {ranked[0]} is highest {worst} ({quantity(leader.max(), unit)})"
    if len(leader) > 1:
        sentence += f" and lowest {best} ({quantity(leader.min(), unit)})"
    if len(ranked) > 1:
        wins = (leader <= table.min(axis=1)[leader.index]).sum()
        sentence += f". It is the best method in {wins} of these {len(leader)} {GROUPS[grouping]}"
    return figure, f"{sentence}."


def coverage(backtest: Backtest, lines: Lines) -> Shown | None:
    shares = backtest.leaderboard["coverage %"].dropna()
    if shares.empty:
        return None
    figure = style.figure(
        x="Actuals inside the 80% band (%)",
        height=max(110 + 24 * len(shares), 200),
        xaxis={"range": (0, 100), "dtick": 20},
        yaxis={"autorange": "reversed", "type": "category"},
    )
    style.name_columns(figure, y="Method").add_bar(
        x=shares.to_numpy(),
        y=[label(name) for name in shares.index],
        orientation="h",
        name="coverage",
        marker_color=[lines[name]["color"] for name in shares.index],
    )
    figure.add_vline(80, line={"color": style.INK, "dash": "dot", "width": 1.5})
    furthest = (shares - 80).abs().idxmax()
    sentence = f"A band should hold 80% of the actuals; that of {shares.index[0]} held "
    sentence += f"{shares.iloc[0]:.0f}%."
    if furthest != shares.index[0]:
        sentence += f" Furthest off is {furthest}, with {shares[furthest]:.0f}%."
    return figure, sentence


def is_blend(result: MethodResult) -> bool:
    weights = result.findings.get("weights")
    return isinstance(weights, Mapping) and "members" in weights


def member_weights(result: MethodResult) -> Shown:
    """The share of each member in a blend, origin by origin."""
    weights = result.findings["weights"]
    shares = 100 * pd.DataFrame(weights["members"], pd.to_datetime(weights["origins"]))
    figure = style.figure(
        x="Origin of the forecast",
        y="Weight (%)",
        height=280,
        hovermode="x unified",
        xaxis=style.TIME_AXIS,
        yaxis_rangemode="tozero",
        showlegend=True,
    )
    for place, member in enumerate(shares):
        line = {"color": style.PALETTE[place % 10], "dash": style.DASHES[place % 10]}
        style.add_curve(figure, shares.index, shares[member], member, line=line)
    latest = shares.iloc[-1]
    top = latest.idxmax()
    return figure, (
        f"At the last origin {result.name} gave most weight to {top} ({latest[top]:.0f}%), whose "
        f"weight ran from {shares[top].min():.0f}% to {shares[top].max():.0f}%. Weights follow "
        "each member's recent out-of-sample errors."
    )


def seed_spread(maes: pd.DataFrame, lines: Lines, unit: str) -> Shown:
    """`maes` has a row for each method and a column for each seed."""
    maes = maes.loc[maes.mean(axis=1).sort_values().index]
    figure = style.figure(
        x=with_unit("MAE", unit),
        height=max(110 + 30 * len(maes), 200),
        yaxis={"autorange": "reversed", "type": "category"},
        showlegend=False,
    )
    style.name_columns(figure, y="Method")
    for name, row in maes.iterrows():
        figure.add_scatter(
            x=row.to_numpy(),
            y=[label(name)] * len(row),
            text=[f"seed {seed}" for seed in row.index],
            name=label(name),
            mode="markers",
            marker={"color": lines[name]["color"], "size": 11, "opacity": 0.65},
        )
    ranges = maes.max(axis=1) - maes.min(axis=1)
    wins = int((maes.iloc[0] <= maes.min()).sum())
    sentence = f"{maes.index[0]} has the lowest MAE under {wins} of {maes.shape[1]} seeds. "
    if not ranges.max():
        return figure, f"{sentence}The seed changes none of these results."
    widest = f"{ranges.idxmax()}, whose MAE ranges over {quantity(ranges.max(), unit)}"
    return figure, f"{sentence}It matters most to {widest}."


def _overlay(backtest: Backtest, curves: pd.DataFrame, lines: Lines, height: int) -> go.Figure:
    figure = style.load_figure(backtest.data.unit, height=height)
    by_method = dict(list(curves.groupby("method")))
    ranked = [name for name in backtest.leaderboard.index if name in by_method]
    if not ranked:
        return figure
    first = by_method[ranked[0]]
    if first.q10.notna().any():
        colour, name = lines[ranked[0]]["color"], f"{ranked[0]}: 80% band"
        style.add_band(figure, first.timestamp, first.q10, first.q90, colour, name, legendrank=2000)
    # The leader is drawn last, on top of the others.
    for place, name in reversed(list(enumerate(ranked))):
        curve, line = by_method[name], {**lines[name], "width": 1.3 if place else 2.2}
        options: dict[str, Any] = {"visible": _visible(place), "legendrank": place + 1}
        if not place:
            style.add_curve(
                figure, first.timestamp, first.actual, "Actual", line=ACTUAL, legendrank=0
            )
        style.add_curve(figure, curve.timestamp, curve.forecast, name, line=line, **options)
    return figure


def _standing(backtest: Backtest, day: pd.Timestamp | None = None) -> str:
    """Who did best over the test period, or on one day of it."""
    maes, stamps, unit = backtest.leaderboard.MAE, backtest.table.timestamp, backtest.data.unit
    first, last = (day, day) if day else (stamps.min(), stamps.max())
    if day:
        maes = backtest.errors_by("day").reindex([day], columns=maes.index).iloc[0].dropna()
    if maes.empty:
        return "Nothing was scored here."
    when = f"From {first:%d %b} to {last:%d %b %Y}"
    when = f"On {last:%A %d %B %Y}" if first.date() == last.date() else when
    best = maes.idxmin()
    had = "had an MAE of" if len(maes) == 1 else "had the lowest MAE,"
    sentence = f"{when}, {best} {had} {quantity(maes[best], unit)}"
    if best != BASELINE and BASELINE in maes:
        sentence += f", against {quantity(maes[BASELINE], unit)} for repeating last week"
    if len(backtest.curves) < len(backtest.table):
        sentence += ". The MAE is over every lead time; the curves show the longest"
    return f"{sentence}."


def _visible(place: int) -> bool | str:
    return place < MOST_OVERLAID or "legendonly"


def _group(grouping: Grouping, group: Any) -> str:
    if grouping == "hour":
        return f"at {group:02d}:00"
    if grouping == "day":
        return f"on {group:%A %d %B}"
    return f"on {group}" if grouping == "weekday" else f"on {group.lower()}"

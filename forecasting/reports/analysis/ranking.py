"""Figures and sentences about which factors matter."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.analysis.drivers import REDUNDANT, Drivers
from forecasting.core.arrays import Array
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.data.samples import PLANTED
from forecasting.reports import style
from forecasting.reports.analysis.heat import signed_matrix
from forecasting.reports.style import Shown, quantity

KEPT = "✓"
OVERLAPPING = 0.5  # of a factor's variance, reproduced by the kept ones
STRONG_CORRELATION = 0.4  # |r| with the load, from which a dropped factor needs explaining


def ranking_table(data: Dataset, found: Drivers) -> tuple[pd.DataFrame, str]:
    order, by_rfe, by_subset = found.ranking.order, found.kept_by_rfe, found.kept_by_subset
    table = pd.DataFrame(
        {
            "Rank": np.arange(len(order)) + 1,
            "Factor": found.ranked,
            "RFE": [KEPT * (name in by_rfe) for name in found.ranked],
            "Subset": [KEPT * (name in by_subset) for name in found.ranked],
            "r with load": found.correlations[0, 1:][order].round(2),
            "Overlap (%)": (100 * found.overlaps[order]).round().astype(int),
        }
    )
    shared = len(set(by_rfe) & set(by_subset))
    sentence = f"RFE keeps {len(by_rfe)} of {len(order)}: {_listed(by_rfe, 6)}. "
    sentence += (
        "The subset keeps the same."
        if shared == len(by_rfe) == len(by_subset)
        else f"The subset keeps {len(by_subset)}, {shared} of them the same."
    )
    if PLANTED.is_in(data):
        sources = {found.table.sources.get(name) for name in by_rfe}
        recovered = len(sources & set(PLANTED.drivers))
        others = sum(found.table.sources.get(name) not in PLANTED.drivers for name in by_rfe)
        sentence += (
            f" RFE found {recovered} of the {len(PLANTED.drivers)} planted drivers, "
            f"and kept {others or 'no'} other factor{'s' * (others > 1)}."
        )
    return table, sentence + _overlap_notes(found)


def error_curve(data: Dataset, errors: Array) -> go.Figure:
    figure = style.figure(
        x="Factors kept",
        y=with_unit("Validation MAE", data.unit),
        height=400,
        xaxis={"dtick": 1 + len(errors) // 12, "tick0": 1},
    )
    counts, line = np.arange(len(errors)) + 1, {"color": style.BLUE}
    style.add_curve(figure, counts, errors, "RFE's top", line=line, mode="lines+markers")
    return figure


def errors_chart(data: Dataset, found: Drivers) -> Shown:
    errors, count = found.ranking.errors, found.ranking.count
    figure = error_curve(data, errors)
    for name, kept, error, colour, symbol in (
        ("Kept", count, errors[count - 1], style.BLUE, "circle-open"),
        ("Subset", len(found.subset.selected), found.subset_error, style.RED, "x-thin-open"),
    ):
        marker = {"color": colour, "symbol": symbol, "size": 16, "line": {"width": 2.5}}
        figure.add_scatter(x=[kept], y=[error], name=name, mode="markers", marker=marker)
    return figure, (
        f"On the window's last quarter, MAE is {quantity(errors[count - 1], data.unit)} with the "
        f"top {count}, {quantity(errors[-1], data.unit)} with all {len(errors)}, and "
        f"{quantity(found.subset_error, data.unit)} with the subset."
    )


def correlations_chart(found: Drivers) -> Shown:
    order, names = np.append(0, found.ranking.order + 1), ["load", *found.ranked]
    figure = signed_matrix(
        found.correlations[np.ix_(order, order)], names, names, scale="r", across="Other factor"
    )
    figure.update_layout(height=max(20 * len(names), 160) + 130)  # 17 fit a projector
    pairs = [f"{one} and {other} (r = {r:.3f})" for one, other, r in found.redundant]
    if not pairs:
        return figure, f"No two factors are redundant: every |r| between them is under {REDUNDANT}."
    return figure, f"Redundant pairs, of which one factor is enough: {_listed(pairs, 3)}."


def attention_chart(weights: Mapping[str, float]) -> Shown:
    names = sorted(weights, key=lambda name: -weights[name])
    equal = 100 / len(names)
    figure = style.figure(
        x="Mean attention weight (%)",
        height=max(22 * len(names), 160) + 70,
        yaxis={"type": "category", "dtick": 1, "autorange": "reversed"},
        shapes=[style.vertical_line(equal)],
    )
    style.name_columns(figure, y="Factor").add_bar(
        x=[100 * weights[name] for name in names],
        y=[style.label(name) for name in names],
        name="Attention",
        orientation="h",
        marker_color=style.FAMILY_COLOURS["Paper E"],
    )
    return figure, (
        f"The network attends most to “{names[0]}” ({weights[names[0]]:.0%}); equal attention, the "
        f"dotted line, would be {equal:.0f}%. A weight shows where it looks, not what causes load."
    )


def _overlap_notes(found: Drivers) -> str:
    """Why a factor that goes with the load is dropped, and why one that does not ranks first."""
    names, alone, overlaps = found.table.names, found.correlations[0, 1:], found.overlaps
    order, notes = found.ranking.order, ""
    strong = np.abs(alone) >= STRONG_CORRELATION
    covered = [c for c in order[found.ranking.count :] if strong[c] and overlaps[c] >= OVERLAPPING]
    if covered:
        named = _listed([f"“{names[c]}” (r = {alone[c]:.2f})" for c in covered], 3)
        notes += f" Close to the load, but dropped for overlap with the kept factors: {named}."
    if not strong[first := order[0]] and overlaps[first] >= OVERLAPPING:
        notes += (
            f" “{names[first]}” ranks first though it says little alone (r = {alone[first]:.2f}): "
            "it corrects the kept factors that it overlaps."
        )
    return notes


def _listed(items: Sequence[str], most: int) -> str:
    more = len(items) - most
    return "; ".join(items[:most]) + (f"; and {more} more" if more > 0 else "")

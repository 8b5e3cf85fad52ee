"""Figures and sentences about principal components."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from forecasting.analysis.columns import correlations, correlations_with
from forecasting.analysis.factors import FactorTable
from forecasting.analysis.pca import Components
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.reports import style
from forecasting.reports.analysis.heat import signed_matrix
from forecasting.reports.style import Shown

MOST_ARROWS = 7
ARROW_GAP = 0.3  # of the longest arrow; a tip closer than this to another's is not drawn
HEIGHT = 400


def shares_chart(found: Components, wanted: float) -> Shown:
    numbers, shares = np.arange(len(found.shares)) + 1, 100 * found.shares
    figure = style.figure(
        x="Component",
        y="Share of the factors' variance (%)",
        height=HEIGHT,
        xaxis={"dtick": 1 + len(numbers) // 17, "tick0": 1, "tickangle": 0},
        yaxis={"range": [0, 104]},
        barmode="overlay",
    )
    kept = found.kept
    figure.add_bar(x=numbers[:kept], y=shares[:kept], name="Kept", marker_color=style.BLUE)
    dropped = style.translucent(style.GREY, 0.5)
    figure.add_bar(x=numbers[kept:], y=shares[kept:], name="Dropped", marker_color=dropped)
    line = {"color": style.ORANGE}
    style.add_curve(figure, numbers, shares.cumsum(), "Total", line=line, mode="lines+markers")
    dots = {"color": style.GREY, "dash": "dot", "width": 1}
    style.add_curve(
        figure, [0.5, len(numbers) + 0.5], [100 * wanted] * 2, "Wanted", line=dots, showlegend=False
    )
    return figure, (
        f"{kept} of {len(numbers)} components keep {shares[:kept].sum():.1f}% of the variance of "
        f"{found.loadings.shape[1]} factors. The first alone holds {shares[0]:.1f}%."
    )


def biplot(data: Dataset, table: FactorTable, found: Components) -> Shown:
    """Days on the first two components, with arrows for the factors that shape that plane."""
    missing = max(2 - len(found.shares), 0)
    scores = np.pad(found.scores(table.values), ((0, 0), (0, missing)))[:, :2]
    shares = np.pad(found.shares, (0, missing))
    # An arrow is the factor's correlation with the two components, stretched to fill the plot.
    arrows = correlations(np.column_stack([scores, table.values]))[2:, :2]
    reach = np.abs(scores).max(axis=0) + 1e-9
    figure = style.figure(
        x=f"Component 1 ({shares[0]:.0%})",
        y=f"Component 2 ({shares[1]:.0%})",
        height=HEIGHT,
        showlegend=False,
        xaxis={"range": [-1.15 * reach[0], 1.15 * reach[0]]},
        yaxis={"range": [-1.15 * reach[1], 1.15 * reach[1]]},
    )
    colour_title = style.label(with_unit("Mean load", data.unit))
    figure.add_scatter(
        x=scores[:, 0],
        y=scores[:, 1],
        name="Days",
        mode="markers",
        text=np.datetime_as_string(data.dates[table.positions // data.slots]),
        marker={
            "color": table.load,
            "colorscale": style.SEQUENTIAL,
            "size": 6,
            "opacity": 0.6,
            "colorbar": {"title": {"text": colour_title, "side": "right"}, "thickness": 10},
        },
        hovertemplate="%{text}: %{marker.color:,.4r}<extra></extra>",
    )
    leaders = np.abs(found.loadings[:2]).argmax(axis=1)
    for factor in _clear_arrows(arrows, leaders):
        (x, y), name = arrows[factor] * reach, style.label(table.names[factor])
        side = "left" if x > 0.5 * reach[0] else "right" if x < -0.5 * reach[0] else "center"
        figure.add_scatter(
            x=[0, x],
            y=[0, y],
            name=name,
            text=["", name],
            mode="lines+markers+text",
            textposition=f"{'top' if y >= 0 else 'bottom'} {side}",
            textfont={"color": style.INK, "size": 12},
            line={"color": style.INK, "width": 1.2},
            marker={"color": style.INK, "symbol": "arrow", "angleref": "previous", "size": [0, 9]},
            hoverinfo="name",
        )
    explained = found.effects(table.values, table.load)[:2].sum()
    followed = " and ".join(f"“{table.names[factor]}”" for factor in leaders)
    return figure, (
        f"Each dot is a day. The axes follow {followed} most, and together explain "
        f"{explained:.0%} of the variance of the load."
    )


def loadings_chart(table: FactorTable, found: Components) -> Shown:
    kept = found.loadings[: found.kept]
    figure = signed_matrix(
        kept.T, table.names, _components(found.kept), scale="Loading", across="Component"
    )
    heaviest = ", ".join(
        f"{table.names[factor]} ({kept[0, factor]:+.2f})"
        for factor in np.argsort(-np.abs(kept[0]))[:3]
    )
    return figure, f"The first component loads most on {heaviest}."


def contributions_chart(table: FactorTable, found: Components) -> Shown:
    explained = correlations_with(table.load, table.values) ** 2
    order = np.argsort(-found.contributions, kind="stable")
    figure = _variance_and_effect(
        [table.names[factor] for factor in order],
        found.contributions[order],
        explained[order],
        "Share of the kept variance",
    )
    style.name_columns(figure, y="Factor")
    return figure, (
        f"A factor contributes from {found.contributions.min():.0%} to "
        f"{found.contributions.max():.0%} of the kept variance. Alone, "
        f"“{table.names[explained.argmax()]}” explains the most load ({explained.max():.0%})."
    )


def effects_chart(table: FactorTable, found: Components) -> Shown:
    effects = found.effects(table.values, table.load)
    figure = _variance_and_effect(
        _components(len(effects)), found.shares, effects, "Share of the factors' variance"
    )
    return style.name_columns(figure, y="Component"), (
        f"PC 1 holds {found.shares[0]:.0%} of the factors' variance and explains {effects[0]:.0%} "
        f"of the load's. The dropped components explain {effects[found.kept :].sum():.0%}."
    )


def _variance_and_effect(
    names: Sequence[str], shares: Array, effects: Array, title: str
) -> go.Figure:
    figure = style.figure(
        x="Share (%)",
        height=max(18 * len(names), 200) + 95,
        yaxis={"type": "category", "dtick": 1, "autorange": "reversed"},
    )
    labels = [style.label(name) for name in names]
    figure.add_bar(x=100 * shares, y=labels, name=title, orientation="h", marker_color=style.BLUE)
    figure.add_bar(
        x=100 * effects,
        y=labels,
        name="Share of the load's variance explained",
        orientation="h",
        marker={"color": style.ORANGE},
    )
    return figure


def _components(count: int) -> list[str]:
    return [f"PC {number + 1}" for number in range(count)]


def _clear_arrows(arrows: Array, leaders: Indices) -> list[int]:
    """The leaders, then the longest arrows whose labels will not cover one another."""
    lengths, drawn = np.hypot(*arrows.T), leaders.tolist()
    for factor in np.argsort(-lengths, kind="stable"):
        apart = np.abs(arrows[drawn] - arrows[factor]) > [3 * ARROW_GAP, ARROW_GAP / 2]
        if lengths[factor] > ARROW_GAP and apart.any(axis=1).all():
            drawn.append(int(factor))
    return drawn[:MOST_ARROWS]

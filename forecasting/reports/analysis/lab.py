"""The optimiser lab's race, and the illustration of a binary bee's move."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.core.arrays import Array, Mask
from forecasting.core.text import counted
from forecasting.optimizers.catalog import TITLES
from forecasting.papers.exhibits import number_text
from forecasting.reports import style

BASELINE = TITLES["random"]
POINTS = 120  # of each curve
FLOOR = 1e-16  # lower costs are rounding, and a log axis has no place for zero


def race_chart(curves: Mapping[str, Array], cost_label: str) -> style.Shown:
    """Each optimiser's median over seeds, in a band that holds the middle half of them."""
    figure = style.figure(x="Evaluations", y=f"{cost_label}, least so far", height=390)
    seeds, budget = next(iter(curves.values())).shape
    kept = np.unique(np.linspace(min(10, budget) - 1, budget - 1, POINTS).astype(int))
    colours = iter(colour for colour in 2 * style.PALETTE if colour != style.GREY)
    for place, (name, runs) in enumerate(curves.items()):
        colour = style.GREY if name == BASELINE else next(colours)
        low, middle, high = np.quantile(np.maximum(runs[:, kept], FLOOR), (0.25, 0.5, 0.75), axis=0)
        quiet = {"showlegend": False, "hoverinfo": "skip", "legendgroup": name}
        style.add_band(figure, kept + 1, low, high, colour, f"{name}, quartile", **quiet)
        line = {"color": colour, "dash": style.DASHES[place % len(style.DASHES)], "width": 2.2}
        style.add_curve(figure, kept + 1, middle, name, line=line, legendgroup=name)
    costs = np.array([runs[:, kept] for runs in curves.values()])
    if costs.max() > 20 * costs.min():
        figure.layout.yaxis.update(type="log", exponentformat="power")
    figure.layout.legend.update(traceorder="normal")

    ends = {name: float(np.median(runs[:, -1])) for name, runs in curves.items()}
    least = min(ends.values())
    leaders = [name for name, cost in ends.items() if cost <= max(least * (1 + 1e-4), FLOOR)]
    sentence = (
        f"After {budget:,} evaluations the lowest median cost over "
        f"{counted(seeds, 'seed')} is {number_text(least)}, from {' and '.join(leaders)}"
    )
    if BASELINE in ends and BASELINE not in leaders:
        sentence += f"; random search reaches {number_text(ends[BASELINE])}"
    return figure, f"{sentence}. Bands hold the middle half of the seeds."


def race_table(curves: Mapping[str, Array]) -> pd.DataFrame:
    rows = []
    for name, runs in sorted(curves.items(), key=lambda entry: np.median(entry[1][:, -1])):
        ends = runs[:, -1]
        row = {
            "Optimiser": name,
            "Median": np.median(ends),
            "Best": ends.min(),
            "Worst": ends.max(),
        }
        if BASELINE in curves:
            wins = np.count_nonzero(ends < curves[BASELINE][:, -1])
            row["Seeds ahead of random"] = None if name == BASELINE else f"{wins} of {len(ends)}"
        rows.append(row)
    return pd.DataFrame(rows)


def growing_curve(so_far: Sequence[float]) -> go.Figure:
    figure = style.figure(x="Iteration", y="Least cost so far", height=220)
    style.add_curve(figure, np.arange(len(so_far)), so_far, "Cost")
    return figure


def bit_swap_chart(masks: Mapping[str, Array], copied: Mask) -> style.Shown:
    figure = style.name_columns(style.figure(x="Feature", height=220), y="Subset")
    bee, guide, moved = rows = np.array([*masks.values()])
    figure.add_heatmap(
        x=1 + np.arange(len(bee)), y=list(masks), z=rows, name="Kept", texttemplate="%{z}",
        colorscale=((0, "#e4e7eb"), (1, style.BLUE)), zmin=0, zmax=1, showscale=False,
        xgap=4, ygap=8, hoverinfo="skip", textfont={"size": 15},
    )  # fmt: skip
    frame = {"type": "rect", "y0": 0.5, "y1": 2.5, "line": {"color": style.ORANGE, "width": 3}}
    shapes = [frame | {"x0": place + 0.5, "x1": place + 1.5} for place in np.flatnonzero(copied)]
    figure.update_layout(
        shapes=shapes, xaxis_dtick=1, yaxis_autorange="reversed", yaxis_showgrid=False
    )
    changed = ", ".join(str(place + 1) for place in np.flatnonzero(moved != bee))
    how = "that changes" if (bee != guide)[copied].any() else "they match its own, so it flips"
    return figure, f"The bee copies the {copied.sum()} framed bits; {how} feature {changed}."

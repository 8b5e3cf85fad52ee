"""Figures and sentences about clusters of days or hours."""

from math import ceil

import numpy as np
import pandas as pd

from forecasting.analysis.day_types import SCANNED_PERCENTILES, Groups, Members
from forecasting.analysis.density_peaks import SEARCHED_PERCENTILES, bonferroni
from forecasting.analysis.factors import DAY_KINDS
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.calendar import WEEKDAYS, weekdays
from forecasting.data.dataset import Dataset
from forecasting.data.samples import PLANTED
from forecasting.reports import style
from forecasting.reports.analysis.heat import TEXT_ON_CELLS, signed_matrix
from forecasting.reports.style import Shown, quantity

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")
RANKS_SHOWN = 20
MOST_NUMBERED_WEEKS = 60
PLAIN_COLOURS = 6  # so many clusters can be told apart on screen by a colour-blind reader
HEIGHT = 205
BESIDE = {"showarrow": False, "xshift": -16}
LOG_AXIS = {"type": "log", "dtick": "D2", "tickformat": ",~r"}


def decision_chart(data: Dataset, members: Members, groups: Groups) -> Shown:
    """Each point carries its member's name, so that a click can pick it as a centre."""
    found, graph = groups.clustering, groups.clustering.graph
    figure = style.figure(
        x="Density, ρ",
        y=with_unit("Separation, δ", _distance_unit(data, members)),
        height=HEIGHT,
        showlegend=False,
        yaxis=LOG_AXIS,  # or the densest point would flatten all the others
    )
    names = np.array([members.names[row] for row in found.graphed])
    numbers = []
    for label, centre in enumerate(found.centres):
        inside = found.labels[found.graphed] == label
        is_centre = found.graphed[inside] == centre
        figure.add_scatter(
            x=graph.density[inside],
            y=graph.separation[inside],
            name=_name(label),
            customdata=names[inside],
            mode="markers",
            cliponaxis=False,
            marker={
                "color": style.PALETTE[label],
                "symbol": SYMBOLS[label % len(SYMBOLS)],
                "size": np.where(is_centre, 15, 6),
                "line": {"width": 0},
            },
            hovertemplate="%{customdata}<br>ρ %{x:.1f}, δ %{y:.3r}<extra></extra>",
        )
        (place,) = np.flatnonzero(found.graphed == centre)
        height = np.log10(graph.separation[place] or 1)
        numbers.append({"x": graph.density[place], "y": height, "text": str(label + 1)} | BESIDE)
    figure.layout.annotations = numbers
    centres = "One centre" if found.count == 1 else f"{found.count} centres"
    sentence = f"{centres} (large marks) among {len(names):,} {members.noun}"
    if len(names) < len(members.names):
        sentence += f" drawn from {len(members.names):,}"
    return figure, f"{sentence}. Click a point to add or remove a centre."


def shapes_chart(data: Dataset, members: Members, groups: Groups) -> Shown:
    figure = style.figure(
        x="Time of day (h)",
        y=with_unit("Load", data.unit),
        height=HEIGHT,
        xaxis={"dtick": 6, "range": [-0.3, 24]},
        legend={"traceorder": "normal"},
    )
    for label, (low, middle, high) in enumerate(groups.curves):
        colour, name = style.PALETTE[label], _name(label)
        if not members.hourly:
            style.add_band(
                figure, members.hours, low, high, colour, f"{name}, 80%", showlegend=False
            )
        style.add_curve(
            figure,
            members.hours,
            middle,
            name,
            line={"color": colour, "dash": style.DASHES[label], "width": 2.2},
            mode="lines+markers" if len(members.hours) <= 2 or members.hourly else "lines",
        )
    peaks = ", ".join(
        f"{label + 1} at {_clock(members.hours[np.nanargmax(middle)])} "
        f"({quantity(np.nanmax(middle), data.unit)})"
        for label, middle in enumerate(groups.curves[:, 1])
    )
    return figure, f"The median load peaks in cluster {peaks}."


def calendar_chart(data: Dataset, members: Members, groups: Groups) -> Shown:
    """Days by week and weekday, or hours by day and time."""
    count, (day, slot) = groups.clustering.count, np.divmod(members.table.positions, data.slots)
    rows: list[str]
    if members.hourly:
        rows, span = [_clock(hour) for hour in members.hours], 1
        row = np.searchsorted(members.hours, slot * 24 / data.slots)
    else:
        rows, span, row = list(WEEKDAYS), 7, weekdays(data.dates[day])
        day = day - row
    column = (day - day[0]) // span
    cells = np.full((len(rows), column[-1] + 1), np.nan, np.float32)
    cells[row, column] = groups.clustering.labels + 1
    starts = np.datetime64(data.first_day) + day[0] + span * np.arange(cells.shape[1])
    dates = np.datetime_as_string(starts + np.arange(span)[:, None])
    figure = style.figure(
        height=260 if members.hourly else 140,
        margin={"t": 4},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": ceil(len(rows) / 7)},
    )
    style.name_columns(figure, y="Time of day" if members.hourly else "Weekday")
    numbered = not members.hourly and len(starts) <= MOST_NUMBERED_WEEKS
    # Text is slow to draw, so the largest cluster has no number, and a few have none on screen.
    numbers = {"texttemplate": "%{text}"} if numbered else {}
    blank = np.isnan(cells) | (cells == np.bincount(groups.clustering.labels).argmax() + 1)
    figure.add_heatmap(
        z=cells,
        x=np.datetime_as_string(starts),
        y=rows,
        name="Cluster",
        zmin=0.5,
        zmax=count + 0.5,
        colorscale=[
            ((k + edge) / count, style.PALETTE[k]) for k in range(count) for edge in (0, 1)
        ],
        colorbar={"title": {"text": "Cluster", "side": "right"}, "thickness": 10, "dtick": 1},
        text=np.where(blank, "", np.char.mod("%.0f", cells)) if numbered else None,
        meta={"printed": numbers},
        **(numbers if count > PLAIN_COLOURS else {}),
        textfont={"size": 10, "color": TEXT_ON_CELLS},
        xgap=int(numbered),
        ygap=int(not members.hourly),
        hoverongaps=False,
        customdata=None if members.hourly else dates,
        hovertemplate=f"%{{{'x|%Y-%m-%d' if members.hourly else 'customdata'}}}, %{{y}}: "
        "cluster %{z}<extra></extra>",
    )
    described = "; ".join(
        f"{label + 1} has {kinds.sum():,} {members.noun}, {_mostly(kinds)}"
        for label, kinds in enumerate(groups.kind_counts)
    )
    return figure, f"Cluster {described}.{_against_planted(data, members, groups)}"


def members_table(members: Members, groups: Groups) -> pd.DataFrame:
    """Each day or hour under its own date, with its cluster."""
    return pd.DataFrame(
        {
            "Time" if members.hourly else "Date": pd.to_datetime(members.names),
            "Cluster": groups.clustering.labels + 1,
            "Kind of day": np.array(DAY_KINDS)[members.kinds],
        }
    )


def gamma_chart(groups: Groups) -> Shown:
    found = groups.clustering
    top = np.argsort(-found.graph.gamma, kind="stable")[:RANKS_SHOWN]
    gamma, centre = found.graph.gamma[top], np.isin(found.graphed[top], found.centres)
    figure = style.figure(x="Rank", y="γ = ρ δ", height=360, yaxis=LOG_AXIS)
    for name, shown, marker in (
        ("Centres", centre, {"color": style.BLUE, "size": 13}),
        ("Other points", ~centre, {"color": style.GREY, "size": 7, "symbol": "square"}),
    ):
        figure.add_scatter(
            x=np.flatnonzero(shown) + 1, y=gamma[shown], name=name, mode="markers", marker=marker
        )
    weakest = found.graph.gamma[np.isin(found.graphed, found.centres)].min()
    rival = gamma[~centre].max(initial=0)
    if not rival:
        return (
            figure,
            "No other point has both neighbours and distance, so no other could be a centre.",
        )
    return figure, (
        f"The weakest centre has {weakest / rival:.2f} times the γ of the best other point. "
        "The nearer that is to 1, the less certain the count."
    )


def cutoff_chart(data: Dataset, members: Members, groups: Groups, indices: Array) -> Shown:
    found = groups.clustering
    index = bonferroni(found.graph.gamma)
    figure = style.figure(
        x="Cut-off (percentile of pair distances)",
        y="Bonferroni index of γ",
        height=360,
        shapes=[style.shaded_span(*SEARCHED_PERCENTILES)],
    )
    style.add_curve(figure, SCANNED_PERCENTILES, indices, "Index", line={"color": style.BLUE})
    figure.add_scatter(
        x=[found.percentile],
        y=[index],
        name="In use",
        mode="markers",
        marker={"color": style.RED, "size": 12, "symbol": "diamond"},
    )
    cutoff = quantity(found.graph.cutoff, _distance_unit(data, members))
    return figure, (
        f"The cut-off is {cutoff}, at percentile {found.percentile:.1f}, where the index is "
        f"{index:.3f}. The bee colony searches the shaded range."
    )


def traits_chart(groups: Groups) -> Shown:
    names = [_name(label) for label in range(groups.clustering.count)]
    figure = signed_matrix(
        groups.contrasts.T,
        groups.traits,
        names,
        scale="Standard deviations from the mean",
        across="Cluster",
        limit=2.5,
    )
    if len(names) == 1:
        return figure, "There is one cluster, so nothing sets it apart."
    strongest = np.abs(groups.contrasts).argmax(axis=1)
    described = "; ".join(
        f"{label + 1} in “{groups.traits[trait]}” ({groups.contrasts[label, trait]:+.1f})"
        for label, trait in enumerate(strongest)
    )
    return figure, f"Where each cluster differs most: {described}."


def clusters_table(members: Members, groups: Groups) -> pd.DataFrame:
    centres = groups.clustering.centres
    return pd.DataFrame(
        {
            "Cluster": np.arange(len(centres)) + 1,
            "Centre": [members.names[row] for row in centres],
            members.noun.capitalize(): groups.sizes,
            **{
                k[0].upper() + k[1:]: n
                for k, n in zip(DAY_KINDS, groups.kind_counts.T, strict=True)
            },
        }
    )


def _against_planted(data: Dataset, members: Members, groups: Groups) -> str:
    if not PLANTED.is_in(data) or members.hourly:
        return ""
    truth = PLANTED.day_type(data.dates[members.table.positions // data.slots], data.calendar)
    labels = groups.clustering.labels
    exact = len(set(zip(truth, labels, strict=True))) == len(set(truth)) == len(set(labels))
    verdict = "are exactly" if exact else "differ from"
    return f" These {verdict} the {len(PLANTED.day_types)} planted day types."


def _mostly(kinds: Indices) -> str:
    """The commonest kind of day; a mix of Saturdays and Sundays counts as days off."""
    shares = kinds / kinds.sum()
    if shares.max() < 0.8 and shares[0] < 0.5:
        return f"{1 - shares[0]:.0%} of them on a day off"
    return f"{shares.max():.0%} of them on a {DAY_KINDS[shares.argmax()]}"


def _distance_unit(data: Dataset, members: Members) -> str:
    """Hours are compared by scaled factors, which have none."""
    return "" if members.hourly else data.unit


def _name(label: int) -> str:
    return f"Cluster {label + 1}"


def _clock(hour: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(hour * 60), 60))

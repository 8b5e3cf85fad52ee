"""Figures and sentences about a decomposition."""

from typing import Any

import numpy as np
import pandas as pd

from forecasting.analysis.modes import SWEPT_COUNTS, Edge, Race, Sweep, amplitudes, period_hours
from forecasting.analysis.vmd import Decomposition
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import decimals, with_unit
from forecasting.data.dataset import Dataset
from forecasting.data.samples import PLANTED
from forecasting.reports import style
from forecasting.reports.analysis.lanes import PANEL_POINTS, Lane, add_to_lane, stack
from forecasting.reports.style import Shown, quantity

PLANTED_WITHIN = 0.03  # of its period, for a mode to count as a planted wave


def period_name(hours: float) -> str:
    if np.isinf(hours):
        return "trend"
    if hours < 1:
        return f"{hours * 60:.0f} min"
    return f"{hours:.1f} h" if hours < 48 else f"{hours / 24:.1f} days"


def modes_chart(data: Dataset, days: range, found: Decomposition, membership: Indices) -> Shown:
    periods, shares = period_hours(found, data.slots), found.shares
    panels = [("Load", found.modes.sum(axis=0) + found.residual, style.INK)]
    for k, (mode, group) in enumerate(zip(found.modes, membership, strict=True)):
        name = f"Mode {k + 1} · {period_name(periods[k])} · {_share(shares[k])} · group {group + 1}"
        panels.append((name, mode, style.nth_colour(group)))
    panels.append((f"Residual · {_share(shares[-1])}", found.residual, style.GREY))
    strongest = ", ".join(
        f"{period_name(periods[k])} ({_share(shares[k])})" for k in np.argsort(-shares[:-1])[:4]
    )
    sentence = f"The strongest modes by share of variance: {strongest}. "
    sentence += f"The residual keeps {_share(shares[-1])}."
    if PLANTED.is_in(data):
        gaps = np.abs(periods[:, None] / PLANTED.periods - 1).min(axis=0)
        planted = ", ".join(f"{period:g}" for period in PLANTED.periods)
        sentence += f" Found {(gaps < PLANTED_WITHIN).sum()} of the planted periods ({planted} h)."
    if not found.converged:
        sentence += f" The modes were still moving when stopped, after {found.iterations} passes."
    return stack(_times(data, days), data.unit, panels), sentence


def modes_table(data: Dataset, found: Decomposition, membership: Indices) -> pd.DataFrame:
    periods, spreads = period_hours(found, data.slots), found.modes.std(axis=1)
    return pd.DataFrame(
        {
            "Mode": np.arange(len(periods)) + 1,
            "Group": membership + 1,
            "Period": [period_name(period) for period in periods],
            "Centre (cycles a day)": (found.frequencies * data.slots).round(3),
            "Share of variance (%)": (100 * found.shares[:-1]).round(2),
            with_unit("Standard deviation", data.unit): spreads.round(decimals(spreads.min())),
        }
    )


def groups_chart(data: Dataset, days: range, found: Decomposition, membership: Indices) -> Shown:
    groups, panels = found.grouped(membership), []
    for number, values in enumerate(groups):
        parts = [str(k + 1) for k in np.flatnonzero(membership == number)]
        parts += ["residual"] * (number == len(groups) - 1)
        panels.append(
            (f"Group {number + 1} · mode {' + '.join(parts)}", values, style.nth_colour(number))
        )
    swings = ", ".join(quantity(values.std(), data.unit) for values in groups)
    sentence = f"The groups sum to the load, and are forecast apart. Standard deviations: {swings}."
    return stack(_times(data, days), data.unit, panels), sentence


def spectrum_chart(data: Dataset, signal: Array, found: Decomposition) -> Shown:
    """The load's spectrum, and over it each mode's, in the band nearest to its centre."""
    whole, bands = amplitudes(signal), amplitudes(found.modes)
    periods = len(signal) * 24 / data.slots / np.arange(1, len(whole) + 1)
    floor = whole.max() / 1000
    figure = style.figure(
        x="Period (h)",
        y=with_unit("Amplitude", data.unit),
        height=400,
        showlegend=False,
        xaxis=_period_axis(1, 3, 6, 12, 24, 72, 168, 720, 2160) | {"autorange": "reversed"},
        yaxis={"type": "log", "dtick": 1, "range": np.log10([floor, 2000 * floor])},
    )
    style.add_curve(figure, periods, whole, "Load", line={"color": style.GREY, "width": 1})
    centres = found.frequencies[:, None] * len(signal)
    owners = np.abs(np.arange(1, len(whole) + 1) - centres).argmin(axis=0)
    bands = np.where(owners == np.arange(len(bands))[:, None], bands, 0)
    for k, band in enumerate(bands):
        inside, colour = owners == k, style.nth_colour(k)
        style.add_curve(
            figure,
            periods[inside],
            band[inside],
            f"Mode {k + 1}",
            most=PANEL_POINTS,
            line={"color": colour, "width": 1.5},
            fill="tozeroy",
            fillcolor=style.translucent(colour, 0.25),
        )
    figure.add_scatter(
        x=periods[bands.argmax(axis=1)],
        y=bands.max(axis=1),
        text=np.arange(len(bands)) + 1,
        mode="text",
        textposition="top center",
        name="Each mode's peak",
        cliponaxis=True,
    )
    sentence = (
        f"The load's spectrum (grey) peaks at {period_name(periods[whole.argmax()])}, with an "
        f"amplitude of {quantity(whole.max(), data.unit)}. Each numbered mode takes one band of it."
    )
    return figure, sentence


def sweep_chart(swept: Sweep, chosen: int) -> Shown:
    counts = np.repeat(SWEPT_COUNTS, SWEPT_COUNTS)
    periods, shares = np.concatenate(swept.periods), np.concatenate(swept.shares)
    suggested, reason = swept.suggested
    figure = style.figure(
        x="Number of modes, K",
        y="Period at the centre frequency (h)",
        height=400,
        xaxis={"dtick": 1},
        yaxis=_period_axis(0.5, 1, 2, 3, 4, 6, 8, 12, 24, 48, 168, 720),
    )
    for name, shown, colour, symbol in (
        ("Other K", ~np.isin(counts, (chosen, suggested)), style.GREY, "circle"),
        (f"Suggested, K = {suggested}", counts == suggested, style.GREEN, "diamond"),
        (f"Chosen, K = {chosen}", counts == chosen, style.BLUE, "circle-open"),
    ):
        shown = shown & np.isfinite(periods)
        size = 5 + 16 * np.sqrt(shares[shown]) + 7 * ("open" in symbol)
        figure.add_scatter(
            x=counts[shown],
            y=periods[shown],
            name=name,
            mode="markers",
            customdata=shares[shown],
            marker={
                "color": colour,
                "symbol": symbol,
                "size": size,
                "line": {"width": 2 * ("open" in symbol)},
            },
            hovertemplate="K = %{x}: %{y:.1f} h, %{customdata:.1%} of the variance<extra></extra>",
        )
    why = f"at K = {suggested + 1} {reason}" if reason else "every mode up to there is distinct"
    key = "Larger marks hold more variance; the trend is left out."
    return figure, f"K = {suggested} is suggested: {why}. {key}"


def edge_chart(data: Dataset, days: range, edge: Edge) -> Shown:
    reach, times = max(2 * data.slots, 14), _times(data, days)
    start, stop = max(edge.cut - reach, 0), edge.cut + reach // 2
    cut = str(times[edge.cut - 1])
    now = {
        "text": "now",
        "textposition": "end",
        "textangle": 0,
        "yanchor": "top",
        "xanchor": "left",
    }
    figure = style.figure(
        y=with_unit(f"Mode {edge.mode + 1}", data.unit),
        height=380,
        xaxis=style.TIME_AXIS,
        shapes=[style.vertical_line(cut) | {"label": now}],
    )
    style.add_curve(
        figure,
        times[start:stop],
        edge.hindsight[start:stop],
        "Once the future is known",
        line={"color": style.BLUE},
    )
    style.add_curve(
        figure,
        times[start : edge.cut],
        edge.causal[start:],
        "As it looked at the time",
        line={"color": style.RED, "dash": style.DASHES[1]},
    )
    sentence = (
        f"Once the future is known, the newest value of mode {edge.mode + 1} moves by "
        f"{quantity(edge.change[-1], data.unit)}, and its last day by up to "
        f"{quantity(edge.change[-data.slots :].max(), data.unit)}; the median over the window is "
        f"{quantity(float(np.median(edge.change)), data.unit)}. "
        "A forecaster only ever has the dashed curve."
    )
    return figure, sentence


def race_chart(data: Dataset, days: range, race: Race) -> Shown:
    panels = [(f"Mode {k + 1}", mode, style.BLUE) for k, mode in enumerate(race.ours)]
    times = _times(data, days)[-race.ours.shape[1] :]
    figure = stack(times, data.unit, panels)
    dotted = {"color": style.ORANGE, "dash": style.DASHES[2], "width": 1.5}
    for k, (ours, theirs) in enumerate(zip(race.ours, race.theirs, strict=True)):
        add_to_lane(figure, Lane(k, ours), times, theirs, f"Mode {k + 1}, vmdpy", dotted)
    sentence = (
        f"On the window's last {len(times):,} values, {race.passes} passes took vmdpy (dotted) "
        f"{quantity(1000 * race.their_seconds, 'ms')} and Loadscope "
        f"{quantity(1000 * race.our_seconds, 'ms')}: {race.their_seconds / race.our_seconds:.0f} "
        f"times as fast. The modes differ by at most {race.difference:.0e} of the peak."
    )
    return figure, sentence


def _times(data: Dataset, days: range) -> np.ndarray:
    return data.times(days.start * data.slots, days.stop * data.slots).to_numpy()


def _share(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"


def _period_axis(*hours: float) -> dict[str, Any]:
    return {"type": "log", "tickvals": hours, "tickformat": "~g", "tickangle": 0}

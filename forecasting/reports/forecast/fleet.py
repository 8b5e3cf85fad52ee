"""A fleet's figures, each with the sentence that says what it shows."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.fleet.briefing import FleetBriefing
from forecasting.fleet.outlook import SeriesForecast
from forecasting.reports import style
from forecasting.reports.forecast.fleet_wording import total_sentence
from forecasting.reports.forecast.outlook import add_bounds
from forecasting.reports.style import Shown

MOST_BARS, MOST_ROWS = 10, 16
PEAK_DAYS = 28  # a series with no limit is set against its highest load of so many days
# From 0 to 120% of the limit: pale up to 60%, and red from the limit on.
LOADING = (
    # The page shows through a light load, or it would glare in the dark theme.
    (0, style.translucent(style.BLUE, 0.05)), (0.5, style.translucent(style.BLUE, 0.2)),
    (0.65, style.translucent(style.ORANGE, 0.3)), (0.76, style.ORANGE), (0.833, style.RED),
    (1, "#7a1f00"),
)  # fmt: skip


def total_chart(briefing: FleetBriefing, total: SeriesForecast, base: Array | None = None) -> Shown:
    """`base` is the forecast without the scenario, if there is one."""
    data, figure = total.data, style.load_figure(total.data.unit, height=280)
    start = max(total.origin - max(data.slots, total.horizon // 4, 7), 0)
    actual = data.actual[start : total.origin + total.horizon * bool(total.request.day)]
    low, high = total.quantiles()
    style.add_band(figure, total.times, low, high, style.BLUE, legendrank=3)
    ink, times = {"color": style.INK, "width": 1.6}, data.times(start, start + len(actual))
    style.add_curve(figure, times, actual, "Actual", line=ink, legendrank=1)
    if base is not None:
        dotted = {"color": style.GREY, "dash": "2px,3px", "width": 1.8}
        style.add_curve(figure, total.times, base, "Without the what-if", line=dotted)
    line, mode = {"color": style.BLUE, "width": 2.6}, "lines" + "+markers" * (total.horizon < 3)
    style.add_curve(
        figure, total.times, total.forecast, "Forecast", line=line, mode=mode, legendrank=2
    )
    add_bounds(figure, total, briefing.bounds(data.name))
    return figure, total_sentence(briefing, total)


def shares_chart(briefing: FleetBriefing) -> Shown:
    shares = pd.Series(briefing.peak_shares).fillna(0).sort_values(ascending=False, key=abs)
    shown = shares.head(MOST_BARS)
    axis = {"type": "category", "autorange": "reversed", "dtick": 1}
    figure = style.figure(x="Share (%)", height=280, yaxis=axis)
    style.name_columns(figure, x="Share of the coincident peak (%)", y="Series").add_bar(
        x=[*shown],
        y=[*map(style.label, shown.index)],
        orientation="h",
        name="Share",
        marker_color=style.BLUE,
        hovertemplate="%{y}: %{x:.3r}%<extra></extra>",
    )
    if others := len(shares) - len(shown):
        rest = shares.sum() - shown.sum()
        return figure, f"The other {others:,} series make up {rest:.0f}% of the coincident peak."
    return figure, f"{shown.index[0]} makes up {shown.iloc[0]:.0f}% of the coincident peak."


def loading_table(briefing: FleetBriefing, most: int | None = None) -> pd.DataFrame:
    """Each hour's highest load, in percent of the limit, for the series that come nearest it.

    One with no limit comes after those, set against its recent peak, and its name has a star.
    """
    scaled = []
    for name, made in briefing.first.forecasts.items():
        limit = briefing.study.series[name].limit or 0
        size = limit if limit > 0 else _recent_peak(made)
        if size > 0:
            scaled.append((limit > 0, np.nanmax(made.forecast) / size, name, made, size))
    rows = {
        name + " *" * (not has_limit): pd.Series(100 * made.forecast / size, made.times)
        for has_limit, _, name, made, size in sorted(scaled, key=lambda row: row[:2])[::-1][:most]
    }
    table = pd.DataFrame(rows, dtype=float)
    hourly = table.groupby(table.index.floor("h")).max() if rows else table
    return hourly.T.rename_axis("series")


def loading_numbers(briefing: FleetBriefing) -> pd.DataFrame:
    """For every series, with a column for each hour."""
    return loading_table(briefing).rename(columns=lambda at: f"{at:%Y-%m-%d %H:%M}").reset_index()


def loading_chart(briefing: FleetBriefing) -> Shown | None:
    table = loading_table(briefing, MOST_ROWS)
    if table.empty:
        return None
    axis = {"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False}
    figure = style.figure(height=90 + 16 * max(len(table), 4), xaxis=style.TIME_AXIS, yaxis=axis)
    figure.add_heatmap(
        x=np.datetime_as_string(table.columns.to_numpy(), "m"),
        y=[*map(style.label, table.index)],
        z=table.to_numpy().round(1),
        zmin=0,
        zmax=120,
        ygap=1,
        colorscale=LOADING,
        colorbar={"ticksuffix": "%", "thickness": 12},
        hovertemplate="%{y}, %{x}: %{z:.0f}%<extra></extra>",
    )
    count = len(briefing.first.forecasts)
    which = f", for the {len(table)} most loaded of {count:,} series" * (count > len(table))
    starred = any(briefing.study.series.get(name) is None for name in table.index)
    star = f" A star marks one with no limit, set against its peak of the last {PEAK_DAYS} days."
    return figure, f"Each hour's forecast as a share of the limit{which}.{star * starred}"


def _recent_peak(made: SeriesForecast) -> float:
    return float(np.nan_to_num(made.made.latest(PEAK_DAYS * made.data.slots)[0]).max())

"""A first look at a load: the series, its days, its response to temperature, its duration curve."""

from calendar import Day
from math import ceil
from typing import Any

import numpy as np

from forecasting.core.arrays import Array, runs_of
from forecasting.core.text import with_unit
from forecasting.data.calendar import weekdays
from forecasting.data.cleaning import Flag
from forecasting.data.dataset import Dataset
from forecasting.reports import style
from forecasting.reports.style import Shown, quantity

MARKS = {
    Flag.DROPOUT: ("Dropout", style.RED, "triangle-down"),
    Flag.SPIKE: ("Spike", style.ORANGE, "triangle-up"),
    Flag.STUCK: ("Stuck", style.PINK, "square"),
    Flag.IMPOSSIBLE: ("No-data marker", style.GREY, "x"),
}
MOST_MARKS, MOST_SHADES, MOST_DAYS, MOST_SLOTS = 400, 60, 1500, 48
HEIGHT = 300
HOURS = {"range": [0, 24], "tickvals": list(range(0, 25, 6)), "ticksuffix": ":00"}


def series_chart(data: Dataset, start: int, stop: int) -> Shown:
    """The load as it was read, with what is flagged, missing or excluded."""
    figure = style.load_figure(data.unit, height=HEIGHT)
    times, load = data.timestamps[start:stop].to_numpy(), data.load[start:stop]
    flags = data.cleaned.flags[start:stop]
    style.add_curve(figure, times, load, "Load", line={"color": style.BLUE, "width": 1.2})
    for flag, (name, colour, symbol) in MARKS.items():
        at = np.flatnonzero(flags == flag)
        if len(at):
            at = at[:: ceil(len(at) / MOST_MARKS)]
            marker = {"color": colour, "symbol": symbol, "size": 8}
            style.add_curve(figure, times[at], load[at], name, mode="markers", marker=marker)
    runs = start + runs_of(np.isnan(data.admitted[start:stop]))
    longest = runs[np.argsort(runs[:, 0] - runs[:, 1])[:MOST_SHADES]]
    figure.update_layout(
        shapes=[style.shaded_span(data.time(a), data.time(b), 0.3) for a, b in longest]
    )
    actual = data.actual[start:stop]
    if np.isnan(actual).all():
        return figure, "No trusted load lies in this span. Grey bands are missing or excluded."
    peak = int(np.nanargmax(actual))
    sentence = (
        f"The load averages {quantity(float(np.nanmean(actual)), data.unit)} and peaks at "
        f"{quantity(actual[peak], data.unit)} on {data.time(start + peak):%a %d %b %Y at %H:%M}."
    )
    return figure, sentence + " Grey bands are missing or excluded." * bool(len(runs))


def heat_map(data: Dataset) -> Shown:
    days = _days(data)
    per_row = next(n for n in range(ceil(data.slots / MOST_SLOTS), 1441) if data.slots % n == 0)
    per_column = ceil(len(days) / MOST_DAYS)
    blocks = np.pad(days, ((0, -len(days) % per_column), (0, 0)), constant_values=np.nan)
    blocks = blocks.reshape(-1, per_column, data.slots // per_row, per_row)
    cells = _mean(blocks, axis=(1, 3))
    figure = style.figure(y="Time of day", height=HEIGHT, yaxis=HOURS)
    style.name_columns(figure, z=with_unit("Load", data.unit)).add_heatmap(
        name="Load",
        x=np.datetime_as_string(data.dates[: len(days) : per_column]),
        y=(np.arange(cells.shape[1]) + 0.5) * 24 / cells.shape[1],
        z=cells.T.astype(np.float32),
        colorscale=style.SEQUENTIAL,
        colorbar={"title": {"text": style.label(data.unit or "Load")}, "thickness": 12},
        hovertemplate="%{x|%a %d %b %Y}: %{z:,.4~r}<extra></extra>",
    )
    whole = days[~np.isnan(days).all(axis=1)]
    hours = np.nanargmax(whole, axis=1) * 24 // data.slots
    hour = int(np.bincount(hours).argmax())
    return figure, (
        f"The day's peak most often comes between {hour:02}:00 and {hour + 1:02}:00: "
        f"on {np.mean(hours == hour):.0%} of days."
    )


def typical_days(data: Dataset) -> Shown:
    days = _days(data)
    dates = data.dates[: len(days)]
    holiday, off = data.calendar.is_holiday(dates), data.calendar.is_day_off(dates)
    kinds = {"Working days": ~off}
    for weekday in sorted(data.calendar.weekend):
        kinds[f"{Day(weekday).name.title()}s"] = off & ~holiday & (weekdays(dates) == weekday)
    kinds["Holidays"] = holiday
    load = with_unit("Load", data.unit)
    figure = style.figure(
        x="Time of day", y=load, height=HEIGHT, xaxis=HOURS, hovermode="x unified"
    )
    hours = (np.arange(data.slots) + 0.5) * 24 / data.slots
    for (name, chosen), colour, dash in zip(
        kinds.items(), style.PALETTE, style.DASHES, strict=False
    ):
        if np.isfinite(days[chosen]).any():
            line = {"color": colour, "dash": dash}
            style.add_curve(figure, hours, _mean(days[chosen], axis=0), name, line=line)
    working, resting = (float(_mean(days[chosen], axis=None)) for chosen in (~off, off))
    if np.isnan(working + resting):
        return figure, "The mean curve of the days so far, which are all of one kind."
    return figure, (
        f"Working days average {quantity(working, data.unit)}, and days off "
        f"{quantity(resting, data.unit)}."
    )


def temperature_chart(data: Dataset) -> Shown | None:
    """Each day's mean load against its mean temperature, if there is one."""
    names = [name for name in data.cleaned_factors if data.factors[name].kind == "temperature"]
    if not names:
        return None
    name = next(
        (n for n in names if any(word in n.lower() for word in ("mean", "av", "平均"))), names[0]
    )
    unit, load = data.factors[name].unit, _mean(_days(data), axis=1)
    observed = data.trusted_values(name).reshape(-1, data.slots)
    temperature = _mean(observed[: len(load)], axis=1)
    both = ~np.isnan(load + temperature)
    if both.sum() < 2:
        return None
    dates, load, temperature = data.dates[: len(load)][both], load[both], temperature[both]
    off = data.calendar.is_day_off(dates)
    figure = style.figure(
        x=with_unit("Daily temperature", unit),
        y=with_unit("Daily mean load", data.unit),
        height=HEIGHT,
    )
    for label, chosen, colour in (
        ("Working days", ~off, style.BLUE),
        ("Days off", off, style.ORANGE),
    ):
        figure.add_scatter(
            x=temperature[chosen],
            y=load[chosen],
            name=label,
            mode="markers",
            marker={"color": colour, "size": 5, "opacity": 0.6},
            text=np.datetime_as_string(dates[chosen]),
            hovertemplate="%{text}: %{y:,.4~r} at %{x:.1f}<extra></extra>",
        )
    compared = ~off if (~off).sum() >= 10 else np.ones(len(off), bool)
    order = np.argsort(temperature[compared])
    tenth = max(len(order) // 10, 1)
    middle = (len(order) - tenth) // 2
    cold, mild, hot = (
        quantity(load[compared][part].mean(), data.unit)
        for part in (order[:tenth], order[middle : middle + tenth], order[-tenth:])
    )
    days = "days" if compared.all() else "working days"
    return (
        figure,
        f"The coldest tenth of {days} average {cold}, the middle tenth {mild}, the hottest {hot}.",
    )


def duration_curve(data: Dataset) -> Shown:
    load = _days(data)
    load = load[~np.isnan(load)]
    shares = np.unique(np.concatenate([np.linspace(0, 2, 41), np.arange(2, 100.5, 0.5)]))
    levels = np.percentile(load, 100 - shares)
    figure = style.figure(x="Share of the time (%)", y=with_unit("Load", data.unit), height=HEIGHT)
    fill: dict[str, Any] = {"fill": "tozeroy", "fillcolor": style.translucent(style.BLUE)}
    style.add_curve(figure, shares, levels, "Load at least", line={"color": style.BLUE}, **fill)
    rare, usual = (quantity(level, data.unit) for level in np.percentile(load, (99, 5)))
    sentence = f"The load is above {rare} for 1% of the time, and above {usual} for 95%."
    if load.min() >= 0 and load.max() > 0:
        sentence += f" The load factor is {load.mean() / load.max():.0%}."
    return figure, sentence


def _days(data: Dataset) -> Array:
    """Trusted load, a row a day. Where nothing is trusted, the load as it was read."""
    load = data.actual if data.trusted.any() else data.load
    return load.reshape(-1, data.slots)[: ceil(data.end / data.slots)]


def _mean(values: Array, axis: int | tuple[int, ...] | None) -> Array:
    """As `nanmean`, without a warning where there are no values."""
    count = np.isfinite(values).sum(axis=axis)
    return np.where(count, np.nansum(values, axis=axis) / np.maximum(count, 1), np.nan)

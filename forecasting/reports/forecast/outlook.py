"""An outlook's figures, each with the sentence that says what it shows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from forecasting.core import metrics
from forecasting.core.arrays import runs_of
from forecasting.core.text import with_unit
from forecasting.data.energy import energy_unit
from forecasting.outlook.explanation import similar_days, waterfall
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.quality import NO_WEATHER
from forecasting.outlook.risk import Bound, Day, spans_label
from forecasting.reports import style
from forecasting.reports.forecast.wording import (
    chance,
    crossing,
    previous_sentence,
    scores_sentence,
    signed,
    spread,
)
from forecasting.reports.style import Shown, load_figure, quantity
from forecasting.study.study import Study
from forecasting.study.track_record import IssuedForecast, previous, scorable

MOST_STATIONS = 4
SPIKY = 0.25  # of the curve's peak, by which the expected peak lies above it
BOUND_COLOURS = {"limit": style.RED, "floor": style.VIOLET}


def add_bounds(figure: go.Figure, outlook: Forecast, bounds: Sequence[Bound]) -> None:
    for bound in bounds:
        line = {"color": BOUND_COLOURS[bound.kind], "width": 1.2, "dash": "6px,4px"}
        ends, name = outlook.times[[0, -1]], bound.kind.title()
        style.add_curve(figure, ends, [bound.load] * 2, name, line=line, hoverinfo="skip")


def outlook_figure(
    outlook: Outlook, bounds: Sequence[Bound] = (), issued: Sequence[IssuedForecast] = ()
) -> go.Figure:
    """The latest load and its earlier forecast, the forecast with its band, and the temperature."""
    data, line = outlook.data, style.method_lines([outlook.variant])[outlook.variant.name]
    figure, mode = load_figure(data.unit), "lines" if outlook.horizon > 2 else "lines+markers"
    start = max(outlook.origin - max(data.slots, outlook.horizon // 4, 7), 0)
    start -= start % data.slots * (outlook.horizon >= data.slots)
    actual = np.concatenate([data.actual[start : outlook.origin], outlook.actual])
    times = data.times(start, start + len(actual))
    low, high = outlook.quantiles()
    style.add_band(figure, outlook.times, low, high, line["color"], legendrank=3)
    if earlier := previous(outlook, issued):
        dotted = {"color": style.GREY, "dash": "2px,3px", "width": 1.8}
        style.add_curve(figure, earlier.times, earlier.forecast, "Previous forecast", line=dotted)
    ink = {"color": style.INK, "width": 1.6}
    style.add_curve(figure, times, actual, "Actual", line=ink, legendrank=1)
    name, bold = outlook.variant.name, line | {"width": 2.6}
    style.add_curve(
        figure, outlook.times, outlook.forecast, name, line=bold, mode=mode, legendrank=2
    )
    if np.any(outlook.edit):
        thin = line | {"width": 1.2, "dash": "4px,3px"}
        style.add_curve(figure, outlook.times, outlook.model, "Without the edit", line=thin)
    add_bounds(figure, outlook, bounds)
    _add_temperature(figure, outlook, start)
    return figure


def _add_temperature(figure: go.Figure, outlook: Outlook, start: int) -> None:
    """A strip under the load, with the days that have no weather forecast shaded in both."""
    data, stop = outlook.data, outlook.origin + outlook.horizon
    names = [name for name, factor in data.factors.items() if factor.kind == "temperature"]
    if not names:
        return
    unit, times = data.factors[names[0]].unit, data.times(start, stop)
    colours = cycle((style.ORANGE, style.GREEN, style.PINK, style.VIOLET))
    for name in [name for name in names if data.factors[name].unit == unit][:MOST_STATIONS]:
        cleaned, values = data.cleaned_factors[name], np.full(stop - start, np.nan)
        seen = np.where(cleaned.trusted, cleaned.values, np.nan)[start:stop]
        values[: len(seen)] = seen
        line = {"color": next(colours), "width": 1.4}
        style.add_curve(figure, times, values, name, line=line, yaxis="y2")
    title = {"text": style.label(unit or "Temperature"), "standoff": 8}
    figure.update_layout(
        height=400,
        hoversubplots="axis",
        xaxis={"anchor": "y2"},
        yaxis={"domain": [0.27, 1]},
        yaxis2={"domain": [0, 0.21], "title": title, "nticks": 4, "hoverformat": ".1f"},
    )
    lacking = outlook.lacks.get(NO_WEATHER, np.zeros(0, dtype=bool))
    for first, last in outlook.origin + runs_of(lacking):
        figure.add_shape(
            type="rect",
            x0=data.time(first).isoformat(),
            x1=data.time(last - 1).isoformat(),
            y0=0,
            y1=1,
            yref="paper",
            fillcolor=style.translucent(style.ORANGE, 0.1),
            line_width=0,
            layer="below",
            label={"text": "No weather forecast", "textposition": "bottom center", "padding": 24},
        )


def outlook_sentence(outlook: Outlook, issued: Sequence[IssuedForecast] = ()) -> str:
    days = outlook.days[outlook.first_whole :] if outlook.request.day else outlook.days
    unit, day = outlook.data.unit, max(days, key=lambda day: day.peak.value)
    sentence = (
        f"{outlook.variant.name} expects the highest load, {quantity(day.peak.value, unit)}, on "
        f"{day.peak.time:%a %d %b at %H:%M} (80% range {spread(day.peak, unit)})."
    )
    if day.peak.expected - day.peak.value > SPIKY * np.abs(day.forecast).max():
        sentence += (
            " The curve is each step's median, and leaves out spikes: the expected peak is "
            f"{quantity(day.peak.expected, unit)}, and the expected energy "
            f"{quantity(day.energy.expected, energy_unit(unit))}."
        )
    actual = outlook.actual[day.start - outlook.origin :][: len(day.forecast)]
    if not np.isnan(actual).all():
        return (
            f"{sentence} The highest observed on {day.label} was "
            f"{quantity(float(np.nanmax(actual)), unit)}, and the MAE "
            f"{quantity(metrics.mae(actual, day.forecast), unit)}."
        )
    earlier = previous(outlook, issued)
    return f"{sentence} {previous_sentence(earlier, unit)}" if earlier else sentence


def peak_hour_chart(day: Day) -> Shown:
    shares = day.peak_hours
    hours_axis = {"dtick": 3, "range": [shares.index[0], shares.index[-1] + 1]}
    figure = style.figure(x="Hour of the day", y="Chance (%)", height=270, xaxis=hours_axis)
    figure.add_bar(
        x=shares.index + 0.5,
        y=100 * shares.to_numpy(),
        name="Chance of holding the peak",
        marker_color=style.BLUE,
        customdata=shares.index,
        hovertemplate="%{customdata}:00: %{y:.0f}%<extra></extra>",
    )
    likeliest = shares.nlargest(2)
    hours = [f"{hour:02}:00 ({chance(share)})" for hour, share in likeliest.items() if share]
    return figure, f"The peak is likeliest in the hour from {', then from '.join(hours)}."


def limit_chart(day: Day, limit: float | None) -> Shown:
    return _bound_chart(day, Bound("limit", limit or 0), is_set=limit is not None)


def floor_charts(day: Day, floor: float | None) -> dict[str, Shown]:
    """By title; none without a floor."""
    if floor is None:
        return {}
    return {
        "When the load is below the floor": _floor_hours_chart(day, floor),
        "Falling below a floor": _bound_chart(day, Bound("floor", floor), is_set=True),
    }


def _bound_chart(day: Day, bound: Bound, *, is_set: bool) -> Shown:
    """The chance of crossing a bound of this kind, wherever it might be put."""
    unit, shares = day.data.unit, np.linspace(0.99, 0.01, 99)
    figure = style.figure(
        x=with_unit(bound.kind.title(), unit),
        y="Chance (%)",
        height=270,
        showlegend=False,
        xaxis=style.WHOLE_NUMBERS,
        yaxis={"range": [-4, 104]},
    )
    extremes = (bound.sign * day.paths).max(axis=1)
    loads = bound.sign * np.quantile(extremes, 1 - shares)
    style.add_curve(figure, loads, 100 * shares, "Chance", line={"color": style.BLUE})
    unlikely = Bound(bound.kind, bound.sign * float(np.quantile(extremes, 0.9)))
    sentence = f"There is one chance in ten of {crossing(unlikely, unit)}"
    if not is_set:
        return figure, f"{sentence}."
    share, marker = day.chance_beyond(bound), {"color": BOUND_COLOURS[bound.kind], "size": 11}
    name = f"Your {bound.kind}"
    figure.add_scatter(x=[bound.load], y=[100 * share], name=name, mode="markers", marker=marker)
    return figure, f"{sentence}; the chance of {crossing(bound, unit)} is {chance(share)}."


def _floor_hours_chart(day: Day, floor: float) -> Shown:
    """When in the day the load is below the floor, and for how long."""
    bound, slots = Bound("floor", floor), day.data.slots
    edges = (day.start % slots + np.arange(len(day.forecast) + 1)) * 24 / slots
    shares = 100 * day.step_chances(bound)
    figure = style.figure(
        x="Hour of the day",
        y="Chance (%)",
        height=270,
        xaxis={"dtick": 3},
        yaxis={"range": [0, 104]},
    )
    colour = BOUND_COLOURS[bound.kind]
    style.add_curve(
        figure,
        edges,
        np.append(shares, shares[-1]),
        "Chance of being below the floor",
        line={"color": colour, "shape": "hv"},
        fill="tozeroy",
        fillcolor=style.translucent(colour),
    )
    hours, spans = day.hours_beyond(bound), day.likely_spans(bound)
    what = "reverse flow" if floor == 0 else f"load below {quantity(floor, day.data.unit)}"
    sentence = (
        f"Expect {hours.expected:.1f} hours of {what} (80% range {hours.low:.1f} to "
        f"{hours.high:.1f})."
    )
    if not spans:
        return figure, f"{sentence} At no one time is it more likely than not."
    return figure, f"{sentence} It is more likely than not from {spans_label(spans)}."


def waterfall_chart(outlook: Outlook, day: Day) -> Shown:
    unit, steps = outlook.data.unit, waterfall(outlook, day)
    causes = {
        "Calendar": steps.calendar,
        "Weather": steps.weather,
        "Recent level": steps.recent_level,
    } | ({"Reconciling": steps.reconciling} if outlook.reconciled else {})
    levels = np.cumsum([steps.normal, *causes.values()])
    figure = style.figure(y=with_unit(f"Load at {steps.time:%H:%M}", unit), height=300)
    style.name_columns(figure, x="Step").add_waterfall(
        x=["Normal day", *causes, "Forecast"],
        y=[steps.normal, *causes.values(), levels[-1]],
        measure=["absolute", *["relative"] * len(causes), "total"],
        text=[quantity(steps.normal), *map(signed, causes.values()), quantity(levels[-1])],
        textposition="outside",
        increasing_marker_color=style.ORANGE,
        decreasing_marker_color=style.SKY,
        totals_marker_color=style.GREY,
        connector_line={"color": style.GREY, "width": 1},
        name="Load",
        hoverinfo="skip",
    )
    room = np.ptp(levels) or abs(levels[0]) / 10 or 1
    figure.update_yaxes(range=[levels.min() - 0.6 * room, levels.max() + 0.25 * room])
    largest = max(causes, key=lambda cause: abs(causes[cause]))
    return figure, (
        f"A normal day at this time of year has {quantity(steps.normal, unit)} at "
        f"{steps.time:%H:%M}. The {largest.lower()} moves it most: {signed(causes[largest], unit)}."
    )


def similar_days_chart(outlook: Outlook, day: Day) -> Shown:
    data, found = outlook.data, similar_days(outlook, day, 4)
    figure = style.figure(
        x="Hour of the day", y=with_unit("Load", data.unit), height=300, xaxis={"dtick": 3}
    )
    hours, mode = np.arange(data.slots) * 24 / data.slots, "lines" if data.slots > 1 else "markers"
    for colour, past in zip(
        (style.ORANGE, style.GREEN, style.PINK, style.GREY), found, strict=False
    ):
        warmth = "" if past.warmest is None else f", {past.warmest:.0f} °C"
        name = f"{past.date:%a %d %b %Y}{', holiday' * past.holiday}{warmth}"
        line = {"color": colour, "width": 1.3}
        style.add_curve(figure, hours, past.load, name, line=line, mode=mode)
    steps, line = slice(day.start % data.slots, None), {"color": style.BLUE, "width": 2.8}
    shown = hours[steps][: len(day.forecast)]
    style.add_curve(figure, shown, day.forecast, "Forecast", line=line, mode=mode, legendrank=1)
    figure.layout.legend.font.size = 11
    loads = np.array([past.load[steps][: len(day.forecast)] for past in found])
    peaks, lows = loads.max(axis=1), loads.min(axis=1)
    sentence = (
        f"The {len(found)} most similar days peaked at {quantity(peaks.min())} to "
        f"{quantity(peaks.max(), data.unit)}, against "
        f"a forecast of {quantity(day.peak.value, data.unit)}."
    )
    reverse = int((lows < 0).sum())
    return figure, sentence + f" {reverse} of them had reverse flow." * bool(reverse)


def track_record_chart(study: Study, most: int = 14) -> Shown:
    """The latest issued forecasts, each up to the next one's origin, over the load that came."""
    data, figure = study.data, load_figure(study.data.unit, height=300)
    counted = scorable(data, study.issued)
    shown = [each for each in counted if data.position(each.origin) >= 0][-most:]
    start = min((data.position(each.origin) for each in shown), default=data.end)
    stop = max((data.position(each.origin) + len(each.forecast) for each in shown), default=start)
    curves: dict[str, np.ndarray] = defaultdict(lambda: np.full(stop - start, np.nan))
    for each in shown:
        drawn: dict[str, np.ndarray] = {f"{each.method}, as issued": each.forecast + each.edit}
        drawn |= {f"{each.method}, without the edit": each.forecast} if each.edit.any() else {}
        for name, values in drawn.items():
            steps = curves[name][data.position(each.origin) - start :][: len(values)]
            np.copyto(steps, values, where=~np.isnan(values))
    actual, times = data.actual[start:stop], data.times(start, stop)
    style.add_curve(figure, times[: len(actual)], actual, "Actual", line={"color": style.INK})
    for place, (name, curve) in enumerate(curves.items()):
        line = {"color": style.nth_colour(place)}
        style.add_curve(figure, times, curve, name, line=line)
    return figure, scores_sentence(study)

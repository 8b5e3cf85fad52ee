"""Scenarios against the base: curves, differences and the response to temperature."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from forecasting.core.text import with_unit
from forecasting.data.energy import energy_unit
from forecasting.outlook.response import RESPONSE_SHIFTS, Response
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import BASE, Scenario
from forecasting.outlook.what_if import Outcome
from forecasting.reports import style
from forecasting.reports.forecast.outlook import add_bounds
from forecasting.reports.forecast.wording import chance, change, crossing, signed
from forecasting.reports.lettering import wrap
from forecasting.reports.style import Shown, load_figure, quantity
from forecasting.study.briefing import Briefing

SCENARIO_COLOURS = (style.ORANGE, style.GREEN, style.PINK, *style.PALETTE[7:], style.SKY)
LEGEND_EMS = 16  # a wider name would give every entry of the legend a row to itself
CAUSE_COLOURS = {
    "Model's response": style.BLUE,
    "Growth": style.PALETTE[8],
    "Block load": style.PALETTE[9],
    "EV charging": style.PINK,
    "Rooftop solar": style.ORANGE,
    "Demand response": style.GREEN,
    "Manual edit": style.GREY,
}


def title_of(scenario: Scenario) -> str:
    """A name that says what the scenario changes, such as `+3 °C, demand response`."""
    words = {
        f"{scenario.temperature:+g} °C": scenario.temperature,
        ", ".join(scenario.shift | scenario.scale) + " changed": scenario.shift or scenario.scale,
        f"weather of {scenario.weather_from}": scenario.weather_from,
        scenario.day: scenario.day != "unchanged",
        f"{scenario.growth:+g}% growth": scenario.growth,
        "block load": scenario.block.size,
        "EV charging": scenario.ev.size,
        "rooftop solar": scenario.solar.size,
        "demand response": scenario.demand_response.size,
        "edited": scenario.edit,
    }
    return ", ".join(word for word, applies in words.items() if applies) or "No change"


def scenarios_chart(briefing: Briefing) -> Shown:
    """A colour for each scenario, and a dash for each method."""
    first, several = briefing.outlooks[0], len(briefing.outlooks) > 1
    figure, mode = load_figure(first.data.unit), "lines" if first.horizon > 2 else "lines+markers"
    low, high = first.quantiles()
    style.add_band(figure, first.times, low, high, style.BLUE, "80% band of the base")
    for place, base in enumerate(briefing.outlooks):
        curves = [(BASE, base.forecast, style.BLUE)] + [
            (outcome.scenario.name, outcome.forecast, SCENARIO_COLOURS[n % len(SCENARIO_COLOURS)])
            for n, outcome in enumerate(o for o in briefing.outcomes if o.base is base)
        ]
        for name, curve, colour in curves:
            line = {"color": colour, "width": 2.2, "dash": style.DASHES[place % len(style.DASHES)]}
            name = f"{name} ({base.variant.name})" if several else name
            style.add_curve(figure, base.times, curve, name, line=line, mode=mode)
            figure.data[-1].name = "<br>".join(map(style.label, wrap(name, LEGEND_EMS)))
    if not np.isnan(first.actual).all():
        line = {"color": style.INK, "width": 1.2}
        style.add_curve(figure, first.times, first.actual, "Actual", line=line)
    add_bounds(figure, first, briefing.study.bounds)
    _make_room_for_legend(figure)
    mine = [outcome for outcome in briefing.outcomes if outcome.base is first]
    sentences = [_effect(outcome, briefing.study.bounds) for outcome in mine[-2:]]
    return figure, " ".join(sentences) or "No scenario is set, so this is the base alone."


def _make_room_for_legend(figure: go.Figure) -> None:
    """The usual height allows for five lines. More take about half a row each."""
    lines = sum(
        trace.name.count("<br>") + 1 for trace in figure.data if trace.showlegend is not False
    )
    figure.layout.height += 12 * max(lines - 5, 0)


def differences_chart(outcome: Outcome) -> Shown:
    """What moves one scenario from the base, cause by cause."""
    base, causes = outcome.base, outcome.differences
    figure = load_figure(base.data.unit, name="Change from the base", height=290)
    for cause, difference in causes.items():
        colour = CAUSE_COLOURS[cause]
        line, shade = {"color": colour, "width": 2}, style.translucent(colour)
        style.add_curve(
            figure,
            base.times,
            difference,
            cause,
            line=line,
            fill="tozeroy",
            fillcolor=shade,
            showlegend=True,
        )
    total = outcome.forecast - base.forecast
    if len(causes) != 1:
        line = {"color": style.INK, "width": 1.6, "dash": "2px,3px"}
        style.add_curve(figure, base.times, total, "Together", line=line)
    peak = outcome.days[base.first_whole].peak.time
    assert peak is not None
    step = base.times.get_loc(peak)
    parts = [
        f"{cause if cause.startswith('EV') else cause.lower()} {signed(at_peak, base.data.unit)}"
        for cause, difference in causes.items()
        if (at_peak := difference[step])
    ]
    return figure, f"At the scenario's peak, {peak:%H:%M}: {', '.join(parts) or 'no change'}."


def response_chart(briefing: Briefing, responses: Sequence[Response | None]) -> Shown | None:
    """Peak against temperature for each method that has one, over past days of the same kind."""
    found = [(b, r) for b, r in zip(briefing.outlooks, responses, strict=True) if r]
    if not found:
        return None
    (first, curve), unit = found[0], briefing.study.data.unit
    figure = style.figure(
        x=with_unit("The day's highest temperature", curve.unit),
        y=with_unit("Peak", unit),
        height=290,
    )
    dots = {"color": style.translucent(style.GREY, 0.35), "size": 4}
    past = {"x": curve.past_temperature[-1000:], "y": curve.past_peak[-1000:]}
    figure.add_scatter(**past, name="Past days of this kind", mode="markers", marker=dots)
    lines = style.method_lines(base.variant for base, _ in found)
    for base, response in found:
        name, sizes = base.variant.name, 10 * (RESPONSE_SHIFTS == 0)
        line, marker = lines[name] | {"width": 2.6}, {"size": sizes, "opacity": 1}
        points = (response.temperature, response.peak)
        style.add_curve(figure, *points, name, line=line, mode="lines+markers", marker=marker)
    peaks = dict(zip(RESPONSE_SHIFTS, curve.peak, strict=True))
    return figure, (
        f"With {first.variant.name}, a day 4 °C hotter moves the peak by "
        f"{signed(peaks[4] - peaks[0], unit)}, and one 4 °C colder by "
        f"{signed(peaks[-4] - peaks[0], unit)}. The dot is the forecast."
    )


def _effect(outcome: Outcome, bounds: Sequence[Bound]) -> str:
    base = outcome.base
    before, after, unit = (
        base.days[base.first_whole],
        outcome.days[base.first_whole],
        base.data.unit,
    )
    sentence = (
        f"{outcome.scenario.name}: peak {quantity(after.peak.value, unit)} "
        f"({change(before.peak.value, after.peak.value, unit)}), energy "
        f"{change(before.energy.value, after.energy.value, energy_unit(unit))}"
    )
    for bound in bounds:
        was, now = (chance(day.chance_beyond(bound)) for day in (before, after))
        moved = f"stays {now}" if was == now else f"from {was} to {now}"
        sentence += f", chance of {crossing(bound, unit)} {moved}"
    return f"{sentence}."

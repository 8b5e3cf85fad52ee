"""Figures and sentences about a reconstructed phase space."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from forecasting.analysis.phase_space.cc import CC, Embedding
from forecasting.analysis.phase_space.embedding import Shape, lags
from forecasting.analysis.phase_space.exploration import Neighbourhood, Signal
from forecasting.analysis.phase_space.lyapunov import Divergence
from forecasting.analysis.phase_space.neighbours import Choice
from forecasting.analysis.phase_space.systems import LORENZ_STEP
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import counted, with_unit
from forecasting.reports import style
from forecasting.reports.style import Shown, quantity

HEIGHT = 380


def steps_text(signal: Signal, steps: int) -> str:
    text = counted(steps, "step")
    return f"{text} ({steps * signal.hours:.3g} h)" if signal.hours else text


def state_chart(signal: Signal, shape: Shape) -> Shown:
    back = lags(delay=shape.delay, dimension=shape.dimension)
    shown = slice(-max(3 * signal.cycle, int(back[0]) + signal.cycle // 2), None)
    axis = style.TIME_AXIS if signal.hours else {}
    y = with_unit(signal.name, signal.unit)
    figure = style.figure(x="Time", y=y, height=HEIGHT, xaxis=axis)
    line = {"color": style.INK, "width": 1.5}
    style.add_curve(figure, signal.times[shown], signal.values[shown], signal.name, line=line)
    marker = {"color": style.ORANGE, "size": 11}
    times, values = signal.times[-1 - back], signal.values[-1 - back]
    style.add_curve(figure, times, values, "The latest state", mode="markers", marker=marker)
    span = steps_text(signal, int(back[0]))
    return figure, f"A state is {shape.dimension} readings that together span {span}."


def classic_chart(signal: Signal, curves: CC) -> Shown:
    shown = {"Scor": curves.score, "ΔS": curves.range, "Mean S": curves.mean}
    found = curves.classic
    zero = f"first reaches zero at {curves.first_zero}" if curves.first_zero else "stays above zero"
    sentence = (
        f"ΔS has its first minimum at {curves.first_minimum}, and mean S {zero}. Scor is least at "
        f"{steps_text(signal, found.window)}, which gives dimension {found.dimension}."
    )
    return _cc_figure(shown, found, [found.window]), sentence


def improved_chart(signal: Signal, curves: CC) -> Shown:
    found = curves.improved
    shown = {"Scor2": curves.improved_score, "ΔS": curves.range, "S1": curves.deviation}
    periods = np.arange(found.window, len(curves.mean) + 1, found.window)
    sentence = (
        f"ΔS alone gives a delay of {steps_text(signal, found.delay)}. Scor2 repeats every "
        f"{steps_text(signal, found.window)}, which gives dimension {found.dimension}."
    )
    return _cc_figure(shown, found, periods.tolist()), sentence


def cc_table(curves: CC) -> pd.DataFrame:
    rows = {"Classic": curves.classic, "Improved": curves.improved}
    return pd.DataFrame(
        [(name, each.delay, each.window, each.dimension) for name, each in rows.items()],
        columns=["Method", "Delay (steps)", "Window (steps)", "Dimension"],
    )


def divergence_chart(signal: Signal, found: Divergence) -> Shown:
    figure = style.figure(
        x=_steps_axis(signal, "Steps followed"),
        y=with_unit("Mean ln distance", signal.unit and f"ln {signal.unit}"),
        height=HEIGHT,
    )
    curves = (("Neighbouring paths", found.curve, _line(0)), ("Fitted line", found.line, _line(1)))
    for name, values, line in curves:
        style.add_curve(figure, np.arange(len(values)), values, name, line=line)
    slope = found.exponent
    if signal.hours is None:
        rate = f"{slope / LORENZ_STEP:.2f} per unit of time, where theory gives 0.906"
        return figure, f"The largest Lyapunov exponent comes out at {rate}."
    sentence = f"The largest Lyapunov exponent comes out at {slope:.3f} per step"
    if slope <= 0:
        return figure, f"{sentence}: over these steps, neighbouring paths do not part."
    sentence += f": a small gap doubles in {quantity(np.log(2) / slope * signal.hours, 'h')}."
    return (
        figure,
        f"{sentence} Noise alone also gives a positive slope, so this is no proof of chaos.",
    )


def neighbours_chart(signal: Signal, found: Neighbourhood) -> Shown:
    figure = style.panels(
        1, 2, titles=("Plain", "Tracked"), height=HEIGHT, shared_yaxes=True, horizontal_spacing=0.03
    )
    offsets, future = found.offsets, found.offsets > 0
    actual = signal.values[found.end + offsets]
    dropped = np.setdiff1d(found.plain, found.tracked)
    kept = {"color": style.translucent(style.BLUE, 0.5), "width": 1}
    bundles = (
        (1, "Neighbours", np.intersect1d(found.plain, found.tracked), kept),
        (1, "Dropped by tracking", dropped, _line(2) | {"color": style.RED}),
        (2, "Neighbours", found.tracked, kept),
    )
    for column, name, ends, line in bundles:
        _add(figure, column, name, *_bundle(signal.values, ends, offsets), line)
    misses = []
    for column, ends in enumerate((found.plain, found.tracked), 1):
        mean = signal.values[ends[:, None] + offsets[future]].mean(axis=0)
        misses.append(quantity(np.abs(mean - actual[future]).mean(), signal.unit))
        _add(figure, column, "Actual", offsets, actual, {"color": style.INK, "width": 3})
        _add(figure, column, "Their mean future", offsets[future], mean, _line(1) | {"width": 3})
    figure.update_xaxes(title_text=_steps_axis(signal, "Steps from the state"), zeroline=True)
    figure.update_layout(
        yaxis_title_text=style.label(with_unit(signal.name, signal.unit)), legend_y=1.08
    )
    plain, tracked = (quantity(error, signal.unit) for error in found.usual_errors)
    return figure, (
        f"Tracking replaces {len(dropped)} of {len(found.plain)} neighbours. Their mean future "
        f"misses by {misses[1]}, against {misses[0]} for the plain ones; over the last "
        f"{found.trials} states, by {tracked} against {plain}."
    )


def dimension_chart(signal: Signal, choice: Choice) -> Shown:
    figure = _choice_figure(choice, "Dimension", with_unit("MAE one step ahead", signal.unit))
    least = quantity(min(choice.scores), signal.unit)
    return figure, f"Local linear forecasts do best at dimension {choice.best}, missing by {least}."


def count_chart(choice: Choice) -> Shown:
    figure = _choice_figure(choice, "Neighbours", "HQ")
    edge = ", the most that are tried" if choice.best == choice.values[-1] else ""
    return figure, f"The Hannan-Quinn criterion is least at {choice.best} neighbours{edge}."


def _line(number: int) -> dict[str, Any]:
    return {"color": style.PALETTE[number], "dash": style.DASHES[number], "width": 2}


def _steps_axis(signal: Signal, name: str) -> str:
    return with_unit(name, f"{signal.hours:.3g} h each" if signal.hours else f"{LORENZ_STEP} each")


def _mark(figure: go.Figure, name: str, x: Any, y: Any, symbol: str, **options: Any) -> None:
    marker = {"color": style.RED, "size": 11, "symbol": symbol}
    style.add_curve(figure, x, y, name, mode="markers", marker=marker, **options)


def _cc_figure(curves: dict[str, Array], found: Embedding, windows: list[int]) -> go.Figure:
    """One curve above another: the first decides the window, and the second the delay."""
    axes: dict[str, Any] = {
        f"yaxis{row}": {
            "title": {"text": name},
            "domain": (1 - row / 3, 1.28 - row / 3),
            "nticks": 4,
        }
        for row, name in enumerate(curves, 1)
    }
    axes["yaxis"] = axes.pop("yaxis1")
    figure = style.figure(x="Delay t (steps)", height=HEIGHT, xaxis={"anchor": "y3"}, **axes)
    line = _line(0) | {"width": 1.4}
    for row, (name, values) in enumerate(curves.items(), 1):
        delays = np.arange(len(values)) + 1
        style.add_curve(figure, delays, values, name, line=line, yaxis=f"y{row}", showlegend=False)
    score, spread, _ = curves.values()
    _mark(figure, "Delay", [found.delay], [spread[found.delay - 1]], "circle", yaxis="y2")
    _mark(figure, "Window", windows, score[np.array(windows) - 1], "diamond")
    return figure


def _choice_figure(choice: Choice, x: str, y: str) -> go.Figure:
    figure = style.figure(x=x, y=y, height=HEIGHT, showlegend=False)
    style.add_curve(figure, choice.values, choice.scores, y, mode="lines+markers", line=_line(0))
    _mark(figure, "Best", [choice.best], [min(choice.scores)], "diamond")
    return figure


def _bundle(values: Array, ends: Indices, offsets: Indices) -> tuple[Array, Array]:
    """Many paths as one trace, parted by gaps: far quicker to draw than a trace each."""
    paths = np.pad(values[ends[:, None] + offsets], ((0, 0), (0, 1)), constant_values=np.nan)
    return np.tile(np.append(offsets, np.nan), len(ends)), paths.ravel()


def _add(figure: go.Figure, column: int, name: str, x: Any, y: Array, line: dict[str, Any]) -> None:
    options = {"line": line, "legendgroup": name, "showlegend": column == 1}
    style.add_curve(figure, x, y, name, row=1, col=column, most=len(y), **options)

"""The first figure that a user sees: a method's last days, and its forecast of the next."""

import pandas as pd
import plotly.graph_objects as go

from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import BASELINE, Variant
from forecasting.outlook.outlook import Outlook
from forecasting.reports import style
from forecasting.reports.style import Shown

DAYS_SHOWN = 4
HEIGHT = 275


def recent_and_next(backtest: Backtest, variant: Variant, outlook: Outlook | None) -> Shown:
    """The backtest holds this one method. The outlook carries its curve on, on a shaded ground."""
    data, name, curve = backtest.data, variant.name, backtest.curves
    if data.slots > 1:
        curve = curve[curve.timestamp > curve.timestamp.max() - pd.Timedelta(days=DAYS_SHOWN)]
    figure, line = style.load_figure(data.unit, height=HEIGHT), style.method_lines([variant])[name]
    start = data.position(curve.timestamp.iloc[0])
    actual, ink = data.actual[start : data.end], {"color": style.INK, "width": 1.8}
    style.add_curve(figure, data.times(start, data.end), actual, "Actual", line=ink)
    style.add_curve(figure, curve.timestamp, curve.forecast, f"{name}, past days", line=line)
    if outlook:
        _add_outlook(figure, outlook)
    sentence = "Each past day was forecast before it began."
    if name == BASELINE:
        sentence += " last-week repeats the load of a week earlier."
    return figure, sentence


def _add_outlook(figure: go.Figure, outlook: Outlook) -> None:
    name, times, half_step = outlook.variant.name, outlook.times, outlook.data.step / 2
    line = style.method_lines([outlook.variant])[name]
    low, high = outlook.quantiles()
    style.add_band(figure, times, low, high, line["color"], legendrank=2000)
    mode = "lines" if len(times) > 1 else "markers"
    style.add_curve(
        figure, times, outlook.forecast, f"{name}, ahead", line=line | {"width": 3}, mode=mode
    )
    ahead = style.shaded_span(times[0] - half_step, times[-1] + half_step, 0.12)
    figure.add_shape(ahead, layer="below")

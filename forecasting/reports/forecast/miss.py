"""A missed day as one figure: the load, both weathers, and the miss by cause."""

import numpy as np
import pandas as pd

from forecasting.core.text import with_unit
from forecasting.outlook.miss import Miss
from forecasting.reports import style
from forecasting.reports.style import Shown, quantity


def miss_chart(miss: Miss, unit: str) -> Shown:
    has_weather = miss.observed_temperature is not None
    panels = [(0.52, 1), (0.27, 0.46), (0, 0.21)] if has_weather else [(0.38, 1), (0, 0.3)]
    figure, times = style.load_figure(unit, height=520 if has_weather else 420), miss.times
    figure.update_layout(
        barmode="relative",
        xaxis={"anchor": f"y{len(panels)}"},
        yaxis={"domain": panels[0]},
        yaxis2={"domain": panels[1], "title": {"text": with_unit("Miss", unit)}},
    )
    style.add_curve(figure, times, miss.actual, "Actual", line={"color": style.INK})
    style.add_curve(figure, times, miss.forecast, "Forecast", line={"color": style.BLUE})
    if miss.is_faulty.any():
        marker = {"color": style.RED, "symbol": "x", "size": 9}
        faulty = {"x": times[miss.is_faulty], "y": miss.load[miss.is_faulty]}
        figure.add_scatter(**faulty, name="Faulty reading", mode="markers", marker=marker)
    if miss.by_weather is not None:
        figure.add_bar(
            x=times,
            y=miss.by_weather,
            name="From the weather forecast",
            marker_color=style.ORANGE,
            yaxis="y2",
        )
    name = "Miss" if miss.by_weather is None else "The rest"
    figure.add_bar(x=times, y=miss.rest, name=name, marker_color=style.GREY, yaxis="y2")
    if has_weather:
        figure.update_layout(yaxis3={"domain": panels[2], "title": {"text": "°C"}})
    for name, values, dash in (
        ("Observed temperature", miss.observed_temperature, "solid"),
        ("Forecast temperature", miss.forecast_temperature, "dash"),
    ):
        if values is not None:
            line = {"color": style.GREEN, "dash": dash}
            style.add_curve(figure, times, values, name, line=line, yaxis="y3")
    return figure, miss_sentence(miss, unit)


def miss_table(miss: Miss) -> pd.DataFrame:
    columns = {
        "timestamp": miss.times,
        "forecast": miss.forecast,
        "load": miss.load,
        "faulty": miss.is_faulty,
        "error": miss.error,
        "from the weather forecast": miss.by_weather,
        "forecast temperature (°C)": miss.forecast_temperature,
        "observed temperature (°C)": miss.observed_temperature,
    }
    return pd.DataFrame({name: values for name, values in columns.items() if values is not None})


def miss_sentence(miss: Miss, unit: str) -> str:
    day = f"{miss.times[0]:%a %d %b %Y}"
    if np.isnan(miss.error).all():
        return f"{day} has no trusted load to set the forecast against."
    mae, rest = (quantity(float(np.nanmean(np.abs(e))), unit) for e in (miss.error, miss.rest))
    sentences = [f"On {day} the MAE was {mae}."]
    expected, observed = miss.forecast_temperature, miss.observed_temperature
    if expected is None or observed is None:
        sentences += ["No weather forecast was kept for that day."] * (miss.by_weather is None)
    elif np.allclose(expected, observed):
        sentences.append("The data hold no other temperature for that day than its forecast.")
    else:
        off = float(np.mean(expected - observed))
        lean = "warm" if off > 0 else "cold"
        sentences.append(f"The weather forecast was {abs(off):.1f} °C too {lean} on average.")
    if miss.by_weather is not None and miss.by_weather.any():
        sentences.append(f"With the weather that came, the MAE would have been {rest}.")
    if count := int(miss.is_faulty.sum()):
        sentences.append(f"Faulty readings, which are not scored: {count}.")
    return " ".join(sentences)

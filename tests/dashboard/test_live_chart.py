import base64
import json

import numpy as np

from forecasting.dashboard import live_chart
from forecasting.reports import style


def unpacked(value):
    if "bdata" not in value:
        return value
    numbers = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    shape = [int(size) for size in value.get("shape", "-1").split(",")]
    return np.where(np.isnan(numbers), None, numbers).reshape(shape).tolist()


def test_the_browser_gets_the_figure_that_plotly_itself_would_send():
    rng = np.random.default_rng(0)
    figure = style.figure(x="Time", yaxis={"range": np.log10([1, 30])})
    times = np.arange("2024-01-01T00", "2024-01-03T00", dtype="datetime64[h]")
    style.add_curve(figure, times, np.where(np.arange(48) == 5, np.nan, rng.random(48)), "Gap")
    figure.add_heatmap(z=rng.random((5, 3), np.float32).T, x=np.arange(5))
    figure.add_scatter(x=[0, 1], y=np.array([np.nan, 2.5]))
    ours = json.loads(
        live_chart.to_json({"figure": live_chart.parts(figure)}), object_hook=unpacked
    )
    assert ours["figure"] == json.loads(figure.to_json(), object_hook=unpacked)

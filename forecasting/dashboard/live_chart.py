"""A Plotly figure that is redrawn in place. `st.plotly_chart` builds it anew at every change."""

import base64
import json
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.utils import PlotlyJSONEncoder

from forecasting.dashboard import scripts

USUAL_HEIGHT = 340
SHORT_ROW = 8  # such as an axis's range, which Plotly reads only as a list

_mount = st.components.v2.component(
    "live_chart",
    html='<div class="live-chart" role="figure" aria-busy="true"></div>',
    js=f"""const script = import(new URL("{scripts.FOLDER}/chart.js", document.baseURI));
export default async (component) => (await script).show(component);""",
    isolate_styles=False,
)


def plot(
    figure: go.Figure, *, key: str, alt: str, subject: str = "", clickable: bool = False
) -> list[dict[str, Any]]:
    """Show a figure, and return the points just clicked, each with its x, y and customdata.

    The zoom and the hidden traces last until the `subject` or an axis's title changes.
    """
    content = {"figure": parts(figure), "alt": alt, "subject": subject, "clickable": clickable}
    events = _mount(
        key=f"plot-{key}".replace("__", "_-"),  # Streamlit keeps two underscores for itself
        data=to_json(content).encode(),
        height=figure.layout.height or USUAL_HEIGHT,
        on_click_change=lambda: None,
    )
    return events.get("click") or []


def parts(figure: go.Figure) -> dict[str, Any]:
    """What `to_dict` gives, without its deep copy, which takes as long as making the figure."""
    if type(figure) is not go.Figure or figure.frames:
        return figure.to_dict()
    return {"data": figure._data, "layout": figure._layout}


def to_json(content: dict[str, Any]) -> str:
    return json.dumps(content, cls=_Encoder)


class _Encoder(PlotlyJSONEncoder):
    def default(self, value: Any) -> Any:
        """Numbers go as Plotly's typed arrays, which are quicker than text."""
        if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size > SHORT_ROW:
            packed = base64.b64encode(value.astype("<f8").tobytes()).decode()
            return {"dtype": "f8", "bdata": packed, "shape": ",".join(map(str, value.shape))}
        return super().default(value)

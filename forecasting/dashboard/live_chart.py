"""A Plotly figure that is redrawn in place. `st.plotly_chart` builds it anew at every change."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st
from plotly.io.json import to_json_plotly

from forecasting.dashboard import scripts

USUAL_HEIGHT = 340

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
    content = {"figure": figure.to_dict(), "alt": alt, "subject": subject, "clickable": clickable}
    events = _mount(
        key=f"plot-{key}".replace("__", "_-"),  # Streamlit keeps two underscores for itself
        data=to_json_plotly(content).encode(),
        height=figure.layout.height or USUAL_HEIGHT,
        on_click_change=lambda: None,
    )
    return events.get("click") or []

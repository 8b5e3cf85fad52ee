"""HTML pages from the templates. Each is one file that opens without a network."""

from functools import cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from forecasting.core.displayable import AXIS
from forecasting.reports.style import quantity


def render(template: str, **values: Any) -> str:
    """Every value is escaped. Only Plotly's own output is trusted as markup."""
    return _environment().get_template(template).render(plotly=Markup(get_plotlyjs()), **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"plot": _plot, "cell": _cell}
    return environment


def _plot(figure: go.Figure) -> Markup:
    figure.update_layout(font_family="system-ui, sans-serif", xaxis=AXIS, yaxis=AXIS)
    config = {"displaylogo": False}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))


def _cell(value: object, places: int | None = None) -> object:
    if pd.isna(value):
        return "–"
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if not isinstance(value, float):
        return value
    return quantity(value) if places is None else f"{value:z,.{places}f}".replace("-", "−")

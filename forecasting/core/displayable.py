"""What makes a result at home in a notebook: a short display, figures and a DataFrame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from forecasting.core.errors import SettingError
from forecasting.core.text import printable, table_text

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MOST_ROWS = 30
# The pages lay their theme over a figure. Outside them, this takes its place.
AXIS = {"automargin": True, "gridcolor": "#e3e6eb", "zerolinecolor": "#c9ced6"}
THEME = {
    "font": {"family": "system-ui, sans-serif"},
    "xaxis": AXIS | {"showgrid": False, "zeroline": False},
    "yaxis": AXIS,
}

type Plot = Figure  # an alias is not evaluated, so `help` works without importing Plotly
type Chart = Callable[[], tuple[Figure, str] | None]  # None where the data have nothing to draw


@dataclass(frozen=True)
class Display:
    title: str
    lines: Sequence[str]
    table: pd.DataFrame  # short enough to read; it may be empty
    frame: Callable[[], pd.DataFrame]
    charts: Mapping[str, Chart] = field(default_factory=dict)  # the first is the usual one


class Displayable:
    """A dataclass that inherits this must set `repr=False`."""

    def _display(self) -> Display:
        """Figures are made in the upper layers, so a result of the lower ones asks there."""
        from forecasting.notebook.displays import display_of

        return display_of(self)

    def plot(self, view: str | None = None) -> Plot:
        """The dashboard's own Plotly figure of this result.

        Parameters
        ----------
        view
            Which of the page's figures. The display lists them, and the first is the default.

        Examples
        --------
        >>> figure = forecasting.load_sample("victoria").plot("heat map")
        >>> figure.data[0].type
        'heatmap'
        """
        charts = self._display().charts
        if not charts:
            raise SettingError("This result has no figure. `.to_frame()` gives its values.")
        view = next(iter(charts)) if view is None else view
        if view not in charts:
            raise SettingError(f"There is no view '{view}'. Try: {', '.join(charts)}.")
        if not (shown := charts[view]()):
            raise SettingError(f"These data have nothing to show in the view '{view}'.")
        figure: Any = shown[0]
        figure.layout.template.layout.update(THEME)
        return figure

    def to_frame(self) -> pd.DataFrame:
        """The result's values, as a DataFrame of your own.

        Examples
        --------
        >>> list(forecasting.load_sample("victoria").to_frame())
        ['timestamp', 'load', 'temperature', 'holiday']
        """
        return self._display().frame().copy()

    def __repr__(self) -> str:
        shown = self._display()
        table = [table_text(shown.table.head(MOST_ROWS), trim=True)] if len(shown.table) else []
        return printable("\n".join([shown.title, *shown.lines, *table, _footer(shown)]))

    def _repr_html_(self) -> str:
        shown, table = self._display(), ""
        if len(shown.table):
            table = table_text(shown.table.head(MOST_ROWS), html=True, trim=True)
        lines = "<br>".join(map(escape, shown.lines))
        # Jupyter would read the text between two dollar signs as TeX.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(shown.title)}</b>'
            f"<p>{lines}</p>{table}<small>{escape(_footer(shown))}</small></div>"
        )


def _footer(shown: Display) -> str:
    more = len(shown.table) - MOST_ROWS
    views = f".plot() draws {', '.join(map(repr, shown.charts))}. " * bool(shown.charts)
    return f"And {more} more rows. " * (more > 0) + views + ".to_frame() gives the values."

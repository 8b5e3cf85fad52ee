"""A labelled matrix of signed values, such as correlations or loadings."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from forecasting.core.arrays import Array
from forecasting.reports import style

MOST_NUMBERED = 14  # columns; with more, the numbers no longer fit their cells
TEXT_ON_CELLS = "#111418"


def signed_matrix(
    values: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    scale: str,
    across: str,
    limit: float = 1,
) -> go.Figure:
    """Blue below zero and red above. The printed numbers keep the sign in greyscale.

    The rows are factors, and `across` says what the columns are.
    """
    long_names = max(map(len, columns)) > 10
    figure = style.figure(
        height=max(23 * len(rows), 200) + (150 if long_names else 70),
        xaxis={"type": "category", "dtick": 1, "tickangle": -40 if long_names else 0},
        yaxis={"type": "category", "dtick": 1, "autorange": "reversed", "showgrid": False},
    )
    return style.name_columns(figure, x=across, y="Factor").add_heatmap(
        z=np.round(values, 3),
        x=[style.label(name) for name in columns],
        y=[style.label(name) for name in rows],
        name=scale,
        zmin=-limit,
        zmax=limit,
        colorscale=style.DIVERGING,
        colorbar={"title": {"text": scale, "side": "right"}, "thickness": 10},
        texttemplate="%{z:.2f}" if len(columns) <= MOST_NUMBERED else "%{z:.1f}",
        textfont={"color": TEXT_ON_CELLS, "size": 11 if len(columns) <= MOST_NUMBERED else 10},
        xgap=1,
        ygap=1,
        hovertemplate="%{y}<br>%{x}<br>%{z:.2f}<extra></extra>",
    )

"""The table of every series. A click on a row opens that series' outlook."""

from typing import Any

import numpy as np
import streamlit as st

from forecasting.core.text import decimals, with_unit
from forecasting.dashboard import display, state
from forecasting.fleet.briefing import FAILED, STALE, FleetBriefing
from forecasting.outlook.quality import OK
from forecasting.reports import style

MOST_POINTS = 48  # of a small curve
MARKS = {FAILED: "✖ failed", STALE: "▲ stale", OK: "ok"}


def show(briefing: FleetBriefing) -> None:
    overview, forecasts = briefing.overview, briefing.first.forecasts
    curves = [_small(forecasts[n].forecast) if n in forecasts else None for n in overview.series]
    shown = overview.assign(status=overview.status.map(MARKS))
    shown.insert(2, "curve", curves)
    unset = [name for name in ("limit", "loading %", "risk %") if overview.limit.isna().all()]
    # So that the rest fit; the grid's menu shows them. A failure's note gives its reason.
    folded = ["share of peak %"] + ["note"] * (FAILED not in overview.status.values)
    event = display.table(
        shown.drop(columns=unset),
        "Click a row to open its outlook, or a heading to sort. Risk is the chance of exceeding "
        "the limit, and the error is the last week's MAE as a share of the load."
        + " No series has a limit yet."
        * bool(unset),
        key="fleet",
        data=overview,
        column_config=_columns(briefing),
        column_order=shown.columns.drop([*unset, *folded]).tolist(),
        drawn=["curve"],
        on_select="rerun",
        selection_mode="single-cell",
    )
    for row, _ in event.selection.cells:
        if (name := overview.series[row]) in briefing.study.series:
            state.open_series(name)
            st.switch_page("pages/outlook.py")


def _small(curve: np.ndarray) -> list[float]:
    seen = curve[~np.isnan(curve)]
    return seen[style.thin(seen, MOST_POINTS)].astype(np.float32).tolist()


def _columns(briefing: FleetBriefing) -> dict[str, Any]:
    units = {data.unit for data in briefing.study.datasets().values()}
    unit, config = units.pop() if len(units) == 1 else "", st.column_config
    load = f"%,.{decimals(briefing.overview.peak.abs().quantile(0.25))}f"

    def number(label: str, format: str, width: int = 68) -> Any:
        return config.NumberColumn(label, format=format, width=width)

    def risk(label: str) -> Any:
        return config.ProgressColumn(
            label, format="%.0f%%", min_value=0, max_value=100, color=style.RED, width=84
        )

    return {
        "series": config.TextColumn("Series", pinned=True),
        "status": config.TextColumn("Status", width=68),
        "curve": config.LineChartColumn("Curve", color=style.BLUE, width=56),
        "peak": number(with_unit("Peak", unit), load, 80),
        "at": config.DatetimeColumn("At", format="ddd HH:mm", width=80),
        "limit": number("Limit", load, 60),
        "loading %": number("Loading", "%.0f%%"),
        "risk %": risk("Risk"),
        "floor": number("Floor", load, 60),
        "floor risk %": risk("Floor risk"),
        "recent error %": number("Error", "%.1f%%", 56),
        "age (h)": number("Age (h)", "%,.0f", 60),
        "share of peak %": number("Share", "%.1f%%", 60),
        "note": config.TextColumn("Note"),
    }

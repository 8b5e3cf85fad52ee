"""The table of every series. A click on a row opens that series' outlook."""

from typing import Any

import numpy as np
import streamlit as st

from forecasting.core.text import decimals, with_unit
from forecasting.dashboard import display, state
from forecasting.fleet.briefing import FAILED, STALE, FleetBriefing
from forecasting.outlook.quality import OK
from forecasting.reports import lettering, style

MOST_POINTS = 48  # of a small curve
MARKS = {FAILED: "✖ failed", STALE: "▲ stale", OK: "ok"}
ROOM, WIDEST_NAME = 700, 300  # pixels: the page in a window of 1024, and its first column
LEAST_NEEDED = ("age (h)", "floor", "curve", "loading %", "recent error %")


def show(briefing: FleetBriefing) -> None:
    overview, forecasts = briefing.overview, briefing.first.forecasts
    curves = [_small(forecasts[n].forecast) if n in forecasts else None for n in overview.series]
    shown = overview.assign(status=overview.status.map(MARKS))
    shown.insert(2, "curve", curves)
    unset = [name for name in ("limit", "loading %", "risk %") if overview.limit.isna().all()]
    shown, columns = shown.drop(columns=unset), _columns(briefing)
    event = display.table(
        shown,
        "Click a row to open its outlook, or a heading to sort. Risk is the chance of exceeding "
        "the limit, and the error is the last week's MAE as a share of the load."
        + " No series has a limit yet."
        * bool(unset),
        key="fleet",
        data=overview,
        column_config=columns,
        folded=_folded({name: columns[name]["width"] for name in shown}),
        drawn=["curve"],
        on_select="rerun",
        selection_mode="single-cell",
    )
    for row, _ in event.selection.cells:
        if (name := overview.series[row]) in briefing.study.series:
            state.open_series(name)
            st.switch_page("pages/outlook.py")


def _folded(widths: dict[str, int]) -> list[str]:
    """As few columns as must go for the rest to fit."""
    folded = ["share of peak %", "note"]
    for name in LEAST_NEEDED:
        if sum(width for other, width in widths.items() if other not in folded) > ROOM:
            folded.append(name)
    return folded


def _small(curve: np.ndarray) -> list[float]:
    seen = curve[~np.isnan(curve)]
    return seen[style.thin(seen, MOST_POINTS)].astype(np.float32).tolist()


def _columns(briefing: FleetBriefing) -> dict[str, Any]:
    units = {data.unit for data in briefing.study.datasets().values()}
    unit, config = units.pop() if len(units) == 1 else "", st.column_config
    load = f"%,.{decimals(briefing.overview.peak.abs().quantile(0.25))}f"

    name_pixels = 20 + 12 * max(map(lettering.width, ["Series", *briefing.overview.series]))

    def number(label: str, format: str, width: int = 68) -> Any:
        return config.NumberColumn(label, format=format, width=width)

    def risk(label: str) -> Any:
        return config.ProgressColumn(
            label, format="%.0f%%", min_value=0, max_value=100, color=style.RED, width=84
        )

    return {
        "series": config.TextColumn(
            "Series", pinned=True, width=min(int(name_pixels), WIDEST_NAME)
        ),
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

"""Blocks that the Outlook, What-if and Studies pages share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.core.text import csv_download, decimals
from forecasting.dashboard import display, jobs, state
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook
from forecasting.reports.export.html import html_report
from forecasting.reports.export.workbook import workbook
from forecasting.reports.forecast.alerts import STALE_HOURS, Alert, Watch
from forecasting.reports.forecast.wording import origin_sentence
from forecasting.study.briefing import Briefing
from forecasting.study.outlook_job import OutlookJob
from forecasting.study.study import Study

type Files = Mapping[str, Callable[[], str | bytes]]  # what makes each, by its suffix
NEW_DATA = "Weather and new load"  # a view of Outlook
LABELS = {"html": "Report", "xlsx": "Excel workbook", "csv": "Forecast CSV"}


def outlooks(slot: str, study: Study, chosen: Sequence[Variant]) -> list[Outlook]:
    """Those that are ready; this place shows the progress or the failure of the rest."""
    missing = {v.name: why for v in chosen if (why := v.missing)}
    able = [v for v in chosen if v.name not in missing]
    ready = {v.name: job for place, v in enumerate(able) if (job := _job(study, v, place))}
    outcomes = jobs.run_all(slot, {name: job.call for name, job in ready.items()})
    with st.container():
        for name, error in (missing | outcomes.errors).items():
            st.warning(display.plain(f"{name}: {error}"), icon=":material/info:")
    return [ready[name].completed(own) for name, own in outcomes.results.items()]


def _job(study: Study, variant: Variant, place: int) -> OutlookJob | None:
    """None while the rest of a fleet is being run."""
    if not study.is_fleet:
        return OutlookJob(study, variant)
    from forecasting.dashboard.views.fleet import runs  # which one series' first page need not load

    return runs.for_one_series(study, variant, place)


def origin(result: Forecast) -> str:
    """Without the load's age, where an alert gives it."""
    is_stale = any(alert.kind == "stale" for alert in _alerts(result))
    return origin_sentence(result, with_age=not is_stale)


def alerts(result: Forecast, remedy: str = "") -> None:
    with st.container(key="alerts"):
        if lines := [f"**{display.plain(alert.message)}**" for alert in _alerts(result)]:
            st.warning("  \n".join([*lines, remedy]).rstrip(), icon=":material/warning:")


def _alerts(result: Forecast) -> list[Alert]:
    """A sample is always old, and raises no alert for it."""
    return Watch(stale=None if state.sample() else STALE_HOURS, weather=True).alerts([result])


def notices(texts: Iterable[str]) -> None:
    with st.container():
        if lines := [display.plain(text) for text in texts]:
            st.info("  \n".join(lines), icon=":material/info:")


def table(
    frame: pd.DataFrame, sentence: str, *, key: str, title: str = "", folded: Sequence[str] = ()
) -> None:
    """Numbers are shown to the size of their column; the downloads keep every digit."""
    columns: dict[str, Any] = {}
    for name, column in frame.items():
        if column.dtype.kind == "M":
            pattern = "ddd D MMM YYYY" if name == "day" else "D MMM, HH:mm"
            columns[name] = st.column_config.DatetimeColumn(format=pattern)
        elif column.dtype.kind == "f":
            pattern = f"%,.{decimals(column.abs().max())}f"
            columns[name] = st.column_config.NumberColumn(format=pattern)
    display.table(frame, sentence, key=key, title=title, folded=folded, column_config=columns)


def exports(briefing: Briefing) -> None:
    files: Files = {
        "html": partial(html_report, briefing),
        "xlsx": partial(workbook, briefing),
        "csv": lambda: csv_download(briefing.forecasts),
    }
    downloads("outlook", briefing.outlooks[0], files)


def downloads(kind: str, made: Forecast, files: Files) -> None:
    name = f"{kind}-{made.days[made.first_whole].date}" + "-synthetic" * made.data.synthetic
    with st.container(horizontal=True):
        for suffix, content in files.items():
            label, icon = LABELS[suffix], ":material/download:"
            st.download_button(label, content, f"{name}.{suffix}", on_click="ignore", icon=icon)

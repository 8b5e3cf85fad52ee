"""Typing the coming days' weather."""

from typing import Any

import pandas as pd
import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.dashboard import state, widgets
from forecasting.dashboard.display import grid_height, plain
from forecasting.outlook.weather_table import daily_table, from_daily, from_hourly, hourly_table
from forecasting.study.study import Study

DAILY, HOURLY = "High and low", "Every three hours"
DAY_PIXELS = 80


def show(study: Study) -> None:
    data, request = study.data, study.request
    if request.day:
        st.caption("A past day keeps its observed weather. Try other weather on the What-if page.")
        return
    daily, hourly = daily_table(data, request), hourly_table(data, request)
    if daily.columns.empty:
        st.caption("These data have no known-ahead factors. Add a weather file with its history.")
        return
    kinds = [DAILY] if hourly.columns.empty else [DAILY, HOURLY]
    kind = widgets.choice("Type the weather forecast", kinds, key="outlook.typed", buttons=True)
    table, edit, read = (
        (daily, _by_day, from_daily) if kind == DAILY else (hourly, _by_hour, from_hourly)
    )
    typed = edit(table, f"weather-{kind}-{data.digest}-{table.index[0]}-{table.shape}")
    if st.button("Use this weather", type="primary", disabled=typed.equals(table)):
        try:
            rows = read(data, request, typed)
        except SettingError as error:
            st.error(plain(error))
        else:
            state.change(lambda study: study.with_weather(rows), "Type the weather")
            st.rerun()


def _by_day(table: pd.DataFrame, key: str) -> pd.DataFrame:
    """Typed with a column for each day, since the factors may be too many to stand side by side."""
    turned = table.T.set_axis(table.index.strftime("%a %d"), axis="columns")
    columns = dict.fromkeys(turned, st.column_config.NumberColumn(width=DAY_PIXELS))
    return _editor(turned, key, columns).T.set_axis(table.index)


def _by_hour(table: pd.DataFrame, key: str) -> pd.DataFrame:
    time = st.column_config.DatetimeColumn("Time", format="ddd D MMM, HH:mm")
    return _editor(table, key, {"_index": time})


def _editor(table: pd.DataFrame, key: str, columns: dict[str, Any]) -> pd.DataFrame:
    return st.data_editor(
        table,
        key=key,
        column_config=columns,
        disabled=["_index"],
        placeholder="",
        width="content",
        height=grid_height(len(table)),
    )

"""Typing the coming days' weather."""

import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.dashboard import state, widgets
from forecasting.dashboard.display import grid_height, plain
from forecasting.outlook.weather_table import daily_table, from_daily, from_hourly, hourly_table
from forecasting.study.study import Study

DAILY, HOURLY = "High and low", "Every three hours"


def show(study: Study) -> None:
    data, request = study.data, study.request
    if request.day:
        st.caption("A past day keeps its observed weather. Try other weather on the What-if page.")
        return
    table, read, pattern = daily_table(data, request), from_daily, "ddd D MMM"
    if table.columns.empty:
        st.caption("These data have no known-ahead factors. Add a weather file with its history.")
        return
    hourly = hourly_table(data, request)
    kinds = [DAILY] if hourly.columns.empty else [DAILY, HOURLY]
    if (
        widgets.choice("Type the weather forecast", kinds, key="outlook.typed", buttons=True)
        == HOURLY
    ):
        table, read, pattern = hourly, from_hourly, "ddd D MMM, HH:mm"
    typed = st.data_editor(
        table,
        key=f"weather-{data.digest}-{table.index[0]}-{table.shape}",
        column_config={"_index": st.column_config.DatetimeColumn("Time", format=pattern)},
        disabled=["_index"],
        placeholder="",
        height=grid_height(len(table)),
    )
    if st.button("Use this weather", type="primary", disabled=typed.equals(table)):
        try:
            rows = read(data, request, typed)
        except SettingError as error:
            st.error(plain(error))
        else:
            state.change(lambda study: study.with_weather(rows), "Type the weather")
            st.rerun()

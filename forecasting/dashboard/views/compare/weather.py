"""What the weather forecast costs: in the whole comparison, and on one day."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.core.text import with_unit
from forecasting.dashboard import widgets
from forecasting.dashboard.views import miss
from forecasting.dashboard.views.compare.runs import backtests
from forecasting.dashboard.views.outlook import parts
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import archived
from forecasting.data.stations import station_groups, weights_table
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.running import seen_data
from forecasting.methods.registry import Variant


def is_offered(data: Dataset) -> bool:
    return bool(archived(data) or station_groups(data))


def show(backtest: Backtest, variants: Sequence[Variant]) -> None:
    data = backtest.data
    if archived(data):
        _side_by_side(backtest, variants)
    if not (weights := weights_table(seen_data(data, backtest.plan))).empty:
        sentence = "Learnt from the load before the test days."
        parts.table(weights, sentence, key="stations", title="Weights of the stations (%)")


def missed_day(backtest: Backtest, variants: Sequence[Variant], day: date) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if not widgets.toggle(miss.TITLE, key="compare.why"):
            return
        ranked = list(backtest.leaderboard.index)
        name = widgets.choice(
            "Method", ranked, key="compare.missed", width=220, label_visibility="collapsed"
        )
    table = next(result.table for result in backtest.finished if result.name == name)
    origin = table.origin[table.timestamp.dt.date == day].min()
    rows, data = table[table.origin == origin], backtest.data
    steps = np.array([data.position(time) for time in rows.timestamp]) - data.position(origin)
    forecast = pd.Series(rows.forecast.to_numpy(), steps).reindex(range(steps[-1] + 1)).to_numpy()
    variant = next((variant for variant in variants if variant.name == name), None)
    miss.show(data, variant, origin, forecast, day, backtest.plan.seed)


def _side_by_side(backtest: Backtest, variants: Sequence[Variant]) -> None:
    data, plan = backtest.data, replace(backtest.plan, weather="observed")
    (observed,) = backtests("observed", data, plan, variants, rivals=list(backtest.published))
    forecast, ideal = (each.leaderboard.MAE for each in (backtest, observed))
    table = pd.DataFrame(
        {
            with_unit("MAE, forecast weather", data.unit): forecast,
            with_unit("MAE, observed weather", data.unit): ideal.reindex(forecast.index),
            "cost of the weather forecast %": 100 * (forecast / ideal - 1),
        },
        index=forecast.index,
    )
    sentence = "An operator has only the forecast. Observed weather makes errors look smaller."
    parts.table(table, sentence, key="weathers", title="With forecast and with observed weather")

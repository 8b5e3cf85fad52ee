"""Compare's view of what one method found: its modes, clusters, features and tuning."""

import pandas as pd
import streamlit as st

from forecasting.dashboard import display, widgets
from forecasting.evaluation.backtest import Backtest
from forecasting.reports.forecast import comparison
from forecasting.reports.forecast.findings import Exhibit, exhibits

WHEN = "Choices and tuned values are from that first fit, and the rest from the latest."


def show(backtest: Backtest) -> None:
    results = {result.name: result for result in backtest.finished}
    telling = next((name for name, result in results.items() if result.findings), None)
    name = widgets.choice("Method", list(results), telling, key="compare.findings", width=260)
    result = results[name]
    shown = exhibits(result.findings)
    if comparison.is_blend(result):
        shown.append(Exhibit("Weights of the members", *comparison.member_weights(result)))
    if not shown:
        st.info(display.plain(f"{name} has no modes, clusters or tuned values to show."))
        return
    st.caption(display.plain(f"{result.trained_on} {WHEN}"))
    for number, (title, content, sentence) in enumerate(shown):
        key, heading = f"finding-{number}", f"{title}: {name}"
        if isinstance(content, pd.DataFrame):
            display.table(content, sentence, key=key, title=heading, height="content")
        else:
            display.chart(content, sentence, key=key, title=heading)

"""A fleet's track record, a row for each series."""

import streamlit as st

from forecasting.dashboard.views.outlook import parts
from forecasting.reports.forecast.fleet_wording import series_table
from forecasting.study.changes import Choices
from forecasting.study.study import Study


def show(study: Study) -> None:
    """Folded, since scoring a large fleet takes a while."""
    fold = st.expander("Every series", icon=":material/lan:", key="every-series", on_change="rerun")
    if fold.open:
        with fold:
            sentence = "The MAE is over all of a series' scored forecasts, in its own unit."
            parts.table(series_table(study, Choices().scores(study)), sentence, key="series")

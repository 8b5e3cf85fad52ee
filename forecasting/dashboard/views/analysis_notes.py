"""What the analysis pages say when the data gives them little to work on."""

import streamlit as st

from forecasting.analysis.factors import FactorTable
from forecasting.data.dataset import Dataset


def lack_of_factors(data: Dataset, table: FactorTable) -> None:
    if any(name in table.sources for name in table.names):
        return
    why = "No factor varies in this window" if data.factors else "These data have no factors"
    st.info(
        f"{why}, so only the calendar and earlier load are left to analyse. "
        "Add columns such as temperature on the Data page.",
        icon=":material/info:",
    )

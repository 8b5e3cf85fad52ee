"""Principal components of a window's daily factors."""

import streamlit as st

from forecasting.analysis.factors import daily_factors
from forecasting.analysis.pca import LAGS, PcaSettings, pca
from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views import analysis_notes as notes
from forecasting.dashboard.views.analysis_methods import as_inputs, as_stage
from forecasting.reports.analysis import pca as report

data = state.dataset()
display.header("PCA", "Compress the daily factors into a few components, and see what they keep.")

with st.sidebar:
    days = widgets.window(data, key="pca", days=365, least=14)
    chosen = widgets.settings(PcaSettings(), key="pca")
    factor_menu = st.container()
    widgets.reset()
table = shared(daily_factors)(data, days, LAGS)
with factor_menu:
    left_out = widgets.choices(
        "Factors to leave out", table.names, [], key="pca.without", placeholder="None"
    )
    inputs, unmatched = as_inputs(data, table, left_out)
    changes = as_stage("reduce", chosen)
    name = f"pca {chosen.share:.0%}"
    if inputs:
        changes["reduce.without"] = "; ".join(inputs)
        name += f" without {len(inputs)}"
    widgets.use_in_forecast(["bp", "fa-bp"], changes, name=name)
    if unmatched:
        listed = display.plain("; ".join(unmatched))
        st.caption(f"Left out on this page only, as the forecast's PCA has no such input: {listed}")
notes.lack_of_factors(data, table)
names = [name for name in table.names if name not in left_out]
if not names:
    st.info("Keep at least one factor.", icon=":material/info:")
    st.stop()
table = table.keep(names)
found = shared(pca)(table.values, chosen)

view = widgets.tabs(["Components", "Loadings", "Variance is not effect"], key="pca.view")
if view == "Components":
    left, right = st.columns([2, 3])
    with left:
        display.chart(*report.shares_chart(found, chosen.share), key="shares", title="Variance")
    with right:
        display.chart(*report.biplot(data, table, found), key="biplot", title="Biplot")
elif view == "Loadings":
    display.chart(*report.loadings_chart(table, found), key="loadings")
else:
    left, right = st.columns([2, 3])
    with left:
        display.chart(*report.effects_chart(table, found), key="effects", title="By component")
    with right:
        shown = report.contributions_chart(table, found)
        display.chart(*shown, key="contributions", title="By factor")

display.how_it_works(
    r"""
    Each row is a day: its mean of every factor, its extremes of temperature, its degree hours
    below 15 °C and above 22 °C, and the load one and seven days before. PCA centres these columns
    $X$, and turns them onto the eigenvectors $p_i$ of their covariance $C$:

    $$C p_i = \lambda_i p_i \qquad Y = P X \qquad
    \text{share}_i = \frac{\lambda_i}{\sum_j \lambda_j} \qquad
    \text{contribution}_f \propto \sum_{i \le k} \lambda_i \, p_{if}^2$$

    The first $k$ components that reach the wanted share are kept. Without standardising, the
    factor with the largest numbers takes the first component.

    PCA never sees the load, so a large share of variance is not a large effect on it. The effect
    shown is the squared correlation with the day's mean load. **Use in forecast** carries the
    share, the standardising and the factors left out; the method applies them to its own inputs.
    It has one temperature, the mean of all, and gives the calendar to the learner beside the
    components.
    """,
    source="Zhu, He and Tao, *Short-term power-system load forecasting with a firefly algorithm "
    "and BP network* (Paper B)",
)

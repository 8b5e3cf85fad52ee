"""Rank a window's factors by RFE, Paper A's subset and attention."""

from functools import partial
from typing import Any

import streamlit as st

from forecasting.analysis import drivers
from forecasting.analysis.factors import FactorTable
from forecasting.analysis.rfe import Ranking, RfeSettings
from forecasting.analysis.subset import SubsetSettings
from forecasting.dashboard import display, jobs, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views import analysis_notes as notes
from forecasting.dashboard.views.analysis_methods import as_stage, attention_weights
from forecasting.reports.analysis import ranking as report

data = state.dataset()
display.header("Feature ranking", "Find which factors drive the load, and how few are enough.")

with st.sidebar:
    days = widgets.window(data, key="ranking", days=365, least=14, most=1461)
    ranker = widgets.settings(RfeSettings(), key="ranking")
    st.caption("At 0, validation chooses how many.")
    offered = widgets.settings(drivers.CandidateSettings(), key="ranking")
    with st.expander("Paper A's subset"):
        chooser = widgets.settings(SubsetSettings(), key="ranking.subset", skip=["optimizer"])
    widgets.use_in_forecast(
        ["rfe-lstm-attention", "rfe-lstm"],
        as_stage("reduce", ranker),
        name=f"rfe {ranker.estimator} {ranker.count or 'auto'}",
    )
    widgets.reset()


def ranked(table: FactorTable) -> Ranking | None:
    """A linear model answers at once; a forest ranks in the background."""
    if ranker.estimator != "forest":
        return shared(drivers.rank)(table, ranker.estimator)
    draw = partial(report.error_curve, data)
    return jobs.run("ranking", drivers.rank, table, "forest", label="Growing forests", draw=draw)


view = widgets.tabs(["Ranking", "Correlations", "Attention"], key="ranking.view")
table = shared(drivers.candidates)(data, days, offered)
notes.lack_of_factors(data, table)
if view == "Attention":
    weights = jobs.run("attention", attention_weights, data, days, ranker, label="Training")
    if weights:
        display.chart(*report.attention_chart(weights), key="attention")
elif ranking := ranked(table):
    found = shared(drivers.find_drivers)(table, ranking, ranker, chooser)
    if view == "Correlations":
        display.chart(*report.correlations_chart(found), key="correlations")
    else:
        left, right = st.columns([5, 4])
        with left:
            shown = report.ranking_table(data, found)
            size: dict[str, Any] = {
                "row_height": 24,
                "height": 425 if len(table.names) > 16 else "content",
            }
            display.table(*shown, key="ranking", title="RFE beside Paper A's subset", **size)
        with right:
            display.chart(*report.errors_chart(data, found), key="errors", title="How many?")

display.how_it_works(
    r"""
    Each row is an hour. A factor that is known ahead enters as it is, and any other as it was a
    day before. By default, the mean for the time and kind of day is first taken from the load and
    from every factor, so that nothing ranks high just for following the clock.

    **RFE** scales the factors to $[0, 1]$, fits a model, drops the factor with the least weight,
    and repeats. Each count is then scored on the last quarter of the window. A weight is a factor's
    effect *given the others*, so the order among factors that overlap says little. **Overlap** is
    the share of a factor's variance that the other kept factors reproduce.

    **Paper A's subset** $S$, of $m$ among $M$ factors, is found by a binary bee colony. With $c$
    the correlations with the load and $\Psi$ those among the factors, it minimises

    $$1 - c_S^\top (\Psi_{SS} + 0.001 I)^{-1} c_S
    + \text{redundancy} \cdot \operatorname{mean}_{i \ne j} \Psi_{ij}^2
    + \text{size} \cdot \frac{m}{M}$$

    **Attention** comes from `rfe-lstm-attention`, trained on the window. It weighs each factor's
    last LSTM state $k_i$ against a query $q$ from the load:
    $a = \operatorname{softmax}(q \cdot k_i / |q||k_i|)$.

    **Use in forecast** carries the estimator and the count; the method then ranks its own inputs.
    """,
    source="Hu et al., *Feature-selection-based LSTM-attention forecasting model* (Paper E); "
    "Di et al., *Short-term load forecasting with improved ABC and IDPC-MKELM* (Paper A)",
)

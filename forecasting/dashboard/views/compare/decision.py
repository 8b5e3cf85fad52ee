"""Whether to replace the forecast in use, and the report that says so."""

from collections.abc import Sequence

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import display, downloads, widgets
from forecasting.data.energy import energy_unit
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.decision import Decision, Prices
from forecasting.evaluation.seeds import SeededBacktest
from forecasting.methods.registry import BASELINE, Variant
from forecasting.reports.export.decision import USUAL_TITLE, decision_report
from forecasting.reports.forecast import decision as parts


def show(repeats: Sequence[Backtest], variants: Sequence[Variant]) -> None:
    backtest = SeededBacktest.of(repeats) if len(repeats) > 1 else repeats[0]
    names = dict.fromkeys([*backtest.published, BASELINE, *(v.name for v in variants)])
    per_unit = f"per {energy_unit(backtest.data.unit) or 'unit-hour'}"
    with st.container(horizontal=True):
        incumbent = widgets.choice(
            "Incumbent", list(names), key="compare.incumbent", help="The forecast that you use now."
        )
        over = _price(f"Price if too high, {per_unit}", "compare.over_price")
        under = _price(f"Price if too low, {per_unit}", "compare.under_price")
        currency = widgets.text("Currency", "", key="compare.currency", max_chars=8, width=90)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = widgets.text(
            "Title of the report", "", key="compare.title", placeholder=USUAL_TITLE, max_chars=200
        )
        button = st.container(width="content")
    if any({v.name for v in variants} - {r.name for r in run.results} for run in repeats):
        st.caption("The recommendation comes when every method has finished.")
        return
    prices = None
    try:
        prices = Prices.given(over, under, currency)
    except LoadscopeError as error:
        st.caption(display.plain(f"{error} Until then, the recommendation goes by MAE."))
    try:
        decision = Decision.of(backtest, incumbent, prices)
    except LoadscopeError as error:
        st.info(display.plain(error), icon=":material/info:")
        return
    button.download_button(
        "Decision report",
        lambda: decision_report(decision, title, variants),
        f"{downloads.file_name('decision')}.html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    _recommend(decision)


def _price(label: str, key: str) -> float | None:
    options = {"min_value": 0.0, "step": 1.0, "format": "%.10g", "placeholder": "None"}
    return widgets.number(display.plain(label), None, key=key, width=190, **options)


def _recommend(decision: Decision) -> None:
    st.subheader(display.plain(parts.headline(decision)), anchor=False)
    display.cards(parts.key_figures(decision))
    reasons = parts.findings(decision) | {"Bear in mind": " ".join(parts.cautions(decision))}
    st.markdown("\n\n".join(f"**{name}.** {display.plain(text)}" for name, text in reasons.items()))
    display.chart(*parts.months_chart(decision), key="by-month", title="By month")

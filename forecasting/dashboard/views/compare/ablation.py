"""Compare's ablation: one button removes each part of a method in turn."""

from collections.abc import Sequence

import streamlit as st

from forecasting.dashboard import display, widgets
from forecasting.dashboard.views.compare.runs import backtests
from forecasting.data.dataset import Dataset
from forecasting.evaluation.ablation import can_ablate, with_ablations
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.seeds import ABLATION_SEEDS, SeededBacktest
from forecasting.methods.registry import Variant, choose
from forecasting.reports.forecast.seeds import seed_bars, seed_table
from forecasting.reports.style import method_lines

STARTED = "compare.ablated"  # the method whose ablation was asked for; in the URL too


def show(data: Dataset, plan: Plan, compared: Sequence[Variant]) -> None:
    able = {v.name: v for v in (*compared, *choose("all")) if can_ablate(v)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.choice("Full method", list(able), key="compare.full", width=220)
        seeds = widgets.slider(
            "Repeats of each variant", 1, 10, ABLATION_SEEDS, key="compare.repeats", width=180
        )
        started = st.session_state.setdefault(STARTED, st.query_params.get(STARTED)) == name
        st.button(
            "Remove each part in turn",
            type="primary",
            disabled=started,
            on_click=st.session_state.update,
            args=[{STARTED: name}],
        )
    variants = with_ablations([able[name]], name)
    if not started:
        names = ", ".join(variant.name for variant in variants)
        st.caption(display.plain(f"This makes {seeds * len(variants)} runs: {names}."))
        return
    st.query_params[STARTED] = name
    runs = backtests("ablation", data, plan, variants, seeds=seeds)
    if all(len(run.results) == len(variants) for run in runs):
        _results(SeededBacktest.of(runs, name), variants)


def _results(result: SeededBacktest, variants: Sequence[Variant]) -> None:
    for name, reason in result.failures.items():
        st.warning(display.plain(f"{name}: {reason}"), icon=":material/info:")
    if result.ablated in result.failures:
        return
    table = seed_table(result)
    sentence = f"{result.verdict} {table.note}"
    display.table(
        table.frame,
        sentence,
        key="ablation",
        title=table.title,
        bold=table.best,
        data=result.summary.reset_index(),
    )
    display.chart(
        *seed_bars(result, method_lines(variants)),
        key="ablation-seeds",
        title=f"MAE of {result.ablated} and its variants",
        data=result.scores.reset_index(),
    )

"""Decompose a window of load into variational modes."""

import streamlit as st

from forecasting.analysis import modes
from forecasting.analysis.vmd import VmdSettings
from forecasting.dashboard import display, jobs, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.analysis_methods import as_stage
from forecasting.reports.analysis import vmd as report

data = state.dataset()
display.header(
    "VMD modes", "Split the load into a trend and a few waves, each with its own period."
)

with st.sidebar:
    days = widgets.window(data, key="vmd", days=28, most=modes.longest_window(data))
    chosen = widgets.settings(VmdSettings(), key="vmd")
    widgets.use_in_forecast(
        ["vmd-rf", "vmd-ba-rf"], as_stage("decompose", chosen), name=f"vmd K{chosen.modes}"
    )
    widgets.reset()

signal = modes.window_load(data, days)
found = shared(modes.decompose)(signal, chosen)
view = widgets.tabs(["Modes", "Groups", "Spectrum and K", "Edge", "Against vmdpy"], key="vmd.view")

if view == "Modes":
    display.chart(*report.modes_chart(data, days, found, chosen.membership), key="modes")
elif view == "Groups":
    display.chart(*report.groups_chart(data, days, found, chosen.membership), key="groups")
    display.table(report.modes_table(data, found, chosen.membership), key="modes")
elif view == "Spectrum and K":
    left, right = st.columns(2)
    with left:
        shown = report.spectrum_chart(data, signal, found)
        display.chart(*shown, key="spectrum", title="Spectrum")
    with right:
        swept = shared(modes.sweep)(signal, data.slots, chosen.alpha, chosen.tau)
        shown = report.sweep_chart(swept, chosen.modes)
        display.chart(*shown, key="centres", title="Centre frequencies against K")
elif view == "Edge":
    mode = widgets.choice("Mode", range(1, chosen.modes + 1), 2, key="vmd.mode", width=160)
    edge = shared(modes.edge)(signal, chosen, mode - 1, data.slots)
    display.chart(*report.edge_chart(data, days, edge), key="edge")
elif race := jobs.run("vmdpy", modes.race_vmdpy, signal, chosen, label="Running vmdpy"):
    display.chart(*report.race_chart(data, days, race), key="vmdpy")

display.how_it_works(
    r"""
    VMD looks for $K$ modes $u_k$ that sum to the load $f$ and are each as narrow as possible
    around a centre frequency $\omega_k$. On the spectra, it repeats three steps until they settle:

    $$U_k = \frac{F - \sum_{i \ne k} U_i + \Lambda / 2}{1 + \alpha (\omega - \omega_k)^2} \qquad
    \omega_k = \frac{\sum \omega |U_k|^2}{\sum |U_k|^2} \qquad
    \Lambda \mathrel{+}= \tau \left(F - \sum_k U_k\right)$$

    A larger $\alpha$ narrows each mode. With $\tau = 0$, noise is left in a residual, which joins
    the last group. Paper C takes $K = 5$, merges the modes into three groups and forecasts each.

    The filter looks both ways in time, so a mode's newest values change once more load arrives.
    Forecasts therefore decompose afresh at every origin, from earlier load alone.
    """,
    source="Dragomiretskiy and Zosso, *Variational mode decomposition*; Liu, Gao and Cao, "
    "*Short term load forecasting based on VMD and BA optimized random forest* (Paper C)",
)

"""Cluster a window's days, or hours, by density peaks."""

from functools import partial

import streamlit as st

from forecasting.analysis import day_types
from forecasting.analysis.density_peaks import MOST_CLUSTERS, DensityPeaksSettings
from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.analysis_methods import as_stage
from forecasting.reports.analysis import clusters as report

CENTRES, CLICKED, LAST_COUNT = "clusters.centres", "clicked centres", "last count"

data = state.dataset()
display.header("Clusters", "Find the kinds of day in the load, by density-peak clustering.")

with st.sidebar:
    days = widgets.window(data, key="clusters", days=365, least=14, most=1461)
    what = widgets.settings(day_types.MemberSettings(), key="clusters")
    chosen = widgets.settings(DensityPeaksSettings(), key="clusters", skip=["smallest"])
    st.caption("At 0, Clusters and Cut-off are automatic.")
    after_clustering = st.container()
    widgets.reset()
members = shared(day_types.gather)(data, days, what)
graphed = members.graphed
# Centres and Count both say which clusters there are, so the one that was set last decides.
if st.session_state.get(LAST_COUNT, chosen.count) != chosen.count:
    st.session_state[CENTRES] = []
st.session_state[LAST_COUNT] = chosen.count
if CLICKED in st.session_state:
    st.session_state[CENTRES] = st.session_state.pop(CLICKED)
with after_clustering:
    picked = widgets.choices(
        "Centres", list(graphed), [], key=CENTRES, placeholder="Chosen automatically"
    )
    if len(picked) > MOST_CLUSTERS:
        st.caption(f":orange[Only the first {MOST_CLUSTERS} centres are used.]")
    elif picked:
        st.caption("These centres are used until you move Clusters.")
    picked = picked[:MOST_CLUSTERS]

groups = shared(day_types.find_groups)(members, chosen, [graphed[name] for name in picked])
count = groups.clustering.count
with after_clustering:
    changes = as_stage("cluster", chosen.changed({"count": count}), skip=["smallest"])
    widgets.use_in_forecast("idpc-mkelm", changes, name=f"idpc {count} clusters")

view = widgets.tabs(["Clusters", "Count and cut-off", "What sets them apart"], key="clusters.view")
if view == "Clusters":
    left, right = st.columns(2)
    with left:
        shown = report.decision_chart(data, members, groups)
        clicks = display.chart(*shown, key="decision", title="Decision graph", clickable=True)
    with right:
        display.chart(*report.shapes_chart(data, members, groups), key="shapes", title="Day shapes")
    display.chart(
        *report.calendar_chart(data, members, groups),
        key="calendar",
        title="Calendar",
        data=partial(report.members_table, members, groups),
    )
    if clicks:
        centres = [members.names[row] for row in groups.clustering.centres]
        clicked = clicks[0]["customdata"]
        others = [name for name in centres if name != clicked]
        st.session_state[CLICKED] = others if clicked in centres else [*others, clicked]
        st.rerun()
elif view == "Count and cut-off":
    left, right = st.columns(2)
    with left:
        display.chart(*report.gamma_chart(groups), key="gamma", title="Sorted γ")
    with right:
        indices = shared(day_types.scan_cutoffs)(members, chosen.kernel)
        shown = report.cutoff_chart(data, members, groups, indices)
        display.chart(*shown, key="cutoff", title="Cut-off")
else:
    display.chart(*report.traits_chart(groups), key="traits")
    display.table(report.clusters_table(members, groups), key="clusters")

display.how_it_works(
    r"""
    A centre is denser than its neighbours and far from any denser point. With $d_{ij}$ the
    distance between two points and $d_c$ the cut-off:

    $$\rho_i = \sum_{j \ne i} e^{-(d_{ij}/d_c)^2} \qquad
    \delta_i = \min_{\rho_j > \rho_i} d_{ij} \qquad \gamma_i = \rho_i \delta_i$$

    The step kernel counts the points within $d_c$ instead. The improved bee colony picks the $d_c$
    that makes $\gamma$ most unequal, by the Bonferroni index $B$, where $\mu_i$ is the mean of the
    $i$ smallest. With $\gamma$ sorted downwards, the count is the $k \ge 2$ with the largest
    $\omega_k$:

    $$B = 1 - \frac{\sum_{i<n} \mu_i}{(n-1)\,\mu_n} \qquad
    \omega_k = \frac{\gamma_k}{\gamma_{k+1}} \cdot \frac{1}{k} \sum_{j \le k} d_{j,k+1}$$

    Every other point joins its nearest denser point. **Use in forecast** carries the count, the
    cut-off and the kernel; the method then clusters its own training rows.
    """,
    source="Rodriguez and Laio, *Clustering by fast search and find of density peaks*; Di et al., "
    "*Short-term load forecasting with improved ABC and IDPC-MKELM* (Paper A)",
)

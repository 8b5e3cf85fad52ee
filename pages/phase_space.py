"""The load, or the Lorenz system, rebuilt as a path through delay states."""

import streamlit as st

from forecasting.analysis.phase_space import exploration
from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.lyapunov import rosenstein
from forecasting.analysis.phase_space.neighbours import DIMENSIONS
from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.methods.local.presets import ENTRIES
from forecasting.reports.analysis import phase_space as report
from forecasting.reports.analysis.attractor import attractor_chart, states_table

data = state.dataset()
display.header(
    "Phase space", "Embed the load in phase space, and find past states like the latest one."
)

with st.sidebar:
    source = widgets.choice("Signal", ["Load", "Lorenz"], key="phase.series", buttons=True)
    if source == "Load":
        days = widgets.window(data, key="phase", **exploration.window_limits(data))

signal = exploration.load_signal(data, days) if source == "Load" else exploration.lorenz_signal()
series = signal.values
curves = shared(cc_method)(series)

with st.sidebar:
    longest, most = signal.longest_delay, max(DIMENSIONS)
    hint = "The C-C method chooses the default."
    delay, dimension = min(curves.improved.delay, longest), min(curves.improved.dimension, most)
    asked = Shape(
        widgets.slider("Delay τ (steps)", 1, longest, delay, key="phase.delay", help=hint),
        widgets.slider("Dimension m", 1, most, dimension, key="phase.dimension", help=hint),
        widgets.slider("Neighbours", 5, 100, 30, key="phase.neighbours"),
    )
    shape = asked.within(len(series))
    if shape != asked:
        st.caption(f":orange[This window only has room for a delay of {shape.delay}.]")
    if source == "Load":
        changes = exploration.as_settings(signal, shape)
        name = f"local τ{shape.delay} m{shape.dimension}"
        widgets.use_in_forecast([entry.name for entry in ENTRIES], changes, name=name)
    widgets.reset()

view = widgets.tabs(
    ["Attractor", "C-C curves", "Divergence", "Neighbours", "Dimension and count"], key="phase.view"
)
if view == "Attractor":
    left, right = st.columns([3, 2])
    with left:
        place = st.container()
        turnable = widgets.toggle("Turn it by dragging", key="phase.turn", help="Needs WebGL.")
        with place:
            shown = attractor_chart(signal, shape, turnable=turnable)
            display.chart(
                *shown, key="attractor", title="The path", data=states_table(signal, shape)
            )
    with right:
        display.chart(*report.state_chart(signal, shape), key="state", title="One state")
elif view == "C-C curves":
    left, right = st.columns(2)
    with left:
        display.chart(*report.classic_chart(signal, curves), key="classic", title="Classic")
    with right:
        display.chart(*report.improved_chart(signal, curves), key="improved", title="Improved")
    display.table(report.cc_table(curves), key="embeddings")
elif view == "Divergence":
    steps, usual = exploration.divergence_steps(signal)
    fitted = widgets.slider("Steps to fit", 1, steps, usual, key="phase.fitted", width=360)
    divergence = shared(rosenstein)(
        series, delay=shape.delay, dimension=shape.dimension, fitted_steps=fitted, steps=steps
    )
    display.chart(*report.divergence_chart(signal, divergence), key="divergence")
elif view == "Neighbours":
    moments = signal.moments
    labels = list(moments)
    moment = widgets.steps("State at", labels, labels[len(labels) // 2], key="phase.at", width=360)
    near = shared(exploration.neighbourhood)(series, shape, moments[moment], signal.ahead)
    display.chart(*report.neighbours_chart(signal, near), key="neighbours")
else:
    left, right = st.columns(2)
    with left:
        errors = shared(exploration.error_by_dimension)(series, shape.delay, shape.neighbours)
        display.chart(*report.dimension_chart(signal, errors), key="dimensions", title="Dimension")
    with right:
        criterion = shared(exploration.criterion_by_count)(series, shape.delay, shape.dimension)
        display.chart(*report.count_chart(criterion), key="counts", title="Neighbour count")

display.how_it_works(
    r"""
    A **state** is $m$ readings, $\tau$ steps apart:
    $X_i = (x_{i-(m-1)\tau}, \dots, x_{i-\tau}, x_i)$. If near states have like futures, the past
    holds a forecast. Finer data are averaged to half hours.

    The **C-C method** splits the series into $t$ interleaved parts. With $C(m, r)$ the share of
    pairs of states within $r$ of each other, it measures how far the parts are from independent:

    $$S(m, r, t) = \operatorname{mean}\left[C(m, r) - C(1, r)^m\right] \qquad
    S_{cor} = \Delta S + |\bar S| \qquad S_{cor2} = S_1 + |\bar S|$$

    $\Delta S$ is the range of $S$ over $r$, and $S_1$ its standard deviation. The first minimum of
    $\Delta S$ gives $\tau$. The classic window is where $S_{cor}$ is least; the improved one is the
    period of $S_{cor2}$. Then $m = \text{window} / \tau + 1$.

    The **Lyapunov exponent** $\lambda$ is the early slope of
    $\operatorname{mean} \ln d(k) \approx \lambda k + c$, where $d(k)$ is the distance between a
    state and its nearest neighbour $k$ steps later.

    **Tracking** shortlists five neighbours for every three wanted, and keeps those with the least
    $\sum_{s=0}^{2} |X_{i-s} - X_{M-s}|$: the ones that were also near a moment ago. Their count $K$
    minimises $HQ = \ln MSE_K + 2K \ln(\ln n) / n$ over $n$ validation forecasts.

    The everyday forecaster adds the calendar and the weather to these states.
    """,
    source="Kim, Eykholt and Salas, *Nonlinear dynamics, delay times, and embedding windows*; "
    "Rosenstein, Collins and De Luca, *A practical method for calculating largest Lyapunov "
    "exponents from small data sets*; Sun and Chang, *Short-term load forecasting with improved "
    "chaos theory and ACPSO-LSSVR* (Paper D)",
)

"""Tune a model and see its forecast, race the optimisers, replay a search, and read its rules."""

from functools import partial

import numpy as np
import streamlit as st

from forecasting.dashboard import display, jobs, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.lab import forecast
from forecasting.dashboard.views.lab.lab_notes import NOTES
from forecasting.dashboard.views.lab.variants import changes_for
from forecasting.optimizers.catalog import OPTIMIZERS, title
from forecasting.papers import lab, problems
from forecasting.papers.diagrams import FLOWS
from forecasting.papers.lab_forecast import BUDGETS, Effort, Setup
from forecasting.reports.analysis import lab as figures
from forecasting.reports.analysis.swarm import swarm_chart, swarm_table
from forecasting.reports.forecast.diagrams import diagram_chart, diagram_table

data = state.dataset()
display.header("Optimiser lab", "Tune a paper's model, and see what that does to its forecast.")
bar = st.container(horizontal=True, vertical_alignment="center", gap="medium")

with st.sidebar:
    first = problems.opening_problem(data)
    name = widgets.choice(
        "Problem",
        list(problems.TITLES),
        first,
        key="lab.problem",
        format_func=problems.TITLES.__getitem__,
    )
on_load = name in problems.TUNING
with bar:
    view = widgets.tabs(["Forecast"] * on_load + ["Race", "Swarm", "Rules"], key="lab.view")
    st.button(
        "Test functions" if on_load else "Back to the load",
        icon=":material/swap_horiz:",
        type="tertiary",
        on_click=st.session_state.update,
        args=[{"lab.problem": "rastrigin" if on_load else first}],
        key="lab-switch",
    )

with st.sidebar:
    kind = widgets.choice(
        "Optimiser", list(OPTIMIZERS), "iabc", key="lab.optimizer", format_func=title
    )
    on_budget = view in ("Forecast", "Race")  # a swarm's replay ends with its iterations
    budget = widgets.steps(
        "Budget (evaluations)",
        BUDGETS,
        1000,
        key="lab.budget",
        help="For a race and a forecast.",
        disabled=not on_budget,
    )
    unused = ("iterations",) if on_budget else ()
    chosen = widgets.settings(OPTIMIZERS[kind](), key=f"lab.{kind}", skip=unused)
    if view in ("Forecast", "Swarm"):
        seed = widgets.slider("Seed", 0, 20, 0, key="lab.seed")
    elif view == "Race":
        others, usual = [each for each in OPTIMIZERS if each != "random"], ["abc", "igwo", "pso"]
        rivals = widgets.choices("Rivals", others, usual, key="lab.rivals", format_func=title)
        seeds = widgets.slider("Seeds", 1, 20, 5, key="lab.seeds")
    if on_load:
        days = widgets.window(data, key="lab", days=56, least=problems.FEWEST_DAYS, most=91)
    else:
        dimensions = widgets.slider("Dimensions", 2, 30, 2, key="lab.dimensions")
    widgets.use_in_forecast(
        problems.methods_for(name), changes_for(name, chosen, budget), name=f"tuned by {kind}"
    )
    widgets.reset()
if on_load:
    widgets.send_on_release()
    problem = shared(problems.tuning_problem)(name, data, days)
else:
    problem = problems.Problem(name, dimensions)

if view == "Forecast":
    forecast.show(problem, Setup(kind, chosen, Effort(budget=budget, seed=seed)), bar)
elif view == "Race":
    field = lab.entrants(kind, chosen, rivals)
    if lab.is_quick(problem, chosen, budget * seeds):
        curves = {
            n: np.array(
                [shared(lab.race_seed)(each, problem, budget, seed) for seed in range(seeds)]
            )
            for n, each in field.items()
        }
    else:
        calls = {n: partial(lab.race, each, problem, budget, seeds) for n, each in field.items()}
        outcomes = jobs.run_all("lab-race", calls, draw=figures.growing_curve)
        curves = outcomes.results
        for error in set(outcomes.errors.values()):
            st.error(display.plain(error))
    if curves:
        display.chart(*figures.race_chart(curves, problem.cost_label), key="race")
        figures_of = st.column_config.NumberColumn(format="%.3e")
        formats = dict.fromkeys(("Median", "Best", "Worst"), figures_of)
        display.table(figures.race_table(curves), key="standings", column_config=formats)
elif view == "Swarm":
    names, axes = shared(lab.dimension_names)(problem), (0, 1)
    if len(names) > 2 and name != "subset":
        with bar:
            across = widgets.choice("Across", names, key="lab.across", width=190)
            up = widgets.choice("Up", [n for n in names if n != across], key="lab.up", width=190)
            axes = names.index(across), names.index(up)
    if lab.is_quick(problem, chosen, chosen.population * chosen.iterations):
        replay: lab.Replay | None = shared(lab.replay)(chosen, problem, seed, axes)
    else:
        search = partial(lab.replay, chosen, problem, seed, axes)
        replay = jobs.run("lab-swarm", search, label="Searching", draw=figures.growing_curve)
    if replay:
        shown = swarm_chart(replay)
        display.chart(*shown, key="swarm", data=partial(swarm_table, replay))
else:
    flow = FLOWS[kind]
    display.chart(*diagram_chart(flow), key="flow", title=flow.title, data=diagram_table(flow))
    if kind in ("abc", "iabc"):
        st.subheader("A bee's move among feature subsets", anchor=False)
        draw = widgets.slider("Draw", 1, 20, 1, key="lab.draw", width=190)
        display.chart(*figures.bit_swap_chart(*lab.bit_swap(12, draw)), key="bits")

equations, source = NOTES.get(kind, ("This optimiser comes from a plug-in.", ""))
display.how_it_works(
    f"{equations}\n\nAll optimisers search a unit cube that is stretched onto the problem's "
    "bounds, and each point that one scores counts against its budget. The test functions have "
    "their minimum of 0 away from the centre. The tuning problems are the methods' own "
    "objectives, on few enough rows to watch, so the full methods on Compare score differently. "
    "The window's last quarter, at most a week, is held out from every search and fit, and is "
    "what is forecast. In the swarm, shading is faintest where the cost is least.",
    source=source,
)

"""Race the optimisers, replay one search, and read its rules."""

from functools import partial

import streamlit as st

from forecasting.dashboard import display, jobs, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.lab.lab_notes import NOTES
from forecasting.dashboard.views.lab.variants import BUDGETS, changes_for
from forecasting.optimizers.catalog import OPTIMIZERS, TITLES
from forecasting.papers import lab, problems
from forecasting.papers.diagrams import FLOWS
from forecasting.reports.analysis import lab as figures
from forecasting.reports.analysis.swarm import swarm_chart, swarm_table
from forecasting.reports.forecast.diagrams import diagram_chart, diagram_table

data = state.dataset()
display.header(
    "Optimiser lab", "Race the papers' optimisers on equal budgets, and watch one search."
)
bar = st.container(horizontal=True, vertical_alignment="center", gap="medium")
with bar:
    view = widgets.tabs(["Race", "Swarm", "Rules"], key="lab.view")

with st.sidebar:
    name = widgets.choice(
        "Problem", list(problems.TITLES), key="lab.problem", format_func=problems.TITLES.__getitem__
    )
    if name in problems.TUNING:
        days = widgets.window(data, key="lab", days=28, least=problems.FEWEST_DAYS, most=91)
        problem = problems.tuning_problem(name, data, days)
    else:
        problem = problems.Problem(
            name, widgets.slider("Dimensions", 2, 30, 2, key="lab.dimensions")
        )
    budget = widgets.steps(
        "Budget (evaluations)", BUDGETS, 1000, key="lab.budget", help="For a race and a forecast."
    )
    kind = widgets.choice(
        "Optimiser", list(OPTIMIZERS), "iabc", key="lab.optimizer", format_func=TITLES.__getitem__
    )
    # In a race the budget decides how long each one runs.
    unused = ("iterations",) if view == "Race" else ()
    chosen = widgets.settings(OPTIMIZERS[kind](), key=f"lab.{kind}", skip=unused)
    widgets.use_in_forecast(
        problem.methods, changes_for(problem, chosen, budget), name=f"tuned by {kind}"
    )
    widgets.reset()

if view == "Race":
    with bar:
        others = [each for each in OPTIMIZERS if each != "random"]
        rivals = widgets.choices(
            "Rivals",
            others,
            ["abc", "igwo", "pso"],
            key="lab.rivals",
            format_func=TITLES.__getitem__,
        )
        seeds = widgets.slider("Seeds", 1, 20, 5, key="lab.seeds", width=120)
    field = lab.entrants(kind, chosen, rivals)
    if lab.is_quick(problem, chosen, budget * seeds):
        curves = {n: shared(lab.race)(each, problem, budget, seeds) for n, each in field.items()}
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
    with bar:
        seed = widgets.slider("Seed", 0, 20, 0, key="lab.seed", width=190)
        if len(names) > 2 and name != "subset":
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

equations, source = NOTES[kind]
display.how_it_works(
    f"{equations}\n\nAll optimisers search a unit cube that is stretched onto the problem's "
    "bounds, and each point that one scores counts against its budget. The test functions have "
    "their minimum of 0 away from the centre. The tuning problems are the methods' own "
    "objectives, on few enough rows to race live. Shading is faintest where the cost is least.",
    source=source,
)

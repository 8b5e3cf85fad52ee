"""Every series of a study: where to look this morning."""

from functools import partial

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.core.text import csv_download
from forecasting.dashboard import display, state
from forecasting.dashboard.views.data import upload
from forecasting.dashboard.views.fleet import controls, runs, table
from forecasting.dashboard.views.outlook import choices, feed, parts
from forecasting.fleet.briefing import FleetBriefing
from forecasting.fleet.outlook import NO_CHANGE, FleetOutlook
from forecasting.reports.export.fleet_files import html_report, workbook
from forecasting.reports.forecast import fleet as charts
from forecasting.reports.forecast.fleet_wording import failure_lines, headline, reconciling

MOST_NOTICES = 30


def show_invitation() -> None:
    st.info(
        "This study holds one series. Drop a file with a column or a name for each series, or a "
        "workbook with a sheet for each, and take every series as one study.",
        icon=":material/info:",
    )
    st.button("Open the sample fleet", on_click=state.open_study, args=[f"{state.SAMPLE}fleet"])


def show_charts(briefing: FleetBriefing, base: FleetOutlook) -> None:
    if total := briefing.first.total:
        left, right = st.columns([3, 2], gap="medium")
        before = base.total.forecast if base.total and briefing.first is not base else None
        with left:
            display.chart(*charts.total_chart(briefing, total, before), key="total")
        with right:
            display.chart(*charts.shares_chart(briefing), key="shares")
        with st.container(key="reconciling"):
            if sentence := reconciling(briefing):
                st.caption(display.plain(sentence))
    if chart := charts.loading_chart(briefing):
        display.chart(*chart, key="loading", data=lambda: charts.loading_numbers(briefing))


def show_fleet(base: FleetOutlook) -> None:
    if not base.own:
        name, why = next(iter(base.failures.items()))
        raise LoadscopeError(f"No series could be forecast. {name}: {why}")
    is_changed = scenario is not NO_CHANGE
    briefing = FleetBriefing(study, [base.under(scenario) if is_changed else base])
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(key="headline", gap=None):
            if is_changed:
                st.badge(display.plain(f"What if: {scenario.name}"), color="orange")
            st.markdown(f"**{display.plain(headline(briefing))}**")
            st.caption(display.plain(parts.origin(briefing.representative)))
        controls.limits(study)
        controls.issue_button(study, base, briefing.representative)
    parts.alerts(briefing.representative, "Upload the missing rows above.")
    controls.total_offer(study)
    show_charts(briefing, base)
    table.show(briefing)
    parts.notices(failure_lines(briefing.failures, with_method=False)[:MOST_NOTICES])
    with st.container():
        if notices := briefing.warnings:
            with st.expander(f"Notices ({len(notices):,})", icon=":material/info:"):
                parts.notices(notices[:MOST_NOTICES])
    kept = FleetBriefing(study, [base], [scenario] * is_changed)
    files: parts.Files = {
        "html": partial(html_report, kept),
        "xlsx": partial(workbook, kept),
        "csv": lambda: csv_download(kept.forecasts),
    }
    parts.downloads("fleet", briefing.representative, files)


study = choices.as_linked()
upload.header("Fleet", "Every series at once: where to look this morning.")
if study.is_fleet:
    with st.sidebar:
        choices.method(study)
        controls.total_switch(study)
        study = choices.on_day(study)
        scenario = controls.what_if(study)
        with st.expander("Horizon and weather error"):
            choices.request(study)
    feed.banner(study)
    with st.container():
        ready = runs.outlook(study)
    with st.container():
        if ready:
            show_fleet(ready)
else:
    show_invitation()

display.how_it_works(
    r"""
    Every series is forecast from the same origin, with its own weights for the weather stations.
    One whose load ends sooner is **stale**: its gap is filled from earlier days.

    The total's own forecast $\hat y_0$ and the sum of its parts' differ by a gap. With **Totals add
    up**, each part takes a share of that gap, and the total is then their sum:

    $$\tilde y = \hat y - W c\,\frac{c^\top \hat y}{c^\top W c}, \qquad c = (1, -1, \dots, -1)$$

    $W$ is the covariance of the last eight weeks' out-of-sample errors, shrunk towards its
    diagonal. So the forecasts that have been least reliable move most.

    The total's band and risk come from its past error paths. Each is the sum of the parts' errors
    from one origin, so a day on which they were all wrong together counts as such. The
    **coincident peak** is the total's peak; a series' share is its load at that time.
    """,
    source="Wickramasuriya, Athanasopoulos and Hyndman, *Optimal forecast reconciliation for "
    "hierarchical and grouped time series through trace minimization* (MinT)",
)

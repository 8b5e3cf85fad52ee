"""The Fleet page's controls: the total, the what-if, the limits, and issuing."""

import pandas as pd
import streamlit as st

from forecasting.core.text import with_unit
from forecasting.dashboard import state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.display import grid_height, plain
from forecasting.data.totals import likely_total, why_no_sum
from forecasting.fleet.morning import with_issued
from forecasting.fleet.outlook import NO_CHANGE, FleetOutlook, SeriesForecast
from forecasting.outlook.coverage import known_ahead
from forecasting.outlook.scenario import Scenario
from forecasting.reports.forecast.what_if import title_of
from forecasting.study.choosing import unused_name
from forecasting.study.morning import issuing
from forecasting.study.study import Study
from forecasting.study.track_record import IssuedForecast

SHIFTS = (-8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8)  # °C
NO_SCENARIO = "(none)"


def offered_total(study: Study) -> str | None:
    """The series that looks like the sum of the others, if the study has no total yet."""
    return None if study.total else shared(likely_total)(study.datasets())


def total_switch(study: Study) -> None:
    name = study.total.name if study.total else offered_total(study)
    is_made = not name or bool(study.total and study.total.is_made)
    total = name or unused_name("Total", study.series)
    reason = why_no_sum(study.datasets().values())
    sentence = f"Their sum is forecast too, as “{total}”" if is_made else f"“{total}” is the total"
    widgets.mirror(
        st.toggle,
        "Totals add up",
        key="fleet.total",
        shown=bool(study.total),
        save=lambda is_on: set_total(total if is_on else None),
        disabled=bool(reason),
        help=plain(reason or f"{sentence}, and all forecasts are reconciled with it."),
    )


def total_offer(study: Study) -> None:
    with st.container():
        if name := offered_total(study):
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                st.markdown(plain(f"“{name}” is the sum of the others, but its forecast is not."))
                st.button("Make them add up", on_click=set_total, args=[name], type="primary")


def set_total(name: str | None) -> None:
    state.change_or_tell(
        lambda study: study.with_total(name), "Set the total" if name else "Drop the total"
    )


def possible_scenarios(study: Study) -> list[Scenario]:
    """Every scenario that `what_if` may ask the models about."""
    shifts = SHIFTS if _has_temperature(study) else ()
    return [*(Scenario(temperature=shift) for shift in shifts), *study.scenarios]


def what_if(study: Study) -> Scenario:
    st.subheader("What if", anchor=False)
    kept = {scenario.name: scenario for scenario in study.scenarios}
    help = "Those kept on the What-if page. Added load goes to each series."
    if kept:
        name = widgets.choice("Scenario", [NO_SCENARIO, *kept], key="fleet.scenario", help=help)
        if name in kept:
            return kept[name]
    shift = 0
    if _has_temperature(study):
        shift = widgets.steps(
            "Temperature (°C)", SHIFTS, 0, key="fleet.temperature", format_func=_signed
        )
    growth = widgets.slider("Growth (%)", -20, 50, 0, key="fleet.growth")
    made = Scenario(temperature=shift, growth=growth)
    return made.changed({"name": title_of(made)}) if shift or growth else NO_CHANGE


def limits(study: Study) -> None:
    """A column that takes a paste from a spreadsheet, saved as one change."""
    held = {name: series.limit for name, series in study.series.items()}
    label = with_unit("Limit", study.data.unit)
    with widgets.popover_form("Limits", key="limits", closes_on=tuple(held.items())):
        typed = st.data_editor(
            pd.DataFrame({"Series": [*held], label: pd.Series([*held.values()], dtype=float)}),
            key=f"limits-{state.study_id()}-{hash(tuple(held.items()))}",
            hide_index=True,
            disabled=["Series"],
            placeholder="",
            width=360,
            height=grid_height(len(held)),
        )
        if st.form_submit_button("Save the limits", type="primary"):
            new = (None if pd.isna(limit) else float(limit) for limit in typed[label])
            changed = {n: limit for n, limit in zip(held, new, strict=True) if limit != held[n]}
            state.change_or_tell(lambda study: study.with_limits(changed), "Set the limits")
            st.rerun()


def issue_button(study: Study, outlook: FleetOutlook, leader: SeriesForecast) -> None:
    """`outlook` is without the what-if."""
    if leader.request.day:
        return

    def is_issued(name: str, made: SeriesForecast) -> bool:
        latest: list[IssuedForecast] = [*study.series[name].issued[-len(study.variants) - 1 :]]
        return any(each.method == made.variant.name and each.has_model_of(made) for each in latest)

    is_current = all(is_issued(name, made) for name, made in outlook.forecasts.items())
    st.button(
        "Issued" if is_current else "Issue all",
        icon=":material/send:",
        on_click=state.change_or_tell,
        args=[lambda study: with_issued(study, [outlook]), issuing(leader)],
        disabled=is_current,
        help="Keep each series' forecast, without the what-if, in its track record.",
        key="issue-all",
    )


def _has_temperature(study: Study) -> bool:
    series = study.datasets().values()
    return any(
        data.factors[name].kind == "temperature" for data in series for name in known_ahead(data)
    )


def _signed(shift: int) -> str:
    return f"{shift:+}" if shift else "0"

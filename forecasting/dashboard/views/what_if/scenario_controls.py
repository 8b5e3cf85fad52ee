"""The What-if page's controls for one scenario, and for those that the study keeps."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.core.text import counted, with_unit
from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.views.data import upload
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Upload
from forecasting.outlook.hours import ALL_DAY, span
from forecasting.outlook.request import last_whole_day
from forecasting.outlook.risk import recent_peak
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.scenario_file import parse_scenarios, scenario_text
from forecasting.outlook.what_if import adjustable
from forecasting.reports.forecast.what_if import title_of
from forecasting.study.choosing import unused_name
from forecasting.study.study import Study

KINDS_OF_DAY = {"As it is": "unchanged", "Holiday": "holiday", "Workday": "workday"}
NO_FACTOR = "(none)"
MOST_KEPT = 20


def scenario(data: Dataset) -> Scenario:
    """The scenario that the sidebar now describes, named after what it changes."""
    warm = any(data.factors[name].kind == "temperature" for name in adjustable(data))
    changes: dict[str, Any] = {"edit": _edit()}
    if warm:
        changes["temperature"] = widgets.slider(
            "Temperature (°C)", -10.0, 10.0, 3.0, key="what_if.temperature", step=0.5, format="%+g"
        )
    day = widgets.choice("Kind of day", list(KINDS_OF_DAY), key="what_if.day", buttons=True)
    changes["day"] = KINDS_OF_DAY[day]
    if adjustable(data):
        with st.expander("More weather"):
            changes |= _factors(data)
    with st.expander("Added load"):
        changes |= _added(data, usual_growth=0 if warm else 5)
    made = Scenario().changed(changes)
    return made.changed({"name": title_of(made)})


def with_kept(current: Scenario) -> list[Scenario]:
    """Keep the current scenario, or read and write a file. Returns those to show, current last."""
    kept = {scenario.name: scenario for scenario in state.study().scenarios}
    with st.container(horizontal=True, vertical_alignment="center"):
        with widgets.popover_form(
            "Keep this scenario", key="keep", closes_on=len(kept), icon=":material/bookmark_add:"
        ):
            name = st.text_input("Name", unused_name(current.name, kept), max_chars=200)
            if st.form_submit_button("Keep", type="primary"):
                try:
                    named = current.changed({"name": name})
                    _keep(lambda study: study.with_new_scenario(named), f"Keep {named.name}")
                except LoadscopeError as error:
                    st.error(display.plain(error))
                else:
                    st.rerun()
        with st.popover("Scenario file", icon=":material/description:"):
            upload.drop_zone("Read scenarios", _read, key="scenario-file")
            text = scenario_text(kept.values() or [current])
            st.download_button("Download scenarios", text, "scenarios.ini", on_click="ignore")
        for place, name in enumerate(list(kept)):
            st.button(
                display.plain(name),
                key=f"drop-{place}",
                help="Drop this scenario",
                on_click=_drop,
                args=(name,),
                type="tertiary",
                icon=":material/close:",
                icon_position="right",
            )
    shown = list(kept.values())
    if current == Scenario(name=current.name):
        return shown
    if twins := [other for other in shown if other == current.changed({"name": other.name})]:
        return [*(other for other in shown if other is not twins[0]), twins[0]]
    return [*shown, current.changed({"name": current.name + " (now)" * (current.name in kept)})]


def manual_edit(unit: str) -> None:
    """Three rows of hours to type into. They are kept apart from whatever the model says."""
    hours = [f"{hour}-{hour + 1}" for hour in range(24)]
    turn = st.session_state.setdefault("turn-edit", 0)

    def take(key: str | None = None) -> None:
        edit = _edit() | st.session_state[key]["edited_rows"].get(0, {}) if key else {}
        _edit().clear()
        _edit().update({when: float(amount) for when, amount in edit.items() if amount})
        st.session_state["turn-edit"] += 1

    st.caption(
        display.plain(f"{with_unit('Load', unit)} to add in each hour; negative takes away.")
    )
    for start in range(0, 24, 8):
        row = pd.DataFrame([_edit()], columns=hours[start : start + 8], dtype=float)
        key = f"edit-{turn}-{start}"
        st.data_editor(row, key=key, hide_index=True, placeholder="", on_change=take, args=(key,))
    st.button("Clear the edit", on_click=take, disabled=not _edit())


def _edit() -> dict[str, float]:
    """The hours typed so far. Like a slider's position, they are in no study until kept."""
    return state.workspace().controls.setdefault("manual edit", {}).setdefault("what_if.edit", {})


def _keep(how: Callable[[Study], Study], action: str) -> None:
    def checked(study: Study) -> Study:
        if len((study := how(study)).scenarios) > MOST_KEPT:
            raise SettingError(f"The page shows at most {MOST_KEPT} scenarios. Drop some first.")
        return study

    state.change(checked, action)


def _drop(name: str) -> None:
    state.change_or_tell(lambda study: study.without_scenario(name), f"Drop the scenario {name}")


def _read(files: list[Upload]) -> None:
    with state.telling_errors():
        found = [each for file in files for each in parse_scenarios(file.content, file.name)]
        _keep(lambda study: study.with_scenarios_beside(found), "Read scenarios")
        state.tell(f"Read {counted(len(found), 'scenario')}.")


def _factors(data: Dataset) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    name = widgets.choice("Another factor", [NO_FACTOR, *adjustable(data)], key="what_if.factor")
    if name != NO_FACTOR:
        label = display.plain(with_unit("Shift", data.factors[name].unit))
        shift = widgets.number(label, 0.0, key="what_if.shift", step=1.0, format="%g")
        scale = widgets.slider("Scale", 0.0, 3.0, 1.0, key="what_if.scale", step=0.05)
        changes |= {
            "shift": {name: shift} if shift else {},
            "scale": {name: scale} if scale != 1 else {},
        }
    changes |= _hours("Hours of these changes", "hours", ALL_DAY)
    if widgets.toggle("Borrow a day's weather", key="what_if.borrow"):
        last = last_whole_day(data)
        changes["weather_from"] = widgets.day(
            "Weather of", data.first_day, last, last, key="what_if.weather_from"
        )
    return changes


def _added(data: Dataset, usual_growth: int) -> dict[str, Any]:
    step = float(f"{abs(recent_peak(data)) / 200 or 1:.0e}")
    growth = widgets.slider("Growth (%)", -20, 50, usual_growth, key="what_if.growth")
    changes: dict[str, Any] = {"growth": growth}
    for part, name in (
        ("demand_response", "Demand response"),
        ("ev", "EV charging"),
        ("solar", "Rooftop solar"),
        ("block", "Block load"),
    ):
        usual, label = getattr(Scenario(), part), display.plain(with_unit(name, data.unit))
        help = type(usual).model_fields["size"].description
        options = {"key": f"what_if.{part}", "step": step, "format": "%g", "help": help}
        if size := widgets.slider(label, 0.0, 50 * step, 0.0, **options):
            changes |= {f"{part}.size": size} | _hours("Hours", f"{part}.hours", usual.hours)
            if part == "demand_response":
                changes[f"{part}.rebound"] = widgets.slider(
                    "Rebound (%)", 0, 150, int(usual.rebound), key="what_if.rebound", step=5
                )
    return changes


def _hours(label: str, path: str, usual: str) -> dict[str, str]:
    """A range of hours, on a dial that runs past midnight if the usual hours do."""
    start, length = map(int, span(usual))
    first = 12 if start + length > 24 else 0
    chosen: Any = widgets.steps(
        label,
        range(first, first + 25),
        (start, start + length),
        key=f"what_if.{path}",
        format_func=lambda hour: f"{hour - 24}:00 next day" if hour > 24 else f"{hour}:00",
    )
    start, length = chosen[0], max(chosen[1] - chosen[0], 1)
    return {path: ALL_DAY if length == 24 else f"{start % 24}-{(start + length) % 24 or 24}"}

"""Make variants without code: change a method's settings, or mix the papers' parts."""

import streamlit as st

from forecasting.core.settings import NO_PART, Settings
from forecasting.dashboard import display, state, widgets
from forecasting.methods.contract import Method
from forecasting.methods.registry import METHODS
from forecasting.reports.style import FAMILY_COLOURS

EDIT, MIX = "Change a method's settings", "Mix a pipeline"
PLAINEST_PIPELINE = "rf"


def show() -> None:
    _saved()
    st.subheader("New variant", anchor=False)
    mode = widgets.choice(
        "Start", (EDIT, MIX), key="compare.new", buttons=True, label_visibility="collapsed"
    )
    if mode == MIX:
        base = PLAINEST_PIPELINE
    else:
        editable = [name for name, entry in METHODS.items() if any(entry.method.controls())]
        base = widgets.choice("Method", editable, key="compare.base", width=260)
        st.caption(display.plain(METHODS[base].summary))
    diagram = st.container()
    method = _edited(METHODS[base].method, key="mix" if mode == MIX else base)
    if _parts(method):
        with diagram:
            display.flow(_stages(method), colour=FAMILY_COLOURS[METHODS[base].family])
    changes = method.changes_from(METHODS[base].method)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        proposal = _unused("my mix" if mode == MIX else f"my {base}")
        name = st.text_input("Name", proposal, max_chars=widgets.LONGEST_NAME, width=260)
        add = st.button("Add to the comparison", type="primary", disabled=not changes)
    if add and widgets.save_variant(name, base, changes):
        st.rerun()


def _saved() -> None:
    variants = state.workspace().variants
    for number, variant in enumerate(list(variants.values())):
        changes = ", ".join(f"{path} = {value}" for path, value in variant.changes.items())
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{display.plain(variant.name)}**", width="content")
            st.caption(display.plain(f"{variant.base} with {changes or 'no changes'}"))
            st.button(
                "Remove",
                key=f"remove-{number}",
                icon=":material/delete:",
                type="tertiary",
                on_click=variants.pop,
                args=(variant.name, None),
            )


def _edited(method: Method, key: str) -> Method:
    """The choices of parts first, then the settings of whichever parts were chosen."""
    parts = _parts(method)
    if parts:
        for column, part in zip(st.columns(len(parts)), parts, strict=True):
            with column, st.container(border=True, height="stretch"):
                method = widgets.settings(method, key=key, only=[part])
    return widgets.settings(method, key=key, skip=parts, columns=4)


def _parts(method: Method) -> list[str]:
    """The settings that choose one of several parts, such as a pipeline's stages."""
    choices = [control.path for control in method.controls() if control.choices]
    return [path for path in choices if isinstance(getattr(method, path, ""), Settings | None)]


def _stages(method: Method) -> list[display.Box | list[display.Box]]:
    kinds = {control.path: str(control.value) for control in method.controls()}
    stages = [(kinds[part], part) for part in _parts(method) if kinds[part] != NO_PART]
    return ["Load", *stages, "Forecast"]


def _unused(name: str) -> str:
    taken = state.workspace().variants
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
    return next(option for option in (name, *numbered) if option not in taken)

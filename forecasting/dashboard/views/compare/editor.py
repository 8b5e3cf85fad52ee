"""Make variants without code: change a method's settings, or mix the papers' parts."""

import streamlit as st

from forecasting.core.settings import NO_PART, Settings
from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.widgets.variants import unused_variant_name
from forecasting.methods.contract import Method
from forecasting.methods.registry import METHODS
from forecasting.reports.style import FAMILY_COLOURS

EDIT, MIX = "Edit a method", "Mix a pipeline"
MIXING = "Put any of the papers' stages in front of any learner, and tune it with any optimiser."
PLAINEST_PIPELINE = "rf"


def show() -> None:
    _saved()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        mixing = widgets.choice("New variant", (EDIT, MIX), key="compare.new", buttons=True) == MIX
        base = PLAINEST_PIPELINE
        if not mixing:
            editable = [name for name, entry in METHODS.items() if any(entry.method.controls())]
            base = widgets.choice("Method", editable, key="compare.base", width=190)
    st.caption(display.plain(MIXING if mixing else METHODS[base].summary))
    diagram = st.container()
    method = _edited(METHODS[base].method, key="mix" if mixing else base)
    if stages := _stages(method):
        with diagram:
            display.flow(["Load", *stages, "Forecast"], colour=FAMILY_COLOURS[METHODS[base].family])
    changes = method.changes_from(METHODS[base].method)
    proposal = unused_variant_name("my mix" if mixing else f"my {base}")
    name = bar.text_input("Name", proposal, max_chars=widgets.LONGEST_NAME, width=190)
    add = bar.button("Add to the comparison", type="primary", disabled=not changes)
    if add and widgets.save_variant(name, base, changes):
        st.rerun()


def _saved() -> None:
    for number, variant in enumerate(state.study().own_variants):
        changes = ", ".join(f"{path} = {value}" for path, value in variant.changes.items())
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{display.plain(variant.name)}**", width="content")
            st.caption(
                display.plain(variant.missing or f"{variant.base} with {changes or 'no changes'}")
            )
            st.button(
                "Remove",
                key=f"remove-{number}",
                icon=":material/delete:",
                type="tertiary",
                on_click=_remove,
                args=[variant.name],
            )


def _remove(name: str) -> None:
    state.change_or_tell(lambda study: study.without_variant(name), f"Remove the variant {name}")


def _edited(method: Method, key: str) -> Method:
    """A column for each part, then the settings that belong to none."""
    parts = _parts(method)
    if parts:
        for column, part in zip(st.columns(len(parts)), parts, strict=True):
            with column, st.container(border=True, height="stretch"):
                if part not in _kinds(method):  # so it has no menu to name it
                    st.markdown(f"**{display.plain(part.capitalize())}**")
                method = widgets.settings(method, key=key, only=[part])
    return widgets.settings(method, key=key, skip=parts, columns=4)


def _parts(method: Method) -> list[str]:
    """The settings that hold settings, such as a pipeline's stages or a blend's members."""
    names = dict.fromkeys(control.path.partition(".")[0] for control in method.controls())
    return [name for name in names if isinstance(getattr(method, name), Settings | None)]


def _kinds(method: Method) -> dict[str, str]:
    """What is chosen for each part that may be one of several."""
    parts = _parts(method)
    return {c.path: str(c.value) for c in method.controls() if c.choices and c.path in parts}


def _stages(method: Method) -> list[display.Box]:
    """The chosen parts in order. An optimiser is no stage of its own: it tunes the last."""
    chosen = {part: kind for part, kind in _kinds(method).items() if kind != NO_PART}
    if "learner" not in chosen:  # a blend's members are not stages
        return []
    optimizer = chosen.pop("optimizer", None)
    stages: list[display.Box] = [(kind, part) for part, kind in chosen.items()]
    if optimizer:
        stages[-1] = (stages[-1][0], f"tuned by {optimizer}")
    return stages

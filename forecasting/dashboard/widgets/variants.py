"""Saving a page's settings as a named variant of a method."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.dashboard import state
from forecasting.dashboard.display import plain
from forecasting.methods.registry import METHODS, Variant
from forecasting.study.choosing import unused_name

LONGEST_NAME = 40


def use_in_forecast(bases: str | Sequence[str], changes: Mapping[str, Any], *, name: str) -> None:
    """A button that saves `changes` to a method as a named variant, which Compare then shows."""
    bases = [bases] if isinstance(bases, str) else bases
    with st.popover("Use in forecast", icon=":material/arrow_forward:", type="primary"):
        base = st.selectbox("Method", bases, disabled=len(bases) == 1)
        typed = st.text_input(
            "Name of the variant", unused_variant_name(name), max_chars=LONGEST_NAME
        )
        st.caption(plain(", ".join(f"{path} = {value}" for path, value in changes.items())))
        if st.button("Save variant", type="primary"):
            save_variant(typed, base, changes)
        if state.study().own_variants:
            label, icon = "See your variants in Compare", ":material/leaderboard:"
            st.page_link("pages/compare.py", label=label, icon=icon)


def unused_variant_name(name: str) -> str:
    return unused_name(name, [variant.name for variant in state.study().variants])


def save_variant(name: str, base: str, changes: Mapping[str, Any]) -> bool:
    """Keep a variant and add it to the comparison, or say what is wrong with it."""
    name = " ".join(name.split())
    try:
        if not name or name.lower() in (*METHODS, "all", "actual") or set(name) & set("=,"):
            raise SettingError("Give it a name of its own, without '=' or ','.")
        fewest = Variant(name, base, changes).method.changes_from(METHODS[base].method)
        variant = Variant(name, base, fewest)
        state.change(lambda study: study.with_new_variant(variant), f"Save the variant {name}")
    except LoadscopeError as error:
        st.error(plain(error))
        return False
    state.tell(f"Saved the variant “{name}”. Compare now shows it.")
    return True

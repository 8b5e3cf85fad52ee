"""A control for a value that is kept elsewhere, such as in the study."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def mirror(
    widget: Callable[..., Any],
    *args: Any,
    key: str,
    shown: Any,
    save: Callable[[Any], None],
    **options: Any,
) -> None:
    """Show `shown`, and call `save` with what the user changes it to.

    When the value changes elsewhere, the control is replaced. A request already on its way
    still carries the old control's value, which would otherwise be saved as the user's choice.
    """
    turn = st.session_state.get(f"{key} turn", 0)
    if st.session_state.get(f"{key} {turn}", shown) != shown:
        st.session_state[f"{key} turn"] = turn = turn + 1
    current = f"{key} {turn}"
    st.session_state[current] = shown
    with st.container(key=key, width=options.get("width", "stretch")):
        widget(*args, key=current, on_change=lambda: save(st.session_state[current]), **options)

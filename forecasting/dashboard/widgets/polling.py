"""A part of a page that runs again by the clock."""

from collections.abc import Callable
from functools import wraps

import streamlit as st

from forecasting.dashboard.widgets.controls import hold_controls

type Part[**Arguments] = Callable[Arguments, None]


def polling[**Arguments](seconds: float | None) -> Callable[[Part[Arguments]], Part[Arguments]]:
    """Use this in place of `st.fragment(run_every=...)`.

    Each poll carries every control's value as the browser then had it. If the server has just set
    one, as Reset does, Streamlit would take the old value for the user's newest choice.
    """

    def decorate(part: Part[Arguments]) -> Part[Arguments]:
        @wraps(part)
        def poll(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
            hold_controls()
            part(*args, **kwargs)

        return st.fragment(poll, run_every=seconds)

    return decorate

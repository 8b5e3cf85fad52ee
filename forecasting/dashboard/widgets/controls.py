"""Controls that live in the URL, survive a page switch and a refresh, and have a Reset.

A key is the name in the URL, and is shared by all pages: start it with the page, as `vmd.modes`.
Labels are Markdown; pass users' words through `display.plain`.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

import streamlit as st

from forecasting.dashboard import state


def slider[Option](
    label: str, low: Any, high: Any, default: Option, *, key: str, **options: Any
) -> Option:
    """A slider over numbers or dates; a pair as `default` makes it a range."""
    if low >= high:
        return default
    return _kept(st.slider, key, default, label, low, high, default, **options)


def steps[Option](
    label: str, values: Sequence[Option], default: Option, *, key: str, **options: Any
) -> Option:
    """A slider over a list of values."""
    if len(values) < 2:
        return default
    return _kept(st.select_slider, key, default, label, values, default, **options)


def send_on_release(key: str | None = None) -> None:
    """Keep one slider, or all on this page, from sending while dragged.

    For where each step would start a job, or be saved.
    """
    place = f".st-key-{key.replace('.', '-')}" if key else ":root"
    st.html(f"<style>{place} {{ --sliders: on-release; }}</style>")


def choice[Option](
    label: str,
    values: Sequence[Option],
    default: Option | None = None,
    *,
    key: str,
    buttons: bool = False,
    format_func: Callable[[Option], str] = str,
    **options: Any,
) -> Option:
    """One of several, from a menu or a row of `buttons`. The first is the default."""
    values = list(values)
    default = values[0] if default not in values else default
    if buttons:
        options |= {"default": default, "required": True, "format_func": format_func}
        return _kept(st.segmented_control, key, default, label, values, **options)
    index = values.index(default)
    return _kept(st.selectbox, key, default, label, values, index, format_func, **options)


def choices[Option](
    label: str, values: Sequence[Option], default: Sequence[Option], *, key: str, **options: Any
) -> list[Option]:
    """Any number of several."""
    return _kept(st.multiselect, key, list(default), label, list(values), list(default), **options)


def toggle(label: str, default: bool = False, *, key: str, **options: Any) -> bool:
    return _kept(st.toggle, key, default, label, default, **options)


def number[Option](label: str, default: Option, *, key: str, **options: Any) -> Option:
    value = _kept(st.number_input, key, default, label, value=default, **options)
    return value if value is None or math.isfinite(value) else default


def text(label: str, default: str, *, key: str, **options: Any) -> str:
    return _kept(st.text_input, key, default, label, default, **options)


def day(label: str, first: date, last: date, default: date, *, key: str, **options: Any) -> date:
    options = {"format": "YYYY-MM-DD"} | options
    return _kept(st.date_input, key, default, label, default, first, last, **options) or default


def tabs(labels: Sequence[str], *, key: str) -> str:
    """The chosen one of a row of views. Unlike `st.tabs`, the others cost nothing."""
    return choice("View", labels, key=key, buttons=True, label_visibility="collapsed")


@contextmanager
def popover_form(
    label: str, *, key: str, closes_on: Hashable, icon: str = ":material/edit:"
) -> Iterator[None]:
    """A form behind a button. It closes when `closes_on` changes, so give what the form saves."""
    with st.popover(label, icon=icon, key=f"{key}-{hash(closes_on)}"), st.form(key, border=False):
        yield


def reset() -> None:
    """A button that puts every control of this page back to its default."""
    defaults = _defaults()

    def restore() -> None:
        st.session_state.update(defaults)
        state.workspace().controls.pop(state.page(), None)

    st.button(
        "Reset", icon=":material/restart_alt:", on_click=restore, type="tertiary", key="reset"
    )


def _defaults() -> dict[str, Any]:
    return st.session_state.setdefault("defaults", {}).setdefault(state.page(), {})


def _kept(widget: Callable[..., Any], key: str, default: Any, /, *args: Any, **options: Any) -> Any:
    defaults = _defaults()
    before, defaults[key] = defaults.get(key, default), default
    if before != default and st.session_state.get(key) == before:
        st.session_state[key] = default  # an untouched control follows its default to new data
    value = widget(*args, key=key, bind="query-params", **options)
    moved = state.workspace().controls.setdefault(state.page(), {})
    if value == default:
        moved.pop(key, None)
    else:
        moved[key] = value
    return value

"""A form with a control for each field of a Settings."""

import math
from collections.abc import Collection
from typing import Any

import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.core.settings import Control, Settings, Value
from forecasting.core.text import with_unit
from forecasting.dashboard.display import plain
from forecasting.dashboard.widgets.controls import choice, number, slider, steps, text, toggle

ROUND_NUMBERS = (1, 1.5, 2, 3, 5, 7)


def settings[Form: Settings](
    base: Form,
    *,
    key: str,
    only: Collection[str] | None = None,
    skip: Collection[str] = (),
    columns: int = 1,
) -> Form:
    """A control for each of the settings, or for `only` some paths. Returns them as now set."""
    current, drawn = base, set[str]()
    place = (
        st.grid(columns, min_column_width=170, gap=("xsmall", "medium")) if columns > 1 else None
    )
    # Choosing a part changes which controls follow, so the list is read again after each.
    while control := next((c for c in current.controls() if c.path not in drawn), None):
        drawn.add(control.path)
        if _under(control.path, skip) or not (only is None or _under(control.path, only)):
            continue
        with place.container() if place else st.container():
            # A part's settings follow its choice, so their last word names them well enough.
            name = control.path.rpartition(".")[2]
            value = _control(control, name, f"{key}.{_path_with_kinds(current, control.path)}")
            try:
                current = (
                    current if value == control.value else current.changed({control.path: value})
                )
            except SettingError as error:
                st.caption(f":orange[{plain(error)} It stays at {plain(control.value)}.]")
    return current


def _control(control: Control, name: str, key: str) -> Value:
    spelt = name.replace("_", " ").replace("optimizer", "optimiser").capitalize()
    label = with_unit(control.label or spelt, control.unit)
    value, low, high = control.value, control.low, control.high
    common: dict[str, Any] = {"key": key, "help": control.help}
    if isinstance(value, bool):
        return toggle(label, value, **common)
    if control.choices:
        return choice(label, control.choices, value, **common)
    if isinstance(value, str):
        return text(label, value, **common)
    if low is None or high is None:
        return number(label, value, **common)
    if control.log and low > 0:
        values = _log_steps(low, high, value)
        return steps(label, values, value, format_func=lambda step: f"{step:g}", **common)
    if all(isinstance(bound, int) for bound in (low, high, value)):
        return slider(label, low, high, value, **common)
    step = 10.0 ** math.floor(math.log10((high - low) / 40))
    return slider(label, float(low), float(high), float(value), step=step, format="%g", **common)


def _log_steps(low: float, high: float, value: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = {float(f"{number}e{power}") for power in powers for number in ROUND_NUMBERS}
    values = {step for step in values if low < step < high} | {low, high, value}
    whole = all(isinstance(bound, int) for bound in (low, high, value))
    return sorted({int(step) for step in values} if whole else values)


def _under(path: str, roots: Collection[str]) -> bool:
    return any(path == root or path.startswith(f"{root}.") for root in roots)


def _path_with_kinds(form: Settings, path: str) -> str:
    """`tuner.population` as `tuner.bat.population`, so each part keeps its own values."""
    *parents, last = path.split(".")
    words: list[str] = []
    for name in parents:
        form = getattr(form, name)
        kind = getattr(form, "kind", name)
        words += [name] if kind == name else [name, kind]
    return ".".join([*words, last])

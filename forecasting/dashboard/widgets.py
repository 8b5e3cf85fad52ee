"""Controls that live in the URL, survive a page switch and a refresh, and have a Reset.

A key is the name in the URL, and is shared by all pages: start it with the page, as `vmd.modes`.
Labels are Markdown; pass users' words through `display.plain`.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import Any, TypeVar

import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.core.settings import Control, Settings, Value
from forecasting.core.text import with_unit
from forecasting.dashboard import state
from forecasting.dashboard.display import plain
from forecasting.data.dataset import DAY, Dataset
from forecasting.methods.registry import METHODS, Variant

LONGEST_NAME = 40
ROUND_NUMBERS = (1, 1.5, 2, 3, 5, 7)
WINDOW_LENGTHS = (3, 7, 14, 21, 28, 42, 56, 91, 182, 365, 730, 1096, 1461, 2192, 3653)

Option = TypeVar("Option")
Form = TypeVar("Form", bound=Settings)


def slider(label: str, low: Any, high: Any, default: Option, *, key: str, **options: Any) -> Option:
    """A slider over numbers or dates; a pair as `default` makes it a range."""
    if low >= high:
        return default
    return _kept(st.slider, key, default, label, low, high, default, **options)


def steps(
    label: str, values: Sequence[Option], default: Option, *, key: str, **options: Any
) -> Option:
    """A slider over a list of values."""
    if len(values) < 2:
        return default
    return _kept(st.select_slider, key, default, label, values, default, **options)


def choice(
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


def choices(
    label: str, values: Sequence[Option], default: Sequence[Option], *, key: str, **options: Any
) -> list[Option]:
    """Any number of several."""
    return _kept(st.multiselect, key, list(default), label, list(values), list(default), **options)


def toggle(label: str, default: bool = False, *, key: str, **options: Any) -> bool:
    return _kept(st.toggle, key, default, label, default, **options)


def number(label: str, default: Option, *, key: str, **options: Any) -> Option:
    value = _kept(st.number_input, key, default, label, value=default, **options)
    return value if value is None or math.isfinite(value) else default


def day(label: str, first: date, last: date, default: date, *, key: str, **options: Any) -> date:
    options = {"format": "YYYY-MM-DD"} | options
    return _kept(st.date_input, key, default, label, default, first, last, **options) or default


def tabs(labels: Sequence[str], *, key: str) -> str:
    """The chosen one of a row of views. Unlike `st.tabs`, the others cost nothing."""
    return choice("View", labels, key=key, buttons=True, label_visibility="collapsed")


def settings(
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


def window(
    data: Dataset, *, key: str, days: int = 28, least: int = 7, most: int | None = None
) -> range:
    """The numbers of the days to explore. At first they end just before the test period."""
    whole_days = max(data.end // data.slots, 1)
    test_day = max(state.first_test_day(data), min(least, whole_days))
    longest = min(most or whole_days, whole_days)
    days = min(days, longest, test_day)
    lengths = sorted({days, longest, *(n for n in WINDOW_LENGTHS if least <= n <= longest)})
    days = steps("Window (days)", lengths, days, key=f"{key}.days")
    first, last, usual = (
        data.first_day + (n - 1) * DAY for n in (min(least, whole_days), whole_days, test_day)
    )
    until = slider("Ending on", first, last, usual, key=f"{key}.until", format="D MMM YYYY")
    stop = (until - data.first_day).days + 1
    chosen = range(max(stop - days, 0), stop)
    start = f"From {data.first_day + chosen.start * DAY:%d %b %Y}"
    if stop > test_day:
        st.caption(f"{start}. :orange[Tuning by eye on test days flatters later scores.]")
    else:
        st.caption(f"{start}, before the test days")
    return chosen


def reset() -> None:
    """A button that puts every control of this page back to its default."""
    defaults = _defaults()

    def restore() -> None:
        st.session_state.update(defaults)
        state.workspace().controls.pop(state.page(), None)

    st.button(
        "Reset", icon=":material/restart_alt:", on_click=restore, type="tertiary", key="reset"
    )


def use_in_forecast(bases: str | Sequence[str], changes: Mapping[str, Any], *, name: str) -> None:
    """A button that saves `changes` to a method as a named variant, which Compare then shows."""
    bases = [bases] if isinstance(bases, str) else bases
    with st.popover("Use in forecast", icon=":material/arrow_forward:", type="primary"):
        base = st.selectbox("Method", bases, disabled=len(bases) == 1)
        typed = st.text_input("Name of the variant", name, max_chars=LONGEST_NAME)
        st.caption(plain(", ".join(f"{path} = {value}" for path, value in changes.items())))
        if st.button("Save variant", type="primary") and save_variant(typed, base, changes):
            st.page_link(
                "pages/compare.py", label="Saved. See it in Compare", icon=":material/check:"
            )


def save_variant(name: str, base: str, changes: Mapping[str, Any]) -> bool:
    """Keep a variant and add it to the comparison, or say what is wrong with it."""
    name = " ".join(name.split())
    try:
        if not name or name.lower() in (*METHODS, "all", "actual") or set(name) & set("=,"):
            raise SettingError("Give it a name of its own, without '=' or ','.")
        fewest = Variant(name, base, changes).method.changes_from(METHODS[base].method)
    except SettingError as error:
        st.error(plain(error))
        return False
    state.workspace().variants[name] = Variant(name, base, fewest)
    return True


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


def _control(control: Control, name: str, key: str) -> Value:
    label = with_unit(
        name.replace("_", " ").replace("optimizer", "optimiser").capitalize(), control.unit
    )
    value, low, high = control.value, control.low, control.high
    common: dict[str, Any] = {"key": key, "help": control.help}
    if isinstance(value, bool):
        return toggle(label, value, **common)
    if control.choices:
        return choice(label, control.choices, value, **common)
    if isinstance(value, str):
        return _kept(st.text_input, key, value, label, value, help=control.help)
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

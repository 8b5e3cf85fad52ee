"""The study's own choices as controls. Each is saved as soon as it moves."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.core.text import with_unit
from forecasting.dashboard import state, widgets
from forecasting.dashboard.display import plain
from forecasting.data.dataset import DAY
from forecasting.methods.registry import METHODS, Variant
from forecasting.methods.schedule import horizon_steps
from forecasting.outlook.coverage import cover, known_ahead
from forecasting.outlook.request import last_whole_day
from forecasting.outlook.risk import recent_peak
from forecasting.outlook.weather_error import TYPICAL_ERROR
from forecasting.study.study import Study

LATEST, PAST = "Latest data", "A past day"
END_OF_DATA = "End of the data"


def variants(study: Study) -> dict[str, Variant]:
    usable = [name for name, entry in METHODS.items() if not entry.method.missing_extra()]
    return {name: Variant(name, name) for name in usable} | {v.name: v for v in study.variants}


def _with_issue_time(study: Study, typed: str) -> Study:
    return study.with_request({"issue_time": None if typed == END_OF_DATA else typed})


def _with_weather_error(study: Study, allowed: object) -> Study:
    return study.with_request({"weather_error": TYPICAL_ERROR * (str(allowed).lower() == "true")})


# By each control's name in an address: what a value does to a study, and what that is called.
CHANGES: Mapping[str, tuple[Callable[[Study, Any], Study], str]] = {
    "outlook.method": (lambda s, name: s.with_method(variants(s)[name]), "Choose the method"),
    "outlook.horizon": (lambda s, typed: s.with_request({"horizon": typed}), "Set the horizon"),
    "outlook.issued": (_with_issue_time, "Set the time of issue"),
    "outlook.weather_error": (_with_weather_error, "Set the weather error"),
    "outlook.limit": (lambda s, n: s.with_limit(None if n is None else float(n)), "Set the limit"),
    "outlook.floor": (lambda s, n: s.with_floor(None if n is None else float(n)), "Set the floor"),
}


def as_linked() -> Study:
    """The open study with any choices that the address gives. Following a link saves nothing."""
    study = state.study()
    for key in CHANGES.keys() & st.query_params.keys():
        with suppress(LoadscopeError, LookupError, ValueError):
            study = CHANGES[key][0](study, st.query_params[key])
    return study


def method(study: Study) -> None:
    _saved(st.selectbox, "outlook.method", study.variant.name, "Method", list(variants(study)))


def on_day(study: Study, *, with_weather: bool = False) -> Study:
    """With the day to replay, if one is chosen. That is only a look, and is never saved.

    A page that is about the weather opens on a past day if the data hold no forecast of it.
    """
    data = study.data
    lacking = with_weather and known_ahead(data) and list(cover(data, data.end, data.slots)) == [()]
    usual, key = (PAST, "what_if.from") if lacking else (LATEST, "outlook.from")
    day: date | None = None
    if widgets.choice("Forecast", [LATEST, PAST], usual, key=key, buttons=True) == PAST:
        last = last_whole_day(data)
        day = widgets.day("Day", min(data.first_day + DAY, last), last, last, key="outlook.day")
        if lacking:
            st.caption("The data hold no forecast of tomorrow's weather to change.")
    return replace(study, request=study.request.changed({"day": day}))


def request(study: Study) -> None:
    data, usual = study.data, study.request
    own = horizon_steps(usual.horizon, data.step) / data.slots
    horizons = {f"{days}d": days for days in range(1, 8) if days != own} | {usual.horizon: own}
    widgets.send_on_release("outlook.horizon")
    _saved(
        st.select_slider,
        "outlook.horizon",
        usual.horizon,
        "Days ahead",
        sorted(horizons, key=horizons.__getitem__),
        format_func=lambda name: f"{horizons[name]:g}" if horizons[name] % 1 == 0 else name,
        help="Whole days, after the rest of today.",
    )
    issued = usual.issue_time or END_OF_DATA
    hours = [f"{hour:02}:00" for hour in range(24)] if data.slots > 1 else []
    _saved(
        st.selectbox,
        "outlook.issued",
        issued,
        "Issued at",
        [END_OF_DATA, *sorted({issued, *hours} - {END_OF_DATA})],
        help="Load after this time is not used. A past day is then issued the day before.",
    )
    _saved(
        st.toggle,
        "outlook.weather_error",
        usual.weather_error > 0,
        "Allow for weather error",
        help="Widens bands and risks by a typical error of the weather forecast.",
    )


def bounds(study: Study) -> None:
    peak = recent_peak(study.data)
    on_limit = f"A load that must not be exceeded. Last week's peak was about {peak:,g}."
    on_floor = "A load not to fall below. For net load, 0 gives the risk of reverse flow."
    for name, load, text in (("limit", study.limit, on_limit), ("floor", study.floor, on_floor)):
        _saved(
            st.number_input,
            f"outlook.{name}",
            load,
            plain(with_unit(name.title(), study.data.unit)),
            value=None,
            placeholder="None",
            step=float(f"{abs(peak) / 50 or 1:.0e}"),
            format="%.10g",
            help=text,
        )


def _saved(widget: Callable[..., Any], key: str, shown: Any, /, *args: Any, **options: Any) -> None:
    def save(value: Any) -> None:
        how, action = CHANGES[key]
        st.query_params.pop(key, None)
        state.change_or_tell(lambda study: how(study, value), action)

    widgets.mirror(widget, *args, key=key, shown=shown, save=save, **options)

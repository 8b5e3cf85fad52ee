"""Long work from a page: it runs in a worker process while the page shows its progress."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit import runtime

from forecasting.core.pool import Pool
from forecasting.dashboard import display, live_chart, state
from forecasting.dashboard.cache import RESULTS, fingerprint
from forecasting.dashboard.jobs.scheduler import Holder, Scheduler, Work

POLL_SECONDS = 0.5
FEW_JOBS = 2  # with more to go, polls are rarer: each takes the browser a tenth of a second
MOST_LANES = 8  # each worker holds its own copy of torch

Draw = Callable[[Any], go.Figure | None]


@dataclass
class Outcomes[Result]:
    """By name, in the order asked for."""

    results: dict[str, Result] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)  # waiting, running or cancelled
    unfinished: dict[str, Work] = field(default_factory=dict)  # for a page that watches them itself


def run[Result](
    slot: str, function: Callable[..., Result], *args: Any, label: str, draw: Draw | None = None
) -> Result | None:
    """The result of `function(*args, progress=...)`, or None until there is one.

    Meanwhile this place shows a progress bar, a Cancel button and the figure that `draw` makes
    of the latest partial result; or the error. A new job in the same slot replaces the old one.
    """
    outcomes = run_all(slot, {label: partial(function, *args)}, draw=draw)
    if label in outcomes.errors:
        st.error(display.plain(outcomes.errors[label]), icon=":material/error:")
    return outcomes.results.get(label)


def run_all[Result](
    slot: str, calls: Mapping[str, Callable[..., Result]], *, draw: Draw | None = None
) -> Outcomes[Result]:
    """Run several `call(progress=...)` under one progress bar. The page reruns as each one ends."""
    keys = {name: fingerprint(call) for name, call in calls.items()}
    cancelled = state.workspace().cancelled.setdefault(slot, set())
    cancelled &= set(keys.values())
    for key in list(cancelled):
        if shared_scheduler().finished(key):
            cancelled.remove(key)
    wanted = {keys[name]: call for name, call in calls.items() if keys[name] not in cancelled}
    held = shared_scheduler().hold(Holder(state.user(), state.session(), slot), wanted)
    works = {name: held[key] for name, key in keys.items() if key in held}

    outcomes: Outcomes[Result] = Outcomes()
    for name in calls:
        if name not in works or not works[name].done:
            outcomes.pending.append(name)
        elif error := works[name].error:
            outcomes.errors[name] = error
        else:
            outcomes.results[name] = works[name].result
    outcomes.unfinished = unfinished = {
        name: works[name] for name in outcomes.pending if name in works
    }
    # Always one element, or what follows would be drawn afresh when the bar comes and goes.
    with st.empty():
        if unfinished:
            with st.container(key=f"running-{slot}"):
                every = POLL_SECONDS if len(unfinished) <= FEW_JOBS else 2 * POLL_SECONDS
                st.fragment(_watch, run_every=every)(slot, unfinished, len(works), draw)
        elif cancelled or outcomes.errors:
            _offer_again(slot, cancelled, [works[name] for name in outcomes.errors])
    return outcomes


@st.cache_resource(show_spinner=False)
def shared_scheduler() -> Scheduler:
    lanes = min(Pool().workers, MOST_LANES)
    made = Scheduler(Pool(lanes + 1), RESULTS, _connected)
    threading.Thread(target=made.run_forever, name="scheduler", daemon=True).start()
    return made


def _connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def _watch(slot: str, unfinished: dict[str, Work], total: int, draw: Draw | None) -> None:
    keys, cancelled = {work.key for work in unfinished.values()}, state.workspace().cancelled[slot]
    if keys & cancelled or any(work.done for work in unfinished.values()):
        st.rerun()
    running = {name: work.status for name, work in unfinished.items() if work.job}
    finished = total - len(unfinished)
    fraction = (finished + sum(status.fraction for status in running.values())) / total
    parts = [
        name if status.message in name else f"{name}: {status.message}"
        for name, status in running.items()
    ]
    parts = parts or [f"{next(iter(unfinished))}: waiting for a free worker"]
    text = " · ".join([f"{finished} of {total} done", *parts] if total > 1 else parts)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(min(max(fraction, 0.0), 1.0), display.plain(text))
        # A callback runs even if a job ends just then, and the page is drawn afresh.
        icon = ":material/stop_circle:"
        st.button("Cancel", key=f"cancel-{slot}", icon=icon, on_click=cancelled.update, args=[keys])
    so_far = next((p.partial for p in running.values() if p.partial is not None), None)
    if draw and so_far is not None and (figure := draw(so_far)):
        live_chart.plot(figure, key=f"so-far-{slot}", alt="The result so far")


def _offer_again(slot: str, cancelled: set[str], failed: list[Work]) -> None:
    def again() -> None:
        cancelled.clear()
        for work in failed:
            shared_scheduler().forget(work)

    label = "Cancelled. Run again" if cancelled else "Try again"
    st.button(label, key=f"again-{slot}", icon=":material/replay:", on_click=again)

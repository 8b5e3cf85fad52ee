"""The study behind the operator's pages. Every dataset has one, saved or not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from forecasting.dashboard import display, jobs, state
from forecasting.dashboard.cache import fingerprint
from forecasting.data.samples import SAMPLES
from forecasting.methods.registry import METHODS, Variant
from forecasting.outlook.outlook import Outlook, Request, outlook
from forecasting.study.study import Study

KEPT_STUDIES = 4  # so that neither a wrong file nor a look at a sample loses the one in hand
KEPT_QUESTIONS = 32
CONTROLS = ("outlook.", "what_if.")


def study() -> Study:
    """The study of the data in use."""
    workspace, data = state.workspace(), state.dataset()
    if data.digest not in studies():
        options = SAMPLES[workspace.sample].options if workspace.sample else workspace.options
        keep(Study(data, options))
    return studies()[data.digest]


def studies() -> dict[str, Study]:
    """By the digest of their data, oldest first."""
    return state.workspace().study or {}


def keep(changed: Study) -> None:
    others = {digest: kept for digest, kept in studies().items() if digest != changed.data.digest}
    while len(others) >= KEPT_STUDIES:
        del others[min(others, key=lambda digest: others[digest].data.name not in _sample_names())]
    state.workspace().study = others | {changed.data.digest: changed}


def whole_study() -> Study:
    """The study with all that the pages hold for it: choices, variants, scenarios, comparison."""
    workspace, whole = state.workspace(), study()
    first, request, limit = workspace.results.get("choices", {}).get(
        whole.data.digest, (whole.variant, whole.request, whole.limit)
    )
    whole = whole.with_variants(list(workspace.variants.values())).with_variants([first])
    whole = replace(whole, request=request, limit=limit, scenarios=(*workspace.scenarios.values(),))
    compared = workspace.results.get("backtest")
    if compared and compared.data.digest == whole.data.digest:
        whole = whole.with_backtest(compared)
    return whole


def note_choices(variant: Variant, request: Request, limit: float | None) -> None:
    chosen = (variant, request.changed({"day": None}), limit)
    state.workspace().results["choices"] = {state.dataset().digest: chosen}


def work_on(changed: Study) -> None:
    """Make a study's data the data of every page."""
    workspace = state.workspace()
    keep(changed)
    workspace.use(changed.data)
    workspace.files, workspace.options = (), changed.options


def open_study(opened: Study) -> None:
    """Take up a study with its own choices. Call it from a callback: it resets the controls."""
    workspace = state.workspace()
    keep(whole_study())
    work_on(opened)
    # An earlier study's own `auto` must not stand in for this one's.
    own = {name: variant for name, variant in workspace.variants.items() if name not in METHODS}
    workspace.variants = own | {v.name: v for v in opened.variants if v != Variant(v.base, v.base)}
    workspace.scenarios = {scenario.name: scenario for scenario in opened.scenarios}
    workspace.results.pop("choices", None)
    for page in ("outlook", "what_if"):
        workspace.controls.pop(page, None)
    for key in [key for key in st.session_state if str(key).startswith(CONTROLS)]:
        del st.session_state[key]


def variants() -> dict[str, Variant]:
    usable = [name for name, entry in METHODS.items() if not entry.method.missing_extra()]
    usable += [variant.base for variant in study().variants]
    return {name: Variant(name, name) for name in usable} | state.workspace().variants


def outlooks(slot: str, chosen: Sequence[Variant], request: Request) -> list[Outlook]:
    """Those that are ready; this place shows the progress or the failure of the rest."""
    current, calls = study(), {}
    # A question keeps the memories it was first asked with, or each answer would start a new job.
    asked: dict[str, Any] = state.workspace().results.setdefault("asked", {})
    for variant in chosen:
        question = fingerprint((current.data, variant, request))
        asked[question] = memories = asked.pop(question, current.memories)
        calls[variant.name] = partial(outlook, current.data, variant, request, memories)
    while len(asked) > KEPT_QUESTIONS:
        del asked[next(iter(asked))]
    outcomes = jobs.run_all(slot, calls)
    with st.container():
        for name, error in outcomes.errors.items():
            st.warning(display.plain(f"{name}: {error}"), icon=":material/info:")
    return list(outcomes.results.values())


def _sample_names() -> set[str]:
    return {sample.title for sample in SAMPLES.values()}

"""Compare opens on the study's last comparison, and keeps each one that finishes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import display, state
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import METHODS, Variant
from forecasting.methods.schedule import horizon_steps, issue_slot
from forecasting.study.comparison import Comparison


def resume(horizons: Iterable[str]) -> None:
    """Set the controls as they were, once for each study. An address that sets one is followed."""
    before, st.session_state["compared"] = st.session_state.get("compared"), state.study_id()
    kept = state.study().comparison
    if kept and before != state.study_id():
        linked = st.query_params.keys() if before is None else ()
        positions = _positions(kept, horizons)
        st.session_state.update({k: v for k, v in positions.items() if k not in linked})


def methods() -> dict[str, Variant]:
    """What can be chosen: each method, and any that was compared and cannot run here."""
    study = state.study()
    compared = study.comparison.variants if study.comparison else ()
    absent = {v.name: v for v in compared if v.missing and v not in study.own_variants}
    return {name: Variant(name, name) for name in METHODS} | absent


def tell_of_missing(backtest: Backtest, variants: Sequence[Variant]) -> None:
    """One that has no kept results for these days is among the failures, which say why."""
    shown = {result.name for result in backtest.finished}
    for variant in variants:
        if variant.name in shown and (why := variant.missing):
            text = f"{variant.name} cannot run here, so its results are the study's own. {why}"
            st.warning(display.plain(text), icon=":material/info:")


def days() -> int | None:
    kept = state.study().comparison
    return (
        (kept.plan.stop - kept.plan.start).days + 1
        if kept and kept.plan.stop and kept.plan.start
        else None
    )


def keep(backtest: Backtest, variants: Sequence[Variant]) -> None:
    """Looking at a sample makes no copy, and a comparison is no step to undo."""
    if state.sample() or not backtest.finished:
        return
    if not {variant.name for variant in variants} <= {result.name for result in backtest.results}:
        return
    new, kept = Comparison.of(backtest, variants), state.study().comparison
    if kept and _would_lose(kept, backtest, variants):
        return
    if not (kept and kept.repeats(new)):
        with suppress(LoadscopeError):  # a study that is read-only can still be compared
            state.change(lambda study: replace(study, comparison=new), None)


def _would_lose(kept: Comparison, backtest: Backtest, variants: Sequence[Variant]) -> bool:
    """Results that cannot be made again stay, until their method is taken off the page."""
    had = {result.name for result in kept.results if not result.error}
    return any(v.name in had and v.name in backtest.failures and v.missing for v in variants)


def _positions(kept: Comparison, horizons: Iterable[str]) -> dict[str, Any]:
    data, plan, offered = state.dataset(), kept.plan, methods()
    steps, slot = horizon_steps(plan.horizon, data.step), issue_slot(plan.issue_time, data.step)
    positions = {
        "compare.methods": [v.name for v in kept.variants if v.name in offered],
        "compare.days": days(),
        "compare.horizon": next(
            (h for h in horizons if horizon_steps(h, data.step) == steps), "24h"
        ),
        "compare.issued": (slot or 0) * 24 // data.slots,
    }
    # Once there are newer days, those are the ones to test.
    return positions | ({"compare.to": plan.stop} if kept.digest == data.digest else {})

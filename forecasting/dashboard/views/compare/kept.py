"""Compare opens on the study's last comparison, and keeps each one that finishes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import state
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
    if not (kept and kept.repeats(new)):
        with suppress(LoadscopeError):  # a study that is read-only can still be compared
            state.change(lambda study: replace(study, comparison=new), None)


def _positions(kept: Comparison, horizons: Iterable[str]) -> dict[str, Any]:
    data, plan = state.dataset(), kept.plan
    steps, slot = horizon_steps(plan.horizon, data.step), issue_slot(plan.issue_time, data.step)
    positions = {
        "compare.methods": [variant.name for variant in kept.variants if variant.name in METHODS],
        "compare.days": days(),
        "compare.horizon": next(
            (h for h in horizons if horizon_steps(h, data.step) == steps), "24h"
        ),
        "compare.issued": (slot or 0) * 24 // data.slots,
    }
    # Once there are newer days, those are the ones to test.
    return positions | ({"compare.to": plan.stop} if kept.digest == data.digest else {})

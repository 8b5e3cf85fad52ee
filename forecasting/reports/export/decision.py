"""A decision as one HTML file, laid out for paper."""

from collections.abc import Iterator, Sequence

import pandas as pd

from forecasting.core.text import decimals
from forecasting.evaluation.decision import Decision
from forecasting.methods.registry import Variant
from forecasting.reports.export.templating import render
from forecasting.reports.forecast import decision as parts

USUAL_TITLE = "Should the load forecast be replaced?"


def decision_report(decision: Decision, title: str = "", variants: Sequence[Variant] = ()) -> str:
    """`variants` tell which of the methods' settings were changed."""
    rows = [(name, str(value)) for name, value in _facts(decision, variants) if value]
    return render(
        "decision.html",
        title=title.strip() or USUAL_TITLE,
        decision=decision,
        parts=parts,
        places=decimals(min(decision.standings.MAE) or decision.accuracy.incumbent),
        facts=pd.DataFrame(rows, columns=["Item", "Value"]),
    )


def _facts(decision: Decision, variants: Sequence[Variant]) -> Iterator[tuple[str, object]]:
    backtest, data = decision.backtest, decision.backtest.data
    last = data.time(data.end - 1)
    yield "Data", data.name
    yield "Load", f"{data.first_day:%d %b %Y} to {last:%d %b %Y}, every {1440 // data.slots} min"
    yield "Time zone", data.timezone
    yield "Holidays", f"{len(data.calendar.holidays) or 'none'} known"
    yield "Forecasts issued", parts.issued(decision)
    yield "Horizon", backtest.plan.horizon
    yield (
        "Random seed" + "s" * (len(decision.runs) > 1),
        ", ".join(str(run.plan.seed) for run in decision.runs),
    )
    for result in backtest.finished:
        yield result.name, result.trained_on
    for variant in (variant for variant in variants if not variant.is_plain):
        changes = (f"{path}={value}" for path, value in variant.changes.items())
        yield f"{variant.name}, settings", ", ".join([variant.base, *changes])
    yield "Digest of the data", data.digest

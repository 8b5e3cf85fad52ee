"""What a run leaves behind, so that the next morning's run need not start from nothing."""

import hashlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from forecasting.data.dataset import Dataset
from forecasting.methods.bands import Record
from forecasting.methods.contract import Context, Plain
from forecasting.methods.registry import Variant
from forecasting.methods.run import Run, run_method
from forecasting.methods.schedule import Schedule

RETUNE_DAYS = 90


@dataclass(frozen=True, eq=False)
class WarmStart:
    key: str  # the method, schedule and columns that it is good for
    tuned_at: int
    tuned: Plain
    record: Record

    @property
    def origin(self) -> int:
        return self.record.issued[-1].origin


def run_to(
    origin: int,
    variant: Variant,
    data: Dataset,
    schedule: Schedule,
    context: Context,
    memories: Sequence[WarmStart] = (),
) -> tuple[Run, WarmStart]:
    """Advance a method to `origin`, from the latest memory that fits and is not from later."""
    key = _key(variant, data, schedule, origin, context.seed)
    fitting = [
        memory
        for memory in memories
        if memory.key == key
        and memory.origin <= origin < memory.tuned_at + RETUNE_DAYS * data.slots
    ]

    def advance(first: int, tuned: Plain, record: Record | None) -> Run:
        lent = replace(context, tuned=tuned)
        return deque(run_method(variant.method, data, schedule, first, origin, lent, record), 1)[0]

    if memory := max(reversed(fitting), key=lambda memory: memory.origin, default=None):
        # Forecasts that were still open are made again, as by now their weather may be observed.
        # The record then holds the method's own errors, and the weather's are not counted twice.
        issued = memory.record.issued
        closed = tuple(item for item in issued if item.origin + schedule.horizon <= memory.origin)
        with suppress(LookupError, TypeError, ValueError):  # another release's values may not fit
            run = advance(issued[len(closed)].origin, memory.tuned, Record(closed))
            return run, WarmStart(key, memory.tuned_at, run.model.tuned, run.record)
    run = advance(origin, {}, None)
    return run, WarmStart(key, origin, run.model.tuned, run.record)


def _key(variant: Variant, data: Dataset, schedule: Schedule, origin: int, seed: int) -> str:
    described = (
        (variant.base, variant.method.model_dump_json(), seed),
        (schedule.horizon, schedule.stride, origin % schedule.stride),
        (data.first_day, data.step, data.unit, data.excluded),
        [(name, f.known_ahead, f.kind, f.unit) for name, f in data.factors.items()],
    )
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]

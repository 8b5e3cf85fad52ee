"""What a run leaves behind, so that the next morning's run need not start from nothing."""

import hashlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from forecasting.data.dataset import Dataset
from forecasting.methods.bands import Record
from forecasting.methods.contract import Context, Plain
from forecasting.methods.registry import Variant
from forecasting.methods.run import Run, run_method
from forecasting.methods.schedule import Schedule

RETUNE_DAYS = 90


@dataclass(frozen=True, eq=False)
class Memory:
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
    memories: Sequence[Memory] = (),
) -> tuple[Run, Memory]:
    """Advance a method to `origin`, from the latest memory that fits and is not from later."""
    key = _key(variant, data, schedule, origin, context.seed)
    fitting = [
        memory
        for memory in memories
        if memory.key == key
        and memory.origin <= origin < memory.tuned_at + RETUNE_DAYS * data.slots
    ]
    first, record, tuned_at = origin, None, origin
    if memory := max(reversed(fitting), key=lambda memory: memory.origin, default=None):
        # Its last forecast is made again: by now the weather may have been observed.
        first, record, tuned_at = memory.origin, Record(memory.record.issued[:-1]), memory.tuned_at
        context = replace(context, tuned=memory.tuned)
    (run,) = deque(run_method(variant.method, data, schedule, first, origin, context, record), 1)
    return run, Memory(key, tuned_at, run.model.tuned, run.record)


def _key(variant: Variant, data: Dataset, schedule: Schedule, origin: int, seed: int) -> str:
    described = (
        (variant.base, variant.method.model_dump_json(), seed),
        (schedule.horizon, schedule.stride, origin % schedule.stride),
        (data.first_day, data.step, data.unit, data.excluded),
        [(name, f.known_ahead, f.kind, f.unit) for name, f in data.factors.items()],
    )
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]

"""What a run leaves behind, so that the next morning's run need not start from nothing."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from forecasting.data.dataset import Dataset
from forecasting.methods.contract import Context, Plain
from forecasting.methods.record import Record
from forecasting.methods.registry import Variant
from forecasting.methods.run import Run, run_method
from forecasting.methods.schedule import Schedule

RETUNE_DAYS = 90
REVISED_DAYS = 7  # observed weather takes the place of its forecast for this long
KEPT_KEYS = 12


@dataclass(frozen=True, eq=False)
class WarmStart:
    key: str  # the method, schedule and columns that it is good for
    basis: str  # the data that it was made from
    tuned_at: int
    tuned: Plain
    record: Record

    @property
    def origin(self) -> int:
        return self.record.issued[-1].origin


def latest_before(origin: int, starts: Iterable[WarmStart]) -> tuple[WarmStart, ...]:
    """One for each key. A run never starts from its own, so running it twice gives the same."""
    by_age = sorted(starts, key=lambda start: (start.origin, start.key))
    return tuple({start.key: start for start in by_age if start.origin < origin}.values())


def kept_with(starts: Iterable[WarmStart], fresh: Sequence[WarmStart]) -> tuple[WarmStart, ...]:
    """Each fresh one with the one before it, and those of the other keys that were used last."""
    by_key: dict[str, list[WarmStart]] = defaultdict(list)
    for start in sorted(starts, key=lambda start: start.origin):
        by_key[start.key].append(start)
    for start in fresh:
        by_key[start.key] = [*latest_before(start.origin, by_key[start.key]), start]
    recent = sorted(by_key.values(), key=lambda own: own[-1].origin)[-KEPT_KEYS:]
    return tuple(start for own in recent for start in own)


def run_to(
    origin: int,
    variant: Variant,
    data: Dataset,
    schedule: Schedule,
    context: Context,
    starts: Iterable[WarmStart] = (),
) -> tuple[Run, WarmStart]:
    """Advance a method to `origin`, from an earlier warm start if one still holds."""
    key = _key(variant, data, schedule, origin, context.seed)

    def advance(
        first: int, start: WarmStart | None, record: Record | None
    ) -> tuple[Run, WarmStart]:
        lent = replace(context, tuned=start.tuned) if start else context
        run = deque(run_method(variant.method, data, schedule, first, origin, lent, record), 1)[0]
        tuned_at = start.tuned_at if start else origin
        return run, WarmStart(key, basis_of(data, origin), tuned_at, run.model.tuned, run.record)

    for start in latest_before(origin, (start for start in starts if start.key == key)):
        is_recent = origin < start.tuned_at + RETUNE_DAYS * data.slots
        if is_recent and start.basis == basis_of(data, start.origin):
            # Forecasts that were still open are made again, as by now their weather may be
            # observed. The record then holds the method's own errors, and not the weather's.
            issued = start.record.issued
            closed = [item for item in issued if item.origin + schedule.horizon <= start.origin]
            with suppress(LookupError, TypeError, ValueError):  # another release's may not fit
                return advance(issued[len(closed)].origin, start, Record(tuple(closed)))
    return advance(origin, None, None)


def basis_of(data: Dataset, origin: int) -> str:
    """Identifies the past of an origin. If that is revised, old errors say nothing of new ones."""
    days, settled = data.dates[: origin // data.slots], origin - REVISED_DAYS * data.slots
    columns = [data.load[:origin], data.calendar.is_holiday(days), data.calendar.is_day_off(days)]
    columns += [factor.values[: max(settled, 0)] for factor in data.factors.values()]
    issues = [i.at for own in data.archives.values() for i in own if i.at < data.time(origin)]
    digest = hashlib.sha256(repr(issues).encode())
    for values in columns:
        digest.update(np.nan_to_num(values.astype(float), nan=np.inf).data)
    return digest.hexdigest()[:16]


def _key(variant: Variant, data: Dataset, schedule: Schedule, origin: int, seed: int) -> str:
    described = (
        (variant.base, variant.method.model_dump_json(), seed),
        (schedule.horizon, schedule.stride, origin % schedule.stride),
        (data.first_day, data.step, data.unit, data.excluded),
        [(name, f.known_ahead, f.kind, f.unit) for name, f in data.factors.items()],
    )
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]

"""A study: data, choices, scenarios and results, kept in one file from morning to morning."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.backends import Backend
from forecasting.core.errors import DataError, LoadscopeError, explain
from forecasting.core.files import write_atomically
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.reading import ReadOptions, Sources
from forecasting.evaluation.backtest import Backtest, MethodResult
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import DEFAULT, Variant
from forecasting.outlook.outlook import Outlook, Request, outlook
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart
from forecasting.study import study_file, track_record
from forecasting.study.new_rows import Addition, add_rows
from forecasting.study.track_record import IssuedForecast

KEPT_MEMORIES = 12


@dataclass(frozen=True, eq=False)
class Study:
    """Immutable: each `with_` method returns a new study, which `save` then keeps."""

    data: Dataset
    options: ReadOptions = field(default_factory=ReadOptions)
    variants: tuple[Variant, ...] = ()  # the first is the one that it forecasts with
    request: Request = field(default_factory=Request)
    limit: float | None = None
    scenarios: tuple[Scenario, ...] = ()
    plan: Plan | None = None
    results: tuple[MethodResult, ...] = ()  # of the backtest on that plan
    bulletins: tuple[IssuedForecast, ...] = ()
    memories: tuple[WarmStart, ...] = ()

    @classmethod
    def open(cls, path: str | Path) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes(), Path(path).name)
        except OSError as error:
            raise DataError(f"Cannot read {path}: {error.strerror}.") from None

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        return cls(**study_file.unpack(content, name))

    def save(self, path: str | Path) -> None:
        write_atomically(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        return study_file.pack(self)

    @property
    def variant(self) -> Variant:
        return self.variants[0] if self.variants else Variant(DEFAULT, DEFAULT)

    @property
    def backtest(self) -> Backtest | None:
        return Backtest(self.data, self.plan, self.results) if self.plan else None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """How the forecasts that it issued turned out, day by day."""
        return track_record.scores(self.data, self.bulletins)

    def outlook(
        self,
        variant: Variant | None = None,
        request: Request | None = None,
        *,
        progress: Progress = silent,
    ) -> Outlook:
        variant, request = variant or self.variant, request or self.request
        return outlook(self.data, variant, request, self.memories, progress=progress)

    def outlooks(
        self, variants: Sequence[Variant], backend: Backend, progress: Progress = silent
    ) -> tuple[list[Outlook], dict[str, str]]:
        """An outlook by each method that gives one, and why each of the others did not."""
        if len(variants) == 1:  # not worth starting a worker
            return [self.outlook(variants[0], progress=progress)], {}
        results = list(backend.watch(partial(_attempt, self), variants, progress))
        failures = {v.name: r for v, r in zip(variants, results, strict=True) if isinstance(r, str)}
        if len(failures) == len(variants):
            raise LoadscopeError(" ".join(f"{name}: {why}" for name, why in failures.items()))
        return [result for result in results if isinstance(result, Outlook)], failures

    def with_rows(
        self, sources: Sources, options: ReadOptions | None = None
    ) -> tuple[Self, Addition]:
        """Add new load or weather, read as the study's own files were unless `options` differ."""
        options = self.options.changed(**options.model_dump(exclude_unset=True) if options else {})
        addition = add_rows(self.data, sources, options)
        return replace(self, data=addition.data, options=addition.options), addition

    def with_outlook(self, issued: Outlook) -> Self:
        """Keep a forecast to be scored later, and what makes the next one quick.

        A forecast is replaced by a later one from the same origin only until load arrives for it,
        and the replay of a past day is not kept at all: hindsight never enters the scores.
        """
        if issued.request.day:
            return self
        new = IssuedForecast.of(issued)
        same = [b for b in self.bulletins if (b.method, b.origin) == (new.method, new.origin)]
        bulletins = self.bulletins
        if not same or np.isnan(issued.actual).all():
            # A shorter forecast leaves the later days of a longer one standing.
            new = new.continued_by(same[0]) if same else new
            bulletins = (*(bulletin for bulletin in bulletins if bulletin not in same), new)
        fresh = {part.memory.key: part.memory for part in issued.parts}
        memories = (*(m for m in self.memories if m.key not in fresh), *fresh.values())
        return replace(self, bulletins=bulletins, memories=memories[-KEPT_MEMORIES:])

    def with_variants(self, variants: list[Variant]) -> Self:
        """These come first, and take the place of any of the same name."""
        names = {variant.name for variant in variants}
        others = (variant for variant in self.variants if variant.name not in names)
        return replace(self, variants=(*variants, *others))

    def with_scenarios(self, scenarios: tuple[Scenario, ...]) -> Self:
        by_name = {scenario.name: scenario for scenario in (*self.scenarios, *scenarios)}
        return replace(self, scenarios=tuple(by_name.values()))

    def with_backtest(self, backtest: Backtest) -> Self:
        """Its days are fixed by date, so that "the last 14" do not move as rows are added."""
        days = backtest.plan.test_days(backtest.data)
        start, stop = (backtest.data.first_day + day * DAY for day in (days[0], days[-1]))
        plan = replace(backtest.plan, days=None, start=start, stop=stop)
        return replace(self, plan=plan, results=tuple(backtest.results))


def _attempt(study: Study, variant: Variant, progress: Progress = silent) -> Outlook | str:
    try:
        return study.outlook(variant, progress=progress)
    except Exception as error:
        return explain(error)


def is_study(source: object) -> bool:
    """Whether a source is the path of a study, by its ending or, if renamed, by its content."""
    return isinstance(source, str | Path) and study_file.recognises(Path(source))

"""A study: a user's data, choices and issued forecasts, and everything that changes them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.locations import Location
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading import Sources, Upload
from forecasting.data.reading.keeping import as_uploads
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import DEFAULT, Variant
from forecasting.outlook.outlook import Outlook, Request, origin_and_schedule, outlook
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart, kept_with, latest_before
from forecasting.study import track_record
from forecasting.study.comparison import Comparison
from forecasting.study.new_rows import Addition, add_rows
from forecasting.study.relabelling import at_once
from forecasting.study.rereading import Rereading
from forecasting.study.sources import (
    GivenFiles,
    Source,
    given,
    redirected,
    replay,
    split,
    with_usable,
)
from forecasting.study.track_record import IssuedForecast

if TYPE_CHECKING:
    from forecasting.study.file import StudyFile

LONGEST_NAME = 80
AS_READ: Any = None


@dataclass(frozen=True, eq=False)
class Study:
    """Immutable: each `with_` method returns a new study, which `save` or `update` then keeps."""

    data: Dataset
    options: ReadOptions = AS_READ  # what the user chose; `data.options` adds what was proposed
    variants: tuple[Variant, ...] = ()  # the first is the one that it forecasts with
    request: Request = field(default_factory=Request)
    limit: float | None = None
    scenarios: tuple[Scenario, ...] = ()
    comparison: Comparison | None = None
    issued: tuple[IssuedForecast, ...] = ()
    warm_starts: tuple[WarmStart, ...] = ()
    sources: tuple[Source, ...] = ()  # what the data were made from, in order
    name: str = ""
    places: tuple[Location, ...] = ()  # whose weather it fetches
    floor: float | None = None
    # The revision of each file that this study, or one made from it, last read or wrote.
    revisions: dict[Path, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        usual = {"options": self.data.options, "sources": (self.data,), "name": self.data.name}
        for name, value in usual.items():
            if not getattr(self, name):
                object.__setattr__(self, name, value)

    @classmethod
    def of_files(cls, uploads: Sequence[Upload], options: ReadOptions, data: Dataset) -> Self:
        """A study that keeps the files which `data` were read from, named after the first."""
        files = GivenFiles.of(uploads, split(given(options))[1])
        name = PurePath(uploads[0].name).stem[:LONGEST_NAME]
        return cls(data, options, sources=(files,), name=name)

    @staticmethod
    def open(path: str | Path) -> Study:
        return _file(path).read()

    @staticmethod
    def update(path: str | Path, change: Callable[[Study], Study]) -> Study:
        """Change the study in a file as it now is. Other writers wait, so no change is lost."""
        return _file(path).update(change, "Update from Python").study

    def save(self, path: str | Path) -> None:
        """Refused if the study came from this file, and someone else has changed that since."""
        _file(path).save(self)

    @property
    def variant(self) -> Variant:
        return self.variants[0] if self.variants else Variant(DEFAULT, DEFAULT)

    @property
    def revision(self) -> str:
        """Of the file that it was last read from or written to; empty if there is none."""
        return next(reversed(self.revisions.values()), "")

    @property
    def bounds(self) -> list[Bound]:
        """Its limit and its floor, as far as it has them."""
        limit = [] if self.limit is None else [Bound("limit", self.limit)]
        return limit + ([] if self.floor is None else [Bound("floor", self.floor)])

    @property
    def own_variants(self) -> list[Variant]:
        return [variant for variant in self.variants if not variant.is_plain]

    @cached_property
    def backtest(self) -> Backtest | None:
        kept = self.comparison
        return Backtest(self.data, kept.plan, kept.results) if kept else None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """How the forecasts that it issued turned out, day by day."""
        return track_record.scores(self.data, self.issued)

    def outlook(
        self,
        variant: Variant | None = None,
        request: Request | None = None,
        *,
        progress: Progress = silent,
    ) -> Outlook:
        """A forecast to look at. Only `with_outlook` issues it."""
        variant, request = variant or self.variant, request or self.request
        return outlook(self.data, variant, request, self.starts_for(request), progress=progress)

    def starts_for(self, request: Request) -> tuple[WarmStart, ...]:
        return latest_before(origin_and_schedule(self.data, request)[0], self.warm_starts)

    def last_issued(self, outlook: Outlook) -> IssuedForecast | None:
        """The latest by the same method from the same origin."""
        same = (outlook.variant.name, outlook.times[0])
        return next((f for f in reversed(self.issued) if (f.method, f.origin) == same), None)

    def with_name(self, name: str) -> Self:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise SettingError(f"A study needs a name, of up to {LONGEST_NAME} letters.")
        return replace(self, name=name)

    def with_limit(self, limit: float | None) -> Self:
        return replace(self, limit=_checked_load(limit, "limit"))

    def with_floor(self, floor: float | None) -> Self:
        """A load not to fall below. For net load, 0 gives the risk of reverse flow."""
        return replace(self, floor=_checked_load(floor, "floor"))

    def with_request(self, changes: Mapping[str, Any]) -> Self:
        request = self.request.changed(changes)
        origin_and_schedule(self.data, request)
        return replace(self, request=request)

    def with_variants(self, variants: Sequence[Variant]) -> Self:
        """These come first, and take the place of any of the same name."""
        names = {variant.name for variant in variants}
        others = (variant for variant in self.variants if variant.name not in names)
        return replace(self, variants=(*variants, *others))

    def with_method(self, variant: Variant) -> Self:
        """Forecast with this one from now on. The one before is kept if it is the user's own."""
        others = self.variants[1:] if self.variant.is_plain else self.variants
        return replace(self, variants=others).with_variants([variant])

    def with_new_variant(self, variant: Variant) -> Self:
        """One more, under a name that is not in use. The study's own method stays as it is."""
        _check_unused(variant.name, [each.name for each in self.variants], "variant")
        return replace(self, variants=(*(self.variants or [self.variant]), variant))

    def without_variant(self, name: str) -> Self:
        kept = tuple(variant for variant in self.variants if variant.name != name)
        study = replace(self, variants=kept)
        # Another variant must not become the study's method unasked.
        return (
            study.with_variants([Variant(DEFAULT, DEFAULT)]) if name == self.variant.name else study
        )

    def with_scenarios(self, scenarios: Sequence[Scenario]) -> Self:
        """These take the place of any of the same name."""
        by_name = {scenario.name: scenario for scenario in (*self.scenarios, *scenarios)}
        return replace(self, scenarios=tuple(by_name.values()))

    def with_new_scenario(self, scenario: Scenario) -> Self:
        _check_unused(scenario.name, [each.name for each in self.scenarios], "scenario")
        return self.with_scenarios([scenario])

    def with_scenarios_beside(self, scenarios: Sequence[Scenario]) -> Self:
        """Replacing none: one whose name is in use for something else gets a number."""
        study = self
        for scenario in (each for each in scenarios if each not in self.scenarios):
            name = unused_name(scenario.name, [each.name for each in study.scenarios])
            study = study.with_scenarios([scenario.changed({"name": name})])
        return study

    def without_scenario(self, name: str) -> Self:
        return replace(self, scenarios=tuple(s for s in self.scenarios if s.name != name))

    def with_backtest(self, backtest: Backtest, variants: Sequence[Variant]) -> Self:
        return replace(self, comparison=Comparison.of(backtest, variants))

    def with_rows(
        self,
        sources: Sources,
        options: ReadOptions | None = None,
        *,
        once: bool = False,
        accept: Collection[str] = (),
    ) -> tuple[Self, Addition]:
        """Add new load or weather, read as the study's own files were unless `options` differ.

        The options become the study's own, unless they are for `once`. Rows that do not fit raise
        Misfit, unless its kind is among those to `accept`.
        """
        typed = options.model_dump(exclude_unset=True) if options else {}
        (describing, of_files), uploads = split(typed), as_uploads(sources)
        own = split(given(self.options))[1] | of_files
        if zone := not self.data.timezone and describing.get("timezone"):
            own["timezone"] = zone
        # The stored columns keep their roles, and a new one takes the role that its kind suggests.
        usual = self.data.options.changed(known=None, **own)
        wanted = (
            {} if once else {n: describing[n] for n in describing.keys() & {"ignore", "exclude"}}
        )
        addition = add_rows(self.data, uploads, usual.changed(**wanted), accept)
        study = self
        if addition.changes:
            files = replace(GivenFiles.of(uploads, own), new_columns=addition.new_columns)
            study = replace(self, data=addition.data, sources=(*self.sources, files))
            study = study._remembering(self._roles_with(addition))
        return (study if once else study._remembering(of_files).read_with(describing)), addition

    def with_weather(self, typed: Rows) -> Self:
        return replace(self, data=with_usable(self.data, typed), sources=(*self.sources, typed))

    def with_fetched_weather(self, place: str | Sequence[str] = ()) -> Study:
        """Fetch what it lacks for these places, which become its own, or else for its own."""
        from forecasting.study.feed import fed  # which changes studies, and so imports this

        return fed(self, [place] if isinstance(place, str) else place)[0]

    def read_with(self, changes: Mapping[str, Any]) -> Self:
        """The study with other file options, as if its files had been read so from the start."""
        options = self.options.changed(**changes)
        changes = {name: value for name, value in options if value != getattr(self.options, name)}
        if not changes:
            return self
        sources = tuple(redirected(source, self.options, changes) for source in self.sources)
        data = at_once(self.data, changes) or replay(sources, options, self.data.options)
        return replace(self._on(data), sources=sources, options=options)

    def without_file(self, source: int, file: int) -> Self:
        """The study as if one of its files had never been given."""
        sources, holder = list(self.sources), self.sources[source]
        if isinstance(holder, GivenFiles) and len(holder.files) > 1:
            sources[source] = replace(holder, files=holder.files[:file] + holder.files[file + 1 :])
        elif source:
            del sources[source]
        else:
            raise SettingError("A study cannot do without its first file.")
        return replace(
            self._on(replay(sources, self.options, self.data.options)), sources=tuple(sources)
        )

    def with_outlook(self, outlook: Outlook, reason: str = "") -> Self:
        """Issue a forecast: keep it to be scored, with the `reason` for its edit if it has one.

        The replay of a past day is not kept, and nor is the same forecast a second time.
        """
        if outlook.request.day:
            return self
        new = Rereading(outlook.data, self.data).issued(IssuedForecast.of(outlook, reason.strip()))
        if new.edit.any() and not new.reason:
            raise SettingError("Give the reason for the manual edit.")
        new = replace(new, load_until=max(new.load_until, self.data.time(self.data.end)))
        if (earlier := self.last_issued(outlook)) and new.repeats(earlier):
            return self
        starts = kept_with(self.warm_starts, [part.warm_start for part in outlook.parts])
        return replace(self, issued=(*self.issued, new), warm_starts=starts)

    def _on(self, data: Dataset) -> Self:
        """With the same data read in another way, and all that is measured in them to match."""
        change = Rereading(self.data, data)
        return replace(
            self,
            data=change.data,
            limit=None if self.limit is None else self.limit * change.scale,
            floor=None if self.floor is None else self.floor * change.scale,
            scenarios=tuple(scenario.scaled(change.scale) for scenario in self.scenarios),
            issued=tuple(map(change.issued, self.issued)),
            comparison=self.comparison if change.keeps_load else None,
        )

    def _roles_with(self, addition: Addition) -> dict[str, Any]:
        """A list of the columns that are known ahead must take in the new ones that are."""
        factors = addition.data.factors
        new = [n for n in addition.new_columns if n in factors and factors[n].known_ahead]
        return (
            {"known": (*known, *new)} if new and (known := self.options.known) is not None else {}
        )

    def _remembering(self, changes: Mapping[str, Any]) -> Self:
        """With options for the files to come. Those that it holds are read as they were."""
        if not changes:
            return self
        data = replace(self.data, options=self.data.options.changed(**changes))
        return replace(self, data=data, options=self.options.changed(**changes))


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or else with the first number after it that is free."""
    folded = {each.casefold() for each in taken}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(option for option in (name, *numbered) if option.casefold() not in folded)


def _checked_load(load: float | None, name: str) -> float | None:
    if load is not None and not isfinite(load):
        raise SettingError(f"The {name} must be a number, not {load}.")
    return load


def _check_unused(name: str, taken: Collection[str], kind: str) -> None:
    if (free := unused_name(name, taken)) != name:
        raise SettingError(f"There is a {kind} called '{name}' already. Try '{free}'.")


def _file(path: str | Path) -> StudyFile:
    from forecasting.study.file import StudyFile  # which makes studies, and so imports this

    return StudyFile(path)

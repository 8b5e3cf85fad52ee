"""A study: a user's data, choices and issued forecasts, and everything that changes them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import isfinite
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from forecasting.core.displayable import Displayable
from forecasting.core.errors import SettingError
from forecasting.core.notices import warn
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.locations import Location
from forecasting.data.merge import Rows
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading import Sources, Upload
from forecasting.data.reading.journal import listed, quoted
from forecasting.data.reading.keeping import as_uploads
from forecasting.data.reading.vocabulary import find_name
from forecasting.data.sharing import have_in_common, held_once
from forecasting.data.totals import check_addable, check_total, summed
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.bands import LEVELS
from forecasting.methods.registry import DEFAULT, METHODS, Variant
from forecasting.outlook.fitted import FittedOutlook
from forecasting.outlook.outlook import (
    Forecast,
    Outlook,
    Request,
    checked_levels,
    origin_and_schedule,
    outlook,
)
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart, kept_with, latest_before
from forecasting.study import track_record
from forecasting.study.comparison import Comparison
from forecasting.study.fleet_rows import add_to_each
from forecasting.study.fleet_sources import replay_each
from forecasting.study.given_weather import with_given_weather
from forecasting.study.new_rows import Addition, add_rows
from forecasting.study.relabelling import without_rereading
from forecasting.study.rereading import Rereading
from forecasting.study.series import Series, Total
from forecasting.study.sources import (
    GivenFiles,
    Source,
    given,
    replay,
    split,
    with_changed_options,
    with_typed,
)
from forecasting.study.track_record import IssuedForecast

if TYPE_CHECKING:
    from forecasting.study.file import StudyFile

LONGEST_NAME = 80
AS_READ: Any = None


@dataclass(frozen=True, eq=False, repr=False)
class Study(Displayable):
    """Immutable: each `with_` method returns a new study, which `save` or `update` then keeps.

    It may hold many series, and is always `on` one of them. The fields that a Series has are
    that one's; the other series lie `before` and `after` it.
    """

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
    before: tuple[Series, ...] = field(default=(), repr=False)
    after: tuple[Series, ...] = field(default=(), repr=False)
    total: Total | None = None
    unread: Mapping[str, str] = field(default_factory=dict)  # why, by series; it is not saved
    # The revision of each file that this study, or one made from it, last read or wrote.
    revisions: dict[Path, str] = field(default_factory=dict, repr=False)

    # Not an argument, so every changed copy starts without it. It is never saved.
    _fitted: FittedOutlook | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        usual = {"options": self.data.options, "sources": (self.data,), "name": self.data.name}
        for name, value in usual.items():
            if not getattr(self, name):
                object.__setattr__(self, name, value)

    @classmethod
    def of_series(cls, series: Mapping[str, Dataset]) -> Self:
        """A study of many series, by name, on the first of them."""
        if not series:
            raise SettingError("A study needs at least one series.")
        named = {n: d if d.name == n else replace(d, name=n) for n, d in series.items()}
        first, *others = held_once(named).values()
        options = first.options.changed(series=ALL_SERIES, load=None)
        after = tuple(map(Series, others))
        return cls(first, options, sources=(first, *others), name="Fleet", after=after)

    @classmethod
    def of_files(
        cls, uploads: Sequence[Upload], options: ReadOptions, data: Dataset | Mapping[str, Dataset]
    ) -> Self:
        """A study that keeps the files which `data` were read from, named after the first."""
        files = GivenFiles.of(uploads, split(given(options))[1])
        name = PurePath(uploads[0].name).stem[:LONGEST_NAME]
        study = cls(data) if isinstance(data, Dataset) else cls.of_series(data)
        return replace(study, options=options, sources=(files,), name=name)

    @staticmethod
    def open(path: str | Path) -> Study:
        """Read a study's file. Nothing in it can run.

        Parameters
        ----------
        path
            The file, as the shell, the dashboard or `save` wrote it.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        >>> forecasting.Study.open("north.study").data.unit
        'MW'
        """
        return _file(path).read()

    @staticmethod
    def update(path: str | Path, change: Callable[[Study], Study]) -> Study:
        """Change the study in a file as it now is. Other writers wait, so no change is lost.

        Parameters
        ----------
        path
            The study's file.
        change
            A function from the study to the changed study, which is saved and returned.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        >>> forecasting.Study.update("north.study", lambda study: study.with_name("North")).name
        'North'
        """
        return _file(path).update(change, "Update from Python").study

    def save(self, path: str | Path) -> None:
        """Write the study. Of a method that was given as an object, it keeps the name and results.

        Parameters
        ----------
        path
            The file. It is refused if the study came from it, and someone has changed it since.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        """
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
        return self._own.bounds

    @property
    def is_fleet(self) -> bool:
        """Whether it takes every series of its files."""
        return self.options.series == ALL_SERIES

    @cached_property
    def series(self) -> Mapping[str, Series]:
        """All of them, by name."""
        return {each.data.name: each for each in (*self.before, self._own, *self.after)}

    def datasets(self, *, made: bool = True) -> dict[str, Dataset]:
        """Each series' data; if not `made`, without a total that was made by adding up."""
        apart = self.total.name if self.total and self.total.is_made and not made else None
        return {name: each.data for name, each in self.series.items() if name != apart}

    def on(self, name: str) -> Self:
        """The same study, working on another of its series."""
        if (found := self.named(name)) == self.data.name:
            return self
        return replace(self, data=self.series[found].data)._holding([*self.series.values()])

    def alone(self, name: str) -> Self:
        """One of its series as a study of its own, with the same choices."""
        return replace(self, before=(), after=())._holding([self.series[name]])

    def named(self, name: str) -> str:
        """The series that a user means by this name."""
        if found := name if name in self.series else find_name(name, self.series):
            return found
        raise SettingError(f"There is no series {quoted(name)}. Try: {listed(self.series, 13)}.")

    def for_each(self, change: Callable[[Self], Self]) -> Self:
        """Change what belongs to each series, such as its limit. `change` sees one at a time."""
        return self._holding([change(self.alone(name))._own for name in self.series])

    def with_each(self, change: Callable[[Dataset], Dataset]) -> Self:
        """Change the data of every series."""
        read = {name: change(data) for name, data in self.datasets(made=False).items()}
        return self._with_data(held_once(read) if self.is_fleet else read)

    @property
    def variants_by_name(self) -> dict[str, Variant]:
        """Every method as it comes, and the study's own variants."""
        return {name: Variant(name, name) for name in METHODS} | {v.name: v for v in self.variants}

    @property
    def own_variants(self) -> list[Variant]:
        return [variant for variant in self.variants if not variant.is_plain]

    @property
    def missing(self) -> dict[str, str]:
        """Its methods that cannot run here, each with what it lacks. Their results are kept."""
        compared = self.comparison.variants if self.comparison else ()
        return {v.name: why for v in (*self.variants, *compared) if (why := v.missing)}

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
        progress: Progress | bool = True,
    ) -> Outlook:
        """A forecast to look at, with its peak and its risks. Only `with_outlook` issues it.

        Parameters
        ----------
        variant, request
            Another method or another request than the study's own. For those it must fit anew.
        progress
            Whether to show a bar in a notebook or a terminal, or a function to call in its place.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> study.outlook().days[0].chance_above(10_000)
        0.0
        """
        variant, request = variant or self.variant, request or self.request
        if self._fitted and (variant, request) == (self.variant, self.request):
            return self._fitted.outlook
        with progress_bar("Forecasting", progress) as bar:
            return outlook(self.data, variant, request, self.starts_for(request), progress=bar)

    def fitted(self, progress: Progress | bool = True) -> FittedOutlook:
        """Its method's models, fitted on first use."""
        if self._fitted is None:
            starts = self.starts_for(self.request)
            with progress_bar("Fitting", progress) as bar:
                fitted = FittedOutlook(self.data, self.variant, self.request, starts, bar)
            object.__setattr__(self, "_fitted", fitted)
            return fitted
        return self._fitted

    def predict(
        self, weather: Sources | None = None, *, quantiles: Iterable[float] = LEVELS
    ) -> pd.DataFrame:
        """The forecast table, from the fitted model. A study that holds none fits it first.

        Parameters
        ----------
        weather
            A DataFrame or a file with times and known-ahead columns, named as in the data. Its
            values take the place of the study's own from the origin on, for this call alone.
        quantiles
            Levels from 0.01 to 0.99, beside 0.1 and 0.9.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> list(study.predict(quantiles=[0.95]))
        ['timestamp', 'method', 'forecast', 'q10', 'q90', 'q95', 'quality']
        """
        levels, fitted = checked_levels(quantiles), self.fitted()
        made = fitted.outlook
        if weather is not None:
            ahead = range(made.origin, made.origin + made.horizon)
            data, notes = with_given_weather(self.data, weather, ahead)
            warn(note.for_python for note in notes)
            made = fitted.given(data)
        warn(made.notices)
        return made.table(levels)

    def starts_for(self, request: Request) -> tuple[WarmStart, ...]:
        return latest_before(origin_and_schedule(self.data, request)[0], self.warm_starts)

    def last_issued(self, outlook: Forecast) -> IssuedForecast | None:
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

    def with_limits(self, limits: Mapping[str, float | None]) -> Self:
        """By series. The others keep theirs."""
        named = {self.named(name): limit for name, limit in limits.items()}
        return self.for_each(lambda one: one.with_limit(named.get(one.data.name, one.limit)))

    def with_total(self, name: str | None) -> Self:
        """This series is the sum of the others. Under a new name, their sum is made a series."""
        if not self.is_fleet:
            raise SettingError("A total needs a study of many series. Give --series all.")
        read, name = self.datasets(made=False), name and " ".join(name.split())
        total = None
        if name and (found := name if name in read else find_name(name, read)):
            check_total(read, found)
            total = Total(found, is_made=False)
        elif name:
            check_addable(read, name)
            total = Total(name, is_made=True)
        return self if total == self.total else replace(self, total=total)._with_data(read)

    def with_request(self, changes: Mapping[str, Any]) -> Self:
        request = self.request.changed(changes)
        eldest = min(self.datasets().values(), key=lambda data: (data.first_day, -data.end))
        origin_and_schedule(eldest, request)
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

        It returns the new study, and an account of what was added.

        Parameters
        ----------
        sources
            A path, a DataFrame, or a list of them.
        options
            File options, which become the study's own.
        once
            Whether the options are for these files alone.
        accept
            Rows that do not fit raise Misfit, unless its kind is here: "dates", "scale" or "clock".

        Examples
        --------
        >>> data = forecasting.load_sample("victoria")
        >>> rows = data.to_frame().tail(48).assign(load=data.load[-96:-48])
        >>> study, added = forecasting.Study(data).with_rows(rows)
        >>> study.data.end - data.end
        48
        """
        typed = options.model_dump(exclude_unset=True) if options else {}
        (describing, of_files), uploads = split(typed), as_uploads(sources)
        own = split(given(self.options))[1] | of_files
        if zone := not self.data.timezone and describing.get("timezone"):
            own["timezone"] = zone
        # The stored columns keep their roles, and a new one takes the role that its kind suggests.
        wanted = (
            {} if once else {n: describing[n] for n in describing.keys() & {"ignore", "exclude"}}
        )
        changes = {"known": None} | own | wanted
        if self.is_fleet:
            if (chosen := of_files.pop("series", None)) not in (None, ALL_SERIES):
                changes["series"] = own["series"] = self.named(chosen)
            study, addition = self._with_rows_of_each(uploads, changes, accept)
            study = study if chosen in (None, ALL_SERIES) else study.on(chosen)
        else:
            addition = add_rows(self.data, uploads, self.data.options.changed(**changes), accept)
            study = replace(self, data=addition.data) if addition.changes else self
        if addition.changes:
            files = GivenFiles.of(uploads, own)
            files = replace(files, new_columns=addition.new_columns, left_out=addition.skipped)
            study = replace(study, sources=(*self.sources, files))
            study = study._remembering(self._roles_with(addition))
        return (study if once else study._remembering(of_files).read_with(describing)), addition

    def with_weather(self, typed: Rows) -> Self:
        """In a fleet, it goes to every series that has the same weather as this one."""
        if self.is_fleet:
            alike = [
                name
                for name, data in self.datasets(made=False).items()
                if all(have_in_common(self.data, data, column) for column in typed.factors)
            ]
            if not alike:
                raise SettingError("The total's weather is the mean of its parts'. Type theirs.")
            typed = replace(typed, series=tuple(alike))
        study = self.with_each(lambda data: with_typed(data, typed))
        return replace(study, sources=(*self.sources, typed))

    def with_fetched_weather(self, place: str | Sequence[str] = ()) -> Study:
        """Fetch what it lacks for these places, which become its own, or else for its own."""
        from forecasting.study.feed import fetch_into  # which changes studies, and so imports this

        return fetch_into(self, [place] if isinstance(place, str) else place)[0]

    def read_with(self, changes: Mapping[str, Any]) -> Self:
        """The study with other file options, as if its files had been read so from the start.

        In a fleet, `series` only says which one to work on.
        """
        if self.is_fleet and (chosen := changes.get("series")) not in (None, ALL_SERIES):
            return self.on(str(chosen)).read_with({**changes, "series": ALL_SERIES})
        options = self.options.changed(**changes)
        changes = {name: value for name, value in options if value != getattr(self.options, name)}
        if not changes:
            return self
        sources = tuple(
            with_changed_options(source, self.options, changes) for source in self.sources
        )
        stored = self.datasets(made=False)
        quick = {
            name: new for name, data in stored.items() if (new := without_rereading(data, changes))
        }
        read = quick if len(quick) == len(stored) else self._replayed(sources, options)
        return replace(self._reread(read), sources=sources, options=options)

    def without_file(self, source: int, file: int) -> Self:
        """The study as if one of its files had never been given."""
        sources, holder = list(self.sources), self.sources[source]
        if isinstance(holder, GivenFiles) and len(holder.files) > 1:
            sources[source] = replace(holder, files=holder.files[:file] + holder.files[file + 1 :])
        elif source:
            del sources[source]
        else:
            raise SettingError("A study cannot do without its first file.")
        return replace(self._reread(self._replayed(sources, self.options)), sources=tuple(sources))

    def with_outlook(self, outlook: Forecast, reason: str = "") -> Self:
        """Issue a forecast: keep it to be scored.

        The replay of a past day is not kept, and nor is the same forecast a second time.

        Parameters
        ----------
        outlook
            What `outlook` returned, perhaps `edited`.
        reason
            Why it was edited, if it was.

        Examples
        --------
        >>> study = forecasting.fit(forecasting.load_sample("victoria"), "vanilla")
        >>> len(study.with_outlook(study.outlook()).issued)
        1
        """
        if outlook.request.day:
            return self
        new = Rereading(outlook.data, self.data).issued(IssuedForecast.of(outlook, reason.strip()))
        if new.edit.any() and not new.reason:
            raise SettingError("Give the reason for the manual edit.")
        new = replace(new, load_until=max(new.load_until, self.data.time(self.data.end)))
        if (earlier := self.last_issued(outlook)) and new.repeats(earlier):
            return self
        starts = kept_with(self.warm_starts, outlook.warm_starts)
        return replace(self, issued=(*self.issued, new), warm_starts=starts)

    def _replayed(self, sources: Sequence[Source], options: ReadOptions) -> dict[str, Dataset]:
        if options.series == ALL_SERIES:
            return replay_each(sources, options, self.data.options)
        data = replay(sources, options, self.data.options)
        return {data.name: data}

    def _reread(self, read: Mapping[str, Dataset]) -> Self:
        """With the same data read in another way, and all that is measured in them to match."""
        old = self.series if self.is_fleet or len(read) > 1 else dict.fromkeys(read, self._own)
        shared = next((name for name in read if name in old), None)
        scale = Rereading(old[shared].data, read[shared]).scale if shared else 1
        series = [
            old[name].reread(data) if name in old else Series(data)
            for name, data in self._with_made_total(read).items()
        ]
        scenarios = tuple(scenario.scaled(scale) for scenario in self.scenarios)
        return replace(self._holding(series), scenarios=scenarios)

    def _with_data(self, read: Mapping[str, Dataset]) -> Self:
        old, series = self.series, []
        for name, data in self._with_made_total(read).items():
            own = old.get(name) or Series(data)
            series.append(own if own.data is data else replace(own, data=data))
        return self._holding(series)

    def _with_made_total(self, read: Mapping[str, Dataset]) -> Mapping[str, Dataset]:
        if not (self.total and self.total.is_made and len(read) > 1):
            return read
        made = summed(read.values(), self.total.name)
        return held_once({**read, made.name: made})

    def _holding(self, series: Sequence[Series]) -> Self:
        """These series in place of its own. It stays on the same one, if that is among them."""
        names = [each.data.name for each in series]
        at = names.index(self.data.name) if self.data.name in names else 0
        total = self.total if self.total and self.total.name in names else None
        before, after = tuple(series[:at]), tuple(series[at + 1 :])
        return replace(self, **vars(series[at]), before=before, after=after, total=total)

    @cached_property
    def _own(self) -> Series:
        return Series(*(getattr(self, each.name) for each in fields(Series)))

    def _with_rows_of_each(
        self, uploads: Sequence[Upload], changes: Mapping[str, Any], accept: Collection[str]
    ) -> tuple[Self, Addition]:
        made = [self.total.name] if self.total and self.total.is_made else []
        read, addition = add_to_each(self.datasets(made=False), uploads, changes, accept, made)
        study = self._with_data(read) if addition.changes else self
        return study, replace(addition, data=study.data, skipped=(*made, *addition.refused))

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
        study = self.with_each(lambda data: replace(data, options=data.options.changed(**changes)))
        return replace(study, options=self.options.changed(**changes))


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

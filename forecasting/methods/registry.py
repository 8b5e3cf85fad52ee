"""Every method by name. The shell, the pages and the leak check all read this table."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.metadata import EntryPoint
from typing import Any, get_args

import numpy as np

from forecasting.core.catalog import Catalog
from forecasting.core.errors import SettingError, UnknownNameError
from forecasting.core.settings import Value
from forecasting.learners.catalog import LEARNERS, named_learner
from forecasting.learners.regressor import as_learner
from forecasting.methods.contract import Entry, Family, Method
from forecasting.methods.pipeline.catalog import DECOMPOSERS
from forecasting.methods.pipeline.method import Pipeline
from forecasting.optimizers.catalog import OPTIMIZERS

DEFAULT = "auto"
BASELINE = "last-week"
NAIVE = ("yesterday", BASELINE)  # too quick to be worth a worker
FROM_PYTHON = "python:"  # begins the base of a variant that was given as an object

SOURCES = (  # modules of this package that define ENTRIES
    "reference",
    "pipeline.presets",
    "local.presets",
)
_ENTRIES: list[Entry] = [
    entry for source in SOURCES for entry in import_module(f"{__package__}.{source}").ENTRIES
]
_ENTRIES.sort(key=lambda entry: get_args(Family).index(entry.family))

# A name, a Variant, a Method, a Learner or a scikit-learn regressor; the last has no type.
type Choice = Any
type Methods = Choice | Iterable[Choice] | Mapping[str, Choice]


def _plug_in(point: EntryPoint, given: Any) -> Entry:
    """It is summed up by its class's docstring, or else by its package's description."""
    summary = point.dist.metadata.get("Summary", "") if point.dist else ""
    if isinstance(given, type):
        summary, given = (given.__doc__ or summary).strip().partition("\n")[0], given()
    if not isinstance(given, Method):
        given = Pipeline(learner=named_learner(point.name, given))
    return Entry(point.name, "Plug-in", summary, given)


METHODS = Catalog("method", {entry.name: entry for entry in _ENTRIES}, _plug_in)


def plug_in_failures() -> list[str]:
    return [why for each in (METHODS, LEARNERS, DECOMPOSERS, OPTIMIZERS) for why in each.failures]


@dataclass(frozen=True)
class Variant:
    """A registered method, perhaps with other settings and under another name. Plain data."""

    name: str
    base: str
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def entry(self) -> Entry:
        if self.base.startswith(FROM_PYTHON):
            lack = (
                f"{self.base.removeprefix(FROM_PYTHON)} was given from Python, and a study keeps "
                "no code. Give it again in Python, or install it as a plug-in."
            )
            raise UnknownNameError(lack, lack)
        if self.base not in METHODS:
            lack = METHODS.why_missing(self.base)
            message = f"There is no method '{self.base}'. Try: {', '.join(METHODS)}. {lack}"
            raise UnknownNameError(message, lack)
        return METHODS[self.base]

    @property
    def is_plain(self) -> bool:
        """Whether it is the registered method as it comes."""
        return self.name == self.base and not self.changes

    @property
    def method(self) -> Method:
        try:
            return self.entry.method.changed(self.changes)
        except UnknownNameError as error:
            raise SettingError(error.lack) from None  # it was stored, so it is no typing mistake

    @property
    def missing(self) -> str | None:
        """Why it cannot run here, if it came in a study and its code did not."""
        try:
            _ = self.method
        except SettingError as error:  # also where another release of a plug-in has other settings
            return str(error)
        return None

    @property
    def family(self) -> Family:
        return METHODS[self.base].family if self.base in METHODS else "Yours"


@dataclass(frozen=True, kw_only=True)
class OwnVariant(Variant):
    """A method that was given as an object. A study keeps only the fields of a plain Variant."""

    given: Method

    @classmethod
    def of(cls, given: object, name: str | None = None) -> OwnVariant:
        method = given if isinstance(given, Method) else Pipeline(learner=as_learner(given))
        kind = method.learner.kind if isinstance(method, Pipeline) else type(method).__name__
        return cls(name or kind, FROM_PYTHON + kind, given=method)

    @property
    def entry(self) -> Entry:
        return Entry(self.base, "Yours", "Given from Python.", self.given)


def slow_first(variants: Iterable[Variant]) -> list[Variant]:
    """The order in which to start them, so that the workers finish together."""
    return sorted(variants, key=lambda variant: bool(variant.missing) or not variant.method.slow())


def named(methods: Methods) -> list[str | Variant]:
    """Methods in any of the forms that Python takes, as a list of names and variants."""
    if isinstance(methods, Mapping):
        return [_renamed(choice, name) for name, choice in methods.items()]
    # Settings and scikit-learn's ensembles can be iterated over, and are one method each.
    is_one = (
        isinstance(methods, str) or hasattr(methods, "fit") or not isinstance(methods, Iterable)
    )
    items = [methods] if is_one else methods
    listed = [each if isinstance(each, str | Variant) else OwnVariant.of(each) for each in items]
    own = [each.name for each in listed if isinstance(each, OwnVariant)]
    if twice := {name for name in own if own.count(name) > 1}:
        raise SettingError(f"Two methods are called {min(twice)}. Name them in a dict.")
    return listed


def choose(methods: Methods, settings: Mapping[str, Any] | None = None) -> list[Variant]:
    """Variants for names such as `auto`, `all` or `mine=rf`, and settings such as `mine.reduce`.

    A mistyped name or setting stops the run before any work. A study's variant whose plug-in is
    missing passes, and fails alone when it is run.
    """
    items = named(methods)
    chosen = {variant.name: variant for item in items for variant in _variants(item)}
    for name, changes in _by_owner(settings or {}, chosen).items():
        chosen[name] = _changed(chosen[name], changes)
    for variant in chosen.values():
        try:
            variant.entry.method.changed(variant.changes)
        except SettingError:
            if not any(variant is item for item in items):
                raise
    return list(chosen.values())


def _renamed(choice: Choice, name: object) -> Variant:
    if not (isinstance(name, str) and name.strip()):
        raise SettingError(f"A method's name must be text, unlike {name!r}.")
    if not isinstance(choice, str | Variant):
        return OwnVariant.of(choice, name)
    variant, *more = choose(choice)
    if more:
        raise SettingError(f"'{name}' can name only one method.")
    return replace(variant, name=name)


def _variants(item: str | Variant) -> Iterator[Variant]:
    if isinstance(item, Variant):
        yield item
    elif item == "all":
        yield from (Variant(n, n) for n, e in METHODS.items() if not e.method.missing_extra())
    else:
        name, _, base = item.rpartition("=")
        yield Variant(name or base.lower(), base.lower())


def _by_owner(settings: Mapping[str, Any], names: Collection[str]) -> dict[str, dict[str, Any]]:
    changes: dict[str, dict[str, Any]] = {}
    for key, value in settings.items():
        owner = max((name for name in names if key.startswith(f"{name}.")), key=len, default=None)
        if owner is None:
            raise SettingError(
                f"'{key}' must start with a chosen method ({', '.join(names)}) and a dot."
            )
        plain = value.item() if isinstance(value, np.generic) else value
        changes.setdefault(owner, {})[key.removeprefix(f"{owner}.")] = plain
    return changes


def _changed(variant: Variant, changes: Mapping[str, Any]) -> Variant:
    """An object among the changes, such as a regressor, makes the method the user's own."""
    changes = {**variant.changes, **changes}
    if all(isinstance(value, Value | None) for value in changes.values()):
        return replace(variant, changes=changes)
    return OwnVariant.of(variant.entry.method.changed(changes), variant.name)

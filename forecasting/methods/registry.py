"""Every method by name. The shell, the pages and the leak check all read this table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, get_args

from forecasting.core.errors import SettingError
from forecasting.methods.contract import Entry, Family, Method

DEFAULT = "auto"
BASELINE = "last-week"
NAIVE = ("yesterday", BASELINE)  # too quick to be worth a worker

SOURCES = (  # modules of this package that define ENTRIES
    "reference",
    "pipeline.presets",
    "local.presets",
)
_ENTRIES: list[Entry] = [
    entry for source in SOURCES for entry in import_module(f"{__package__}.{source}").ENTRIES
]
METHODS = {e.name: e for e in sorted(_ENTRIES, key=lambda e: get_args(Family).index(e.family))}


@dataclass(frozen=True)
class Variant:
    """A registered method, perhaps with other settings and under another name. Plain data."""

    name: str
    base: str
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def entry(self) -> Entry:
        if self.base not in METHODS:
            raise SettingError(f"There is no method '{self.base}'. Try: {', '.join(METHODS)}.")
        return METHODS[self.base]

    @property
    def is_plain(self) -> bool:
        """Whether it is the registered method as it comes."""
        return self.name == self.base and not self.changes

    @property
    def method(self) -> Method:
        return self.entry.method.changed(self.changes)


type Methods = str | Iterable[str | Variant]


def choose(names: Methods, settings: Mapping[str, Any] | None = None) -> list[Variant]:
    """Variants for names such as `auto`, `all` or `mine=rf`, and settings such as `mine.reduce`."""
    chosen: dict[str, Variant] = {}
    for item in [names] if isinstance(names, str) else names:
        if isinstance(item, Variant):
            chosen[item.name] = item
        elif item == "all":
            usable = (name for name, entry in METHODS.items() if not entry.method.missing_extra())
            chosen |= {name: Variant(name, name) for name in usable}
        else:
            name, _, base = item.rpartition("=")
            chosen[name or base.lower()] = Variant(name or base.lower(), base.lower())
    for key, value in (settings or {}).items():
        owners = [name for name in chosen if key.startswith(f"{name}.")]
        if not owners:
            raise SettingError(
                f"'{key}' must start with a chosen method ({', '.join(chosen)}) and a dot."
            )
        old = chosen[max(owners, key=len)]
        changes = {**old.changes, key.removeprefix(f"{old.name}."): value}
        chosen[old.name] = Variant(old.name, old.base, changes)
    for variant in chosen.values():
        _ = variant.method  # a mistyped setting should stop the run before any work
    return list(chosen.values())

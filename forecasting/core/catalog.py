"""Things by name: Loadscope's own, then those that installed packages add by entry points."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from forecasting.core.threads import IMPORTING


class Catalog[Item](Mapping[str, Item]):
    """A plug-in is imported when it is first asked for, so it may itself import Loadscope.

    `adopt` checks what an entry point holds, and makes an item of it. A plug-in that fails is
    left out, and `failures` says why.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__  # by identity, so that a type can hold it

    def __init__(
        self, noun: str, built_in: dict[str, Item], adopt: Callable[[EntryPoint, Any], Item]
    ) -> None:
        self.noun, self.built_in, self._adopt = noun, built_in, adopt
        self._added: dict[str, Item] = {}
        self._failures: dict[str, str] = {}

    def __getitem__(self, name: str) -> Item:
        if name in self.built_in:
            return self.built_in[name]
        if name not in self._added and name not in self._failures:
            self._load(self._points[name])
        return self._added[name]

    def __iter__(self) -> Iterator[str]:
        yield from self.built_in
        yield from (name for name in self._points if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @property
    def failures(self) -> list[str]:
        """A sentence on each plug-in that is installed and cannot be used."""
        unusable = [name for name in self._points if name not in self]
        return [*(self._failures[name] for name in unusable), *self._screened[1]]

    def why_missing(self, name: str) -> str:
        return self._failures.get(name, f"No installed package adds the {self.noun} '{name}'.")

    @property
    def _points(self) -> dict[str, EntryPoint]:
        return self._screened[0]

    @cached_property
    def _screened(self) -> tuple[dict[str, EntryPoint], list[str]]:
        """The entry points by name, and why the others are refused."""
        points: dict[str, EntryPoint] = {}
        refused = []
        for point in sorted(entry_points(group=f"loadscope.{self.noun}s"), key=_order):
            name = point.name
            if name in (*self.built_in, *points, "all", "none"):
                refused.append(self._failure(point, "that name is taken"))
            elif name != name.lower() or not name.replace("-", "").replace("_", "").isalnum():
                refused.append(self._failure(point, "a name has lower-case letters, digits and -"))
            else:
                points[name] = point
        return points, refused

    def _load(self, point: EntryPoint) -> None:
        try:
            with IMPORTING:
                given = point.load()
            self._added[point.name] = self._adopt(point, given)
        except Exception as error:  # whatever is wrong with one plug-in, all else must work
            self._failures[point.name] = self._failure(point, f"{type(error).__name__}: {error}")

    def _failure(self, point: EntryPoint, reason: str) -> str:
        name, package = _order(point)
        return f"The {self.noun} '{name}' of {package} cannot be used: {reason.rstrip('.')}."


def _order(point: EntryPoint) -> tuple[str, str]:
    return point.name, point.dist.name if point.dist else point.module

"""What a study holds, and how it moves among its series."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.feeds.locations import Location
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading.journal import listed, quoted
from forecasting.data.reading.vocabulary import find_name
from forecasting.data.sharing import with_shared_columns
from forecasting.data.totals import check_addable, check_total, summed
from forecasting.methods.registry import DEFAULT, Variant
from forecasting.outlook.request import Request
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart
from forecasting.study.comparison import Comparison
from forecasting.study.series import Series, Total
from forecasting.study.sources import Source
from forecasting.study.track_record import IssuedForecast

AS_READ: Any = None  # a default that `__post_init__` replaces with the data's own options


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """A study may hold many series, and is always `on` one of them.

    The fields that a Series has are that one's; the other series lie `before` and `after` it.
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

    def __post_init__(self) -> None:
        usual = {"options": self.data.options, "sources": (self.data,), "name": self.data.name}
        for name, value in usual.items():
            if not getattr(self, name):
                object.__setattr__(self, name, value)

    @property
    def variant(self) -> Variant:
        return self.variants[0] if self.variants else Variant(DEFAULT, DEFAULT)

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

    @property
    def longest(self) -> Dataset:
        """The series that starts first and, of those, ends last."""
        return min(self.datasets().values(), key=lambda data: (data.first_day, -data.end))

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
        return self._with_data(with_shared_columns(read) if self.is_fleet else read)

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
        return with_shared_columns({**read, made.name: made})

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

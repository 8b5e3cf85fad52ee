"""Columns that many series have in common, such as the weather: made once, and held once."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

import numpy as np

from forecasting.data.dataset import Dataset
from forecasting.data.totals import on_grid_of


def columns_key(data: Dataset) -> Hashable:
    """Equal for series that hold the very same factors and archives. Valid while they live."""
    return tuple(data.factors.items()), tuple((n, id(own)) for n, own in data.archives.items())


def load_only(data: Dataset) -> Dataset:
    """The load alone."""
    has_more = data.factors or data.rivals
    return replace(data, factors={}, rivals={}, archives={}) if has_more else data


def with_columns_of(source: Dataset, data: Dataset) -> Dataset:
    """Both start on the same day."""
    data = data if data.days == source.days else data.between(0, source.days)
    return replace(data, factors=source.factors, archives=source.archives)


class SharedColumns:
    """Work on the columns beside the load, done once for all series that would get the same."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Dataset] = {}

    def completed(
        self, load: Dataset, made_from: Hashable, whole: Callable[[], Dataset]
    ) -> Dataset:
        """What `whole()` would return, which is `load` with its other columns.

        Series with an equal `made_from` get equal columns, so only the first of them calls it.
        """
        key = made_from, load.first_day, load.step, load.timezone, load.end
        if source := self._made.get(key):
            scale = source.options.temperature_unit
            options = load.options.model_copy(update={"temperature_unit": scale} if scale else {})
            return replace(with_columns_of(source, load), calendar=source.calendar, options=options)
        data = whole()
        # Whether a column is a published forecast depends on the load beside it.
        may_differ = data.rivals or any(f.kind == "other" for f in data.factors.values())
        if not may_differ and (data.first_day, data.timezone) == (load.first_day, load.timezone):
            self._made[key] = data
        return data


def shared_change(change: Callable[[Dataset], Dataset]) -> Callable[[Dataset], Dataset]:
    """For a change that leaves the load alone, and is to be made to many series."""
    shared = SharedColumns()
    return lambda data: shared.completed(
        load_only(data), (columns_key(data), *data.rivals), lambda: change(data)
    )


def with_shared_columns(series: Mapping[str, Dataset]) -> dict[str, Dataset]:
    """Equal columns become the same objects, which memory, workers and files then hold once."""
    by_identity: dict[Hashable, Dataset] = {}
    by_content: dict[str, Dataset] = {}
    shared = dict(series)
    for name, data in series.items():
        if not data.factors or data.rivals:
            continue
        if (key := columns_key(data)) not in by_identity:
            content = replace(data, load=np.zeros(len(data.load))).digest
            by_identity[key] = by_content.setdefault(content, data)
        if columns_key(source := by_identity[key]) != key:
            shared[name] = with_columns_of(source, data)
    return shared


def have_in_common(one: Dataset, other: Dataset, column: str) -> bool:
    """Whether a factor has the same values in both, wherever both have one."""
    if one.step != other.step or column not in one.factors or column not in other.factors:
        return False
    theirs = on_grid_of(one, other, other.factors[column].values)
    return not (np.abs(theirs - one.factors[column].values) > 0).any()

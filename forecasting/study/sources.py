"""What a study's data were made from, kept so that they can be read again in another way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

from forecasting.data.dataset import Dataset
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.merge import Rows, merge, with_archives, with_mornings_forecast
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading import Question, Upload, read, read_rows
from forecasting.data.reading.uploads import packed, unpacked
from forecasting.data.reading.vocabulary import find_name
from forecasting.outlook.coverage import has_history
from forecasting.study.relabelling import regridded, relabelled, without_columns

# The options that describe a study's data as a whole. The others are about particular files.
ABOUT_DATA = (
    "known", "ignore", "rivals", "step", "timezone", "unit", "country", "holidays", "workdays",
    "exclude",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class GivenFiles:
    """Files that were given together, compressed, with the options that are about them."""

    files: tuple[Upload, ...]
    options: ReadOptions
    added_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    new_columns: tuple[str, ...] = ()  # those that the study did not have before
    left_out: tuple[str, ...] = ()  # the series of a fleet that did not take their rows

    @classmethod
    def of(cls, uploads: Sequence[Upload], options: Mapping[str, Any]) -> Self:
        return cls(tuple(map(packed, uploads)), ReadOptions(**options))

    @property
    def uploads(self) -> list[Upload]:
        return [unpacked(file) for file in self.files]


# The first is files, or data that came without theirs. Later ones are files or weather.
type Source = GivenFiles | Dataset | Rows | FetchedWeather


def names_in(source: Source) -> list[str]:
    if isinstance(source, GivenFiles):
        return [file.name for file in source.files]
    if isinstance(source, FetchedWeather):
        return [f"Weather fetched on {source.at:%Y-%m-%d at %H:%M} UTC"]
    return [source.name if isinstance(source, Dataset) else f"Weather typed for {source.first_day}"]


def non_default(options: ReadOptions) -> dict[str, Any]:
    """As plain values."""
    return options.model_dump(mode="json", exclude_defaults=True)


def about_data(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in ABOUT_DATA}


def about_files(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in ABOUT_DATA}


def with_changed_options(source: Source, old: ReadOptions, changes: Mapping[str, Any]) -> Source:
    """A source that is to be read with changed options. Files keep any that were theirs alone."""
    if isinstance(source, Dataset):
        return relabelled(source, changes)
    if isinstance(source, Rows | FetchedWeather):
        return source
    own = source.options
    shared = {n: v for n, v in about_files(changes).items() if getattr(own, n) == getattr(old, n)}
    return replace(source, options=own.changed(**shared)) if shared else source


def first_options(sources: Sequence[Source], chosen: ReadOptions) -> ReadOptions:
    """The options for the first files, which cannot name a column that came only later."""
    first, describing = sources[0], about_data(non_default(chosen))
    assert isinstance(first, GivenFiles)
    later = [
        n for s in sources if isinstance(s, GivenFiles | FetchedWeather) for n in s.new_columns
    ]
    for option in describing.keys() & {"known", "ignore", "rivals"}:
        describing[option] = [name for name in describing[option] if not find_name(name, later)]
    return first.options.changed(**describing)


def replay(sources: Sequence[Source], chosen: ReadOptions, before: ReadOptions) -> Dataset:
    """The data that the sources give, one after another.

    `before` are the options of the study's data as they are. They answer any question anew.
    """
    first, *later = sources
    if isinstance(first, GivenFiles):
        asked = first_options(sources, chosen)
        data = read_again(partial(read, first.uploads), asked, before).dataset
        settled = {
            n: value
            for n, value in non_default(data.options).items()
            if n not in non_default(asked)
        }
    else:
        assert isinstance(first, Dataset)
        data, settled = without_columns(first, chosen.ignore), {}
    usual = ReadOptions(**settled | about_data(non_default(chosen)))
    for source in later:
        if isinstance(source, FetchedWeather):
            data = with_fetched(data, source, chosen)
        elif isinstance(source, GivenFiles):
            rows, _ = read_rows(source.uploads, data, usual.changed(**non_default(source.options)))
            data = with_usable(data, rows)
        else:
            assert isinstance(source, Rows)
            data = with_typed(data, source)
    return replace(data, options=ReadOptions(**settled | non_default(chosen)))


def read_again[Found](
    reader: Callable[[ReadOptions], Found], options: ReadOptions, before: ReadOptions
) -> Found:
    try:
        return reader(options)
    except Question as question:
        answer = getattr(before, question.option)
        if not answer or getattr(options, question.option):
            raise
        return read_again(reader, options.changed(**{question.option: answer}), before)


def with_usable(data: Dataset, rows: Rows) -> Dataset:
    """The rows laid over the data, without any new column that has no history to learn from."""
    merged = with_mornings_forecast(merge(data, rows), rows)
    new = merged.factors.keys() - data.factors.keys()
    return without_columns(merged, [n for n in new if not has_history(merged, n, merged.end)])


def with_fetched(data: Dataset, weather: FetchedWeather, chosen: ReadOptions) -> Dataset:
    """Its columns are left out or known ahead as the user chose, like those of a file."""
    rows = weather.rows_for(data)
    ignored = {find_name(name, rows.factors) for name in chosen.ignore}
    known = {find_name(name, rows.factors) for name in chosen.known or ()}
    factors = {
        name: replace(factor, known_ahead=chosen.known is None or name in known)
        for name, factor in rows.factors.items()
        if name not in ignored
    }
    data = with_usable(data, replace(rows, factors=factors))
    return with_archives(data, weather.archives_for(data))


def with_typed(data: Dataset, typed: Rows) -> Dataset:
    is_for_it = not typed.series or data.name in typed.series
    return with_usable(data, _on_grid(typed, data)) if is_for_it else data


def _on_grid(typed: Rows, data: Dataset) -> Rows:
    factors = {
        name: replace(factor, values=regridded(factor.values, typed.step, data.step))
        for name, factor in typed.factors.items()
        if name in data.factors
    }
    return Rows(typed.first_day, data.step, regridded(typed.load, typed.step, data.step), factors)

"""Every series of a wide or long table, or of a workbook's sheets, parsed once."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace

from forecasting.core.errors import DataError
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.journal import Journal, Note, Question
from forecasting.data.reading.reader import NO_OPTIONS, Files, Sources
from forecasting.data.reading.series.choice import SeriesPieces
from forecasting.data.sharing import SharedColumns, with_shared_columns


@dataclass(frozen=True, eq=False)
class FleetReading:
    series: dict[str, Dataset]
    unread: dict[str, str]  # why each of the others could not be read
    alerts: tuple[Note, ...]


def read_all(sources: Sources, options: ReadOptions = NO_OPTIONS) -> FleetReading:
    """A series that cannot be read is set aside, unless none can be."""
    alerts: list[Note] = []
    found = dict(read_each(sources, options, alerts.append))
    series = {name: data for name, data in found.items() if isinstance(data, Dataset)}
    errors = {name: error for name, error in found.items() if isinstance(error, DataError)}
    # An answer would hold for the whole file, so it is asked for and not passed over.
    for error in errors.values():
        if isinstance(error, Question) or not series:
            raise error
    unread = {name: str(error) for name, error in errors.items()}
    return FleetReading(with_shared_columns(series), unread, tuple(alerts))


def read_each(
    sources: Sources,
    options: ReadOptions = NO_OPTIONS,
    alert: Callable[[Note], None] = lambda _: None,
) -> Iterator[tuple[str, Dataset | DataError]]:
    """A series that fails gives its error.

    `alert` hears each alert once, before the first series that it bears on.
    """
    files = Files(sources, options.changed(series=None))
    told, shared = set[Note](), SharedColumns()
    for series in files.each():
        journal = Journal(files.journal.options.model_copy(update={"series": series.name}))
        result: Dataset | DataError
        try:
            result = _dataset(files, series, journal, shared)
        except DataError as error:
            result = error
        for note in (*files.journal.alerts, *journal.alerts):
            if note not in told:
                told.add(note)
                alert(note)
        yield series.name, result


def _dataset(
    files: Files, series: SeriesPieces, journal: Journal, shared: SharedColumns
) -> Dataset:
    alone = load_alone(series)
    if not (beside := columns_beside(series)) or not alone.pieces:
        return files.dataset(series, journal)
    load = files.dataset(alone, Journal(journal.options, alerts=journal.alerts))
    return shared.completed(load, beside, lambda: files.dataset(series, journal))


def load_alone(series: SeriesPieces) -> SeriesPieces:
    own = (p for p in series.pieces if series.load in p.columns and not p.stamps.issued)
    return replace(
        series, pieces=[replace(p, columns={series.load: p.columns[series.load]}) for p in own]
    )


def columns_beside(series: SeriesPieces) -> tuple[Hashable, ...]:
    """Equal for series that stand beside the very same columns, while the files live."""
    return tuple(
        (name, id(column.values))
        for piece in series.pieces
        for name, column in piece.columns.items()
        if name != series.load or piece.stamps.issued
    )

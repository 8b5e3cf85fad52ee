"""Adding a morning's load and weather to many series."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from forecasting.core.errors import DataError
from forecasting.core.text import counted
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note, Question, Upload
from forecasting.data.reading.journal import listed
from forecasting.data.reading.many_series import columns_beside, load_alone
from forecasting.data.reading.new_fleet_files import NewFleetFiles
from forecasting.data.reading.series.choice import SeriesPieces
from forecasting.data.sharing import SharedColumns, columns_key, load_only, with_shared_columns
from forecasting.study.misfits import Misfit
from forecasting.study.new_rows import Addition, laid_over

MOST_TOLD = 8


def add_to_each(
    stored: Mapping[str, Dataset],
    uploads: Sequence[Upload],
    changes: Mapping[str, Any],
    accept: Collection[str] = (),
    skipped: Collection[str] = (),
) -> tuple[dict[str, Dataset], Addition]:
    """The series with their new rows, and any new series. `changes` are to their file options.

    Rows that do not fit a few series are left out, so that one meter cannot hold up the rest.
    If they do not fit half of the series, the files are taken to be wrong.
    """
    adding = _Adding(NewFleetFiles(uploads, stored, changes), accept, dict(stored))
    for series in adding.files.each():
        if series.name not in skipped:
            adding.add(series)
    if adding.refused and len(adding.refused) >= len(adding.loaded):
        name, error = next(iter(adding.refused.items()))
        raise error.of_series(name) if isinstance(error, Misfit) else error
    return with_shared_columns(adding.series), adding.account()


@dataclass
class _Adding:
    files: NewFleetFiles
    accept: Collection[str]
    series: dict[str, Dataset]
    lenders: SharedColumns = field(default_factory=SharedColumns)
    loaded: dict[str, Addition] = field(default_factory=dict)  # of the load alone
    whole: list[Addition] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    refused: dict[str, DataError] = field(default_factory=dict)

    def add(self, series: SeriesPieces) -> None:
        name = series.name
        try:
            if name in self.series:
                self.series[name] = self._extended(self.series[name], series)
            else:
                self.series[name] = self.files.new(series)
                self.new.append(name)
        except Question:
            raise
        except DataError as error:
            self.loaded.pop(name, None)
            self.refused[name] = error

    def account(self) -> Addition:
        loaded, changes = self.loaded.values(), []
        for verb, counts in (
            ("Added", [each.added for each in loaded if each.added]),
            ("Replaced", [each.revised for each in loaded if each.revised]),
        ):
            if counts:
                changes.append(
                    f"{verb} {counted(sum(counts), 'load value')} of {len(counts):,} series."
                )
        changes += [f"Added the series {listed(self.new)}."] * bool(self.new)
        others = dict.fromkeys(text for each in self.whole for text in each.other_changes)
        left_out = [
            Note(f"Left out the rows of '{name}'. {error}") for name, error in self.refused.items()
        ]
        if len(left_out) > MOST_TOLD:
            left_out[MOST_TOLD:] = [Note(f"And those of {listed([*self.refused][MOST_TOLD:])}.")]
        alerts = [*left_out, *(note for each in self.whole for note in each.alerts)]
        return Addition(
            next(iter(self.series.values())),
            sum(each.added for each in loaded),
            sum(each.revised for each in loaded),
            tuple(dict.fromkeys(name for each in self.whole for name in each.new_columns)),
            tuple(changes),
            tuple(others)[:MOST_TOLD],
            tuple(dict.fromkeys([*alerts, *self.files.journal.alerts])),
            self.refused,
        )

    def _extended(self, data: Dataset, series: SeriesPieces) -> Dataset:
        """The load goes to each series, and the columns beside it once to all that share them."""

        def whole() -> Dataset:
            self.whole.append(laid_over(data, self.files.rows_of(series, data), (), self.accept))
            return self.whole[-1].data

        load, alone = load_only(data), load_alone(series)
        if alone.pieces:
            rows = self.files.rows_of(alone, load)
            self.loaded[series.name] = added = laid_over(load, rows, (), self.accept)
            load = added.data
        if not (columns_beside(series) or data.factors or data.rivals):
            return load
        made_from = columns_key(self.files.stored[series.name]), columns_beside(series)
        return self.lenders.completed(load, (made_from, *data.rivals), whole)

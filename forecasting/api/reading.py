"""Reading files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, overload

from forecasting.api import fleets
from forecasting.api.arguments import (
    File,
    Source,
    Words,
    opened,
    paths_in,
    read_files,
    warn,
    with_weather_of,
)
from forecasting.core.displayable import Display, Displayable
from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.quality import Finding, findings
from forecasting.data.read_options import ALL_SERIES
from forecasting.data.reading import Note, ReadOptions, tidy
from forecasting.data.reading.doubts import doubt_notes
from forecasting.reports.export.output_files import check_output, table_file, write_table
from forecasting.study.study import Study

MOST_LINES = 20  # of each kind, in a display


@dataclass(frozen=True, eq=False, repr=False)
class Inspection(Displayable):
    data: Dataset
    doubts: tuple[Note, ...]  # what should be checked
    notes: tuple[Note, ...]  # how the files were read
    findings: tuple[Finding, ...]  # faults in the data

    def _display(self) -> Display:
        shown = self.data._display()
        faults = [finding.message for finding in self.findings] or ["No faults were found."]
        groups = {
            "Check": [note.for_python for note in self.doubts],
            "Reading": [note.for_python for note in self.notes],
            "Quality": faults,
        }
        lines = list(shown.lines)
        for label, texts in groups.items():
            lines += [f"{label}: {text}" for text in texts[:MOST_LINES]]
            lines += [f"{label}: and {len(texts) - MOST_LINES} more."] * (len(texts) > MOST_LINES)
        return replace(shown, lines=lines)


@overload
def read(source: Source, *, series: Literal["all"], **options: Any) -> dict[str, Dataset]: ...
@overload
def read(source: Source, *, place: Words = (), accept: Words = (), **options: Any) -> Dataset: ...
def read(
    source: Source, *, place: Words = (), accept: Words = (), **options: Any
) -> Dataset | dict[str, Dataset]:
    """Read load and its factors onto a regular grid. Doubts about the reading are warnings.

    Parameters
    ----------
    source
        A path, a DataFrame, or a list of them, of which the first may be a study's path. Or a
        `Dataset`, a dict of them by series, or a `Study`.
    place
        A place's name or "LAT,LON", or several. Their weather is fetched.
    accept
        Add files to a study though they were questioned: "dates", "scale" or "clock".
    **options
        The shell's file options, each proposed when left out.

        - Columns: `load`, `time`, `issued`, `known`, `ignore`, `rivals`, `sheet`, `series`.
        - Text: `encoding`, `dates`, `decimal`.
        - Clocks: `stamps`, `step`, `timezone`, `file_timezone`, `weather_timezone`,
          `weather_shift`.
        - Units: `meter`, `unit`, `file_unit`, `temperature_unit`.
        - Days: `country`, `holidays`, `workdays`, `exclude`.

    Returns
    -------
    Dataset
        With `series="all"`, a dict of them by name.

    Examples
    --------
    >>> data = forecasting.read("sample_data/victoria.csv", country="AU-VIC", unit="MW")
    >>> data.slots, list(data.factors)
    (48, ['temperature'])
    """
    if fleets.is_for_all(source, options):
        return _read_each(source, options, accept, place)
    return read_one(source, place=place, accept=accept, **options)


def _read_each(
    source: Source, options: Mapping[str, Any], accept: Words = (), place: Words = ()
) -> dict[str, Dataset]:
    study = fleets.read_fleet(source, options, accept, place)
    warn(f"{name} could not be read: {why}" for name, why in study.unread.items())
    return study.datasets(made=False)


def read_one(source: Source, *, place: Words = (), accept: Words = (), **options: Any) -> Dataset:
    """Of a `Study` that is in hand, this is the series that it is on."""
    if not isinstance(source, Study) and fleets.is_for_all(source, options):
        raise SettingError("This is for one series. Name one with `series`.")
    study, files = opened(source, options, accept)
    study = with_weather_of(files.seen_with(study), place)
    if not isinstance(source, Dataset):
        warn(doubt_notes(study.data))
    return study.data


@overload
def inspect(
    files: File | list[File], *, series: Literal["all"], **options: Any
) -> dict[str, Inspection]: ...
@overload
def inspect(
    files: File | list[File], *, out: str | Path | None = None, **options: Any
) -> Inspection: ...
def inspect(
    files: File | list[File], *, out: str | Path | None = None, **options: Any
) -> Inspection | dict[str, Inspection]:
    """Say how files are read, and what is wrong with the data.

    Parameters
    ----------
    files
        A path, a DataFrame, or a list of them.
    out
        Write the timestamp, the load and the factors here, as CSV, .xlsx or .parquet.
    **options
        File options, as for `read`.

    Returns
    -------
    Inspection
        With the `.data`, the `.doubts` and `.notes` on their reading, and the `.findings`.
        With `series="all"`, a dict of them by name.

    Examples
    --------
    >>> found = forecasting.inspect("sample_data/victoria.csv", out="tidy.csv")
    >>> found.data.days
    1096
    """
    if options.get("series") == ALL_SERIES:
        fleets.refuse(out=out)
        return {
            name: Inspection(data, tuple(doubt_notes(data)), (), tuple(findings(data)))
            for name, data in _read_each(files, options).items()
        }
    check_output(out and table_file(out), paths_in(files))
    found = read_files(files, ReadOptions(**options))
    data = found.dataset
    if out:
        write_table(out, tidy(data))
    notes = tuple(note for note in found.notes if note not in found.alerts)
    return Inspection(data, (*doubt_notes(data), *found.alerts), notes, tuple(findings(data)))

"""`--series all`: the backtest and forecast commands over every series of a file."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from forecasting.core.backend_names import open_backend
from forecasting.core.errors import DataError
from forecasting.core.progress_bars import progress_bar
from forecasting.data.dataset import Dataset
from forecasting.data.reading import read_each
from forecasting.fleet.runs import Checkpoints, Fleet, Forecasting, SeriesTask, run_fleet
from forecasting.outlook.outlook import days_ahead
from forecasting.reports.export.output_files import check_output, write_table
from forecasting.shell.alerts import check, tell
from forecasting.shell.files import read_options
from forecasting.shell.output import say, show_table


def run_all_series(args: Namespace, work: SeriesTask) -> None:
    out = Path(args.out) if args.out else None
    summary_path = out and out.with_suffix(".summary.csv")
    check_output(summary_path, args.files)
    checkpoints = Checkpoints(out.with_name(f"{out.name}.parts")) if out else None
    backend, series = (
        open_backend(args.backend),
        _checked(read_each(args.files, read_options(args), tell), work),
    )
    with progress_bar("Fleet") as progress:
        fleet = run_fleet(series, work, backend, checkpoints, progress)
    if fleet.table.empty:
        first = fleet.summary.iloc[0]
        raise DataError(f"No series could be forecast. {first.series}: {first.error}")
    if out and summary_path and checkpoints:
        write_table(out, fleet.table)
        write_table(summary_path, fleet.summary)
        checkpoints.clear()
    _report(fleet)


def _checked(
    series: Iterator[tuple[str, Dataset | DataError]], work: SeriesTask
) -> Iterator[tuple[str, Dataset | DataError]]:
    """The series share their stamps and their weather, so the first speaks for all."""
    for name, data in series:
        if isinstance(data, Dataset):
            ahead = days_ahead(data, work.request) if isinstance(work, Forecasting) else 0
            check(data, ahead, may_ask=isinstance(work, Forecasting))
            yield name, data
            break
        yield name, data
    yield from series


def _report(fleet: Fleet) -> None:
    summary = fleet.summary
    failed = summary[summary.error.notna()]
    show_table(summary[summary.error.isna()].drop(columns=["note", "error"]))
    for note, rows in summary.groupby("note"):
        if note:
            say(f"{', '.join(rows.series.unique())}: {note}")
    for row in failed.itertuples():
        method = f", {row.method}" if summary.method.nunique() > 1 and pd.notna(row.method) else ""
        say(f"{row.series}{method} failed: {row.error}")
    resumed = f", {fleet.resumed} resumed from an interrupted run" if fleet.resumed else ""
    say(f"{len(fleet.results)} series{resumed}, {failed.series.nunique()} with failures.")

"""Tables, notes and progress bars in the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from forecasting.core.progress import Progress, silent
from forecasting.core.text import decimals, printable


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line))


def show_table(table: pd.DataFrame) -> None:
    """With its index, if that has a name. Rows are never wrapped, so that they can be piped."""
    shown = table.reset_index() if table.index.name else table
    formats = {name: _format(column) for name, column in shown.select_dtypes(float).items()}
    say(shown.to_string(index=False, formatters=formats, na_rep="-"))


def _format(column: pd.Series) -> Callable[[float], str]:
    """The same decimals down a column: four figures of its smaller values."""
    places = decimals(column[column != 0].abs().quantile(0.25)) + 1
    return lambda value: f"{value:.{places}f}"


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Progress drawn on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)

        def draw(fraction: float, message: str = "", partial: Any = None) -> None:
            bar.update(task, completed=fraction, description=printable(f"{title} {message}"))

        yield draw

"""Tables, notes and progress bars in the terminal."""

from collections.abc import Callable

import pandas as pd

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

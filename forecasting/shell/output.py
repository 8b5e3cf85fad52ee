"""Tables and notes in the terminal."""

import sys

import pandas as pd

from forecasting.core.text import printable, table_text


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line))


def show_table(table: pd.DataFrame) -> None:
    say(table_text(table))


def tell(*notes: object) -> None:
    """On standard error, apart from the results."""
    for note in notes:
        print(printable(f"Note: {note}"), file=sys.stderr, flush=True)


def issue_lines(path: str, *, is_new: bool) -> list[str]:
    return [f"Updated {path}." if is_new else f"{path} holds all this already.", ""]

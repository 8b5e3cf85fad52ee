"""Tables, notes and progress bars in the terminal."""

import pandas as pd

from forecasting.core.text import printable, table_text


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line))


def show_table(table: pd.DataFrame) -> None:
    say(table_text(table))

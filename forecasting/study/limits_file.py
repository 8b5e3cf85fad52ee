"""A table of limits: a series' name and a number in each row."""

import csv
from pathlib import Path

from forecasting.core.errors import SettingError
from forecasting.data.reading.journal import quoted


def read_limits(path: str | Path) -> dict[str, float | None]:
    """A first row without a name or a number is the heading. An empty cell takes a limit away."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    except OSError, UnicodeError:
        raise SettingError(
            f"A limit is a number, SERIES=LOAD, or a CSV file in UTF-8, unlike {quoted(path)}."
        ) from None
    separator = next((mark for mark in "\t;" if lines and mark in lines[0]), ",")
    limits: dict[str, float | None] = {}
    for number, (name, *cells) in enumerate(filter(any, csv.reader(lines, delimiter=separator))):
        if not (number or name):
            continue
        try:
            (text,) = (cell.strip() for cell in cells)
            text = text.replace(",", ".") if separator == ";" else text
            limits[name.strip()] = float(text) if text else None
        except ValueError:
            if number:
                raise SettingError(
                    f"In {path}, the row of {quoted(name)} must hold a name and one number."
                ) from None
    if not limits:
        raise SettingError(f"{path} holds no limits. Give a name and a number in each row.")
    return limits

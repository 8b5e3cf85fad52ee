"""What reading has to tell the user: notes on what it did, and questions it cannot settle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.read_options import ReadOptions


class Question(DataError):
    """Several readings are plausible. Setting `option`, to one of any `answers`, settles it."""

    def __init__(self, doubt: str, option: str = "", answers: Sequence[str] = ()) -> None:
        super().__init__(doubt)
        self.doubt, self.option, self.answers = doubt, option, tuple(answers)

    def __str__(self) -> str:
        among = f": {listed(self.answers, 12)}" if self.answers else ""
        return f"{self.doubt} Choose with --{self.option.replace('_', '-')}{among}."


class NoTable(DataError):
    """Nothing here looks like timed data. Beside other sheets or zip members, that is no fault."""


@dataclass
class Journal:
    """One reading's options, with a record of what was done where they were silent."""

    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)  # the notes that say values were changed
    settled: dict[str, Any] = field(default_factory=dict)  # by option; holds for later files too

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def alert(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.alerts.append(sentence)
        self.note(sentence)


def quoted(text: object) -> str:
    """Users' text for a message: on one line, printable and short."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[:81])
    return f"'{shown}'" if len(shown) <= 80 else f"'{shown[:77]}...'"


def listed(names: Iterable[object], most: int = 6) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def moment(seconds: float) -> str:
    """Times are held as seconds since 1970 on the wall clock."""
    return str(np.datetime64(int(seconds) // 60, "m")).replace("T", " ")

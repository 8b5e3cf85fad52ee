"""What reading has to tell the user: notes on what it did, and questions it cannot settle."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.read_options import FILE_OPTIONS, FileOption, ReadOptions

FEW_CELLS = 4  # rows shown with a question


@dataclass(frozen=True)
class Note:
    """A sentence, and the option that overrules what it tells. Each interface words the option."""

    text: str
    option: str = ""

    def __str__(self) -> str:
        """As the shell words it."""
        return self.worded(lambda option: option.flag)

    @property
    def for_python(self) -> str:
        return self.worded(lambda option: f"keyword `{option.name}`")

    def worded(self, name: Callable[[FileOption], str]) -> str:
        if not self.option:
            return self.text
        stop = "?" if self.text.endswith("?") else "."
        return f"{self.text.removesuffix(stop)} ({name(FILE_OPTIONS[self.option])}){stop}"


class ReadError(DataError):
    """Files cannot be read as they are. Setting `option`, if there is one, may help."""

    def __init__(self, cause: str, option: str = "") -> None:
        super().__init__(cause)
        self.note, self.option = Note(cause, option), option

    def __str__(self) -> str:
        return str(self.note)


class NoTable(ReadError):
    """Nothing here looks like timed data. Beside other sheets or zip members, that is no fault."""


class Question(ReadError):
    """Several readings are plausible. Setting `option`, to one of any `answers`, settles it.

    Answers may come with what each would mean. `cells` are the few that the doubt is about.
    """

    def __init__(
        self,
        doubt: str,
        option: str,
        answers: Sequence[str] | Mapping[str, str] = (),
        cells: Mapping[str, Sequence[object]] | None = None,
        meanwhile: str = "",
    ) -> None:
        super().__init__(doubt, option)
        self.doubt, self.answers, self.cells = doubt, tuple(answers), cells or {}
        self.meanings = answers if isinstance(answers, Mapping) else {}
        self.meanwhile = meanwhile

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.doubt, self.option), self.__dict__

    def as_alert(self) -> Note:
        """For work that goes on without an answer; `meanwhile` says what holds until then."""
        likely = f"Likely: {', '.join(self.answers)}." * bool(self.answers)
        return Note(" ".join(filter(None, (self.doubt, likely, self.meanwhile))), self.option)

    def __str__(self) -> str:
        among = f": {listed(self.answers, 13)}" if self.answers else ""
        return f"{self.doubt} Choose with {FILE_OPTIONS[self.option].flag}{among}."


@dataclass
class Journal:
    """One reading's options, with a record of what was done where they were silent."""

    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    alerts: list[Note] = field(default_factory=list)  # the notes that say values were changed
    assumed: list[Note] = field(default_factory=list)  # those on what no file could show
    settled: dict[str, Any] = field(default_factory=dict)  # by option; holds for later files too

    def note(self, sentence: str, option: str = "") -> None:
        self._record(Note(sentence, option), self.notes)

    def alert(self, sentence: str, option: str = "") -> None:
        self._record(Note(sentence, option), self.notes, self.alerts)

    def assume(self, sentence: str, option: str) -> None:
        self._record(Note(sentence, option), self.notes, self.assumed)

    def _record(self, note: Note, *lists: list[Note]) -> None:
        if note not in self.notes:
            for notes in lists:
                notes.append(note)


def quoted(text: object) -> str:
    """Users' text for a message: on one line, printable and short."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[:81])
    return f"'{shown}'" if len(shown) <= 80 else f"'{shown[:77]}...'"


def listed(names: Iterable[object], most: int = 6) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def moment(seconds: float) -> str:
    """Times are held as seconds since 1970 on the wall clock."""
    return str(np.datetime64(int(seconds) // 60, "m")).replace("T", " ")


def span_text(first: float, last: float) -> str:
    return f"from {moment(first)} to {moment(last)}"

"""What reading has to say, on standard error and before any result."""

import sys

from forecasting.core.text import printable
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note
from forecasting.data.reading.doubts import doubt_notes, zone_question


def tell(*notes: Note) -> None:
    for note in notes:
        print(printable(f"Note: {note}"), file=sys.stderr, flush=True)


def check(data: Dataset, days_ahead: float = 0, *, may_ask: bool = False) -> None:
    """Give the doubts about a reading. One that `may_ask` stops at an open zone."""
    if may_ask and (question := zone_question(data, days_ahead)):
        raise question
    tell(*doubt_notes(data, days_ahead))

"""Doubts about how the files were read, on standard error and before any result."""

from forecasting.data.dataset import Dataset
from forecasting.data.reading.doubts import doubt_notes, zone_question
from forecasting.shell.output import tell


def check_reading(data: Dataset, days_ahead: float = 0, *, may_ask: bool = False) -> None:
    """Give the doubts about a reading. One that `may_ask` stops at an open zone."""
    if may_ask and (question := zone_question(data, days_ahead)):
        raise question
    tell(*doubt_notes(data, days_ahead))

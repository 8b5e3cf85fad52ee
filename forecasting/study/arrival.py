"""Whether files that a user drops belong to the open study, or start a new one."""

from collections.abc import Mapping, Sequence

import numpy as np

from forecasting.core.errors import LoadscopeError
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Question, Upload, read_rows
from forecasting.study.fleet_rows import add_to_each
from forecasting.study.misfits import KINDS

OWN_STUDY_DAYS = 17  # most methods need this much load


def adds_to(data: Dataset, files: Sequence[Upload], alone: Dataset | LoadscopeError) -> bool | None:
    """True for a morning's rows or for weather; None where only the user can say.

    `alone` is what came of reading the files by themselves.
    """
    if isinstance(alone, Dataset) and _days(alone.load, alone.slots) >= OWN_STUDY_DAYS:
        return None
    try:
        rows, _ = read_rows(files, data)
    except LoadscopeError as error:
        only_the_clock = isinstance(error, Question) and error.option == "timezone"
        return None if isinstance(alone, Question) and not only_the_clock else True
    if days := _days(rows.load, data.slots):
        return True if days < OWN_STUDY_DAYS else None
    # A load under another name would pass for a new factor.
    strangers = [n for n, f in rows.factors.items() if n not in data.factors and not f.known_ahead]
    return None if strangers else True


def adds_to_fleet(series: Mapping[str, Dataset], files: Sequence[Upload]) -> bool | None:
    """As `adds_to`. Files that bring a series that the fleet lacks may be another study's."""
    try:
        read, addition = add_to_each(series, files, {}, KINDS)
    except LoadscopeError:
        return None
    most = OWN_STUDY_DAYS * sum(data.slots for data in series.values())
    return True if len(read) == len(series) and addition.added + addition.revised < most else None


def adds_to_sample(
    data: Dataset, files: Sequence[Upload], alone: Dataset | LoadscopeError
) -> bool | None:
    """Files are the user's own, and start a study, unless they carry on where the sample ends."""
    if isinstance(alone, Dataset) and _days(alone.load, alone.slots) >= OWN_STUDY_DAYS:
        return False
    try:
        rows, _ = read_rows(files, data)
    except LoadscopeError:
        return False
    columns = [rows.load, *(factor.values for factor in rows.factors.values())]
    is_empty = all(np.isnan(values).all() for values in columns)
    follows_on = not is_empty and abs(data.position(rows.first_day) - data.end) <= 7 * data.slots
    return None if follows_on else False


def _days(load: np.ndarray, slots: int) -> int:
    return int((~np.isnan(load)).reshape(-1, slots).any(axis=1).sum())

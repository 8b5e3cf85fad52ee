"""From files to a new study of one series, or of all that they hold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading import Note, Upload, read, read_all
from forecasting.data.reading.journal import quoted
from forecasting.study.study import Study


class Opened(NamedTuple):
    study: Study
    alerts: tuple[Note, ...]


def study_of_files(uploads: Sequence[Upload], options: ReadOptions) -> Opened:
    """It keeps the files, so that they can be read again in another way."""
    if options.series != ALL_SERIES:
        one = read(uploads, options)
        return Opened(Study.of_files(uploads, options, one.dataset), one.alerts)
    found = read_all(uploads, options)
    study = Study.of_files(uploads, options, found.series)
    unread = (Note(f"Left out {quoted(name)}: {why}") for name, why in found.unread.items())
    return Opened(replace(study, unread=found.unread), (*found.alerts, *unread))


def fleet_for_one_run(uploads: Sequence[Upload], options: ReadOptions) -> Opened:
    """Without the files, which take a while to compress."""
    found, name = read_all(uploads, options), PurePath(uploads[0].name).stem
    return Opened(
        replace(Study.of_series(found.series), name=name, unread=found.unread), found.alerts
    )

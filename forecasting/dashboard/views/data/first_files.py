"""What the Data page shows of the files behind a study, or of those that wait."""

from collections.abc import Sequence
from dataclasses import dataclass

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import state
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.data import drafts
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note, Reading, ReadOptions, Upload
from forecasting.data.reading.reader import Contents, Files
from forecasting.data.reading.uploads import unpacked
from forecasting.data.samples import read_sample
from forecasting.study.sources import GivenFiles, first_options


@dataclass(frozen=True, eq=False)
class HowRead:
    """How some files were read, without their data."""

    contents: Contents
    time: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    alerts: tuple[Note, ...] = ()
    assumed: tuple[Note, ...] = ()

    @classmethod
    def of(cls, reading: Reading) -> HowRead:
        return cls(reading.contents, reading.time, reading.notes, reading.alerts, reading.assumed)


@dataclass(frozen=True, eq=False)
class CurrentReading:
    """What the page's controls are about."""

    options: ReadOptions  # only what the user chose, so that the rest is proposed afresh
    how_read: HowRead
    data: Dataset | None  # None while a question waits


def current_reading() -> CurrentReading:
    study, draft = state.study(), drafts.waiting()
    try:
        options = (ReadOptions() if draft and draft.files else study.options).changed(
            **draft.options if draft else {}
        )
    except LoadscopeError:
        options = study.options
    if draft and draft.files:
        return CurrentReading(options, _how_read(draft.files, options, is_packed=False), None)
    first, data = study.sources[0], None if draft else study.data
    if (name := state.sample()) and not study.is_fleet:
        return CurrentReading(options, HowRead.of(read_sample(name)), data)
    if isinstance(first, GivenFiles):
        asked = first_options(study.sources, study.options).changed(
            **draft.options if draft else {}
        )
        if study.is_fleet:  # a total that was made is in no file
            names = study.datasets(made=False)
            asked = asked.changed(
                series=study.data.name if study.data.name in names else next(iter(names))
            )
        return CurrentReading(options, _how_read(first.files, asked, is_packed=True), data)
    assert isinstance(first, Dataset)
    contents = Contents(columns=(*first.factors, *first.rivals))
    return CurrentReading(
        options, HowRead(contents, notes=(Note("The study began without its files."),)), data
    )


@shared
def _how_read(files: Sequence[Upload], options: ReadOptions, *, is_packed: bool) -> HowRead:
    opened = None
    try:
        opened = Files([unpacked(file) for file in files] if is_packed else files, options)
        return HowRead.of(opened.reading())
    except LoadscopeError:
        return HowRead(opened.contents if opened else Contents())

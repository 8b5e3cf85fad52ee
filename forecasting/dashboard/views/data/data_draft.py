"""The files on the Data page, the choices made for them, and what came of reading them."""

from dataclasses import dataclass, replace
from typing import Any

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import state
from forecasting.data.reading import Reading, ReadOptions, Upload
from forecasting.data.reading.reader import Contents, Files
from forecasting.data.samples import SAMPLES, read_sample

KEPT, PENDING = "data draft", "data draft with a problem"


@dataclass(frozen=True, eq=False)
class Draft:
    files: tuple[Upload, ...]
    options: ReadOptions  # only what the user chose, so that the rest is proposed afresh
    contents: Contents
    reading: Reading | None = None
    problem: LoadscopeError | None = None
    sample: str | None = None  # the sample that this is, or was made from


def current() -> Draft | None:
    """None for data that came from a study, whose files are gone."""
    workspace = state.workspace()
    if pending := workspace.results.get(PENDING):
        return pending
    if name := workspace.sample:
        reading = read_sample(name)
        return Draft((), SAMPLES[name].options, reading.contents, reading, sample=name)
    kept: Draft | None = workspace.results.get(KEPT)
    return kept if kept and kept.reading and kept.reading.dataset is workspace.own else None


def start(files: list[Upload]) -> None:
    _read(Draft(tuple(files), ReadOptions(), Contents()))


def add(files: list[Upload]) -> None:
    if draft := current():
        _read(replace(draft, files=(*_files(draft), *files)))


def remove(position: int) -> None:
    if draft := current():
        _read(replace(draft, files=draft.files[:position] + draft.files[position + 1 :]))


def change(**changes: Any) -> None:
    if draft := current():
        _read(replace(draft, files=_files(draft)), **changes)


def give_up() -> None:
    """Forget files or choices that could not be read. The data in use are as they were."""
    state.workspace().results.pop(PENDING, None)


def _files(draft: Draft) -> tuple[Upload, ...]:
    if draft.files or draft.sample is None:
        return draft.files
    sample = SAMPLES[draft.sample]
    return (Upload(sample.file, sample.path.read_bytes()),)


def _read(draft: Draft, **changes: Any) -> None:
    workspace, files = state.workspace(), None
    try:
        draft = replace(draft, options=draft.options.changed(**changes))
        files = Files(draft.files, draft.options)
        reading = files.reading()
    except LoadscopeError as error:
        error.__context__ = None  # a traceback would keep the parsed files in memory
        contents = files.contents if files else draft.contents
        problem = error.with_traceback(None)
        workspace.results[PENDING] = replace(
            draft, contents=contents, reading=None, problem=problem
        )
        return
    if draft.sample:
        sample = SAMPLES[draft.sample]
        named = replace(
            reading.dataset, name=f"{sample.title}, changed", synthetic=sample.synthetic
        )
        reading = replace(reading, dataset=named)
    give_up()
    workspace.results[KEPT] = replace(
        draft, contents=reading.contents, reading=reading, problem=None
    )
    workspace.use(reading.dataset)
    workspace.files, workspace.options = draft.files, reading.options

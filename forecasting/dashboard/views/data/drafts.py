"""From dropped files, or a changed file option, to a stored study, by way of any questions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.dashboard import state
from forecasting.dashboard.workspace import Draft
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note, ReadOptions, Upload, read
from forecasting.data.reading.doubts import KEPT_DAYS, zone_question
from forecasting.study.arrival import adds_to, adds_to_fleet, adds_to_sample
from forecasting.study.changes import NewFiles
from forecasting.study.file import from_bytes, holds_study
from forecasting.study.misfits import Misfit
from forecasting.study.opening import study_of_files
from forecasting.study.sources import about_data
from forecasting.study.study import Study

MOST_UNREAD = 5


def waiting() -> Draft | None:
    """The draft that waits for an answer, if it is about the open study."""
    draft = state.workspace().draft
    return draft if draft and draft.study == state.study_id() else None


def report() -> tuple[str | Note, ...]:
    """What the last upload did, for as long as nothing else has changed the study."""
    revision, notes = st.session_state.get("upload report", (None, ()))
    return notes if revision == (state.study_id(), state.study().revision) else ()


def receive(files: Sequence[Upload]) -> None:
    give_up()
    studies = [file for file in files if holds_study(file.name, file.content)]
    if not studies:
        return _place(tuple(files))
    try:
        if len(studies) < len(files):
            raise SettingError("Drop the study by itself, and then the files to add to it.")
        for file in studies:
            state.add(from_bytes(file.content, file.name))
        _done([f"Opened {', '.join(file.name for file in studies)}."])
    except LoadscopeError as error:
        _wait(Draft(state.study_id(), adds=False), error)
    return None


def decide(*, adds: bool) -> None:
    if draft := waiting():
        _attempt(replace(draft, adds=adds))


def accept(kind: str) -> None:
    if draft := waiting():
        _attempt(replace(draft, accept=(*draft.accept, kind)))


def change(**options: Any) -> None:
    """Set file options: for the files that wait, or else for the open study."""
    draft = waiting() or Draft(state.study_id(), adds=True)
    _attempt(replace(draft, options={**draft.options, **options}))


def give_up() -> None:
    state.workspace().draft = None


def _place(files: tuple[Upload, ...]) -> None:
    alone: Dataset | LoadscopeError
    try:
        alone = read(files).dataset
    except LoadscopeError as error:
        alone = error
    if state.study().is_fleet:
        adds = False if state.sample() else adds_to_fleet(state.study().datasets(made=False), files)
    else:
        adds = (adds_to_sample if state.sample() else adds_to)(state.dataset(), files, alone)
    _attempt(Draft(state.study_id(), files, adds), alone if isinstance(alone, Dataset) else None)


def _attempt(draft: Draft, alone: Dataset | None = None) -> None:
    try:
        if draft.adds is None:
            _wait(draft, None)
        elif draft.files and not draft.adds:
            _start(draft, alone)
        elif draft.files:
            _add(draft)
        else:
            state.change(
                lambda study: study.read_with(draft.options), "Change how the data are read"
            )
            give_up()
    except LoadscopeError as error:
        _wait(draft, error)


def _start(draft: Draft, alone: Dataset | None) -> None:
    options = ReadOptions(**draft.options)
    if alone and not draft.options:
        study = Study.of_files(draft.files, options, alone)
    else:
        study = study_of_files(draft.files, options).study
    if question := zone_question(study.data, KEPT_DAYS):
        raise question
    state.add(study)
    count = f", with {len(study.series):,} series" * study.is_fleet
    unread = [f"{name} could not be read: {why}" for name, why in study.unread.items()]
    _done([f"Started the study “{state.study().name}”{count}.", *unread[:MOST_UNREAD]])


def _add(draft: Draft) -> None:
    """An answer that describes the data stays with the study. One about these files does not."""
    files = NewFiles(draft.files, ReadOptions(**draft.options), draft.accept)
    notes: list[str | Note] = []

    def add(study: Study) -> Study:
        study, added = study.with_rows(files.uploads, files.options, once=True, accept=files.accept)
        for name, error in added.refused.items():
            if isinstance(error, Misfit):  # someone is here to be asked
                raise error.of_series(name)
        notes[:] = *(added.changes or ["Nothing new."]), *added.alerts
        return study.read_with(about_data(draft.options))

    state.change(add, files.action)
    _done([f"“{state.study().name}”:", *notes])


def _wait(draft: Draft, problem: LoadscopeError | None) -> None:
    if problem:
        problem.__context__ = problem.__traceback__ = None  # or the parsed files stay in memory
    state.workspace().draft = replace(draft, study=state.study_id(), problem=problem)


def _done(notes: Sequence[str | Note]) -> None:
    give_up()
    st.session_state["upload report"] = ((state.study_id(), state.study().revision), tuple(notes))

"""The reader's questions and alerts, in the page's words: a control stands for each option."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard.cache import shared
from forecasting.dashboard.display import plain
from forecasting.dashboard.views.data import controls, drafts
from forecasting.dashboard.views.data.first_files import CurrentReading
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import FILE_OPTIONS
from forecasting.data.reading import Note, Question, ReadError
from forecasting.data.reading.doubts import KEPT_DAYS, doubts

MOST_BUTTONS = 6
MOST_ALERTS = 4


def worded(said: Note | LoadscopeError | str) -> str:
    note = said.note if isinstance(said, ReadError) else said
    return (
        note.worded(lambda option: f"see “{option.label}”") if isinstance(note, Note) else str(note)
    )


def ask(
    question: Question, key: str = "data-answer", beside: Callable[[], None] | None = None
) -> None:
    """The doubt, what each answer would mean, and the few cells that it is about.

    `beside` draws one more way to answer.
    """
    st.warning(plain(question.doubt), icon=":material/help:")
    answering, showing = st.columns([3, 2], gap="medium")
    option = FILE_OPTIONS[question.option]
    with answering:
        if beside:
            beside()
        buttons = question.meanings if len(question.meanings) <= MOST_BUTTONS else {}
        for place, (answer, meaning) in enumerate(buttons.items()):
            button, words = st.columns([1, 2], vertical_alignment="center")
            choice = {question.option: answer}
            button.button(
                plain(answer),
                key=f"{key}-{place}",
                on_click=drafts.change,
                kwargs=choice,
                width="stretch",
            )
            words.caption(plain(meaning))
        if not buttons or option.takes in controls.TYPED:
            controls.answer(question, key, is_other=bool(buttons))
    if question.cells:
        cells = pd.DataFrame({name: pd.Series(values) for name, values in question.cells.items()})
        showing.dataframe(cells, hide_index=True, placeholder="", alt="The cells in question")


def open_doubts(data: Dataset) -> None:
    """Questions that did not stop the reading. Each stays until it is answered."""
    for question in shared(doubts)(data, KEPT_DAYS):
        ask(question, "data-doubt")


def alerts(notes: Sequence[Note]) -> None:
    for note in notes[:MOST_ALERTS]:
        st.info(plain(worded(note)), icon=":material/edit_note:")
    if len(notes) > MOST_ALERTS:
        with st.expander(f"{len(notes) - MOST_ALERTS:,} more alerts"):
            st.markdown("\n".join(f"- {plain(worded(note))}" for note in notes[MOST_ALERTS:][:100]))


def stamps(current: CurrentReading, data: Dataset) -> None:
    """Start or end, where the files could not show it."""
    is_open = any(note.option == "stamps" for note in current.how_read.assumed)
    if not (is_open or data.options.stamps):
        return
    first = data.time(int(pd.Series(data.load).first_valid_index()))
    taken = data.options.stamps or "start"
    other = "end" if taken == "start" else "start"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Each stamp is taken for the {taken} of its interval, so the first value is for "
            f"{first:%H:%M} to {first + data.step:%H:%M} on {first:%d %b %Y}.",
            width="content",
        )
        st.button(f"Stamps are {other}s", on_click=drafts.change, kwargs={"stamps": other})

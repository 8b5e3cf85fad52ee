"""Naming the places whose weather a study fetches. Only a button here ever fetches."""

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import state
from forecasting.dashboard.display import plain
from forecasting.dashboard.server.access import guests_may_fetch
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.feeds.open_meteo import CREDIT, HOME, TERMS
from forecasting.study.feed import NOWHERE, fetch
from forecasting.study.study import Study

LINK = f"[{CREDIT}]({HOME})"


def is_offered(study: Study) -> bool:
    """Whether the form leads the page, as it does for a user's load that has no weather."""
    has_weather = any(factor.kind in WEATHER_KINDS for factor in study.data.factors.values())
    return not (has_weather or state.sample()) and _may_fetch()


def banner(study: Study) -> None:
    """For the top of a page: the form, or else the credit and a button for the latest weather."""
    with st.container():
        if is_offered(study):
            form(study)
        elif study.places:
            with st.container(horizontal=True, vertical_alignment="center"):
                icon = ":material/cloud_download:"
                is_asked = _may_fetch() and st.button("Fetch the latest weather", icon=icon)
                names = plain(", ".join(place.name for place in study.places))
                st.caption(f"{LINK} for {names}", help=TERMS)
            if is_asked:
                _fetch([])


def form(study: Study) -> None:
    if not _may_fetch():
        st.caption("Fetching weather is switched off for guests. Add a weather file, or type it.")
        return
    with st.form("places"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                "Where is this load? Fetch its weather",
                "; ".join(place.label for place in study.places),
                key=f"places-{state.study_id()}-{hash(study.places)}",
                placeholder="Austin, Texas; 32.78, -96.8",
                help="A town, or a latitude and longitude. Put semicolons between several. Leave "
                "it empty to remove the fetched weather.",
            )
            is_asked = st.form_submit_button("Fetch weather", type="primary")
        st.caption(f"Only places and dates are sent. {LINK}. {TERMS}")
        places = [text for text in typed.split(";") if text.strip()]
        if is_asked and (places or study.places):
            _fetch(places or [NOWHERE])


def _may_fetch() -> bool:
    return not state.visitor().is_guest or guests_may_fetch()


def _fetch(typed: list[str]) -> None:
    try:
        with st.spinner("Fetching the weather"):
            fetched = fetch(state.study(), typed)
            state.change(
                fetched.added_to, "Fetch the weather" if fetched.places else "Stop the feed"
            )
    except LoadscopeError as error:
        st.error(plain(error))
        return
    if fetched.failure:
        state.tell(fetched.failure, is_error=True)
    elif fetched.places:
        state.tell(" ".join(["The weather is up to date.", *fetched.notes]))
    st.rerun()

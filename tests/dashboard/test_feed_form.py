import pytest
from streamlit.testing.v1 import AppTest

from forecasting.dashboard.server.access import GUEST_WEATHER_VARIABLE
from forecasting.study.folder import Visitor
from tests.study.steps import of_files
from tests.weather_service import load_table, service  # noqa: F401


def page():
    import streamlit as st

    from forecasting.dashboard import state
    from forecasting.dashboard.views.outlook import feed

    if "new" in st.session_state:
        state.add(st.session_state.pop("new"))
    feed.banner(state.study())


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_guest_fetches_only_if_the_owner_allows_it(service, monkeypatch, is_allowed):  # noqa: F811
    monkeypatch.setenv(GUEST_WEATHER_VARIABLE, "1" * is_allowed)
    app = AppTest.from_function(page, default_timeout=120)
    app.session_state["visitor"] = Visitor("ab" * 16, is_guest=True)
    app.session_state["new"] = of_files(load_table())
    assert len(app.run().button) == is_allowed
    assert not service.asked
    if is_allowed:
        app.text_input[0].set_value("Austin")
        app.button[0].click().run()
        assert "temperature (Austin)" in app.session_state["study"].data.factors
    assert not app.exception

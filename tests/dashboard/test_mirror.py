from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from forecasting.dashboard.widgets import mirror

    def save(value):
        st.session_state["limit"] = value

    shown = st.session_state.setdefault("limit", 1)
    mirror(st.number_input, "Limit", key="control", shown=shown, save=save, step=1)


def test_a_users_change_is_saved_and_keeps_the_control():
    app = AppTest.from_function(page).run(timeout=60)
    before = app.number_input[0].id
    app.number_input[0].set_value(5).run()
    assert (app.session_state["limit"], app.number_input[0].id) == (5, before)


def test_a_change_elsewhere_replaces_the_control():
    app = AppTest.from_function(page).run(timeout=60)
    before = app.number_input[0].id
    app.session_state["limit"] = 9500
    app.run()
    assert (app.session_state["limit"], app.number_input[0].value) == (9500, 9500)
    assert app.number_input[0].id != before

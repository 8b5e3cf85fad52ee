import pytest
from streamlit.testing.v1 import AppTest

from forecasting.methods.registry import METHODS
from tests.made_up import town


def form(base):
    import streamlit as st

    from forecasting.dashboard import widgets

    st.session_state["chosen"] = widgets.settings(base, key="form")
    widgets.reset()


def exploring(data):
    import streamlit as st

    from forecasting.dashboard import widgets

    st.session_state["days"] = widgets.window(data, key="page")


def saving(name, changes):
    from forecasting.dashboard import widgets

    widgets.save_variant(name, "rf", changes)


def run(script, *args):
    return AppTest.from_function(script, args=args, default_timeout=60).run()


@pytest.mark.slow
def test_every_methods_form_opens_on_its_own_settings():
    for name, entry in METHODS.items():
        app = run(form, entry.method)
        assert not app.exception, name
        assert app.session_state["chosen"] == entry.method, name


def test_choosing_a_part_brings_its_controls_and_reset_undoes_it_all():
    base = METHODS["rf"].method
    app = run(form, base)
    app.selectbox(key="form.decompose").set_value("vmd").run()
    app.slider(key="form.decompose.vmd.modes").set_value(7).run()
    assert app.session_state["chosen"] == base.changed({"decompose": "vmd", "decompose.modes": 7})
    app.button(key="reset").click().run()
    assert app.session_state["chosen"] == base


@pytest.mark.parametrize(
    ("days", "window"), [(200, range(144, 172)), (28, range(21)), (8, range(7)), (1, range(1))]
)
def test_the_window_opens_before_the_test_period_where_there_is_room(days, window):
    assert run(exploring, town(days)).session_state["days"] == window


def test_a_window_that_reaches_into_the_test_period_says_so():
    app = run(exploring, data := town(200))
    assert "look smaller" not in app.caption[0].value
    app.slider(key="page.until").set_value(data.time(172 * 24).date()).run()
    assert "look smaller" in app.caption[0].value


@pytest.mark.parametrize(
    ("name", "changes"), [("", {}), ("Auto", {}), ("a=b", {}), ("mine", {"window": -1})]
)
def test_a_bad_variant_is_refused_with_a_reason(name, changes):
    app = run(saving, name, changes)
    assert len(app.error) == 1
    assert "workspace" not in app.session_state

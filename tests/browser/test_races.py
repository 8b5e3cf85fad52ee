"""Requests that overtake each other, as they do on a busy machine."""

import sys

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg

from forecasting.core.files import APP_ROOT
from tests.browser.driver import Dashboard
from tests.browser.server import serving

pytestmark = [pytest.mark.browser, pytest.mark.slow]

# A page with a control, Reset, a poll that ends as a job's does, and a count of its own runs.
APP = """
import time

import streamlit as st

from forecasting.dashboard import widgets
from forecasting.dashboard.server import polls

polls.drop_their_values()
st.title("Races")
runs = st.session_state.setdefault("runs", {"now": 0, "most": 0})
runs["now"] += 1
try:
    runs["most"] = max(runs["most"], runs["now"])
    days = widgets.slider("Days", 0, 30, 14, key="days")
    time.sleep(float(st.query_params.get("work", 0)))
finally:
    runs["now"] -= 1
widgets.reset()


@st.fragment(run_every=0.5)
def watch(seen):
    seen.append(1)
    if len(seen) > 1 and "work" not in st.query_params:
        st.rerun()


watch([])
st.text(f"{days} days, {runs['most']} at once")
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    script = tmp_path_factory.mktemp("races") / "races.py"
    script.write_text(APP)
    with serving((sys.executable, "-m", "streamlit", "run", script), cwd=APP_ROOT) as server:
        yield server.url


@pytest.fixture
def user(chromium, url):
    made = Dashboard(chromium, url)
    yield made
    made.page.context.close()


def test_a_poll_with_the_old_value_does_not_undo_reset(user):
    reset, stale_polls = [], []

    def relay(browser):
        server = browser.connect_to_server()

        def forward(message):
            request = BackMsg.FromString(message)
            states = request.rerun_script.widget_states.widgets
            if any(state.trigger_value for state in states):
                reset.extend(state for state in states if not state.trigger_value)
            elif reset and request.rerun_script.is_auto_rerun and not stale_polls:
                del states[:]  # as from a browser that has yet to draw the answer to Reset
                states.extend(reset)
                stale_polls.append(request)
            server.send(request.SerializeToString())

        browser.on_message(forward)

    user.page.route_web_socket("**/stream", relay)
    user.page.goto(f"{user.url}/?days=21")
    user.page.get_by_text("21 days").wait_for()
    user.page.get_by_role("button", name="Reset").click()
    while not stale_polls:
        user.page.wait_for_timeout(100)
    for _ in range(30):
        user.page.wait_for_timeout(50)
        assert "14 days" in user.text
    assert user.control("days").get_by_role("slider").input_value() == "14"


def test_a_tab_never_has_two_runs_at_once(user):
    user.open("?work=1.5")
    for _ in range(3):
        user.control("days").get_by_role("slider").press("ArrowRight")
        user.page.wait_for_timeout(500)
    assert user.page.get_by_text("17 days").inner_text() == "17 days, 1 at once"

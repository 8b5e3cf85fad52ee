"""A poll's stale values reach no run, however Streamlit merges it with other requests."""

from itertools import permutations

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime.scriptrunner_utils.script_requests import RerunData, ScriptRequests

from forecasting.dashboard.server import polls


def carrying(days, **options):
    return RerunData(
        widget_states=WidgetStates(widgets=[{"id": "days", "int_value": days}]), **options
    )


POLL = carrying(21, fragment_id="watch", is_auto_rerun=True)
MOVE, RERUN = carrying(7), RerunData()


def merged(*requests):
    polls.drop_their_values()
    queue = ScriptRequests()
    for request in requests:
        queue.request_rerun(request)
    return queue.on_scriptrunner_ready().rerun_data


@pytest.mark.parametrize("requests", [[POLL], [POLL, POLL], [POLL, RERUN], [RERUN, POLL]])
def test_a_poll_sets_no_control(requests):
    assert merged(*requests).widget_states is None


@pytest.mark.parametrize("requests", list(permutations([POLL, MOVE, RERUN])))
def test_a_move_that_merges_with_a_poll_is_kept(requests):
    assert merged(*requests).widget_states == MOVE.widget_states


def test_a_click_inside_a_fragment_is_no_poll():
    click = carrying(7, fragment_id="watch")
    assert merged(click, POLL).widget_states == click.widget_states

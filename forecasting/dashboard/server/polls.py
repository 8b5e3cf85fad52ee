"""A poll, which is a fragment's run by the clock, must never change a control.

Each poll carries every control's value as the browser then had it. If the server has just set one,
as Reset does, Streamlit would take the old value for the user's newest choice. No page can tell,
since a poll may be merged into a whole run, so the values are dropped before Streamlit queues them.
"""

from dataclasses import replace
from functools import cache

from streamlit.runtime.scriptrunner_utils.script_requests import RerunData, ScriptRequests


@cache
def drop_their_values() -> None:
    queue = ScriptRequests.request_rerun

    def request_rerun(self: ScriptRequests, new_data: RerunData) -> bool:
        is_poll = new_data.is_auto_rerun and new_data.fragment_id
        return queue(self, replace(new_data, widget_states=None) if is_poll else new_data)

    ScriptRequests.request_rerun = request_rerun  # type: ignore[method-assign]

import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.browser.driver import Dashboard
from tests.browser.server import LOADSCOPE, STREAMLIT_RUN, serving

pytestmark = [
    pytest.mark.browser,
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs process groups"),
]


@pytest.mark.parametrize("command", [LOADSCOPE, STREAMLIT_RUN], ids=["loadscope", "streamlit"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_stopping_in_the_middle_of_work_prints_nothing(chromium, tmp_path, command, stop):
    log = tmp_path / "printed.txt"
    with (
        log.open("w") as printed,
        serving(
            command, stdout=printed, stderr=subprocess.STDOUT, start_new_session=True
        ) as server,
    ):
        app = Dashboard(chromium, server.url)
        app.open("compare", jobs=False)
        workers, greeting = server.process.children(recursive=True), log.read_text()
        assert workers
        os.killpg(server.process.pid, stop)  # as a terminal or systemd does: to the workers too
        _, left = psutil.wait_procs([server.process, *workers], timeout=30)
        app.page.context.close()
        assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
    assert log.read_text().removeprefix(greeting).strip() == ""

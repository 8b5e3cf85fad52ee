"""Start the dashboard on loopback. The benchmarks use this too."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from forecasting.core.files import APP_ROOT

LOADSCOPE = (sys.executable, "-m", "forecasting")
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", str(APP_ROOT / "app.py"))
# Left to its defaults, Streamlit listens everywhere and asks outside services about this machine.
LOCAL_ONLY = (
    "--server.address=127.0.0.1",
    "--logger.hideWelcomeMessage=true",
    "--browser.gatherUsageStats=false",
)


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Popen


@contextmanager
def serving(
    command: Sequence[str | Path] = STREAMLIT_RUN,
    *,
    port: int | None = None,
    studies: Path | None = None,
    **options: Any,
) -> Iterator[Server]:
    """The dashboard until the block ends: by default on a free port, with no studies.

    The other options are Popen's.
    """
    port, scratch = port or _free_port(), tempfile.TemporaryDirectory()
    options["env"] = options.get("env", os.environ) | {
        "STREAMLIT_SERVER_PORT": str(port),
        "STREAMLIT_SERVER_HEADLESS": "true",
        "LOADSCOPE_STUDIES": str(studies or scratch.name),
    }
    process = psutil.Popen(command, **{"stdout": subprocess.DEVNULL} | options)
    try:
        while not _listens(port):
            if process.poll() is not None:
                raise RuntimeError("The dashboard did not start.")
            time.sleep(0.05)
        yield Server(f"http://localhost:{port}", process)
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            process.terminate()
            for survivor in psutil.wait_procs(family, timeout=5)[1]:
                survivor.kill()
        scratch.cleanup()


def serving_checkout(folder: Path) -> AbstractContextManager[Server]:
    """The `app.py` in another folder, such as an earlier version's."""
    env = os.environ | {"PYTHONPATH": str(folder.resolve())}
    command = (sys.executable, "-m", "streamlit", "run", "app.py", *LOCAL_ONLY)
    return serving(command, cwd=folder, env=env, stderr=subprocess.DEVNULL)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

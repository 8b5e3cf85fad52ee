"""Start the dashboard in this process, as `streamlit run app.py` would."""

import os
from collections.abc import Sequence

from streamlit.web import cli

from forecasting.dashboard.gate import OPEN_VARIABLE, PASSPHRASE_VARIABLE
from forecasting.data.samples import APP_ROOT


def serve(
    host: str,
    port: int | None,
    *,
    passphrase: str | None = None,
    open_to_all: bool = False,
    host_names: Sequence[str] = (),
) -> None:
    if passphrase:
        os.environ[PASSPHRASE_VARIABLE] = passphrase
    if open_to_all:
        os.environ[OPEN_VARIABLE] = "1"
    options = [f"--server.address={host}"]
    options += [] if port is None else [f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in host_names]
    cli.main(["run", str(APP_ROOT / "app.py"), *options], prog_name="streamlit")

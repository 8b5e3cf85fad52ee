"""The server's start and end."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import net_util
from streamlit.web import cli

from forecasting.dashboard import jobs
from forecasting.dashboard.server.gate import OPEN_VARIABLE, PASSPHRASE_VARIABLE
from forecasting.data.samples import APP_ROOT


def serve(
    host: str,
    port: int | None,
    *,
    passphrase: str | None = None,
    open_to_all: bool = False,
    host_names: Sequence[str] = (),
) -> None:
    """Run the dashboard in this process, as `streamlit run app.py` would."""
    if passphrase:
        os.environ[PASSPHRASE_VARIABLE] = passphrase
    if open_to_all:
        os.environ[OPEN_VARIABLE] = "1"
    options = [f"--server.address={host}"]
    options += [] if port is None else [f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in host_names]
    with cli.main.make_context("streamlit", ["run", str(APP_ROOT / "app.py"), *options]) as context:
        cli.main.invoke(context)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Say where the dashboard is and open it. At the end, leave no worker behind."""
    host = st.get_option("server.address") or "0.0.0.0"
    everywhere = host in ("0.0.0.0", "::")
    url = _url("localhost" if everywhere else host)
    print(f"  Loadscope is at {url}", flush=True)
    if everywhere and (address := net_util.get_internal_ip()):
        print(f"  Others reach it at {_url(address)}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield
    jobs.shared_scheduler().close()


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    place = f"[{host}]" if ":" in host else host
    return (
        f"{scheme}://{place}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
    )

"""The server's start and end."""

import asyncio
import os
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from types import FrameType

import streamlit as st
import uvicorn
from streamlit import net_util
from streamlit.web import cli
from threadpoolctl import threadpool_limits

from forecasting.core.errors import LoadscopeError
from forecasting.core.files import APP_ROOT
from forecasting.dashboard.server import first_page, polls
from forecasting.dashboard.server.access import (
    GUEST_WEATHER_VARIABLE,
    OPEN_VARIABLE,
    PASSPHRASE_VARIABLE,
    configured_access,
    private_file,
)
from forecasting.dashboard.server.gate import OTHER_NAMES_OF_LOCALHOST, TOKEN
from forecasting.study.folder import FOLDER_VARIABLE, usual_folder

EXPIRY_SECONDS = 3600


def serve(
    host: str,
    port: int | None,
    *,
    passphrase: str | None = None,
    open_to_all: bool = False,
    host_names: Sequence[str] = (),
    studies: str | None = None,
    guest_weather: bool = False,
) -> None:
    """Run the dashboard in this process, as `streamlit run app.py` would."""
    if studies:
        os.environ[FOLDER_VARIABLE] = studies
    if passphrase:
        os.environ[PASSPHRASE_VARIABLE] = passphrase
    if open_to_all:
        os.environ[OPEN_VARIABLE] = "1"
    if guest_weather:
        os.environ[GUEST_WEATHER_VARIABLE] = "1"
    options = [f"--server.address={host}"]
    options += [] if port is None else [f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in host_names]
    with cli.main.make_context("streamlit", ["run", str(APP_ROOT / "app.py"), *options]) as context:
        cli.main.invoke(context)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Say where the dashboard is and open it. At the end, leave no worker behind."""
    _use_one_numerical_thread()
    _stop_quietly()
    polls.drop_their_values()
    first_page.prepare()
    host = st.get_option("server.address") or "0.0.0.0"
    everywhere = host in ("0.0.0.0", "::")
    url = _url("localhost" if everywhere or host in OTHER_NAMES_OF_LOCALHOST else host)
    print(f"  Loadscope is at {url}", flush=True)
    if everywhere and (address := net_util.get_internal_ip()):
        print(f"  Others reach it at {_url(address)}", flush=True)
    tell_the_owner(url)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    expiry = asyncio.create_task(_expire_guests())
    yield
    expiry.cancel()
    first_page.wait()
    from forecasting.dashboard import jobs

    jobs.shared_scheduler().close()


def tell_the_owner(url: str) -> None:
    """A class may be looking at this screen, so then the link goes into a private file."""
    access = configured_access()
    link = f"{url}?{TOKEN}={access.owner_token}"
    print(f"  Studies are kept in {usual_folder()}", flush=True)
    try:
        if access.beyond_loopback or access.passphrase:
            link = f"the link in {private_file('owner-link.txt', link)}"
        print(f"  To see them all, the shell's too, open {link}", flush=True)
    except LoadscopeError as error:
        print(f"  {error}", flush=True)


def _stop_quietly() -> None:
    """Let Ctrl-C and SIGTERM end in an ordinary exit. A second signal is uvicorn's to handle.

    uvicorn raises a signal again once it has shut down. Then Click prints "Aborted!", or Python
    dies before it has tidied up, and loky warns of leaked semaphores.
    """
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    if not isinstance(server, uvicorn.Server):
        return

    def stop(number: int, frame: FrameType | None) -> None:
        if server.should_exit:
            server.handle_exit(number, frame)
        server.should_exit = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _use_one_numerical_thread() -> None:
    """`loadscope` has seen to this, but `streamlit run` has not.

    After each small product, idle BLAS threads spin on the cores that other pages need.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"  # for the libraries that are yet to be loaded
        threadpool_limits(1)


async def _expire_guests() -> None:
    await asyncio.to_thread(first_page.wait)
    from forecasting.dashboard import state

    while configured_access().beyond_loopback:
        await asyncio.to_thread(state.library().expire)
        await asyncio.sleep(EXPIRY_SECONDS)


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    place = f"[{host}]" if ":" in host else host
    return (
        f"{scheme}://{place}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
    )

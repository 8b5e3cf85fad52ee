"""Who may come in. Every request passes here: pages, the websocket, uploads and downloads."""

import asyncio
import hashlib
import hmac
import ipaddress
import os
import secrets
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PASSPHRASE_VARIABLE = "LOADSCOPE_PASSPHRASE"
OPEN_VARIABLE = "LOADSCOPE_OPEN"
HEALTH_PATH = "/_stcore/health"
COOKIE_SECONDS = 7 * 24 * 3600
LONGEST_FORM = 2048
POLICY = "img-src 'self' data: blob:; frame-ancestors 'self'"  # no text can call another site
PAUSE_SECONDS = 1.0  # after a wrong passphrase, for that address

# Drawn at each start, so no cookie outlives the work that it leads to.
_SECRET = secrets.token_bytes(32)


@dataclass(frozen=True)
class Access:
    beyond_loopback: bool = False
    names: tuple[str, ...] = ()  # host names to answer to, besides localhost
    passphrase: str | None = None

    def answers_to(self, host: str) -> bool:
        """A foreign name may be a web page that has pointed its own name at this machine."""
        if is_loopback(host) or host in self.names:
            return True
        return self.beyond_loopback and _address(host) is not None


def configured_access() -> Access:
    """Access as Streamlit's options and the environment have it. Prints a new passphrase."""
    names = tuple(name.lower() for name in st.get_option("server.allowedHosts"))
    address = st.get_option("server.address") or ""
    beyond = not all(is_loopback(host) for host in (address, *names))
    if beyond:
        machine = socket.gethostname().lower()
        names += (address.lower(), machine, f"{machine}.local")
    passphrase = os.environ.get(PASSPHRASE_VARIABLE, "").strip() or None
    if beyond and not passphrase and os.environ.get(OPEN_VARIABLE) != "1":
        letters = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on a projector
        passphrase = "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(3))
        print(f"  Class passphrase: {passphrase}", flush=True)
    return Access(beyond, names, passphrase)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def user_of(cookies: Mapping[str, str]) -> str | None:
    """The user named by a cookie that this server issued."""
    user, _, signature = str(cookies.get(_cookie_name())).partition(".")
    return user if hmac.compare_digest(signature.encode(), _sign(user).encode()) else None


class Gate:
    """ASGI middleware. A visitor gets a random cookie, after the passphrase if there is one."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access
        self._paused: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app if scope["type"] == "lifespan" else self._route(HTTPConnection(scope))
        await app(scope, receive, _with_headers(send, {"content-security-policy": POLICY}))

    def _route(self, connection: HTTPConnection) -> ASGIApp:
        websocket = connection.scope["type"] == "websocket"
        if not self.access.answers_to(_host(connection)):
            refusal = "Loadscope does not answer to this host name. See --allow-host."
            return WebSocketClose(1008) if websocket else PlainTextResponse(refusal, 421)
        if user_of(connection.cookies):
            return self.app
        if websocket:
            return WebSocketClose(1008)
        if self.access.passphrase is None:
            return self._admit
        return self.app if connection.scope["path"] == HEALTH_PATH else self._ask

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A proxy must not store the reply, and hand the same cookie to another.
        headers = {"set-cookie": _new_cookie(scope), "cache-control": "no-store"}
        await self.app(scope, receive, _with_headers(send, headers))

    async def _ask(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        response = await self._check(request) if request.method == "POST" else _form("", 401)
        await response(scope, receive, send)

    async def _check(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > LONGEST_FORM:
                return _form("", 401)
        visitor = request.client.host if request.client else ""
        if visitor in self._paused:
            return _form("Wait a moment, then try again.", 429)
        typed = parse_qs(body.decode(errors="replace")).get("passphrase", [""])[0].strip()
        if hmac.compare_digest(_sign(typed), _sign(self.access.passphrase or "")):
            # A reference with only a query returns to the same page, and cannot leave the site.
            back = {"location": f"?{request.url.query}", "set-cookie": _new_cookie(request.scope)}
            return Response(status_code=303, headers=back)
        self._paused.add(visitor)
        asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._paused.discard, visitor)
        return _form("That is not the passphrase.", 401)


def _with_headers(send: Send, headers: dict[str, str]) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            for name, value in headers.items():
                MutableHeaders(scope=message).append(name, value)
        await send(message)

    return sending


def _form(message: str, status: int) -> Response:
    page = (Path(__file__).parents[1] / "assets" / "passphrase.html").read_text(encoding="utf-8")
    return HTMLResponse(page.replace("{message}", message), status, {"cache-control": "no-store"})


def _new_cookie(scope: Scope) -> str:
    user = secrets.token_urlsafe(24)
    secure = "; Secure" if scope["scheme"] == "https" else ""
    rules = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"
    return f"{_cookie_name()}={user}.{_sign(user)}; {rules}"


def _cookie_name() -> str:
    """Browsers share cookies between ports, so two servers on one machine need two names."""
    return f"loadscope-{st.get_option('server.port')}"


def _sign(text: str) -> str:
    return hmac.new(_SECRET, text.encode(), hashlib.sha256).hexdigest()


def _host(connection: HTTPConnection) -> str:
    host = connection.headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None

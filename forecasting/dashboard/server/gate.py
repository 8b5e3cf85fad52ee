"""Who may come in. Every request passes here: pages, the websocket, uploads and downloads."""

import asyncio
import hmac
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

from forecasting.dashboard.server.access import Access, Pass

HEALTH_PATH = "_stcore/health"
TOKEN = "token"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit starts it again
LONGEST_FORM = 2048
POLICY = "img-src 'self' data: blob:; frame-ancestors 'self'"  # no text can call another site
# Wrong passphrases from one address, which a whole class may share.
MOST_WRONG, WRONG_SECONDS = 60, 60.0
# Browsers keep cookies by host name, so one of this machine's names must stand for all.
OTHER_NAMES_OF_LOCALHOST = ("127.0.0.1", "::1")


class Gate:
    """ASGI middleware. A visitor gets a random cookie, after the passphrase if there is one."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access
        self._wrong: Counter[str] = Counter()
        # Streamlit's own check would refuse localhost as soon as any other name is allowed.
        config.set_option("server.allowedHosts", [])
        base = config.get_option("server.baseUrlPath").strip("/")
        self._health_path = f"/{base}/{HEALTH_PATH}" if base else f"/{HEALTH_PATH}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app if scope["type"] == "lifespan" else self._route(HTTPConnection(scope))
        await app(scope, receive, _with_headers(send, {"content-security-policy": POLICY}))

    def _route(self, connection: HTTPConnection) -> ASGIApp:
        access, scope = self.access, connection.scope
        host, shown = _host(connection.headers.get("host", "")), access.pass_in(connection.cookies)
        is_admitted = access.admits(shown) if shown else access.passphrase is None
        if scope["type"] == "websocket":
            is_ours = access.answers_to(host) and self._is_same_site(connection)
            return self._connect if is_ours and shown and is_admitted else WebSocketClose(1008)
        if not access.answers_to(host):
            refusal = "Loadscope does not answer to this host name. See --allow-host."
            return PlainTextResponse(refusal, 421)
        is_page = scope["method"] == "GET" and "text/html" in connection.headers.get("accept", "")
        if is_page and host in OTHER_NAMES_OF_LOCALHOST:
            return _redirect(str(connection.url.replace(hostname="localhost")))
        if TOKEN in connection.query_params:
            return self._take_token(connection, shown or Pass())
        if not is_admitted:
            is_health = scope["path"] == self._health_path
            return self.app if is_health else partial(self._ask, shown or Pass())
        return self.app if shown and not is_page else partial(self._admit, shown or Pass())

    def _is_same_site(self, connection: HTTPConnection) -> bool:
        """Cookies go to every port, so a page of another local server must not get a session."""
        own = connection.headers.get("host", "").lower()
        origin = connection.headers.get("origin", f"//{own}").partition("//")[2].lower()
        # A proxy may have put the name of this server's container in place of the public one.
        is_proxied = _host(origin) != _host(own) and self.access.is_public_name(_host(origin))
        return origin == own or is_proxied

    async def _connect(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Streamlit would judge the origin again, and ask an outside service for our address."""
        headers = [(name, value) for name, value in scope["headers"] if name != b"origin"]
        await self.app({**scope, "headers": headers}, receive, send)

    def _take_token(self, connection: HTTPConnection, shown: Pass) -> Response:
        """Right or wrong, the token leaves the address bar before any page is shown."""
        typed, access = connection.query_params[TOKEN], self.access
        is_right = hmac.compare_digest(
            access.signature(typed), access.signature(access.owner_token)
        )
        response = _back(connection.url.remove_query_params(TOKEN).query)
        if is_right:
            response.headers["set-cookie"] = self._cookie(connection, replace(shown, is_owner=True))
        return response

    async def _admit(self, shown: Pass, scope: Scope, receive: Receive, send: Send) -> None:
        # A proxy must not store the reply, and hand the same cookie to another.
        cookie = self._cookie(HTTPConnection(scope), shown)
        headers = {"set-cookie": cookie, "cache-control": "no-store"}
        await self.app(scope, receive, _with_headers(send, headers))

    async def _ask(self, shown: Pass, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        response = await self._check(request, shown) if request.method == "POST" else _form("", 401)
        await response(scope, receive, send)

    async def _check(self, request: Request, shown: Pass) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > LONGEST_FORM:
                return _form("", 401)
        address = request.client.host if request.client else ""
        if self._wrong[address] >= MOST_WRONG:
            return _form("Wait a moment, then try again.", 429)
        typed = parse_qs(body.decode(errors="replace")).get("passphrase", [""])[0].strip()
        entered = replace(shown, passphrase=self.access.signature(typed))
        if self.access.admits(entered):
            response = _back(request.url.query)
            response.headers["set-cookie"] = self._cookie(request, entered)
            return response
        self._wrong[address] += 1
        asyncio.get_running_loop().call_later(WRONG_SECONDS, self._forgive, address)
        return _form("That is not the passphrase.", 401)

    def _forgive(self, address: str) -> None:
        self._wrong -= Counter([address])

    def _cookie(self, connection: HTTPConnection, issued: Pass) -> str:
        schemes = (connection.url.scheme, connection.headers.get("x-forwarded-proto"))
        rules = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
        secure = "; Secure" if "https" in schemes else ""
        return f"{self.access.cookie_name}={self.access.signed(issued)}; {rules}{secure}"


def _with_headers(send: Send, headers: dict[str, str]) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            for name, value in headers.items():
                MutableHeaders(scope=message).append(name, value)
        await send(message)

    return sending


def _redirect(location: str) -> Response:
    return Response(status_code=303, headers={"location": location, "cache-control": "no-store"})


def _back(query: str) -> Response:
    """A reference with only a query returns to the same page, and cannot leave the site."""
    return _redirect(f"?{query}")


def _form(message: str, status: int) -> Response:
    page = (Path(__file__).parents[1] / "assets" / "passphrase.html").read_text(encoding="utf-8")
    return HTMLResponse(page.replace("{message}", message), status, {"cache-control": "no-store"})


def _host(place: str) -> str:
    """A host's name, without its port."""
    place = place.lower()
    return place[1:].partition("]")[0] if place.startswith("[") else place.partition(":")[0]

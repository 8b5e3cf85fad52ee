"""The gate is called as an ASGI function, in this process: no socket is opened."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from http.cookies import SimpleCookie

import pytest
from starlette.responses import PlainTextResponse

from forecasting.dashboard.server import access as configuring
from forecasting.dashboard.server import gate, start
from forecasting.dashboard.server.access import Access
from forecasting.dashboard.server.gate import Gate

HOME = Access("secret")
CLASS = Access("secret", True, ("lab.example", "*.school.example"), "grüne tafel")
RIGHT = b"passphrase=gr%C3%BCne+tafel"
PAGE = {"accept": "text/html"}
GUARDED = [
    ("GET", "/"),
    ("GET", "/media/0123.csv"),
    ("PUT", "/_stcore/upload_file/session/file"),
    ("GET", "/_stcore/metrics"),
    ("websocket", "/_stcore/stream"),
]


@dataclass
class Reply:
    admitted: bool = False
    status: int | None = None
    cookie: str = ""
    location: str = ""


class Door:
    def __init__(self, access):
        self.gate = Gate(self.inside, access)

    async def inside(self, scope, receive, send):
        self.reply.admitted = True
        if scope["type"] == "http":
            await PlainTextResponse("inside")(scope, receive, send)

    def knock(
        self, method="GET", path="/", *, host="localhost:8501", cookie="", body=b"", **headers
    ):
        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            if message["type"] == "http.response.start":
                headers = {k.decode(): v.decode() for k, v in message["headers"]}
                self.reply.status, self.reply.cookie = (
                    message["status"],
                    headers.get("set-cookie", ""),
                )
                self.reply.location = headers.get("location", "")

        headers |= {"host": host, "cookie": cookie.partition(";")[0]}
        path, _, query = path.partition("?")
        scope = {
            "type": "websocket" if method == "websocket" else "http",
            "method": method,
            "scheme": "http",
            "path": path,
            "query_string": query.encode(),
            "client": ("a", 1),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        self.reply = Reply()
        with ThreadPoolExecutor(1) as thread:  # Playwright may hold a loop in this one
            thread.submit(asyncio.run, self.gate(scope, receive, send)).result()
        return self.reply


def user_in(cookie, access=HOME):
    return access.visitor({name: morsel.value for name, morsel in SimpleCookie(cookie).items()})


def test_each_visitor_gets_one_cookie_of_their_own_that_scripts_cannot_read():
    door = Door(HOME)
    first, second = door.knock().cookie, door.knock().cookie
    assert "HttpOnly" in first and "SameSite=Lax" in first
    assert None is not user_in(first) != user_in(second)
    assert door.knock(cookie=first).cookie == ""
    assert door.knock("websocket", cookie=first).admitted


def test_a_cookie_that_the_server_did_not_issue_names_nobody():
    door = Door(HOME)
    name, _, value = door.knock().cookie.partition("=")
    for made_up in ("", "ann", "ann.", f"x{value}", "é.é"):
        assert not door.knock("websocket", cookie=f"{name}={made_up}").admitted


@pytest.mark.parametrize(
    ("host", "at_home", "in_class"),
    [
        ("localhost:8501", True, True),
        ("127.0.0.1", True, True),
        ("[::1]:8501", True, True),
        ("192.0.2.7:8501", False, True),
        ("LAB.example:8501", False, True),
        ("room.school.example", False, True),
        ("school.example.other.example", False, False),
        ("other.example", False, False),
        ("localhost.other.example", False, False),
        ("127.0.0.1.other.example", False, False),
        ("", False, False),
    ],
)
def test_only_known_host_names_are_answered(host, at_home, in_class):
    cookie = Door(CLASS).knock("POST", body=RIGHT).cookie
    for method, path in GUARDED:
        assert Door(HOME).knock(method, path, host=host, cookie=cookie).admitted == at_home
        assert Door(CLASS).knock(method, path, host=host, cookie=cookie).admitted == in_class


@pytest.mark.parametrize(("method", "path"), GUARDED)
def test_the_passphrase_guards_everything(method, path):
    door = Door(CLASS)
    refused = door.knock(method, path)
    assert not refused.admitted and not refused.cookie
    entered = door.knock("POST", "/vmd?vmd.modes=7", body=RIGHT)
    assert (entered.status, entered.location) == (303, "?vmd.modes=7")
    assert door.knock(method, path, cookie=entered.cookie).admitted


def test_the_health_check_needs_no_passphrase_and_gives_no_cookie():
    reply = Door(CLASS).knock(path="/_stcore/health")
    assert reply.admitted and not reply.cookie


def test_the_health_check_follows_the_base_path(monkeypatch):
    monkeypatch.setattr(gate.config, "get_option", {"server.baseUrlPath": "/load/"}.get)
    assert Door(CLASS).knock(path="/load/_stcore/health").admitted


def test_typing_errors_hold_nobody_up_but_guessing_is_stopped():
    door = Door(CLASS)
    for _ in range(gate.MOST_WRONG - 1):
        assert door.knock("POST", body=b"passphrase=guess").status == 401
    assert door.knock("POST", body=RIGHT).status == 303
    door.knock("POST", body=b"passphrase=guess")
    assert door.knock("POST", body=RIGHT).status == 429


def test_another_passphrase_asks_again_and_the_browser_keeps_its_studies():
    at_home = Door(HOME).knock().cookie
    assert not Door(CLASS).knock(cookie=at_home).admitted
    in_class = Door(CLASS).knock("POST", body=RIGHT, cookie=at_home).cookie
    assert user_in(in_class, CLASS) == replace(user_in(at_home), is_guest=True)
    assert not Door(replace(CLASS, passphrase="new")).knock("websocket", cookie=in_class).admitted


@pytest.mark.parametrize("host", ["127.0.0.1:8600", "[::1]:8600"])
def test_every_loopback_name_and_port_leads_to_the_same_browser(host):
    door, cookie = Door(HOME), Door(HOME).knock().cookie
    assert (
        door.knock(path="/vmd?a=1", host=host, **PAGE).location == "http://localhost:8600/vmd?a=1"
    )
    renewed = door.knock(host="localhost:8600", cookie=cookie, **PAGE).cookie
    assert user_in(renewed) == user_in(cookie) and "Max-Age" in renewed


@pytest.mark.parametrize("access", [HOME, CLASS])
def test_the_printed_link_makes_the_owner_and_its_token_leaves_the_address(access):
    door, cookie = Door(access), Door(HOME).knock().cookie
    wrong = door.knock(path="/?token=guess", cookie=cookie)
    right = door.knock(path=f"/studies?a=1&token={access.owner_token}", cookie=cookie)
    assert (wrong.location, wrong.cookie, right.location) == ("?", "", "?a=1")
    assert user_in(right.cookie, access) == replace(user_in(cookie), is_owner=True)
    assert door.knock("websocket", cookie=right.cookie).admitted


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("localhost:8501", "http://localhost:8501", True),
        ("localhost:8501", "http://localhost:3000", False),
        ("localhost:8501", "null", False),
        ("lab.example:8501", "http://lab.example:3000", False),
        ("192.0.2.7:8501", "https://lab.example", True),
        ("192.0.2.7:8501", "https://other.example", False),
    ],
)
def test_only_the_dashboards_own_pages_get_a_session(host, origin, admitted):
    door = Door(CLASS)
    cookie = door.knock("POST", body=RIGHT, **{"x-forwarded-proto": "https"}).cookie
    assert cookie.endswith("Secure")
    assert door.knock("websocket", host=host, cookie=cookie, origin=origin).admitted == admitted


@pytest.fixture
def configured(monkeypatch, tmp_path):
    def configure(address, names=(), **environment):
        options = {"server.address": address, "server.allowedHosts": names}
        monkeypatch.setattr(configuring.st, "get_option", options.get)
        for name, value in (environment | {"LOADSCOPE_STUDIES": str(tmp_path)}).items():
            monkeypatch.setenv(name, value)
        return configuring.configured_access.__wrapped__()

    return configure


def test_a_restart_keeps_the_secret_and_the_passphrase_but_not_the_token(configured):
    first, second = configured("0.0.0.0"), configured("0.0.0.0")
    assert (first.secret, first.passphrase) == (second.secret, second.passphrase)
    assert first.owner_token != second.owner_token


@pytest.mark.parametrize(("address", "is_printed"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_the_owners_link_is_never_shown_to_a_class(
    address, is_printed, configured, monkeypatch, capsys, tmp_path
):
    access = configured(address)
    monkeypatch.setattr(start, "configured_access", lambda: access)
    start.tell_the_owner("http://localhost:8501/")
    assert (access.owner_token in capsys.readouterr().out) == is_printed
    assert is_printed or access.owner_token in next(tmp_path.rglob("owner-link.txt")).read_text()


@pytest.mark.parametrize(
    ("address", "names", "environment", "expected"),
    [
        ("127.0.0.1", [], {}, None),
        ("0.0.0.0", [], {}, "printed"),
        (None, [], {}, "printed"),
        ("127.0.0.1", ["proxy.example"], {}, "printed"),
        ("0.0.0.0", [], {configuring.PASSPHRASE_VARIABLE: " "}, "printed"),
        ("0.0.0.0", [], {configuring.PASSPHRASE_VARIABLE: "chalk"}, "chalk"),
        ("0.0.0.0", [], {configuring.OPEN_VARIABLE: "1"}, None),
    ],
)
def test_beyond_loopback_there_is_a_passphrase_unless_told_otherwise(
    address, names, environment, expected, configured, capsys
):
    passphrase = configured(address, names, **environment).passphrase
    if expected == "printed":
        assert len(passphrase) >= 12 and passphrase in capsys.readouterr().out
    else:
        assert passphrase == expected

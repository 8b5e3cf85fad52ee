"""The gate is called as an ASGI function, in this process: no socket is opened."""

import asyncio
from dataclasses import dataclass
from http.cookies import SimpleCookie

import pytest
from starlette.responses import PlainTextResponse

from forecasting.dashboard.server import gate
from forecasting.dashboard.server.gate import Access, Gate, configured_access, user_of

CLASS = Access(beyond_loopback=True, names=("lab.example",), passphrase="grüne tafel")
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
        self, method="GET", path="/", *, host="localhost:8501", cookie="", body=b"", client="a"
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

        path, _, query = path.partition("?")
        scope = {
            "type": "websocket" if method == "websocket" else "http",
            "method": method,
            "scheme": "http",
            "path": path,
            "query_string": query.encode(),
            "client": (client, 1),
            "headers": [(b"host", host.encode()), (b"cookie", cookie.partition(";")[0].encode())],
        }
        self.reply = Reply()
        asyncio.run(self.gate(scope, receive, send))
        return self.reply


def user_in(cookie):
    return user_of({name: morsel.value for name, morsel in SimpleCookie(cookie).items()})


def test_each_visitor_gets_one_cookie_of_their_own_that_scripts_cannot_read():
    door = Door(Access())
    first, second = door.knock().cookie, door.knock().cookie
    assert "HttpOnly" in first and "SameSite=Lax" in first
    assert None is not user_in(first) != user_in(second)
    assert door.knock(cookie=first).cookie == ""
    assert door.knock("websocket", cookie=first).admitted


def test_a_cookie_that_the_server_did_not_issue_names_nobody():
    door = Door(Access())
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
        ("other.example", False, False),
        ("localhost.other.example", False, False),
        ("127.0.0.1.other.example", False, False),
        ("", False, False),
    ],
)
def test_only_known_host_names_are_answered(host, at_home, in_class):
    cookie = Door(Access()).knock().cookie
    for method, path in GUARDED:
        assert Door(Access()).knock(method, path, host=host, cookie=cookie).admitted == at_home
        assert Door(CLASS).knock(method, path, host=host, cookie=cookie).admitted == in_class


@pytest.mark.parametrize(("method", "path"), GUARDED)
def test_the_passphrase_guards_everything(method, path):
    door = Door(CLASS)
    refused = door.knock(method, path)
    assert not refused.admitted and not refused.cookie
    entered = door.knock("POST", "/vmd?vmd.modes=7", body=b"passphrase=gr%C3%BCne+tafel")
    assert (entered.status, entered.location) == (303, "?vmd.modes=7")
    assert door.knock(method, path, cookie=entered.cookie).admitted


def test_the_health_check_needs_no_passphrase_and_gives_no_cookie():
    reply = Door(CLASS).knock(path="/_stcore/health")
    assert reply.admitted and not reply.cookie


def test_a_wrong_passphrase_makes_only_that_visitor_wait():
    door, right = Door(CLASS), b"passphrase=gr%C3%BCne+tafel"
    replies = [
        door.knock("POST", body=b"passphrase=guess"),
        door.knock("POST", body=right),
        door.knock("POST", body=right, client="b"),
    ]
    assert [(r.status, bool(r.cookie)) for r in replies] == [
        (401, False),
        (429, False),
        (303, True),
    ]


@pytest.mark.parametrize(
    ("address", "names", "environment", "expected"),
    [
        ("127.0.0.1", [], {}, None),
        ("0.0.0.0", [], {}, "printed"),
        (None, [], {}, "printed"),
        ("127.0.0.1", ["proxy.example"], {}, "printed"),
        ("0.0.0.0", [], {gate.PASSPHRASE_VARIABLE: " "}, "printed"),
        ("0.0.0.0", [], {gate.PASSPHRASE_VARIABLE: "chalk"}, "chalk"),
        ("0.0.0.0", [], {gate.OPEN_VARIABLE: "1"}, None),
    ],
)
def test_beyond_loopback_there_is_a_passphrase_unless_told_otherwise(
    address, names, environment, expected, monkeypatch, capsys
):
    options = {"server.address": address, "server.allowedHosts": names}
    monkeypatch.setattr(gate.st, "get_option", options.get)
    monkeypatch.setattr(gate.os, "environ", environment)
    passphrase = configured_access().passphrase
    if expected == "printed":
        assert len(passphrase) >= 12 and passphrase in capsys.readouterr().out
    else:
        assert passphrase == expected

"""Who a visitor is: the server's secret, the class passphrase, and the cookie that names them."""

import hashlib
import hmac
import ipaddress
import os
import secrets
import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import streamlit as st
from itsdangerous import BadSignature, URLSafeSerializer

from forecasting.core.errors import LoadscopeError
from forecasting.core.files import write_atomically
from forecasting.study.folder import PRIVATE, Visitor, make_private, usual_folder

PASSPHRASE_VARIABLE = "LOADSCOPE_PASSPHRASE"
OPEN_VARIABLE = "LOADSCOPE_OPEN"
GUEST_WEATHER_VARIABLE = "LOADSCOPE_GUEST_WEATHER"
LESSON_SECONDS = 12 * 3600  # a made-up passphrase outlasts a restart for this long


@dataclass(frozen=True)
class Pass:
    """What a browser's cookie says."""

    browser: str = field(default_factory=lambda: secrets.token_hex(16))
    is_owner: bool = False
    passphrase: str = ""  # a signature of the one that it entered with


@dataclass(frozen=True)
class Access:
    secret: str
    beyond_loopback: bool = False
    names: tuple[str, ...] = ()  # host names to answer to, besides localhost; `*` is a wildcard
    passphrase: str | None = None
    owner_token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def answers_to(self, host: str) -> bool:
        """A foreign name may be a web page that has pointed its own name at this machine."""
        if is_loopback(host) or self.is_public_name(host):
            return True
        return self.beyond_loopback and _address(host) is not None

    def is_public_name(self, host: str) -> bool:
        return bool(host) and any(fnmatchcase(host, name) for name in self.names)

    @property
    def cookie_name(self) -> str:
        """The same on every port, and another for each folder of studies."""
        return f"loadscope-{self.signature('cookie')[:8]}"

    def signature(self, text: str) -> str:
        return hmac.new(self.secret.encode(), text.encode(), hashlib.sha256).hexdigest()

    def signed(self, issued: Pass) -> str:
        return URLSafeSerializer(self.secret, "pass").dumps(vars(issued))

    def pass_in(self, cookies: Mapping[str, str]) -> Pass | None:
        """The pass in a cookie that this server issued."""
        try:
            return Pass(
                **URLSafeSerializer(self.secret, "pass").loads(str(cookies.get(self.cookie_name)))
            )
        except BadSignature:
            return None

    def admits(self, shown: Pass) -> bool:
        if self.passphrase is None or shown.is_owner:
            return True
        return shown.passphrase == self.signature(self.passphrase)

    def visitor(self, cookies: Mapping[str, str]) -> Visitor | None:
        if (shown := self.pass_in(cookies)) is None:
            return None
        return Visitor(shown.browser, shown.is_owner, self.beyond_loopback and not shown.is_owner)


@cache
def configured_access() -> Access:
    """Access as Streamlit's options and the environment have it. Prints a made-up passphrase."""
    names = tuple(name.lower() for name in st.get_option("server.allowedHosts"))
    address = st.get_option("server.address") or ""
    beyond = not all(is_loopback(host) for host in (address, *names))
    if beyond:
        machine = socket.gethostname().lower()
        names += (address.lower(), machine, f"{machine}.local")
    passphrase = os.environ.get(PASSPHRASE_VARIABLE, "").strip() or None
    if beyond and not passphrase and os.environ.get(OPEN_VARIABLE) != "1":
        passphrase = _kept("passphrase", _made_up_passphrase, LESSON_SECONDS)
        print(f"  Class passphrase: {passphrase}", flush=True)
    return Access(_kept("secret", secrets.token_hex), beyond, names, passphrase)


def guests_may_fetch() -> bool:
    return os.environ.get(GUEST_WEATHER_VARIABLE) == "1"


def private_file(name: str, text: str) -> Path:
    """Write one of the server's own files, which lie beside the studies."""
    path = _private_path(name)
    make_private(path.parent)
    write_atomically(path, text, mode=PRIVATE)
    return path


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _private_path(name: str) -> Path:
    return usual_folder() / ".server" / name


def _kept(name: str, make: Callable[[], str], seconds: float = float("inf")) -> str:
    path = _private_path(name)
    if path.is_file() and time.time() - path.stat().st_mtime < seconds:
        return path.read_text(encoding="utf-8")
    made = make()
    try:
        private_file(name, made)
    except LoadscopeError as error:  # the samples need no folder
        print(f"  {error}", flush=True)
    return made


def _made_up_passphrase() -> str:
    letters = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on a projector
    return "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(3))


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None

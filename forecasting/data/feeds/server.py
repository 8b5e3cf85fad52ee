"""Asking an Open-Meteo server. This is the only code that reaches the network for data."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from forecasting.core.errors import LoadscopeError

URL_VARIABLE, KEY_VARIABLE = "LOADSCOPE_WEATHER_URL", "LOADSCOPE_WEATHER_KEY"
TIMEOUT_SECONDS = 20.0
PAUSE_SECONDS = 1.0  # before the one retry
MOST_BYTES = 32 * 2**20

Service = Literal["forecast", "history", "past forecasts", "places"]
HOSTS_AND_PATHS: Mapping[Service, tuple[str, str]] = {
    "forecast": ("api", "/v1/forecast"),
    "history": ("archive-api", "/v1/archive"),
    "past forecasts": ("previous-runs-api", "/v1/forecast"),
    "places": ("geocoding-api", "/v1/search"),
}
QUOTAS = {"Minutely": "a minute", "Hourly": "an hour", "Daily": "a day"}
REFUSALS = {401: "needs a key", 403: "does not offer this on your plan", 404: "does not offer this"}


class FeedError(LoadscopeError):
    """The service gave no usable answer. Guests read the message, so it names no server or key."""

    def __init__(self, what: str, *, may_pass: bool = False) -> None:
        super().__init__(f"The weather service {what}.")
        self.may_pass = may_pass


@dataclass(frozen=True)
class Server:
    url: str = field(default="", repr=False)  # one server in place of all of Open-Meteo's hosts
    key: str = field(default="", repr=False)

    @classmethod
    def configured(cls) -> Self:
        return cls(*(os.environ.get(name, "").strip() for name in (URL_VARIABLE, KEY_VARIABLE)))

    def address(self, service: Service) -> str:
        host, path = HOSTS_AND_PATHS[service]
        usual = f"https://{'customer-' * bool(self.key)}{host}.open-meteo.com"
        return (self.url.rstrip("/").removesuffix("/v1") or usual) + path

    def get(self, service: Service, query: Mapping[str, Any]) -> Any:
        """The answer's JSON. A fault that may pass is tried once more."""
        try:
            return self._attempt(service, query)
        except FeedError as error:
            if not error.may_pass:
                raise
        time.sleep(PAUSE_SECONDS)
        return self._attempt(service, query)

    def _attempt(self, service: Service, query: Mapping[str, Any]) -> Any:
        status, body = self._download(service, query)
        try:
            answer = json.loads(body)
        except ValueError, RecursionError:
            answer = None
        if status != 200:
            raise _refusal(status, str(answer.get("reason")) if isinstance(answer, dict) else "")
        if answer is None:
            raise FeedError("sent a broken answer", may_pass=True)
        return answer

    def _download(self, service: Service, query: Mapping[str, Any]) -> tuple[int, bytes]:
        import requests
        import urllib3

        if not self.address(service).lower().startswith(("http://", "https://")):
            raise FeedError(f"is not set up: {URL_VARIABLE} must start with http:// or https://")
        deadline, body = time.monotonic() + TIMEOUT_SECONDS, bytearray()
        late = FeedError(f"did not answer within {TIMEOUT_SECONDS:g} seconds")
        try:
            with requests.get(
                self.address(service),
                query,
                headers={"X-Api-Key": self.key} if self.key else {},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,  # the key would follow
                stream=True,
            ) as response:
                while piece := response.raw.read1(2**16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline:
                        raise late
                    if len(body) > MOST_BYTES:
                        raise FeedError("sent too long an answer")
                return response.status_code, bytes(body)
        # The libraries' own messages hold the address, and may hold the key.
        except requests.Timeout, urllib3.exceptions.TimeoutError:
            raise late from None
        except urllib3.exceptions.HTTPError:
            raise FeedError("sent a broken answer", may_pass=True) from None
        except OSError, ValueError:
            raise FeedError("could not be reached") from None


def _refusal(status: int, reason: str) -> FeedError:
    """In our own words, as a server's may repeat the key."""
    if status == 429:
        wait = QUOTAS.get(reason.partition(" ")[0])
        return FeedError(
            f"has had too many requests: try again in {wait or 'a moment'}", may_pass=not wait
        )
    if status >= 500:
        return FeedError(f"is out of order (HTTP {status})", may_pass=True)
    usual = "refused the key" if "key" in reason.lower() else "refused the request"
    return FeedError(f"{REFUSALS.get(status, usual)} (HTTP {status})")

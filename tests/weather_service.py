"""A stand-in for Open-Meteo on loopback, whose every value is known."""

import json
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from forecasting.data.feeds import server

KEYS = ("name", "latitude", "longitude", "timezone", "country_code", "admin1")
TOWNS = [
    dict(zip(KEYS, town, strict=True))
    for town in [
        ("Austin", 30.27, -97.74, "America/Chicago", "US", "Texas"),
        ("Paris", 48.85, 2.35, "Europe/Paris", "FR", "Île-de-France"),
        ("Paris", 33.66, -95.56, "America/Chicago", "US", "Texas"),
        ("Adelaide", -34.93, 138.6, "Australia/Adelaide", "AU", "South Australia"),
    ]
]
PER_LEAD_DAY = 0.25  # what `previous_dayN` is too high by, for each day


def truth(variable, hours):
    """At hours since 1970."""
    hours = np.asarray(hours, dtype=float)
    wave = 6 * np.sin(hours / 29) + 4 * np.cos(2 * np.pi * (hours - 21) / 24)
    sun = np.maximum(600 * np.cos(2 * np.pi * (hours - 19) / 24), 0)
    return {"temperature_2m": 20 + wave, "shortwave_radiation": sun}.get(variable, 50 - wave)


def hours_of(wall, zone):
    local = pd.DatetimeIndex(wall).tz_localize(zone, np.ones(len(wall), bool), "shift_forward")
    return local.as_unit("s").asi8 / 3600


def load_table(days=60, until=None, zone="America/Chicago", step="h"):
    """Load that follows the stand-in's temperature, to the last midnight, with no weather."""
    until = pd.Timestamp(until or pd.Timestamp.now(zone).date())
    wall = pd.date_range(until - pd.Timedelta(days=days), until, freq=step, inclusive="left")
    noise = np.random.default_rng(0).normal(0, 3, len(wall))
    load = 500 + 20 * truth("temperature_2m", hours_of(wall, zone)) + noise
    return pd.DataFrame({"timestamp": wall, "load_mw": load})


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []  # the kind, query and headers of each request
        self.fault = lambda kind: None  # or a status, "hang", "drip" or "broken"
        self.is_null = lambda name, hours: np.zeros(len(hours), bool)
        self.now = lambda: datetime.now(UTC)
        self.closing = threading.Event()

    def answer(self, kind, query):
        if kind == "places":
            found = [town for town in TOWNS if town["name"].lower() == query["name"].lower()]
            return {"results": found} if found else {"generationtime_ms": 0.1}
        today = int(self.now().timestamp()) // 86400
        if "start_date" in query:
            first, last = (pd.Timestamp(query[k]).timestamp() // 86400 for k in SPAN)
            assert not query.keys() & {"past_days", "forecast_days"}
            assert kind != "history" or last <= today
        else:
            first = today - int(query.get("past_days", 0))
            last = today + int(query["forecast_days"]) - 1
            assert today - 92 <= first <= last < today + 16
        hours = np.arange(24 * int(first), 24 * int(last + 1))
        hourly = {"time": (3600 * hours).tolist()}
        for name in query["hourly"].split(","):
            variable, _, lead = name.partition("_previous_day")
            values = truth(variable, hours) + PER_LEAD_DAY * int(lead or 0)
            hourly[name] = np.where(self.is_null(name, hours), None, values).tolist()
        zone = "America/Chicago" if query["timezone"] == "auto" else "GMT"
        return {"timezone": zone, "hourly": hourly}


SPAN = ("start_date", "end_date")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts, service = urlsplit(self.path), self.server
        query = dict(parse_qsl(parts.query))
        usual = "past forecasts" if "previous_day" in parts.query else "forecast"
        kind = {"/v1/search": "places", "/v1/archive": "history", "/v1/forecast": usual}[parts.path]
        service.asked.append((kind, query, dict(self.headers)))
        fault, body = service.fault(kind), json.dumps(service.answer(kind, query))
        if fault == "hang":
            service.closing.wait()
            return
        if fault == "broken":
            body = body[: len(body) // 2] + "Unexpected error while streaming data"
        elif isinstance(fault, int):
            reason = f"Minutely limit, or bad key {self.headers['X-Api-Key']} at {service.url}"
            body = json.dumps({"error": True, "reason": reason})
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Location", f"{service.url}{self.path}")
        self.end_headers()
        with suppress(OSError):
            while fault == "drip" and not service.closing.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(body.encode())

    def log_message(self, *words):
        pass


@contextmanager
def running():
    with Service() as service:
        threading.Thread(target=service.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield service
        finally:
            service.closing.set()
            service.shutdown()


@pytest.fixture
def service(monkeypatch):
    with running() as service:
        monkeypatch.setenv(server.URL_VARIABLE, service.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        monkeypatch.setattr(server, "PAUSE_SECONDS", 0)
        yield service

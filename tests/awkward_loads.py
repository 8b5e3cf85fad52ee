"""Seeded loads of the kinds that trip a forecaster up. None has weather."""

from dataclasses import replace
from datetime import timedelta

import numpy as np

from forecasting.data.dataset import Dataset
from tests.made_up import FIRST_DAY


def hourly(days):
    return Dataset(FIRST_DAY, timedelta(hours=1), np.ravel(days).astype(float), unit="kW")


def workshop(rng, days):
    """Busy from 07:00 to 19:00 on workdays, and all but idle otherwise."""
    busy = (np.arange(days) % 7 < 5)[:, None] & (np.abs(np.arange(24) - 12.5) < 6)
    return np.where(busy, 600, 45) * rng.normal(1, 0.03, (days, 24))


def feeder(rng, days):
    shape = 20 - 6 * np.cos(2 * np.pi * (np.arange(24) - 4) / 24)
    return shape * rng.normal(1, 0.03, (days, 1)) * rng.normal(1, 0.01, (days, 24))


def overtime(rng, days):
    load = workshop(rng, days)
    load[-1, -rng.integers(2, 6) :] = 600
    return load


def night_shift(rng, days):
    load = workshop(rng, days)
    recent = np.flatnonzero((np.arange(days) % 7 < 5) & (np.arange(days) >= days - 9))
    load[recent] = rng.normal(600, 18, (len(recent), 24))
    return load


def new_level(rng, days):
    load = feeder(rng, days).ravel()
    load[-rng.integers(30, 46) :] *= 2.5
    return load


def shutdown(rng, days):
    load = feeder(rng, days)
    load[-rng.integers(5, 13) :] = 0
    return load


def switching(rng, days):
    on = np.cumsum(rng.random(days * 24) < 0.15) % 2
    return on * rng.choice([50, 100, 150], days * 24)


def spikes(rng, days):
    return rng.normal(0.2, 0.01, (days, 24)) + (rng.random((days, 24)) < 0.12) * rng.gamma(
        3, 0.5, (days, 24)
    )


def long_zeros(rng, days):
    load = rng.normal(80, 4, (days, 24))
    load[: -rng.integers(4, 7)] = 0
    return load


def back_feed(rng, days):
    sun = np.sin(np.pi * (np.arange(24) - 6) / 12).clip(0)
    return feeder(rng, days) - 60 * sun * rng.random((days, 1))


def depot(rng, days):
    """Vans that charge on weekday evenings, and nothing at any other time."""
    charging = (np.arange(days) % 7 < 5)[:, None] & (np.arange(24) >= 17)
    return 20.0 * rng.integers(3, 14, (days, 24)) * charging


KINDS = (
    overtime,
    night_shift,
    new_level,
    shutdown,
    switching,
    spikes,
    long_zeros,
    back_feed,
    depot,
)


def awkward(kind, seed=0, days=30):
    return hourly(kind(np.random.default_rng(seed), days))


def coarser(data, hours):
    load = data.load.reshape(-1, hours).mean(axis=1)
    return replace(data, load=load, step=timedelta(hours=hours))

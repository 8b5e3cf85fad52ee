"""A scenario is plain data: other weather or another kind of day, added load, a manual edit."""

from datetime import date, timedelta
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import field_validator

from forecasting.core.arrays import Array
from forecasting.core.settings import Settings, setting
from forecasting.outlook.hours import ALL_DAY, Hours, arch, share, span

BASE = "Base"  # what the forecast without a scenario is called


class Block(Settings):
    """A steady load, such as a data centre or a factory's shift."""

    size: float = setting(0.0, "The load; negative for one that leaves.")
    hours: Hours = setting(ALL_DAY, "When it runs.")

    def load(self, times: pd.DatetimeIndex, step: timedelta) -> Array:
        return self.size * share(times, step, *span(self.hours))


class Charging(Settings):
    """Electric vehicles, which plug in and finish one after another."""

    size: float = setting(0.0, "The charging load at its height, midway through.", low=0)
    hours: Hours = setting("17-1", "From the first vehicle's start to the last one's finish.")

    def load(self, times: pd.DatetimeIndex, step: timedelta) -> Array:
        return self.size * arch(times, step, *span(self.hours))


class Solar(Settings):
    """Rooftop panels behind the meter."""

    size: float = setting(0.0, "Their output at noon on a clear day.", low=0)
    hours: Hours = setting("6-19", "From sunrise to sunset.")
    clearness: float = setting(100.0, "Output against a clear day's.", low=0, high=100, unit="%")

    def load(self, times: pd.DatetimeIndex, step: timedelta) -> Array:
        return -self.size * self.clearness / 100 * arch(times, step, *span(self.hours))


class DemandResponse(Settings):
    """Load that is shed for some hours, part of which comes back straight afterwards."""

    size: float = setting(0.0, "The load that is shed.", low=0)
    hours: Hours = setting("15-19", "When it is shed.")
    rebound: float = setting(50.0, "The shed energy that returns.", low=0, high=150, unit="%")
    rebound_hours: float = setting(3.0, "How long that takes.", low=0.5, high=12, unit="h")

    def load(self, times: pd.DatetimeIndex, step: timedelta) -> Array:
        start, length = span(self.hours)
        height = self.rebound / 100 * length / self.rebound_hours
        returning = height * share(times, step, start + length, self.rebound_hours)
        return self.size * (returning - share(times, step, start, length))


class Scenario(Settings):
    """`day` and `weather_from` act on the first whole day; the rest act on every day."""

    name: str = setting("Scenario", "What it is called in charts and files.")
    temperature: float = setting(
        0.0, "Added to every temperature and dew point.", low=-20, high=20, unit="°C"
    )
    shift: dict[str, float] = setting({}, "Added to a known-ahead factor, in its own unit.")
    scale: dict[str, float] = setting({}, "Multiplies a known-ahead factor, before any shift.")
    hours: Hours = setting(ALL_DAY, "When temperature, shift and scale apply.")
    weather_from: date | None = setting(None, "A day whose weather to borrow.")
    day: Literal["unchanged", "holiday", "workday"] = setting("unchanged", "The kind of day.")
    growth: float = setting(0.0, "Growth of the whole load.", low=-50, high=100, unit="%")
    block: Block = setting(Block(), "A steady added load.")
    ev: Charging = setting(Charging(), "Charging of electric vehicles.")
    solar: Solar = setting(Solar(), "Rooftop solar.")
    demand_response: DemandResponse = setting(DemandResponse(), "Demand response with rebound.")
    edit: dict[Hours, float] = setting({}, "A manual edit: load added in the given hours.")

    @field_validator("name")
    @classmethod
    def _usable(cls, name: str) -> str:
        name = " ".join(name.split())
        if name in ("", BASE):
            raise ValueError(f"a scenario needs a name, and '{BASE}' is the forecast without one")
        return name

    def scaled(self, factor: float) -> Self:
        """For a load in another unit."""
        sizes = ("block", "ev", "solar", "demand_response")
        changes: dict[str, Any] = {f"{n}.size": getattr(self, n).size * factor for n in sizes}
        edit = {hours: amount * factor for hours, amount in self.edit.items()}
        return self.changed(changes | {"edit": edit})

    def added(self, model: Array, times: pd.DatetimeIndex, step: timedelta) -> dict[str, Array]:
        """Load that history has not seen, by name: arithmetic on top of the model's forecast."""
        loads = {
            "Growth": model * self.growth / 100,
            "Block load": self.block.load(times, step),
            "EV charging": self.ev.load(times, step),
            "Rooftop solar": self.solar.load(times, step),
            "Demand response": self.demand_response.load(times, step),
        }
        return {name: load for name, load in loads.items() if np.nan_to_num(load).any()}

"""From load to energy. A load in a unit such as kWh is each step's energy already."""

from datetime import timedelta

from forecasting.data.dataset import Dataset


def energy_unit(unit: str) -> str:
    return unit if not unit or _is_energy(unit) else f"{unit}h"


def energy_per_step(data: Dataset) -> float:
    """Of one unit of load, in `energy_unit`."""
    return 1.0 if _is_energy(data.unit) else data.step / timedelta(hours=1)


def _is_energy(unit: str) -> bool:
    return unit.lower().endswith("wh")

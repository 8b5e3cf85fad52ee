"""What follows when a study's data are read in another way."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

import numpy as np

from forecasting.data.dataset import Dataset
from forecasting.study.track_record import IssuedForecast


@dataclass(frozen=True, eq=False)
class Rereading:
    old: Dataset
    new: Dataset

    @property
    def data(self) -> Dataset:
        """The new reading, with what was known of the old beyond its files."""
        if self.old.synthetic == self.new.synthetic and not self._units:
            return self.new
        factors = {n: replace(self.new.factors[n], unit=unit) for n, unit in self._units.items()}
        return replace(self.new.with_factors(factors), synthetic=self.old.synthetic)

    @cached_property
    def scale(self) -> float:
        """What the load was multiplied by, if it went into another unit."""
        old, new = self.old, self.new
        if old.unit == new.unit or (old.first_day, old.step) != (new.first_day, new.step):
            return 1.0
        shared = min(old.end, new.end)
        both = ~np.isnan(old.load[:shared] + new.load[:shared]) & (old.load[:shared] != 0)
        ratios = new.load[:shared][both] / old.load[:shared][both]
        return float(f"{np.median(ratios):.12g}") if both.any() else 1.0

    @property
    def keeps_load(self) -> bool:
        old, new = self.old, self.new
        same_grid = (old.first_day, old.step) == (new.first_day, new.step)
        return same_grid and np.array_equal(
            old.load[: old.end], new.load[: new.end], equal_nan=True
        )

    def issued(self, forecast: IssuedForecast) -> IssuedForecast:
        """In the new unit and on the new clock. Load that was known at issue stays unscored."""
        if self.scale != 1:
            forecast = forecast.scaled(self.scale)
        moved = self.new.time(self.new.end) - self.old.time(self.old.end)
        if moved and self.old.timezone != self.new.timezone and abs(moved) < timedelta(1):
            origin, until = forecast.origin + moved, forecast.load_until + moved
            return replace(forecast, origin=origin, load_until=until)
        if moved > timedelta(0):
            return replace(forecast, load_until=forecast.load_until + moved)
        return forecast

    @cached_property
    def _units(self) -> dict[str, str]:
        old = self.old.factors
        bare = (name for name, factor in self.new.factors.items() if not factor.unit)
        return {name: old[name].unit for name in bare if name in old and old[name].unit}

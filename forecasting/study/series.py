"""What belongs to one series of a study."""

from dataclasses import dataclass, replace
from typing import Self

from forecasting.data.dataset import Dataset
from forecasting.outlook.risk import Bound
from forecasting.outlook.warm_start import WarmStart
from forecasting.study.comparison import Comparison
from forecasting.study.rereading import Rereading
from forecasting.study.track_record import IssuedForecast


@dataclass(frozen=True, eq=False)
class Series:
    data: Dataset
    limit: float | None = None
    floor: float | None = None
    comparison: Comparison | None = None
    issued: tuple[IssuedForecast, ...] = ()
    warm_starts: tuple[WarmStart, ...] = ()

    @property
    def bounds(self) -> list[Bound]:
        """Its limit and its floor, as far as it has them."""
        limit = [] if self.limit is None else [Bound("limit", self.limit)]
        return limit + ([] if self.floor is None else [Bound("floor", self.floor)])

    def reread(self, data: Dataset) -> Self:
        """With the same data read in another way, and all that is measured in them to match."""
        change = Rereading(self.data, data)
        return replace(
            self,
            data=change.data,
            limit=None if self.limit is None else self.limit * change.scale,
            floor=None if self.floor is None else self.floor * change.scale,
            issued=tuple(map(change.issued, self.issued)),
            comparison=self.comparison if change.keeps_load else None,
        )


@dataclass(frozen=True)
class Total:
    """The series that is the sum of the others."""

    name: str
    is_made: bool  # by adding them up, as the files do not hold it

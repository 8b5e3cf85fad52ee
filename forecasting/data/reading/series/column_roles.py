"""What each column beside the load is, and when a method may see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast, get_args

import numpy as np

from forecasting.data.dataset import CONTINUOUS_WEATHER, WEATHER_KINDS, Dataset, Factor, FactorKind
from forecasting.data.reading.series.tracks import Spread, Track
from forecasting.data.reading.times.spacing import FEW
from forecasting.data.reading.vocabulary import DAY_MEANINGS

KNOWN_KINDS = (*WEATHER_KINDS, "calendar")
MOST_CATEGORIES = 100


@dataclass(frozen=True)
class ColumnChoices:
    """The user's lists of columns, under the names that the columns now have."""

    known: frozenset[str] | None
    rivals: frozenset[str] | None
    unread: tuple[str, ...]  # the files' other columns, one of which may hold issue times


@dataclass(frozen=True, eq=False)
class ColumnRoles:
    """The user's choices come first, then the Dataset that is added to, then a column's meaning."""

    meanings: Mapping[str, str]
    choices: ColumnChoices
    earlier: Dataset | None

    def stored(self, name: str) -> Factor | None:
        return self.earlier.factors.get(name) if self.earlier else None

    def kind(self, name: str) -> FactorKind:
        if factor := self.stored(name):
            return factor.kind
        kind = self.meanings[name]
        return cast(FactorKind, kind if kind in get_args(FactorKind) else "other")

    def is_calendar(self, name: str) -> bool:
        return self.meanings[name] in DAY_MEANINGS and not self.stored(name)

    def is_known(self, name: str) -> bool:
        if self.choices.known is not None:
            return name in self.choices.known
        if factor := self.stored(name):
            return factor.known_ahead
        return self.kind(name) in KNOWN_KINDS

    def may_be_rival(self, name: str) -> bool:
        listed = self.earlier.rivals if self.earlier else self.choices.rivals or ()
        return name in listed or (self.meanings[name] == "rival" and not self.stored(name))

    def is_rival(self, name: str, track: Track, load: Track | None, *, is_issued: bool) -> bool:
        if self.choices.rivals is not None:
            return name in self.choices.rivals and not track.categories
        if self.earlier and (name in self.earlier.rivals or name in self.earlier.factors):
            return name in self.earlier.rivals
        meanings = ("rival", "other") if is_issued else ("rival",)
        if self.meanings[name] not in meanings or track.categories or self.is_known(name):
            return False
        loads = self.earlier.load if self.earlier else load.values if load else np.zeros(1)
        size, own = (np.nanmedian(np.abs(values)) for values in (track.values, loads))
        if is_issued:  # quantiles may lie wide, and a lead time is no forecast
            is_sure = self.meanings[name] == "rival"
        else:  # beside forecasts for other zones, only one of the load's own size is a rival
            is_sure = list(self.meanings.values()).count("rival") == 1
        slack = 5 if is_sure else 1.25
        return bool(own / slack <= size <= own * slack)

    def is_uninformative(self, name: str, track: Track) -> bool:
        """It never changes, or is text that is hardly ever the same."""
        labels, values = len(track.categories), track.values
        if self.stored(name) or self.is_known(name):
            return labels > 10 * MOST_CATEGORIES
        if labels:
            return not 1 < labels <= min(MOST_CATEGORIES, len(values) / 2)
        may_be_code = self.meanings[name] in ("other", "power") and len(values) >= 2 * FEW
        return bool(may_be_code and values[0] == values[-1] != 0 and (values == values[0]).all())

    def is_archived(self, name: str) -> bool:
        """Beside a forecast also stand its lead time, its member's number and so on."""
        return self.kind(name) != "other" or self.is_known(name) or bool(self.stored(name))

    def spread(self, name: str, track: Track) -> Spread:
        if not self.is_known(name):
            return "last slot"
        is_continuous = self.kind(name) in CONTINUOUS_WEATHER and not track.categories
        return "interpolate" if is_continuous else "hold"

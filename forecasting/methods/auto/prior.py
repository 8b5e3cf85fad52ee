"""Where the tuning of a day kernel starts: the logarithms of the weights that loads usually get.

They are the means of those tuned on buildings, substations, zones and systems, on days that no
benchmark scores. From here half as many steps suffice, and a short history borrows from long ones.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.methods.auto.covariance import Covariance

# For each group of inputs: similar days, recent days, holidays, local slopes and slopes.
USUAL: dict[str, Sequence[float]] = {
    "clock change": (-4.6, -4.1, -4.0, -5.6, -4.1),
    "day before": (-5.5, -5.4, -4.1, -6.4, -5.9),
    "day off": (-4.2, -1.8, -3.7, -4.7, -1.9),
    "day off before": (-5.7, -5.1, -4.1, -5.6, -3.5),
    "discomfort": (-5.8, -5.4, -4.0, -6.4, -4.5),
    "half season": (-4.6, -3.0, 0.1, -5.3, -4.8),
    "holiday": (-5.2, -4.3, -0.4, -5.9, -4.8),
    "holiday name": (-3.6, -4.0, -4.1, -5.5, -2.3),
    "hour": (-4.0, -4.0, -4.0, -5.0, -3.0),
    "last day": (-4.8, -4.9, -4.1, -4.2, -0.9),
    "latest": (-4.5, -4.6, -3.8, -5.7, -4.5),
    "level": (-4.2, -4.6, -3.9, -3.0, -1.7),
    "near holiday": (-5.2, -4.7, -4.1, -6.0, -4.1),
    "recent clock change": (-5.4, -4.2, -3.9, -6.2, -5.1),
    "same span": (-4.1, -4.7, -4.1, -4.9, -4.1),
    "season": (-4.4, -4.0, -0.1, -4.6, -3.7),
    "span temperature": (-2.2, -4.5, -4.1, -2.2, -4.0),
    "span temperature before": (-5.3, -4.9, -4.0, -4.8, -5.5),
    "summer time": (-3.6, -3.9, -4.1, -5.1, -4.0),
    "temperature": (-2.6, -4.6, -4.1, -3.2, -4.6),
    "temperature before": (-5.0, -4.9, -4.2, -5.2, -5.5),
    "time": (-4.1, 2.7, -4.1, -5.1, -3.8),
    "week before": (-5.2, -4.7, -4.1, -6.2, -5.8),
    "weekday": (-6.2, -4.8, -4.1, -7.1, -5.4),
    "year end": (-4.4, -4.2, -0.8, -5.3, -2.6),
}
# A factor's groups are named by a role, and then by its column.
BY_ROLE = {
    "driver": (-3.5, -5.0, -4.0, -5.0, -3.7),  # the sun or the wind ahead
    "factor": (-4.2, -5.0, -4.0, -5.6, -4.7),  # anything else ahead
    "earlier": (-5.5, -5.0, -4.0, -6.0, -5.0),
}
SIZES = (-0.8, -3.5, -2.3, -1.7)  # of the three distance terms, and the noise


@dataclass(frozen=True)
class Prior:
    """Plain data, so that a study can keep it. Empty for the usual values."""

    groups: Mapping[str, Sequence[float]] = field(default_factory=dict)
    sizes: Sequence[float] = ()

    @classmethod
    def found_in(cls, covariances: Sequence[Covariance], groups: list[str]) -> Self:
        """`groups` names the group of each input."""
        logs = np.mean([np.log(each.weights) for each in covariances], axis=0)
        means = {name: logs[:, np.equal(groups, name)].mean(axis=1).tolist() for name in groups}
        return cls(means, np.mean([np.log(each.sizes) for each in covariances], axis=0).tolist())

    @classmethod
    def mean(cls, priors: Sequence[Self]) -> Self:
        names = sorted({name for prior in priors for name in prior.groups})
        groups = {n: np.mean([p.groups[n] for p in priors if n in p.groups], axis=0) for n in names}
        sizes = np.mean([prior.sizes for prior in priors], axis=0)
        return cls({name: logs.tolist() for name, logs in groups.items()}, sizes.tolist())

    def log_weights(self, groups: list[str]) -> Array:
        """A row for each use, a column for each group."""
        known = USUAL | dict(self.groups)
        return np.array([known.get(group) or BY_ROLE[group.split()[0]] for group in groups]).T

    def log_sizes(self) -> Array:
        return np.array(self.sizes or SIZES)

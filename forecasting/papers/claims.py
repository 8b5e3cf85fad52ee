"""A paper's claims, and the verdict on each once it has been measured over seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Verdict = Literal["reproduced", "not reproduced", "not testable"]
Measure = float | str  # a number, or the reason why there is none


@dataclass(frozen=True)
class Claim:
    """It holds for a seed when `above < measure <= at_most`; by default, when a gain is one."""

    statement: str
    published: str
    measure: str  # the key of a trial's measures, and the label of the number, with its unit
    above: float = 0.0
    at_most: float = np.inf
    needs_own_data: bool = False  # a figure that belongs to the paper's own data set


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    values: tuple[float, ...]  # one for each seed
    reason: str

    @property
    def measured(self) -> str:
        """The median, and the range over seeds."""
        if not self.values:
            return ""
        low, middle, high = map(_short, np.quantile(self.values, (0, 0.5, 1)))
        return middle if low == high else f"{middle} ({low} to {high})"


def judge(claim: Claim, measures: Sequence[Measure], *, own_data: bool) -> Judgement:
    """A claim is reproduced when it holds for more than half of the seeds."""
    for measure in measures:
        if isinstance(measure, str):
            return Judgement(claim, "not testable", (), measure)
    values = tuple(map(float, measures))
    if not np.isfinite(values).all():
        return Judgement(claim, "not testable", (), "the measure is undefined on these data")
    if claim.needs_own_data and not own_data:
        return Judgement(
            claim, "not testable", values, "the figure belongs to the paper's own data"
        )
    holding = sum(claim.above < value <= claim.at_most for value in values)
    verdict: Verdict = "reproduced" if 2 * holding > len(values) else "not reproduced"
    return Judgement(claim, verdict, values, f"holds for {holding} of {len(values)} seeds")


def gain(system: float, *rivals: float) -> float:
    """How far an error lies below that of the best rival, in percent of the rival's."""
    return 100 * (1 - system / min(rivals)) if min(rivals) > 0 else np.nan


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"

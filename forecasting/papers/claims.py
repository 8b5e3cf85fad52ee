"""A paper's claims, and the verdict on each once it has been measured over seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, get_args

import numpy as np

Verdict = Literal["reproduced", "mixed", "inconclusive", "not reproduced", "not testable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
TIE = 3.0  # percent: a test of a few days cannot tell errors this close apart
TIME_TIE = 10.0  # percent: timings wander more than errors do
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Lead:
    """How far an error lies below a rival's. Beating a rival that learnt nothing shows nothing."""

    percent: float
    rival_learnt: bool = True


Value = float | Lead
# One value; or one for each case, under words such as "in August"; or why there is none.
Measure = Value | Mapping[str, Value] | str


@dataclass(frozen=True)
class Claim:
    """It holds when `above < measure < below`; by default, when a gain is one."""

    statement: str
    published: str
    measure: str  # the label of the number, with its unit
    rests_on: str = ""  # a sentence on what the paper leaves open, and Loadscope had to choose
    above: float = 0.0
    below: float = np.inf
    tie: float = TIE  # a measure this close to a bound decides nothing
    seeded: bool = True  # whether the measure depends on the seed
    superlative: bool = False  # its cases are rivals, and the closest one decides
    needs_own_data: bool = False  # a figure that belongs to the paper's own data set
    testable: bool = True  # false if the measure follows from `rests_on`, not from the paper


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    values: Mapping[str, tuple[float, ...]]  # for each case, one for each seed
    hangs_on: str

    @property
    def measured(self) -> str:
        """For each case, the mean and the range over seeds."""
        return "; ".join(f"{_spread(v)} {case}".strip() for case, v in self.values.items())


class _Standing(Enum):
    """How a claim fares in one case, the worst first."""

    FAILS = "fails"
    UNTRAINED_RIVAL = "beats only a rival that hardly follows the load"
    TIED = "is a tie"
    NOISE = "is within seed noise"
    ONE_SEED = "needs more than one seed"
    HOLDS = "holds"


def judge(claim: Claim, measures: Sequence[Measure], *, own_data: bool) -> Judgement:
    """The verdict on a claim, from its measure for each seed."""
    if reasons := [measure for measure in measures if isinstance(measure, str)]:
        return Judgement(claim, "not testable", {}, reasons[0])
    cases = _by_case(measures)
    values = {case: tuple(lead.percent for lead in leads) for case, leads in cases.items()}
    if not values or not np.isfinite([*values.values()]).all():
        return Judgement(claim, "not testable", {}, "The measure is undefined on these data.")
    standings = {case: _standing(claim, leads) for case, leads in cases.items()}
    if claim.superlative:
        order = list(_Standing)
        closest = min(cases, key=lambda case: (order.index(standings[case]), sum(values[case])))
        standings, values = {closest: standings[closest]}, {closest: values[closest]}
    if not claim.testable:
        return Judgement(claim, "not testable", values, claim.rests_on)
    if claim.needs_own_data and not own_data:
        return Judgement(claim, "not testable", values, "It belongs to the paper's own data.")
    line = f"{_evidence(claim, standings, values)} {claim.rests_on}".strip()
    return Judgement(claim, _verdict(set(standings.values())), values, line)


def gain(system: float, *rivals: float) -> float:
    """How far an error lies below that of the best rival, in percent of the rival's."""
    return 100 * (1 - system / min(rivals)) if min(rivals) > 0 else np.nan


def _by_case(measures: Sequence[Measure]) -> dict[str, list[Lead]]:
    cases: dict[str, list[Lead]] = {}
    for measure in measures:
        for case, value in measure.items() if isinstance(measure, Mapping) else [("", measure)]:
            cases.setdefault(case, []).append(
                value if isinstance(value, Lead) else Lead(float(value))
            )
    return cases


def _margins(claim: Claim, values: Sequence[float]) -> np.ndarray:
    """How far inside the claim's bounds each value lies; negative outside them."""
    return np.minimum(np.subtract(values, claim.above), np.subtract(claim.below, values))


def _standing(claim: Claim, leads: Sequence[Lead]) -> _Standing:
    from scipy.special import stdtrit

    margins, seeds = _margins(claim, [lead.percent for lead in leads]), len(leads)
    margin = margins.mean()
    if abs(margin) <= claim.tie:
        return _Standing.TIED
    if margin > 0 and 2 * sum(lead.rival_learnt for lead in leads) <= seeds:
        return _Standing.UNTRAINED_RIVAL
    if claim.seeded:
        if seeds == 1:
            return _Standing.ONE_SEED
        standard_error = margins.std(ddof=1) / np.sqrt(seeds)
        if abs(margin) <= stdtrit(seeds - 1, (1 + CONFIDENCE) / 2) * standard_error:
            return _Standing.NOISE
    return _Standing.HOLDS if margin > 0 else _Standing.FAILS


def _verdict(standings: set[_Standing]) -> Verdict:
    if _Standing.HOLDS in standings:
        return "reproduced" if len(standings) == 1 else "mixed"
    return "not reproduced" if _Standing.FAILS in standings else "inconclusive"


def _evidence(
    claim: Claim, standings: Mapping[str, _Standing], values: Mapping[str, tuple[float, ...]]
) -> str:
    alike: dict[tuple[str, str], list[str]] = {}
    for case, standing in standings.items():
        seeds, holding = len(values[case]), np.count_nonzero(_margins(claim, values[case]) > 0)
        count = {
            _Standing.HOLDS: f"({holding} of {seeds} seeds)",
            _Standing.FAILS: f"({seeds - holding} of {seeds} seeds)",
            _Standing.NOISE: f"(true in {holding} of {seeds} seeds)",
        }.get(standing, "")
        alike.setdefault((standing.value, count * claim.seeded), []).append(case)
    clauses = (
        " ".join(filter(None, (words, " and ".join(cases), count)))
        for (words, count), cases in alike.items()
    )
    return f"It {', and '.join(clauses)}."


def _spread(values: Sequence[float]) -> str:
    low, mean, high = map(_short, (min(values), sum(values) / len(values), max(values)))
    return mean if low == high else f"{mean} ({low} to {high})"


def _short(value: float) -> str:
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{round(value, 4) + 0:.3g}"

"""False alarms and power of the significance test. `python -m benchmarks.significance`

Methods get made-up daily errors, the one with the lowest mean is the leader, and we count the
comparisons in which it is called significantly better than any other. Where `arch` is installed,
its model confidence set is given the same errors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.report import print_table
from forecasting.core.arrays import Array
from forecasting.evaluation.significance import LEVEL, all_pairs, margin

RUNS = 2000
PEER_RUNS = 200
SETTLING_DAYS = 60
MEAN_ERROR = 10  # standard deviations, so that no error is below zero
SIZES = [(methods, days) for methods in (2, 7) for days in (14, 28, 91, 364)]


@dataclass(frozen=True)
class Errors:
    """How the methods' daily errors behave."""

    autocorrelation: float = 0.0
    horizon_days: int = 1  # so many days in a row share each shock
    skewed: bool = False
    lead: float = 0.0  # of the first method, in standard deviations of a daily difference

    def draw(self, rng: np.random.Generator, methods: int, days: int) -> Array:
        """A row for each method."""
        shocks = rng.normal(size=(methods, SETTLING_DAYS + days))
        response = (np.ones(self.horizon_days), [1, -self.autocorrelation])
        spread = np.linalg.norm(lfilter(*response, np.eye(1, SETTLING_DAYS)))
        errors = lfilter(*response, shocks)[:, SETTLING_DAYS:] / spread
        errors[0] -= self.lead * np.sqrt(2)
        if self.skewed:  # and some days are hard for every method
            return np.exp((errors + rng.normal(size=days)) / 2)
        return MEAN_ERROR + errors


EQUAL = {
    "Independent days": Errors(),
    "Autocorrelation 0.5": Errors(0.5),
    "The same, skewed": Errors(0.5, skewed=True),
    "Autocorrelation 0.7": Errors(0.7),
    "Two-day horizon, 0.5": Errors(0.5, 2),
    "Seven-day horizon, 0.5": Errors(0.5, 7),
}
UNEQUAL = {f"Lead of {lead}": Errors(0.2, lead=lead) for lead in (0.5, 1, 2, 3)}
UNEQUAL["Lead of 2, skewed"] = Errors(0.2, skewed=True, lead=2)

Test = Callable[[Array, int], bool]


def loadscope(losses: Array, horizon_days: int) -> bool:
    """The first two methods are the planned pair."""
    leader = losses.mean(axis=1).argmin()
    return bool((all_pairs(losses, (0, 1), horizon_days=horizon_days)[leader] < LEVEL).any())


def unplanned(losses: Array, horizon_days: int) -> bool:
    """The first method, which may lead, is not of the planned pair."""
    return loadscope(losses[::-1], horizon_days)


def interval_misses(losses: Array, horizon_days: int) -> bool:
    """The first method is the incumbent, and the challenger is the best of the others."""
    gains = losses[0] - losses[1 + losses[1:].mean(axis=1).argmin()]
    return bool(abs(gains.mean()) > margin(gains, len(losses) - 1, horizon_days=horizon_days))


def model_confidence_set(losses: Array, horizon_days: int) -> bool:
    from arch.bootstrap import MCS

    block = max(horizon_days, round(losses.shape[1] ** 0.5))
    confidence_set = MCS(losses.T, LEVEL, reps=500, block_size=block, seed=0)
    confidence_set.compute()
    return bool(confidence_set.excluded)


def alarms(errors: Errors, methods: int, days: int, runs: int, test: Test = loadscope) -> float:
    """The percentage of comparisons with a significant difference."""
    rng = np.random.default_rng(0)
    found = [test(errors.draw(rng, methods, days), errors.horizon_days) for _ in range(runs)]
    return float(100 * np.mean(found))


def rates(title: str, cases: dict[str, Errors], runs: int, test: Test = loadscope) -> pd.DataFrame:
    columns = {
        f"{methods} methods, {days} days": [
            alarms(errors, methods, days, runs, test) for errors in cases.values()
        ]
        for methods, days in SIZES
    }
    return pd.DataFrame(columns, pd.Index(list(cases), name=title))


if __name__ == "__main__":
    print_table(rates("False alarms, %", EQUAL, RUNS), 1)
    print_table(rates("Power, %", UNEQUAL, RUNS // 4), 0)
    print_table(rates("Power outside the planned pair, %", UNEQUAL, RUNS // 4, unplanned), 0)
    print_table(rates("A decision's interval misses, %", EQUAL, RUNS, interval_misses), 1)
    if find_spec("arch"):
        for name in ("Independent days", "Autocorrelation 0.5"):
            rate = alarms(EQUAL[name], 7, 14, PEER_RUNS, model_confidence_set)
            print(f"{name}: arch gives {rate:.0f}% false alarms with 7 methods over 14 days")

"""The papers' five systems against `last-week`, over the last 28 days of each benchmark set.

python -m benchmarks.systems DATA_FOLDER [METHOD...]
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.local_model import PLAN, benchmark_sets
from benchmarks.report import Measurement, show
from forecasting.core.backends import Serial
from forecasting.evaluation.backtest import run_backtest
from forecasting.methods.registry import BASELINE, DEFAULT, METHODS, choose

SYSTEMS = [name for name, entry in METHODS.items() if entry.headline and name != DEFAULT]


def measure(folder: Path, names: Sequence[str]) -> Iterator[Measurement]:
    for title, data in benchmark_sets(folder):
        for name in names:
            started = time.process_time()
            result = run_backtest(data, PLAN, choose([BASELINE, name]), Serial())
            seconds, errors = time.process_time() - started, result.leaderboard.MAE
            yield Measurement(
                f"{name} on {title}: MAE over last week's",
                errors[name] / errors[BASELINE],
                at_most=1,
                detail=f"{errors[name]:.1f} against {errors[BASELINE]:.1f}; {seconds:.1f} CPU s",
            )


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:] or SYSTEMS))

"""The papers' five systems against `last-week`, over the last 28 days of each benchmark set.

python -m benchmarks.systems DATA_FOLDER [METHOD...]
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.report import Measurement, show
from benchmarks.sets import LAST_MONTH, benchmark_sets
from forecasting.core.backends import Serial
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import run_backtest
from forecasting.methods.contract import Context
from forecasting.methods.pipeline.method import PipelineModel
from forecasting.methods.registry import BASELINE, DEFAULT, METHODS, choose
from forecasting.methods.run import run_method

SYSTEMS = [name for name, entry in METHODS.items() if entry.headline and name != DEFAULT]


def baseline_error(data: Dataset) -> float:
    """The MAE of the pipeline's baseline alone, which shows what its learners add."""
    origins, errors = LAST_MONTH.origins(data), []
    method, schedule = METHODS["knn"].method, LAST_MONTH.schedule(data)
    for run in run_method(method, data, schedule, origins[0], origins[-1], Context()):
        assert isinstance(run.model, PipelineModel)
        actual = data.actual[run.view.origin :][: schedule.horizon]
        errors.append(run.model.rows(run.view).anchor[0] - actual)
    return float(np.nanmean(np.abs(errors)))


def measure(folder: Path, names: Sequence[str]) -> Iterator[Measurement]:
    for title, data in benchmark_sets(folder):
        for name in names:
            started = time.process_time()
            result = run_backtest(data, LAST_MONTH, choose([BASELINE, name]), Serial())
            seconds, errors = time.process_time() - started, result.leaderboard.MAE
            yield Measurement(
                f"{name} on {title}: MAE over last week's",
                errors[name] / errors[BASELINE],
                at_most=1,
                detail=f"{errors[name]:.1f} against {errors[BASELINE]:.1f}; {seconds:.1f} CPU s",
            )
        yield Measurement(f"No learner on {title}", baseline_error(data) / errors[BASELINE])


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:] or SYSTEMS))

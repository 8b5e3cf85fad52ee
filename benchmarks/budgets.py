"""Every speed budget beside its measurement: the shell, Python, the pages, a class and Spark."""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import forecasting
from benchmarks import classroom, cold, pages, spark
from benchmarks.report import Measurement, show, timed
from forecasting.data.dataset import Dataset
from forecasting.data.samples import SAMPLES
from forecasting.methods.registry import METHODS

SYSTEMS = [name for name, entry in METHODS.items() if entry.headline]
LOADSCOPE = Path(sys.executable).with_name("loadscope")


def seconds(*words: str | Path, repeats: int = 1) -> float:
    """The wall time of a command in a new process."""
    run = partial(subprocess.run, [LOADSCOPE, *words], check=True, capture_output=True, text=True)
    elapsed, finished = timed(run, repeats)
    if " failed: " in finished.stdout:
        raise RuntimeError(finished.stdout)
    return elapsed


def shell() -> Iterator[Measurement]:
    yield Measurement("`loadscope --help`", seconds("--help", repeats=3), "s", at_most=0.5)
    victoria, synthetic = SAMPLES["victoria"].path, SAMPLES["synthetic"].path
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "victoria.study"
        seconds("study", study, victoria)
        seconds("forecast", study)
        for what, file, budget in (
            ("Victoria, from a cold start", victoria, 12),
            ("Victoria, from a study", study, 5),
            ("the synthetic sample", synthetic, None),
            ("ten times Victoria", pages.tenfold(Path(folder)), None),
        ):
            elapsed = seconds("forecast", file)
            yield Measurement(f"`loadscope forecast`: {what}", elapsed, "s", at_most=budget)
    systems = [f"--method={name}" for name in SYSTEMS]
    everything = [f"--method={name}" for name in METHODS if name != "chronos"]
    for what, file, methods, budget in (
        ("Five systems and `auto`, 14 days of Victoria", victoria, systems, 60),
        ("The same on the synthetic sample", synthetic, systems, None),
        ("Every method but `chronos`, 14 days of Victoria", victoria, everything, 240),
    ):
        yield Measurement(
            what, seconds("backtest", file, "--days=14", *methods), "s", at_most=budget
        )


def growth() -> Iterator[Measurement]:
    """From Python, in this process, with the libraries already loaded."""

    def fitting(data: Dataset) -> dict[str, float]:
        result = forecasting.backtest(data, SYSTEMS, days=1, backend="serial")
        return {name: result.leaderboard.seconds[name] for name in SYSTEMS}

    fitting(forecasting.load_sample("synthetic").between(0, 40))
    with tempfile.TemporaryDirectory() as folder:
        large = fitting(forecasting.read(pages.tenfold(Path(folder))))
    small = fitting(forecasting.read(SAMPLES["victoria"].path))
    ratios = {name: large[name] / small[name] for name in SYSTEMS}
    detail = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items())
    work = "Ten times the history"
    yield Measurement(f"{work}: fitting time", max(ratios.values()), "x", at_most=2, detail=detail)
    unit = 2**30 if sys.platform == "darwin" else 2**20
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    yield Measurement(f"{work}: peak memory", peak, "GB", at_most=2)


PARTS: dict[str, Callable[[], Iterator[Measurement]]] = {
    "shell": shell,
    "growth": growth,
    "cold": cold.measure,
    "pages": pages.measure,
    "class": classroom.measure,
    "spark": spark.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    show(chain.from_iterable(PARTS[name]() for name in parser.parse_args().only))

"""Measurements beside their targets, as a Markdown table."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Measurement:
    work: str
    value: float
    unit: str = ""  # "x" for a ratio
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def row(self) -> str:
        unit = self.unit if self.unit in ("", "x", "%") else f" {self.unit}"
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = ", ".join(f"{word} {n:g}{unit}" for word, n in bounds.items() if n is not None)
        met = (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )
        verdict = "" if not target else "met" if met else "**missed**"
        value = f"{self.value:.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"| {self.work} | {value}{unit} | {target} | {verdict} | {self.detail} |"


def show(measurements: Iterable[Measurement]) -> None:
    """Print each row as soon as it is measured."""
    print("| Work | Measured | Target | | Detail |\n|---|---|---|---|---|")
    for measurement in measurements:
        print(measurement.row, flush=True)


def print_table(table: pd.DataFrame, digits: int = 2) -> None:
    """As Markdown, with the index as the first column. Numbers get `digits` decimals."""
    table = table.reset_index()
    cells = table.map(lambda cell: f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell))
    header, *rows = (f"| {' | '.join(row)} |" for row in (table.columns, *cells.to_numpy()))
    print(header, "|---" * table.shape[1] + "|", *rows, "", sep="\n", flush=True)


def geometric_mean(ratios: Iterable[float]) -> float:
    """Of those that are numbers."""
    return float(np.exp(np.nanmean(np.log(list(ratios)))))


def timed[Result](work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The best wall time of some runs, in seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result

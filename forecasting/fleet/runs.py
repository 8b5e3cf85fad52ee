"""Backtest or forecast many series at once. A bad series is reported; the rest finish."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import explain
from forecasting.core.files import write_atomically
from forecasting.core.progress import Progress, silent
from forecasting.data.clock import to_zone
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import NO_RIVALS, run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant
from forecasting.outlook.outlook import Request, outlook

SUMMARY = ["rank", "series", "method", "MAE", "MAE % of load", "note", "error"]


@dataclass(frozen=True, eq=False)
class SeriesResult:
    table: pd.DataFrame
    rows: list[dict[str, Any]]  # of the summary, one for each method


@dataclass(frozen=True)
class SeriesTask(ABC):
    """What to do with each series. Its `repr` identifies the results that it gives."""

    variants: Sequence[Variant]

    @abstractmethod
    def __call__(self, data: Dataset, progress: Progress = silent) -> SeriesResult:
        """A failure is reported in the result's rows, not raised."""


@dataclass(frozen=True)
class Backtesting(SeriesTask):
    plan: Plan
    score_rivals: bool = False

    def __call__(self, data: Dataset, progress: Progress = silent) -> SeriesResult:
        try:
            result = run_backtest(
                data, self.plan, self.variants, Serial(), progress, score_rivals=self.score_rivals
            )
        except Exception as error:
            failed = [{"method": v.name, "error": explain(error)} for v in self.variants]
            return SeriesResult(pd.DataFrame(), failed)
        note = NO_RIVALS if self.score_rivals and not data.rivals else ""
        rows = [
            _summary_row(name, table.actual.to_numpy(), table.forecast.to_numpy(), note)
            for name, table in result.table.groupby("method", sort=False)
        ]
        rows += [{"method": name, "error": why} for name, why in result.failures.items()]
        return SeriesResult(to_zone(result.table, data.timezone), rows)


@dataclass(frozen=True)
class Forecasting(SeriesTask):
    """Ranked by the errors of the forecasts issued during the method's warm-up."""

    request: Request

    def __call__(self, data: Dataset, progress: Progress = silent) -> SeriesResult:
        tables, rows = [], []
        for variant in self.variants:
            try:
                table, row = self._forecast(data, variant, progress)
                tables.append(table)
            except Exception as error:
                row = {"method": variant.name, "error": explain(error)}
            rows.append(row)
        return SeriesResult(pd.concat(tables) if tables else pd.DataFrame(), rows)

    def _forecast(
        self, data: Dataset, variant: Variant, progress: Progress
    ) -> tuple[pd.DataFrame, dict[str, Any]]:
        result = outlook(data, variant, self.request, progress=progress)
        run = result.parts[0].run
        horizon = run.view.horizon
        done = [past for past in run.record.issued if past.origin + horizon <= result.origin]
        actual = np.array([data.actual[past.origin : past.origin + horizon] for past in done])
        issued = np.array([past.forecast for past in done])
        return result.table(), _summary_row(variant.name, actual, issued, " ".join(result.notices))


def _summary_row(method: str, actual: Array, forecast: Array, note: str) -> dict[str, Any]:
    mae, size = metrics.mae(actual, forecast), float(np.nanmean(np.abs(actual)))
    share = 100 * mae / size if size else np.nan
    return {"method": method, "MAE": mae, "MAE % of load": share, "note": note}


@dataclass(frozen=True, eq=False)
class Fleet:
    results: dict[str, SeriesResult]
    resumed: int  # series that an interrupted run had already finished

    @cached_property
    def table(self) -> pd.DataFrame:
        """One long table: the usual columns, then `series`, and a forecast's `quality`."""
        tables = [r.table.assign(series=name) for name, r in self.results.items() if len(r.table)]
        table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
        return table[sorted(table, key=lambda column: column == "quality")]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Easiest first, by error relative to the series' own size; failures last."""
        rows = [{"series": name} | row for name, r in self.results.items() for row in r.rows]
        summary = pd.DataFrame(rows).reindex(columns=SUMMARY)
        summary = summary.sort_values("MAE % of load", kind="stable", ignore_index=True)
        ranks = summary.groupby("method", dropna=False)["MAE % of load"].rank(method="first")
        return summary.assign(rank=ranks.astype("Int64"))


class Checkpoints:
    """Finished series, kept on disk until the whole run has been written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, work: SeriesTask, data: Dataset) -> SeriesResult | None:
        if not (path := self._path(work, data)).exists():
            return None
        table = pd.read_parquet(path)
        return SeriesResult(table, table.attrs.pop("rows"))

    def save(self, work: SeriesTask, data: Dataset, result: SeriesResult) -> None:
        self.folder.mkdir(exist_ok=True)
        table = result.table.copy(deep=False)
        table.attrs["rows"] = result.rows
        write_atomically(self._path(work, data), table.to_parquet(index=False))

    def clear(self) -> None:
        for path in self.folder.glob("series-*.parquet"):
            path.unlink()
        with suppress(OSError):  # absent, or holding someone's other files
            self.folder.rmdir()

    def _path(self, work: SeriesTask, data: Dataset) -> Path:
        key = hashlib.sha256(f"{work!r} {data.digest}".encode()).hexdigest()[:24]
        return self.folder / f"series-{key}.parquet"


def run_fleet(
    series: Iterable[tuple[str, Dataset | Exception]],
    work: SeriesTask,
    backend: Backend,
    checkpoints: Checkpoints | None = None,
    progress: Progress = silent,
) -> Fleet:
    """Do the work on every series that the checkpoints do not already hold."""
    named = dict(series)
    results: dict[str, SeriesResult] = {}
    waiting: dict[str, Dataset] = {}
    resumed = 0
    for name, data in named.items():
        if isinstance(data, Exception):
            results[name] = SeriesResult(pd.DataFrame(), [{"error": explain(data)}])
        elif checkpoints and (saved := checkpoints.load(work, data)):
            results[name], resumed = saved, resumed + 1
        else:
            waiting[name] = data
    finished = backend.watch(work, list(waiting.values()), progress)
    for (name, data), result in zip(waiting.items(), finished, strict=True):
        results[name] = result
        if checkpoints and not any("error" in row for row in result.rows):
            checkpoints.save(work, data, result)
    return Fleet({name: results[name] for name in named}, resumed)

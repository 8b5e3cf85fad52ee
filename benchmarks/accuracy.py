"""The accuracy of `auto` beside the peers'. `python -m benchmarks.accuracy DATA_FOLDER`"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.ablation import ablation
from benchmarks.edge import edge
from benchmarks.report import Measurement, geometric_mean, print_table, show
from benchmarks.sets import benchmark_sets, peer_figures
from benchmarks.trials import bad_days, off_protocol, protocol_run
from forecasting.core import metrics
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at
from forecasting.evaluation.scores import scores
from forecasting.methods.chronos import Chronos
from forecasting.methods.contract import Context

TIMED_ORIGINS = 4


def protocol(folder: Path) -> None:
    """Every observed value is scored, flagged or not, as it was for the peers."""
    rows, bands = {}, {}
    peers = peer_figures(folder)
    for name, data in benchmark_sets(folder):
        peer = peers.loc[name]
        table, seconds = protocol_run(data, peer.test_days)
        found = scores(table)
        rows[name] = {
            "`last-week` MAE": peer.last_week_mae,
            "MLForecast MAE": peer.mlforecast_mae,
            "Chronos-2 MAE": peer.chronos_mae,
            "`auto` MAE": found["MAE"],
            "Over the best peer's": found["MAE"] / peer.best_peer_mae,
            "Chronos-2 pinball": peer.chronos_pinball,
            "`auto` pinball": found["pinball"],
        }
        bands[name] = {
            "80% band covers, %": found["coverage %"],
            "By hour of the day": _coverage_range(table, table.timestamp.dt.hour),
            "By season": _coverage_range(table, table.timestamp.dt.month % 12 // 3),
            "`auto` CPU s": seconds,
            "Chronos-2 CPU s": _chronos_seconds(data) * peer.test_days,
        }
    errors, others = (pd.DataFrame.from_dict(x, "index").rename_axis("Set") for x in (rows, bands))
    print_table(errors)
    print_table(others, digits=1)
    show(_targets(errors, others))


def _targets(errors: pd.DataFrame, others: pd.DataFrame) -> Iterator[Measurement]:
    ratios, covered = errors["Over the best peer's"], others["80% band covers, %"]
    pinball = errors["`auto` pinball"] / errors["Chronos-2 pinball"]
    yield Measurement("MAE over the best peer's, geometric mean", geometric_mean(ratios), "", 0.64)
    yield Measurement("The same on the worst set", ratios.max(), at_most=1)
    yield Measurement("Pinball loss over Chronos-2's, worst set", pinball.max(), at_most=1)
    yield Measurement("Lowest coverage", covered.min(), "%", at_least=76)
    yield Measurement("Highest coverage", covered.max(), "%", at_most=84)
    speed = others["Chronos-2 CPU s"].sum() / others["`auto` CPU s"].sum()
    yield Measurement("Chronos-2's CPU time over `auto`'s", speed, "x", at_least=20)


def _coverage_range(table: pd.DataFrame, groups: pd.Series) -> str:
    covered = [
        metrics.coverage(*rows[["actual", "q10", "q90"]].to_numpy().T)
        for _, rows in table.groupby(groups)
        if len(rows) >= len(table) / 50  # a few days of a season say nothing about it
    ]
    return f"{min(covered):.0f} to {max(covered):.0f}"


def _chronos_seconds(data: Dataset) -> float:
    """CPU time of one forecast, with the context that the peer's errors were measured with."""
    method = Chronos(context=4096 if data.slots >= 96 else 2048)
    seconds = []
    for day in range(data.days - TIMED_ORIGINS, data.days):
        view = view_at(data, day * data.slots, data.slots)
        model, started = method.fit(view, Context()), time.process_time()
        with threadpool_limits(1):
            model.predict(view)
        seconds.append(time.process_time() - started)
    return float(np.min(seconds))


PARTS = {
    "protocol": protocol,
    "edge": edge,
    "off-protocol": off_protocol,
    "bad-days": bad_days,
    "ablation": ablation,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments.folder)

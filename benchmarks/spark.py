"""What a two-worker Spark cluster on this machine costs, and when it starts to pay."""

import time
from collections.abc import Iterator
from functools import partial

import forecasting
from benchmarks.report import Measurement, show, timed
from forecasting.core.backend_names import open_backend
from forecasting.core.backends import Backend
from forecasting.core.spark_cluster import local_cluster

TASKS = 16
TASK_SECONDS = (0.03, 0.1, 0.3, 1.0)
METHODS = ["auto", "mkelm", "ba-rf", "acpso-lssvr"]


def measure() -> Iterator[Measurement]:
    def spin(seconds: float) -> None:  # local, so that it travels to the workers by value
        until = time.process_time() + seconds
        while time.process_time() < until:
            pass

    def run(backend: Backend, seconds: float) -> list[None]:
        return list(backend.map(spin, [seconds] * TASKS))

    started = time.perf_counter()
    with local_cluster(workers=2, port=0) as cluster:
        spark, pool = open_backend(cluster.url), open_backend("pool:2")
        run(spark, 0.3)
        yield Measurement(
            "Spark: from nothing to the first results", time.perf_counter() - started, "s"
        )
        run(pool, 0.1)
        for seconds in TASK_SECONDS:
            on_spark, on_pool = (timed(partial(run, b, seconds))[0] for b in (spark, pool))
            yield Measurement(
                f"Spark against serial, {TASKS} tasks of {seconds} s",
                TASKS * seconds / on_spark,
                "x",
                detail=f"the local pool: {TASKS * seconds / on_pool:.2f}x",
            )
        data = forecasting.load_sample("victoria")
        (serial, expected), (on_spark, result) = (
            timed(partial(forecasting.backtest, data, METHODS, backend=name))
            for name in ("serial", cluster.url)
        )
        yield Measurement(
            "Spark against serial, a backtest of four methods",
            serial / on_spark,
            "x",
            detail=f"{on_spark:.0f} s against {serial:.0f} s",
        )
        gap = (result.table.forecast - expected.table.forecast).abs().max(skipna=False)
        yield Measurement("Largest difference between their forecasts", gap, "MW", at_most=0)


if __name__ == "__main__":
    show(measure())

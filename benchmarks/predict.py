"""How long a fitted study takes to answer, and how near its answer is to a refit's."""

import time
import warnings
from argparse import ArgumentParser
from statistics import median

import pandas as pd

import forecasting

REPEATS = 25
TARGET_MS = 50


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="auto")
    warnings.simplefilter("ignore", UserWarning)
    data = forecasting.load_sample("victoria")
    study = forecasting.fit(data, parser.parse_args().method)
    usual, rows = data.to_frame()[data.end :][["timestamp", "temperature"]], []
    for celsius in (-10, 0, 5, 15):
        weather, wall, cpu = usual.assign(temperature=usual.temperature + celsius), [], []
        for _ in range(REPEATS):
            started, used = time.perf_counter(), time.process_time()
            table = study.predict(weather)
            wall.append(time.perf_counter() - started)
            cpu.append(time.process_time() - used)
        refit = study.with_rows(weather)[0].outlook().table()
        rows.append(
            {
                "warmer by °C": celsius,
                "ms": 1000 * median(wall),
                "CPU ms": 1000 * median(cpu),
                "largest gap from a refit, MW": (table.forecast - refit.forecast).abs().max(),
                "band over a refit's": (table.q90 - table.q10).sum()
                / (refit.q90 - refit.q10).sum(),
            }
        )
    print(pd.DataFrame(rows).round(3).to_string(index=False))
    print(f"The target is {TARGET_MS} ms.")


if __name__ == "__main__":
    main()

"""VMD against vmdpy on a half-hourly year, and its memory: `python -m benchmarks.vmd`.

vmdpy needs about 1.7 GB for this.
"""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from vmdpy import VMD

from benchmarks.report import Measurement, show, timed
from forecasting.analysis.vmd import TOLERANCE, vmd
from forecasting.core.arrays import Array
from forecasting.data.samples import load_sample

MODES, ALPHA = 5, 2000
YEAR = 365 * 48


def peak_bytes(signal: Array) -> int:
    tracemalloc.start()  # it sees NumPy's arrays and Numba's
    vmd(signal, MODES, ALPHA)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> Iterator[Measurement]:
    year = load_sample("victoria").cleaned.values[:YEAR]
    vmd(year)  # loads the compiled loop
    their_time, (theirs, _, centres) = timed(lambda: VMD(year, ALPHA, 0, MODES, 0, 1, TOLERANCE))
    theirs, passes = theirs[np.argsort(centres[-1])], len(centres) - 1
    for work, tolerance in ("same passes", 0), ("each to its own stop", TOLERANCE):
        seconds, ours = timed(
            partial(vmd, year, MODES, ALPHA, tolerance=tolerance, iterations=passes), repeats=5
        )
        gap = np.abs(ours.modes - theirs).max() / year.max()
        yield Measurement(
            f"VMD of a half-hourly year against vmdpy, {work}",
            their_time / seconds,
            "x",
            at_least=50,
            detail=f"{1000 * seconds:.1f} ms for {ours.iterations} passes against "
            f"{their_time:.2f} s for {passes}; modes within {gap:.0e} of the peak",
        )
    one, ten = peak_bytes(year), peak_bytes(np.tile(year, 10))
    yield Measurement(
        "VMD's memory, ten years against one",
        ten / one,
        "x",
        at_most=10.5,
        detail=f"{one / 1e6:.1f} MB and {ten / 1e6:.1f} MB",
    )


if __name__ == "__main__":
    show(measure())

"""Pay for slow imports and compiled kernels while the first visitor reads the first chart."""

import gc
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module

import numpy as np

from forecasting.core.pool import Pool
from forecasting.core.progress import Progress
from forecasting.core.threads import IMPORTING
from forecasting.data.samples import SAMPLES, load_sample
from forecasting.learners.networks import missing_torch

PAUSE_SECONDS = 3.5  # for the browser to draw
SLOW_IMPORTS = ("scipy.special", "sklearn.ensemble")


@cache
def start(pool: Pool, idle: Callable[[], bool]) -> None:
    """Warm this process, and then the workers once they have nothing better to do."""

    def warm() -> None:
        time.sleep(PAUSE_SECONDS)
        _load_analyses()
        for name in SAMPLES:
            _ = load_sample(name).cleaned
        gc.freeze()  # or every full collection walks these libraries again, during a redraw
        while not idle():
            time.sleep(PAUSE_SECONDS)
        for _ in range(pool.workers):
            pool.submit(_warm_worker)

    threading.Thread(target=warm, name="warm-up", daemon=True).start()


def _load_analyses() -> None:
    from forecasting.analysis.phase_space.cc import cc_method
    from forecasting.analysis.vmd import vmd

    wave = np.sin(np.arange(400) / 5)
    vmd(wave)
    cc_method(wave, longest_delay=10)
    for name in SLOW_IMPORTS:
        with IMPORTING:
            import_module(name)


def _warm_worker(progress: Progress) -> None:
    if not missing_torch():
        import_module("forecasting.learners.training")
    progress(0.5)
    _load_analyses()

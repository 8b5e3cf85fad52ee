"""The server answers before it has loaded the package, so the browser gets ready at the same time.

Nothing that `app.py` imports may import pandas. Whatever needs the package calls `wait` first.
"""

import gc
import threading
from functools import cache
from importlib import import_module

from forecasting.dashboard import scripts

PARTS = ("frame", "views.home", "views.compare.runs", "views.data.upload", "views.outlook.parts")


@cache
def prepare() -> threading.Thread:
    threading.Thread(target=scripts.packed, args=[scripts.PLOTLY], daemon=True).start()
    loading = threading.Thread(target=_load, name="first-page")
    loading.start()
    return loading


def wait() -> None:
    prepare().join()


def _load() -> None:
    gc.disable()  # imports leave little garbage, and looking for it takes an eighth of their time
    try:
        for name in PARTS:
            import_module(f"forecasting.dashboard.{name}")
        from forecasting.data.samples import SAMPLES, load_sample

        _ = load_sample(next(iter(SAMPLES))).cleaned
    finally:
        gc.freeze()
        gc.enable()

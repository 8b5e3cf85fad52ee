"""The server answers before it has loaded the package, so the browser gets ready at the same time.

Nothing that `app.py` imports may import pandas. Whatever needs the package calls `wait` first.
"""

import gc
import sys
import threading
from functools import cache
from importlib import import_module

from streamlit import delta_generator

PARTS = ("frame", "views.home", "views.compare.runs", "views.data.upload", "views.outlook.parts")


@cache
def prepare() -> threading.Thread:
    loading = threading.Thread(target=_load, name="first-page")
    loading.start()
    return loading


def wait() -> None:
    prepare().join()


def _load() -> None:
    # Streamlit's first element would search every loaded module, to see if it runs in a REPL.
    delta_generator._use_warning_has_been_displayed = True
    gc.disable()  # imports leave little garbage, and looking for it takes an eighth of their time
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 10)  # or each piece of the browser's files waits for this thread
    try:
        for name in PARTS:
            import_module(f"forecasting.dashboard.{name}")
        from forecasting.data.samples import SAMPLES, load_sample

        _ = load_sample(next(iter(SAMPLES))).cleaned
    finally:
        sys.setswitchinterval(usual)
        gc.freeze()
        gc.enable()

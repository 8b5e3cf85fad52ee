"""Progress as a bar, in a notebook or in a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from typing import Any

from forecasting.core.progress import Progress, silent
from forecasting.core.text import printable

REDRAW_SECONDS = 0.25  # in a notebook; work that ends sooner shows no bar


def progress_bar(title: str, wanted: Progress | bool = True) -> AbstractContextManager[Progress]:
    """A bar that goes when the work ends, if someone can see it. A callback takes its place."""
    if callable(wanted):
        return nullcontext(wanted)
    if wanted and _in_a_notebook():
        return _notebook_bar(title)
    return _terminal_bar(title) if wanted and sys.stderr.isatty() else nullcontext(silent)


def _in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


@contextmanager
def _notebook_bar(title: str) -> Iterator[Progress]:
    """Plain HTML, since rich's bar would need ipywidgets here."""
    from IPython.display import HTML, DisplayHandle

    handle, drawn_at, is_shown = DisplayHandle(), time.monotonic(), False

    def draw(fraction: float, message: str = "", partial: Any = None) -> None:
        nonlocal drawn_at, is_shown
        if time.monotonic() - drawn_at >= REDRAW_SECONDS:
            words = escape(f"{fraction:.0%} {title} {message}")
            show = handle.update if is_shown else handle.display
            show(HTML(f'<progress value="{fraction:.3f}"></progress> {words}'))
            drawn_at, is_shown = time.monotonic(), True

    try:
        yield draw
    finally:
        if is_shown:
            handle.update(HTML(""))


@contextmanager
def _terminal_bar(title: str) -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)

        def draw(fraction: float, message: str = "", partial: Any = None) -> None:
            bar.update(task, completed=fraction, description=printable(f"{title} {message}"))

        yield draw

"""How long work reports progress and learns that it was cancelled."""

from typing import Any, Protocol


class Progress(Protocol):
    """Called as work advances; raises `Cancelled` to stop it.

    `partial` is any picklable result so far, such as a convergence curve.
    """

    def __call__(self, fraction: float, message: str = "", partial: Any = None) -> None: ...


def silent(fraction: float, message: str = "", partial: Any = None) -> None:
    """For callers who do not watch."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for a sub-task that fills `start` to `stop` of its parent's bar."""

    def scaled(fraction: float, message: str = "", partial: Any = None) -> None:
        progress(start + (stop - start) * fraction, message, partial)

    return scaled

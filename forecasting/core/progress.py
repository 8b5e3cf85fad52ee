"""How long work reports progress and learns that it was cancelled."""

from typing import Any, Protocol


class Tick(Protocol):
    """Called as work advances; raises `Cancelled` to stop it.

    `partial` is any picklable result so far, such as a convergence curve.
    """

    def __call__(self, fraction: float, message: str = "", partial: Any = None) -> None: ...


def silent(fraction: float, message: str = "", partial: Any = None) -> None:
    """The tick for callers who do not watch."""


def portion(tick: Tick, start: float, stop: float) -> Tick:
    """A tick for a sub-task that fills `start` to `stop` of its parent's bar."""

    def scaled(fraction: float, message: str = "", partial: Any = None) -> None:
        tick(start + (stop - start) * fraction, message, partial)

    return scaled

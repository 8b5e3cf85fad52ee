"""The contract that every forecasting method keeps."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, portion, silent
from forecasting.core.settings import Control, Settings
from forecasting.data.view import View

Plain = Mapping[str, Any]  # numbers, text, lists and dicts: whatever JSON can hold
Family = Literal[
    "Default",
    "Paper A",
    "Paper B",
    "Paper C",
    "Paper D",
    "Paper E",
    "Reference",
    "Plug-in",
    "Yours",
]


@dataclass(frozen=True)
class Context:
    """What a run lends to a method."""

    seed: int = 0
    progress: Progress = silent
    tuned: Plain = field(default_factory=dict)  # an earlier model's; if given, skip the tuning
    backend: Backend = field(default_factory=Serial)  # for an optimiser's population

    def during(self, start: float, stop: float) -> Self:
        """The context for a sub-task that fills part of the progress bar."""
        return replace(self, progress=portion(self.progress, start, stop))


class Model(ABC):
    """A fitted method. Immutable and picklable."""

    @abstractmethod
    def predict(self, view: View) -> Array:
        """The `view.horizon` values from the origin on.

        The view is the one last given to `fit` or `update`, or a what-if made from it.
        """

    def update(self, view: View, context: Context) -> Self:
        """Move to the next origin: add a day, refit on schedule, or do nothing."""
        return self

    def difficulty(self, view: View) -> Array:
        """How hard each step is, as a positive number on any scale. It widens the band."""
        return np.ones(view.horizon)

    @property
    def findings(self) -> Plain:
        """What the method found: modes, clusters, rankings, convergence."""
        return {}

    @property
    def tuned(self) -> Plain:
        """What a study must keep to fit this model again without tuning."""
        return {}


class Method(Settings):
    """A method is its settings, and knows how to fit a model."""

    warm_up_days: ClassVar[int] = 28  # forecasts issued before the first that counts

    @abstractmethod
    def fit(self, view: View, context: Context) -> Model: ...

    def days_needed(self) -> int:
        """The least history it can be fitted on, for a horizon of up to a day."""
        return 14

    def window_days(self) -> int | None:
        """The most recent days it learns from; None for all of them."""
        return None

    def slow(self) -> bool:
        """Whether to start it before others, so that it does not finish long after them."""
        return False

    def missing_extra(self) -> str | None:
        """The install line, if the method needs a package that is absent."""
        return None

    def idle(self) -> Mapping[str, str]:
        """Settings that the others leave without effect, each with the reason. They are hidden."""
        return {}

    def controls(self, prefix: str = "") -> Iterator[Control]:
        idle = self.idle()
        return (c for c in super().controls(prefix) if c.path.removeprefix(prefix) not in idle)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        method = super().changed(changes)
        for path in changes:
            if reason := method.idle().get(path.replace("-", "_")):
                raise SettingError(f"'{path}' would change nothing: {reason}.")
        return method


class Transferable(Method):
    """A method whose tuning on one series can start from its tuning on others."""

    @abstractmethod
    def tuned_prior(self, view: View) -> Plain:
        """What tuning finds on one series."""

    @abstractmethod
    def pooled_prior(self, found: Sequence[Plain]) -> Plain:
        """What it found on several, as another series' `Context.tuned`."""


@dataclass(frozen=True)
class Entry:
    """A method's line in the registry."""

    name: str
    family: Family
    summary: str
    method: Method
    headline: bool = False  # a paper's own system, or the default, as against a rival

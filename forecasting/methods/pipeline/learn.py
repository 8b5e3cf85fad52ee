"""The innermost stage: scale the rows, tune the learner on the latest of them, and fit it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.progress import Progress
from forecasting.learners.base import Examples, Fitted, Holdout, Inputs, Learner, Resources
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.stage import FittedStage, Scaler, Shapes
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.search import minimize

OUTPUTS = 12
DOUBT_ROWS = 15  # a learner that has seen only this many rows is half believed
VALIDATION_SHARE = 0.25
SEARCH_SHARE = 0.7  # of the progress bar


def learning_rows(rows: int) -> int:
    """How many rows come before those that a search is checked on."""
    return rows - max(round(rows * VALIDATION_SHARE), 1)


def validation_split(examples: Examples) -> tuple[Examples, Examples]:
    cut = learning_rows(len(examples))
    return examples[:cut], examples[cut:]


@dataclass(frozen=True)
class Learn:
    learner: Learner
    optimizer: Optimizer | None
    budget: int

    def fit(self, examples: Examples, context: Context) -> FittedStage:
        scaler, shapes = Scaler.fit(examples.inputs), Shapes.fit(examples.targets, OUTPUTS)
        scaled = Examples(scaler(examples.inputs), shapes.encode(examples.targets))
        learner, search = self.learner, context.tuned.get("search")
        if self.optimizer:
            if not search:
                search = self._search(self.optimizer, scaled, context.during(0, SEARCH_SHARE))
                context = context.during(SEARCH_SHARE, 1)
            learner = learner.at(np.array(search["point"]))
        fitted = learner.fit(scaled, Resources(context.seed, context.progress, context.backend))
        values = learner.searched_values
        trust = len(examples) / (len(examples) + DOUBT_ROWS)
        return Learnt(scaler, fitted, shapes, trust, values, search if self.optimizer else None)

    def _search(self, optimizer: Optimizer, examples: Examples, context: Context) -> Plain:
        train, check = validation_split(examples)
        repeater = Repeater(context.progress)
        resources = Resources(context.seed, repeater.repeat, context.backend)
        objective = self.learner.objective(Holdout(train, check, resources=resources))
        batches: list[int] = []

        def counted(points: Array) -> Array:
            batches.append(len(points))
            return objective(points)

        best = minimize(
            optimizer,
            counted,
            self.learner.space(train),
            seed=context.seed,
            evaluations=self.budget,
            progress=repeater.report,
        )
        return {
            "point": best.x.tolist(),
            "convergence": best.curve.tolist(),
            "scored": sum(batches),
        }


@dataclass
class Repeater:
    """Repeats a search's last report between slow candidates, so that it can be cancelled."""

    progress: Progress
    last: tuple[float, str, Any] = (0.0, "Searching", None)

    def report(self, fraction: float, message: str = "", partial: Any = None) -> None:
        self.last = fraction, message, partial
        self.progress(*self.last)

    def repeat(self, fraction: float, message: str = "", partial: Any = None) -> None:
        self.progress(*self.last)


@dataclass(frozen=True, eq=False)
class Learnt(FittedStage):
    scaler: Scaler
    fitted: Fitted
    shapes: Shapes
    trust: float
    values: Plain
    search: Plain | None

    def predict(self, inputs: Inputs) -> Array:
        return self.trust * self.shapes.decode(self.fitted.predict(self.scaler(inputs)))

    @property
    def findings(self) -> Plain:
        if not self.search:
            return self.fitted.findings
        course = {key: self.search[key] for key in ("convergence", "scored")}
        return {"tuned": self.values, **course, **self.fitted.findings}

    @property
    def tuned(self) -> Plain:
        return {"search": self.search} if self.search else {}

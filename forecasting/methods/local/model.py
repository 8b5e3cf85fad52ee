"""Forecast a few hours from its neighbours in phase space, append them to the load, and repeat."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.neighbours import Choice
from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.learners.base import Examples, Inputs
from forecasting.learners.lssvr import LSSVR
from forecasting.learners.svr import SVR
from forecasting.methods.contract import Context, Method, Model, Plain
from forecasting.methods.local import reconstruction
from forecasting.methods.local.states import Trajectory
from forecasting.optimizers.catalog import AnyOptimizer
from forecasting.optimizers.search import minimize

WINDOW_DAYS = 730
TUNING_NEIGHBOURHOODS = 12
TRIAL_NEIGHBOURS = 80  # while the dimension is chosen, before the count is known
OVERSHOOT = 0.5  # of the neighbours' range of changes: how far a hop may go beyond them


@dataclass(frozen=True, eq=False)
class LocalModel(Model):
    """Holds no data: every hop is fitted afresh to its own neighbours in the view."""

    shape: Shape
    learner: LSSVR | SVR
    purpose: str
    evidence: Plain  # the curves behind whatever was chosen automatically

    def predict(self, view: View) -> Array:
        path = Trajectory(view, WINDOW_DAYS)
        for start in range(path.origin, len(path.load), path.hop):
            steps = min(path.hop, len(path.load) - start)
            library = path.library(start - 1, steps, self.shape)
            near = library.examples(library.neighbours(self.shape.neighbours))
            change = self.learner.fit(near).predict(Inputs.of(library.query[:, 0]))[0]
            # A wild hop would feed every later one.
            low, high = near.targets.min(axis=0), near.targets.max(axis=0)
            margin = OVERSHOOT * (high - low)
            change = np.clip(change, low - margin, high + margin)
            path.load[start : start + steps] = path.load[start - 1] + library.unit * change
        return path.load[path.origin :].copy()

    @property
    def tuned(self) -> Plain:
        values = self.learner.searched_values
        return {"purpose": self.purpose, "shape": asdict(self.shape), "learner": values}

    @property
    def findings(self) -> Plain:
        return {**asdict(self.shape), "tuned": self.tuned["learner"], **self.evidence}


class LocalMethod(Method):
    """After Sun Jingwen and Chang Xianrong, "Short-term load forecasting with improved chaos
    theory and ACPSO-LSSVR". docs/local-model.md lists the departures.
    """

    delay: float = setting(
        0.0, "Time between a state's coordinates; 0 asks the C-C method", low=0, high=168, unit="h"
    )
    dimension: int = setting(
        0, "Load coordinates in a state; 0 chooses by validation error", low=0, high=10
    )
    neighbours: int = setting(
        0, "Past states that each hop learns from; 0 chooses by Hannan-Quinn", low=0, high=200
    )
    trace: int = setting(
        2,
        "Earlier hops over which a neighbour must have stayed near",
        low=0,
        high=6,
        label="Tracking steps",
    )
    learner: LSSVR | SVR = setting(LSSVR(), "What is fitted to the neighbours")
    optimizer: AnyOptimizer | None = setting(None, "What tunes the learner's penalty and width")

    def idle(self) -> dict[str, str]:
        paths = [f"learner.{name}" for name in self.learner.searched if self.optimizer]
        return dict.fromkeys(paths, "set the optimizer to none first")

    def window_days(self) -> int:
        return WINDOW_DAYS

    def fit(self, view: View, context: Context) -> Model:
        # What was tuned suits only the settings, step and horizon that it was tuned for.
        purpose, kept = f"{view.slots} {view.horizon} {self.model_dump_json()}", context.tuned
        if kept.get("purpose") == purpose:
            learner = self.learner.changed(kept["learner"])
            return LocalModel(Shape(**kept["shape"]), learner, purpose, {})
        path = Trajectory(view, WINDOW_DAYS)
        context.progress(0, "Reconstructing the phase space")
        shape, evidence = self._reconstruct(path)
        if self.optimizer is None:
            return LocalModel(shape, self.learner, purpose, evidence)
        groups = tuning_groups(path, shape)
        optimum = minimize(
            self.optimizer,
            self.learner.cross_validation(groups),
            self.learner.space(groups[0]),
            seed=context.seed,
            progress=context.during(0.4, 1).progress,
        )
        evidence["convergence"] = optimum.curve.tolist()
        return LocalModel(shape, self.learner.at(optimum.x), purpose, evidence)

    def _reconstruct(self, path: Trajectory) -> tuple[Shape, dict[str, Any]]:
        """In the paper's order: the delay, then the dimension, then the neighbour count."""
        by_hand = max(round(self.delay * path.slots / 24), 1)
        delay = by_hand if self.delay else reconstruction.delay_by_cc(path)
        shape = Shape(delay, self.dimension, self.neighbours or TRIAL_NEIGHBOURS, self.trace)
        evidence = {}
        if not self.dimension:
            choice = reconstruction.dimension_by_error(path, shape)
            shape = replace(shape, dimension=choice.best)
            evidence["dimension_error"] = _plain(choice)
        if not self.neighbours:
            choice = reconstruction.neighbours_by_hannan_quinn(path, shape)
            shape = replace(shape, neighbours=choice.best)
            evidence["hannan_quinn"] = _plain(choice)
        return shape, evidence


def tuning_groups(path: Trajectory, shape: Shape) -> list[Examples]:
    """Recent neighbourhoods to cross-validate in. Only a hop's last step feeds the next one."""
    groups = []
    for library in reconstruction.recent_libraries(path, shape, TUNING_NEIGHBOURHOODS):
        near = library.examples(library.neighbours(shape.neighbours))
        groups.append(replace(near, targets=near.targets[:, -1:]))
    return groups


def _plain(choice: Choice) -> Plain:
    return {"values": list(choice.values), "scores": list(choice.scores)}

"""Paper A's feature subset: keep the information, cut the redundancy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from forecasting.analysis.columns import correlations, varying
from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.settings import Settings, setting
from forecasting.optimizers.bees import ImprovedBeeColony
from forecasting.optimizers.binary import minimize_mask
from forecasting.optimizers.catalog import AnyOptimizer

RIDGE = 0.001


class SubsetSettings(Settings):
    kind: Literal["subset"] = "subset"
    redundancy: float = setting(
        0.01,
        "Cost of correlation among the kept features.",
        low=0.001,
        high=1,
        log=True,
        label="Redundancy penalty",
    )
    size: float = setting(
        0.01,
        "Cost of keeping every feature; each takes its part.",
        low=0.001,
        high=1,
        log=True,
        label="Size penalty",
    )
    optimizer: AnyOptimizer = setting(
        ImprovedBeeColony(iterations=40), "What searches the subsets."
    )


@dataclass(frozen=True, eq=False)
class Subset:
    selected: Indices  # columns, in the table's order
    cost: float
    curve: Array  # the least cost after each evaluation


def subset_objective(
    table: Array, target: Array, settings: SubsetSettings
) -> Callable[[Mask], Array]:
    """The cost of each row of masks. With S the m kept features of M:

        O = 1 - c_S' (Psi_SS + 0.001 I)^-1 c_S + redundancy mean_{i != j} Psi_ij^2 + size m/M

    c holds the features' correlations with the target, and Psi those among the features, so the
    first part is the variance that a linear fit leaves unexplained.
    """
    joint = correlations(np.column_stack([target, table]))
    relevance, similarity, identity = joint[0, 1:], joint[1:, 1:], np.eye(table.shape[1])

    def objective(masks: Mask) -> Array:
        pairs = masks[:, :, None] & masks[:, None]
        # A dropped feature gets a row of its own with nothing to explain: one shape for all.
        weights = np.linalg.solve(
            similarity * pairs + RIDGE * identity, (relevance * masks)[..., None]
        )
        return 1 - weights[..., 0] @ relevance + penalties(masks, similarity, settings)

    return objective


def penalties(masks: Mask, similarity: Array, settings: SubsetSettings) -> Array:
    """What each row of masks pays for the correlations among its features, and for their count."""
    kept, overlap = masks.sum(axis=1), similarity**2 * (1 - np.eye(len(similarity)))
    redundancy = (masks @ overlap * masks).sum(axis=1) / np.maximum(kept * (kept - 1), 1)
    return settings.redundancy * redundancy + settings.size * kept / len(similarity)


def subset(table: Array, target: Array, settings: SubsetSettings, *, seed: int = 0) -> Subset:
    """Search the subsets of the columns of `table` (Di et al.). At least one is kept.

    Constant columns are left out, unless there are no others.
    """
    candidates = np.flatnonzero(varying(table)) if varying(table).any() else np.zeros(1, int)
    objective = subset_objective(table[:, candidates], target, settings)
    best = minimize_mask(settings.optimizer, objective, len(candidates), seed=seed)
    return Subset(candidates[best.x > 0], best.cost, best.curve)

"""Every optimiser. A settings field typed `AnyOptimizer` offers them all, by kind."""

from typing import Annotated

from pydantic import SerializeAsAny

from forecasting.core.settings import catalog_of
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.bees import BeeColony, ImprovedBeeColony
from forecasting.optimizers.blind import GridSearch, RandomSearch
from forecasting.optimizers.fireflies import Fireflies
from forecasting.optimizers.glowworms import Glowworms
from forecasting.optimizers.particles import ChaoticSwarm, ParticleSwarm
from forecasting.optimizers.wolves import GreyWolves

BUILT_IN: tuple[type[Optimizer], ...] = (
    BeeColony, ImprovedBeeColony, GreyWolves, Bats, Glowworms, Fireflies, ParticleSwarm,
    ChaoticSwarm, GridSearch, RandomSearch,
)  # fmt: skip
OPTIMIZERS = catalog_of("optimizer", Optimizer, BUILT_IN)

AnyOptimizer = Annotated[SerializeAsAny[Optimizer], OPTIMIZERS]

TITLES = {
    "abc": "Bee colony (ABC)",
    "iabc": "Improved bee colony (IABC)",
    "igwo": "Grey wolves (IGWO)",
    "bat": "Bats",
    "glowworm": "Glowworms",
    "firefly": "Fireflies",
    "pso": "Particle swarm (PSO)",
    "acpso": "Chaotic swarm (ACPSO)",
    "grid": "Grid search",
    "random": "Random search",
}


def title(kind: str) -> str:
    """A plug-in's optimiser goes by its name."""
    return TITLES.get(kind, kind)

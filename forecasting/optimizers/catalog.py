"""Every optimiser. A settings field typed `AnyOptimizer` offers them all, by kind."""

from typing import get_args

from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.bats import Bats
from forecasting.optimizers.bees import BeeColony, ImprovedBeeColony
from forecasting.optimizers.blind import GridSearch, RandomSearch
from forecasting.optimizers.fireflies import Fireflies
from forecasting.optimizers.glowworms import Glowworms
from forecasting.optimizers.particles import ChaoticSwarm, ParticleSwarm
from forecasting.optimizers.wolves import GreyWolves

AnyOptimizer = (
    BeeColony
    | ImprovedBeeColony
    | GreyWolves
    | Bats
    | Glowworms
    | Fireflies
    | ParticleSwarm
    | ChaoticSwarm
    | GridSearch
    | RandomSearch
)

OPTIMIZERS: dict[str, type[Optimizer]] = {
    optimizer.model_fields["kind"].default: optimizer for optimizer in get_args(AnyOptimizer)
}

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

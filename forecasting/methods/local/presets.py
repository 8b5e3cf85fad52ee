"""Paper D's system and its three rivals: one model, tuned on about 160 evaluations each."""

from forecasting.learners.svr import SVR
from forecasting.methods.contract import Entry
from forecasting.methods.local.model import LocalMethod
from forecasting.optimizers.blind import GridSearch
from forecasting.optimizers.particles import ChaoticSwarm, ParticleSwarm

_ACPSO = ChaoticSwarm(population=10, iterations=7)

ENTRIES = (
    Entry(
        "acpso-lssvr",
        "Paper D",
        "LSSVR on tracked neighbours in phase space, tuned by an adaptive chaotic swarm",
        LocalMethod(optimizer=_ACPSO),
        headline=True,
    ),
    Entry(
        "pso-lssvr",
        "Paper D",
        "The same local LSSVR, tuned by a plain particle swarm",
        LocalMethod(optimizer=ParticleSwarm(population=10, iterations=15)),
    ),
    Entry(
        "grid-lssvr",
        "Paper D",
        "The same local LSSVR, tuned by a grid search",
        LocalMethod(optimizer=GridSearch(population=13, iterations=13)),
    ),
    Entry(
        "acpso-svr",
        "Paper D",
        "Ordinary SVR on the same neighbours, tuned by the adaptive chaotic swarm",
        LocalMethod(learner=SVR(), optimizer=_ACPSO),
    ),
)

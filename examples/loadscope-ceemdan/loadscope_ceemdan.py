"""CEEMDAN (Torres et al. 2011) from the PyEMD library, as a decomposition for Loadscope."""

from functools import lru_cache
from typing import Literal

import numpy as np

import forecasting
from forecasting.plugins import Array, Decomposer, setting


class Ceemdan(Decomposer):
    kind: Literal["ceemdan"] = "ceemdan"
    groups: int = setting(
        3, "The fastest modes get a group each, and the rest share one.", low=2, high=5
    )
    trials: int = setting(4, "Noisy copies that are averaged.", low=1, high=100, log=True)
    noise: float = setting(
        0.05, "The added noise, as a share of the signal's spread.", low=0.001, high=0.5, log=True
    )

    def split(self, windows: Array) -> Array:
        return np.stack([_groups(self, tuple(window)) for window in windows], axis=1)


@lru_cache(maxsize=1024)  # every what-if asks for the same window again
def _groups(settings: Ceemdan, window: tuple[float, ...]) -> Array:
    from PyEMD import CEEMDAN  # here, so that listing the methods stays quick

    signal = np.array(window)
    groups = np.zeros((settings.groups, len(signal)))
    if signal.std() > 0:  # the library divides by it
        # With one seed for every window, a window's modes depend on nothing but itself.
        ceemdan = CEEMDAN(settings.trials, settings.noise, parallel=False, seed=0)
        fastest = ceemdan(signal, max_imf=settings.groups - 1)[:-1]
        groups[: len(fastest)] = fastest
    groups[-1] = signal - groups[:-1].sum(axis=0)
    return groups[::-1]


# Each day to learn from costs two decompositions, so the window is short.
CEEMDAN_RF = forecasting.pipeline("forest", {"decompose": Ceemdan(), "window": 120})

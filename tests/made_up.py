"""Small made-up datasets with a known structure."""

from dataclasses import replace

import numpy as np

from forecasting.data.made_up import FIRST_DAY as FIRST_DAY
from forecasting.data.made_up import town as town


def scrambled(data, origin, horizon):
    """Noise in place of all that a forecast from `origin` must not depend on."""
    rng = np.random.default_rng(99)

    def after(position, values, count=0):
        size = len(values) - position
        noise = rng.integers(0, count, size) if count else rng.normal(30, 15, size)
        return np.concatenate([values[:position], noise])

    last_day_ends = -(-(origin + horizon) // data.slots) * data.slots
    factors = {
        name: replace(
            f, values=after(last_day_ends if f.known_ahead else origin, f.values, len(f.categories))
        )
        for name, f in data.factors.items()
    }
    return replace(data, load=after(origin, data.load), factors=factors)

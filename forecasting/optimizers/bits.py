"""How a bee moves when its position is a mask (Di et al., improved ABC and IDPC-MKELM)."""

from math import ceil

import numpy as np

from forecasting.core.arrays import Array, Mask


def places_to_copy(rng: np.random.Generator, count: int, size: int, many: bool = True) -> Mask:
    """For each of `count` masks, K random places, with K uniform on 1..ceil(size/3), or 1."""
    how_many = rng.integers(1, ceil(size / 3) + 1, (count, 1)) if many else 1
    return rng.random((count, size)).argsort(axis=1) < how_many


def copy_bits(rng: np.random.Generator, masks: Array, guides: Array, many: bool = True) -> Array:
    return np.where(places_to_copy(rng, len(masks), masks.shape[1], many), guides, masks)


def unstick(rng: np.random.Generator, moved: Array, before: Array) -> Array:
    """Flip one bit where copying changed nothing, or a colony of look-alikes would stall."""
    rows = np.flatnonzero((moved == before).all(axis=1))
    places = rng.integers(moved.shape[1], size=len(rows))
    moved[rows, places] = 1 - moved[rows, places]
    return fill_empty(rng, moved)


def fill_empty(rng: np.random.Generator, masks: Array) -> Array:
    rows = np.flatnonzero(~masks.any(axis=1))
    masks[rows, rng.integers(masks.shape[1], size=len(rows))] = 1
    return masks

"""Scaling and correlation of a table's columns, any of which may be constant."""

import numpy as np

from forecasting.core.arrays import Array, Mask


def varying(table: Array) -> Mask:
    """Columns that differ by more than rounding."""
    return np.ptp(table, axis=0) > 1e-12 * np.abs(table).max(axis=0)


def spreads(table: Array) -> Array:
    """Standard deviations to divide by: 1 for a constant column."""
    return np.where(varying(table), table.std(axis=0), 1.0)


def standardised(table: Array) -> Array:
    return (table - table.mean(axis=0)) / spreads(table) * varying(table)


def min_max(table: Array) -> Array:
    """Each column on [0, 1]; a constant one is 0."""
    return min_max_like(table, table)


def min_max_like(table: Array, seen: Array) -> Array:
    """Each column scaled so that its values in `seen` fill [0, 1]."""
    return (table - seen.min(axis=0)) / np.where(varying(seen), np.ptp(seen, axis=0), np.inf)


def correlations(table: Array) -> Array:
    """Pearson's r between columns; a constant column has 0 with all, itself included."""
    scores = standardised(table)
    return scores.T @ scores / len(table)


def correlations_with(target: Array, table: Array) -> Array:
    """Each column's r with the target."""
    return correlations(np.column_stack([target, table]))[0, 1:]

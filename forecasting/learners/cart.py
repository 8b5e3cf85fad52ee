"""A compiled regression tree (Breiman et al. 1984), in a module that loads Numba on first use.

scikit-learn sorts a column again at every node. Here a whole forest shares one sort: a node is a
stretch of `order`, which lists its rows by each column, and a split keeps both halves sorted.
"""

from typing import NamedTuple

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.compiled import compiled

_compiled = compiled(error_model="numpy", fastmath={"reassoc", "contract"})

LEAF = -1


class Tree(NamedTuple):
    """An entry for each node, the root first."""

    column: Indices  # that it splits on, or LEAF
    threshold: Array
    left: Indices  # its child for values up to the threshold; the other child is the next node
    mean: Array  # (nodes, outputs)


@_compiled
def grow(
    columns: Array, order: Indices, targets: Array, draws: Array, mtry: int, leaf: int, seed: int
) -> tuple[Indices, Array, Indices, Array]:
    """A `Tree`'s fields, for rows that count `draws` times, with at least `leaf` in each leaf.

    `order` lists the drawn rows in the order of each of the `columns`, and is overwritten.
    """
    np.random.seed(seed)  # noqa: NPY002  (Numba's own generator, one for each thread)
    most, nodes = 2 * order.shape[1], 1
    column, left = np.full(most, LEAF), np.full(most, LEAF)
    starts, stops = np.full(most, 0), np.full(most, order.shape[1])
    threshold, mean = np.zeros(most), np.zeros((most, targets.shape[1]))
    untried, sums = np.arange(len(columns)), np.zeros(targets.shape[1])
    for node in range(most):
        if node == nodes:
            break
        start, stop = starts[node], stops[node]
        if (
            not _average(order[0, start:stop], targets, draws, mean[node])
            or stop - start < 2 * leaf
        ):
            continue
        best, size, varied = -1.0, 0, False
        for tried in range(len(columns)):
            if tried >= mtry and varied:
                break
            drawn = np.random.randint(tried, len(columns))  # noqa: NPY002
            untried[tried], untried[drawn] = untried[drawn], untried[tried]
            values, rows = columns[untried[tried]], order[untried[tried], start:stop]
            if values[rows[0]] < values[rows[-1]]:
                varied = True
                gain, count = _best_cut(values, rows, targets, draws, mean[node], leaf, sums)
                if gain > best:
                    best, size, column[node] = gain, count, untried[tried]
                    threshold[node] = (float(values[rows[size - 1]]) + values[rows[size]]) / 2
        if size:
            _partition(order, start, stop, columns[column[node]], threshold[node])
            starts[nodes], stops[nodes] = start, start + size
            starts[nodes + 1], stops[nodes + 1] = start + size, stop
            left[node], nodes = nodes, nodes + 2
    return column[:nodes].copy(), threshold[:nodes].copy(), left[:nodes].copy(), mean[:nodes].copy()


@_compiled
def leaves(column: Indices, threshold: Array, left: Indices, table: Array) -> Indices:
    """The node at which each row of the table ends."""
    nodes = np.full(len(table), 0)
    for row in range(len(table)):
        node = 0
        while column[node] != LEAF:
            node = left[node] + (table[row, column[node]] > threshold[node])
        nodes[row] = node
    return nodes


@_compiled
def _average(rows: Indices, targets: Array, draws: Array, mean: Array) -> bool:
    """Fill `mean`, and tell whether the rows' targets differ."""
    weight, differ = 0.0, False
    for row in rows:
        weight += draws[row]
        for output in range(len(mean)):
            mean[output] += draws[row] * targets[row, output]
            differ |= targets[row, output] != targets[rows[0], output]
    for output in range(len(mean)):
        mean[output] /= weight
    return differ


@_compiled
def _best_cut(
    values: Array, rows: Indices, targets: Array, draws: Array, mean: Array, leaf: int, sums: Array
) -> tuple[float, int]:
    """The most squared error that a cut in these sorted rows saves, and how many rows go left.

    With S the sum of the left rows' departures from the mean, it saves |S|² w / (w_left w_right).
    """
    weight = on_left = 0.0
    for row in rows:
        weight += draws[row]
    for output in range(len(sums)):
        sums[output] = 0
    best, size = -1.0, 0
    for count in range(1, len(rows) - leaf + 1):
        row, squared = rows[count - 1], 0.0
        on_left += draws[row]
        for output in range(len(sums)):
            sums[output] += draws[row] * (targets[row, output] - mean[output])
            squared += sums[output] * sums[output]
        gain = squared * weight / (on_left * (weight - on_left))
        if gain > best and count >= leaf and values[row] < values[rows[count]]:
            best, size = gain, count
    return best, size


@_compiled
def _partition(order: Indices, start: int, stop: int, values: Array, threshold: float) -> None:
    """In every column's order, move the rows that go left before those that go right."""
    right = np.empty_like(order[0])
    for column in range(len(order)):
        rows, kept, moved = order[column, start:stop], np.uint64(0), np.uint64(0)
        for place in range(len(rows)):
            row = rows[place]
            rows[kept] = right[moved] = row  # to both sides, as a branch would be mispredicted
            kept += np.uint64(values[row] <= threshold)
            moved = np.uint64(place + 1) - kept
        for place in range(moved):
            rows[kept + place] = right[place]

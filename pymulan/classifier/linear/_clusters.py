"""An order of the labels in which like ones stand together.

A label is described by the sum of its rows. Groups are halved by balanced spherical 2-means, as in
Prabhu et al., "Parabel: Partitioned label trees for extreme classification" (2018).
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from ..._util import Array, Floats, Ints, JavaRandom, compiled, count_workers, parallel_map
from ._examples import ROWS_AHEAD, Examples, extract, prefetch_row

# A profile has length 1 before its cells below this are dropped.
_LEAST_CELL = 0.03
_MOST_CELLS = int(_LEAST_CELL**-2) + 1
# More rows hardly change a label's profile.
_ENOUGH_ROWS = 100
_MOST_ROUNDS = 10
_SETTLED_SHARE = 0.01
_TINY = 1e-6


def halvings_to(size: int, n_labels: int) -> int:
    """How many it takes until no group is larger."""
    return ((n_labels - 1) // size).bit_length()


def even_bounds(n_labels: int, n_halvings: int) -> Ints:
    """Where the groups start, and the last one ends. Each halving keeps the earlier bounds."""
    return np.arange(2**n_halvings + 1) * n_labels // 2**n_halvings


def label_profiles(
    examples: Examples, Y: sparse.csr_array, weights: Floats, n_jobs: int | None
) -> Examples:
    """A row for each label: the large cells of the sum of its examples."""
    true_cells = sparse.csc_array(Y == 1)
    starts, rows = true_cells.indptr.astype(np.int64), true_cells.indices.astype(np.int64)
    cuts = np.linspace(0, Y.shape[1], count_workers(n_jobs) + 1).astype(int)

    def describe(labels: tuple[int, int]) -> tuple[Array, Array, Array]:
        return _profiles(examples, starts[labels[0] : labels[1] + 1], rows, weights)

    parts = zip(*parallel_map(describe, pairwise(cuts), n_jobs), strict=True)
    sizes, columns, values = map(np.concatenate, parts)
    return Examples(np.append(0, sizes).cumsum(dtype=np.uint64), columns, values, examples.width)


def cluster_order(profiles: Examples, n_halvings: int, seed: int, n_jobs: int | None) -> Ints:
    """The labels, so ordered that `even_bounds` cuts them into clusters."""
    labels = np.arange(len(profiles.starts) - 1)
    return _ordered(profiles, labels, even_bounds(len(labels), n_halvings), seed, n_jobs)


def _ordered(profiles: Examples, labels: Ints, bounds: Ints, seed: int, n_jobs: int | None) -> Ints:
    if len(bounds) == 2:
        return labels
    middle, random = len(bounds) // 2, JavaRandom(seed)
    is_first = _first_half(extract(profiles, labels).examples, bounds[middle] - bounds[0], random)
    halves = [
        (labels[is_first], bounds[: middle + 1], random.below(1 << 30)),
        (labels[~is_first], bounds[middle:], random.below(1 << 30)),
    ]
    ordered = parallel_map(lambda half: _ordered(profiles, *half, n_jobs=1), halves, n_jobs)
    return np.concatenate(list(ordered))


def _first_half(profiles: Examples, size: int, random: JavaRandom) -> Array:
    """A mask of `size` profiles, such that those on each side are alike."""
    n_labels = len(profiles.starts) - 1
    total, first, direction = np.zeros((3, profiles.width), np.float32)
    _add_rows(profiles, np.ones(n_labels, np.int8), total)
    seeds, is_first = np.zeros((2, n_labels), np.int8)
    seeds[random.permutation(n_labels)[:2]] = 1, -1
    _add_rows(profiles, seeds, direction)
    for _ in range(_MOST_ROUNDS):
        was_first, is_first = is_first, np.zeros(n_labels, np.int8)
        is_first[np.argsort(_products(profiles, direction), kind="stable")[:size]] = 1
        moves = is_first - was_first
        if np.count_nonzero(moves) <= _SETTLED_SHARE * n_labels:
            break
        _add_rows(profiles, moves, first)
        _between(first, total, direction)
    return is_first == 1


@compiled
def _add_rows(profiles: Examples, signs: Array, vector: Array) -> None:
    for row, sign in enumerate(signs):
        if sign:
            for cell in range(profiles.starts[row], profiles.starts[row + 1]):
                vector[profiles.columns[cell]] += np.float32(sign) * profiles.values[cell]


@compiled
def _products(profiles: Examples, vector: Array) -> Array:
    products = np.empty(len(profiles.starts) - 1, np.float32)
    for row in range(len(products)):
        product = np.float32(0)
        for cell in range(profiles.starts[row], profiles.starts[row + 1]):
            product += profiles.values[cell] * vector[profiles.columns[cell]]
        products[row] = product
    return products


@compiled
def _between(first: Array, total: Array, direction: Array) -> None:
    """From the first half's centre to the other's, each at length 1."""
    first_squares = other_squares = _TINY
    for column in range(len(total)):
        first_squares += first[column] ** 2
        other_squares += (total[column] - first[column]) ** 2
    per_first, per_other = 1 / np.sqrt(first_squares), 1 / np.sqrt(other_squares)
    for column in range(len(total)):
        direction[column] = (total[column] - first[column]) * per_other - first[column] * per_first


@compiled
def _profiles(
    examples: Examples, starts: Ints, rows: Ints, weights: Floats
) -> tuple[Array, Array, Array]:
    """Label j has the examples `rows[starts[j]:starts[j + 1]]`."""
    n_labels, width = len(starts) - 1, examples.width
    sizes, room = np.zeros(n_labels, np.int64), n_labels * min(_MOST_CELLS, width)
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    sums, is_found, found = np.zeros(width), np.zeros(width, np.bool_), np.empty(width, np.uint32)
    end = 0
    for label in range(n_labels):
        members = rows[starts[label] : starts[label + 1]]
        members = members[:: 1 + len(members) // _ENOUGH_ROWS]
        n_found = 0
        for place, row in enumerate(members):
            if place + ROWS_AHEAD < len(members):
                prefetch_row(examples, members[place + ROWS_AHEAD])
            # The last cell is the constant column's.
            for cell in range(examples.starts[row], examples.starts[row + 1] - np.uint64(1)):
                column = examples.columns[cell]
                sums[column] += weights[row] * examples.values[cell]
                found[n_found] = column
                n_found += not is_found[column]
                is_found[column] = True
        squares = 0.0
        for column in found[:n_found]:
            squares += sums[column] ** 2
        length = np.sqrt(squares)
        for column in found[:n_found]:
            if length and abs(sums[column]) > _LEAST_CELL * length:
                columns[end], values[end] = column, sums[column] / length
                sizes[label] += 1
                end += 1
            sums[column], is_found[column] = 0, False
    return sizes, columns[:end], values[:end]

"""The product of the prior and each column's factor.

Ranking measures depend on which probabilities tie at exactly 0 and 1. So the product is taken in
Weka's order and at its scale. The innermost loops run over rows, which lets the compiler use vector
instructions without reordering anything.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._util import (
    LANES,
    WORD,
    Bools,
    Floats,
    Ints,
    aligned_zeros,
    hot_subroutine,
    inlined,
    paced,
    subroutine,
    uncounted,
)
from ._densities import Densities, fill_kernel_masses
from ._intervals import Intervals, interval_of, list_of
from ._masses import fill_masses
from ._numeric import Normals

FLOOR = 1e-75
BOOST = 1e75
# No density exceeds 1 / _FINEST, so a score under _CEILING can be multiplied without overflow.
_FINEST = 2.0**-60
_CEILING = 2.0**960
_WORK_OF_A_DENSITY = 512
_ZEROS_IF_SPARSE = 0.9
_MOST_REMEMBERED_MASSES = 1 << 13


class Scratch(NamedTuple):
    """Room for a block of rows. `scores` has a line for each class."""

    scores: Floats
    highest: Floats
    rounded: Floats
    masses: Floats
    flags: Bools
    memo: Floats


def scratch_for(n_rows: int, n_classes: int) -> Scratch:
    room = math.ceil(n_rows / WORD) * WORD
    # Lines whose length is a power of two would compete for the same places in the cache.
    lines = aligned_zeros(n_classes + 3, room + LANES)
    highest, rounded, masses = (line[:n_rows] for line in lines[:3])
    flags, memo = np.zeros(room, dtype=bool), np.empty(_MOST_REMEMBERED_MASSES)
    return Scratch(lines[3:], highest, rounded, masses, flags, memo)


@uncounted
def fill_distributions(
    columns: Floats,
    n_values: Ints,
    priors: Floats,
    probabilities: Floats,
    normals: Normals | None,
    densities: Densities | None,
    intervals: Intervals | None,
    scratch: Scratch,
    distributions: Floats,
) -> None:
    """Fill rows x targets x classes, for cells given as columns x rows.

    One of the three models of numeric columns is given, and only its code is compiled.
    """
    n_rows, n_targets, n_classes = distributions.shape
    scores, highest, rounded, masses, _, memo = scratch
    work = 0
    for target in range(n_targets):
        for k in range(n_classes):
            for row in range(n_rows):
                scores[k, row] = priors[target, k]
        table, slot, numeric = probabilities[target], 0, 0
        for column in range(len(n_values)):
            work = paced(work + n_classes * n_rows)
            cells = columns[column]
            if n_values[column] == 2:
                _multiply_binary(cells, table, slot, scores, highest)
            elif n_values[column] > 0:
                _multiply_nominal(cells, table[slot:], scores, highest)
            else:
                index = numeric * n_targets + target
                if normals is not None:
                    _multiply_normals(cells, normals, target, numeric, scratch)
                if densities is not None:
                    precision = densities.precisions[target, numeric]
                    for k in range(n_classes):
                        work = paced(work + _WORK_OF_A_DENSITY * n_rows)
                        own = index * n_classes + k
                        fill_kernel_masses(cells, densities, own, precision, memo, masses)
                        _multiply_densities(cells, masses, precision, k, scores, highest)
                if intervals is not None:
                    cuts, by_interval = list_of(intervals, index)
                    for row, cell in enumerate(cells):
                        rounded[row] = cell if math.isnan(cell) else interval_of(cell, cuts)
                    _multiply_nominal(rounded, by_interval, scores, highest)
                numeric += 1
            slot += n_values[column]
            _rescale(scores, highest)
        for row in range(n_rows):
            total = 0.0
            for k in range(n_classes):
                total += scores[k, row]
            for k in range(n_classes):
                distributions[row, target, k] = scores[k, row] / total


@inlined
def _multiply_normals(
    cells: Floats, normals: Normals, target: int, numeric: int, scratch: Scratch
) -> None:
    scores, highest, rounded, masses, flags, memo = scratch
    precision, n_zeros = normals.precisions[target, numeric], 0
    for row in range(len(cells)):
        rounded[row] = np.rint(cells[row] / precision) * precision
        n_zeros += rounded[row] == 0
    means, deviations = normals.means[target, numeric], normals.deviations[target, numeric]
    is_sparse = n_zeros > _ZEROS_IF_SPARSE * len(cells)
    for k in range(len(scores)):
        if not _has_vanished(scores[k]):
            mean, deviation = means[k], deviations[k]
            fill_masses(
                rounded, is_sparse, mean, deviation, precision, scores[k], flags, memo, masses
            )
            _multiply_densities(cells, masses, precision, k, scores, highest)


@hot_subroutine
def _has_vanished(scores: Floats) -> bool:
    """Whether a class has underflowed in every row, as one with few training rows soon does."""
    if scores[0] != 0:
        return False
    n_left = 0
    for row in range(len(scores)):
        n_left += scores[row] != 0
    return n_left == 0


@inlined
def _multiply_binary(
    cells: Floats, table: Floats, slot: int, scores: Floats, highest: Floats
) -> None:
    for k in range(len(scores)):
        if_zero, if_one = max(table[slot, k], FLOOR), max(table[slot + 1, k], FLOOR)
        for row in range(len(cells)):
            # Reading before writing avoids masked stores, which take three times as long.
            cell, best = cells[row], highest[row]
            factor = if_one if cell == 1 else 1.0
            score = scores[k, row] * (if_zero if cell == 0 else factor)
            scores[k, row] = score
            highest[row] = score if score > best else best


@subroutine
def _multiply_nominal(cells: Floats, table: Floats, scores: Floats, highest: Floats) -> None:
    for k in range(len(scores)):
        for row in range(len(cells)):
            if not math.isnan(cells[row]):
                scores[k, row] *= max(table[int(cells[row]), k], FLOOR)
            highest[row] = max(highest[row], scores[k, row])


@subroutine
def _multiply_densities(
    cells: Floats, masses: Floats, precision: float, k: int, scores: Floats, highest: Floats
) -> None:
    per_unit = 1 / max(precision, _FINEST)
    for row in range(len(cells)):
        density, best = masses[row] * per_unit, highest[row]
        factor = density if density > FLOOR else FLOOR
        score = scores[k, row] * (1.0 if math.isnan(cells[row]) else factor)
        scores[k, row] = score
        highest[row] = score if score > best else best


@inlined
def _rescale(scores: Floats, highest: Floats) -> None:
    """Bring each row's scores back into range, and clear `highest` for the next column."""
    n_outside = 0
    for row in range(len(highest)):
        n_outside += (highest[row] < FLOOR) | (highest[row] > _CEILING)
    if n_outside:
        for row in range(len(highest)):
            if highest[row] < FLOOR or highest[row] > _CEILING:
                factor = BOOST if highest[row] < FLOOR else _FINEST
                for k in range(len(scores)):
                    scores[k, row] *= factor
    for row in range(len(highest)):
        highest[row] = 0.0

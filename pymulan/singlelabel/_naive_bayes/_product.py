"""The product of the prior and each column's factor.

Logarithms would be simpler, but ranking measures depend on which probabilities tie at exactly
0 and 1. So the product is taken in Weka's order and at its scale. The innermost loops run over
rows, which lets the compiler use vector instructions without reordering anything.
"""

import math

import numpy as np

from ..._util import Floats, Ints, compiled, inlined, paced, subroutine, uncounted
from ._densities import Densities, fill_kernel_masses
from ._intervals import Intervals, interval_of, list_of
from ._numeric import Normals, normal_mass

_FLOOR = 1e-75
_BOOST = 1e75
# No density exceeds 1 / _FINEST, so a score under _CEILING can be multiplied without overflow.
_FINEST = 2.0**-60
_CEILING = 2.0**960
_SQRT_TWO_PI = math.sqrt(2 * math.pi)
_UNRELIABLE = -1.0
_WORK_OF_A_DENSITY = 512


@uncounted
def fill_distributions(
    columns: Floats,
    n_values: Ints,
    priors: Floats,
    probabilities: Floats,
    normals: Normals | None,
    densities: Densities | None,
    intervals: Intervals | None,
    scratch: Floats,
    memo: Floats,
    distributions: Floats,
) -> None:
    """Fill rows x targets x classes, for cells given as columns x rows.

    One of the three models of numeric columns is given, and only its code is compiled. `scratch`
    is zeros: a line of rows for each class, and three more. `memo` is scratch for `densities`.
    """
    n_rows, n_targets, n_classes = distributions.shape
    scores, highest, rounded, masses = scratch[3:], scratch[0], scratch[1], scratch[2]
    work = 0
    for target in range(n_targets):
        for k in range(n_classes):
            for row in range(n_rows):
                scores[k, row] = priors[target, k]
        table, slot, numeric = probabilities[target], 0, 0
        for column in range(len(n_values)):
            work = paced(work + scores.size)
            cells = columns[column]
            if n_values[column] == 2:
                _multiply_binary(cells, table, slot, scores, highest)
            elif n_values[column] > 0:
                _multiply_nominal(cells, table[slot:], scores, highest)
            else:
                index = numeric * n_targets + target
                if normals is not None:
                    precision = normals.precisions[target, numeric]
                    means, deviations = normals.means[target], normals.deviations[target]
                    for row in range(n_rows):
                        rounded[row] = np.rint(cells[row] / precision) * precision
                    for k in range(n_classes):
                        mean, deviation = means[numeric, k], deviations[numeric, k]
                        _fill_masses(rounded, mean, deviation, precision, masses)
                        _multiply_densities(cells, masses, precision, k, scores, highest)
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
def _multiply_binary(
    cells: Floats, table: Floats, slot: int, scores: Floats, highest: Floats
) -> None:
    for k in range(len(scores)):
        if_zero, if_one = max(table[slot, k], _FLOOR), max(table[slot + 1, k], _FLOOR)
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
                scores[k, row] *= max(table[int(cells[row]), k], _FLOOR)
            highest[row] = max(highest[row], scores[k, row])


@subroutine
def _multiply_densities(
    cells: Floats, masses: Floats, precision: float, k: int, scores: Floats, highest: Floats
) -> None:
    per_unit = 1 / max(precision, _FINEST)
    for row in range(len(cells)):
        density, best = masses[row] * per_unit, highest[row]
        factor = density if density > _FLOOR else _FLOOR
        score = scores[k, row] * (1.0 if math.isnan(cells[row]) else factor)
        scores[k, row] = score
        highest[row] = score if score > best else best


@inlined
def _rescale(scores: Floats, highest: Floats) -> None:
    """Bring each row's scores back into range, and clear `highest` for the next column."""
    n_outside = 0
    for row in range(len(highest)):
        n_outside += (highest[row] < _FLOOR) | (highest[row] > _CEILING)
    if n_outside:
        for row in range(len(highest)):
            if highest[row] < _FLOOR or highest[row] > _CEILING:
                factor = _BOOST if highest[row] < _FLOOR else _FINEST
                for k in range(len(scores)):
                    scores[k, row] *= factor
    for row in range(len(highest)):
        highest[row] = 0.0


@compiled
def _fill_masses(
    values: Floats, mean: float, deviation: float, precision: float, masses: Floats
) -> None:
    """The normal distribution's mass within half the precision of each value."""
    per_deviation = 1 / deviation
    n_unreliable = 0
    for row in range(len(values)):
        mass = _narrow_mass((values[row] - mean) * per_deviation, precision * per_deviation / 2)
        masses[row] = mass
        n_unreliable += mass == _UNRELIABLE
    if n_unreliable == 0:
        return
    # Sparse columns repeat one value.
    previous, mass = math.nan, math.nan
    for row in range(len(values)):
        if masses[row] == _UNRELIABLE:
            if values[row] != previous:
                previous = values[row]
                mass = normal_mass(previous - mean, precision, deviation)
            masses[row] = mass


@inlined
def _narrow_mass(z: float, half_width: float) -> float:
    """The standard normal mass within `half_width` of z, from its series in Hermite polynomials.

    It is unreliable where the series is short of ten digits, and in the upper tail, where Weka
    subtracts two numbers near 1 and the digits that it loses must be lost here too.
    """
    u, h = z * z, half_width * half_width
    second, fourth, sixth = h / 6, h * h / 120, h * h * h / 5040
    constant = 1 - second + 3 * fourth - 15 * sixth
    series = constant + u * (
        second - 6 * fourth + 45 * sixth + u * (fourth - 15 * sixth + u * sixth)
    )
    mass = _exp(-0.5 * u) * series * (2 * half_width / _SQRT_TWO_PI)
    too_wide = (u > 64) | (half_width * (abs(z) + 2) > 0.25)
    return _UNRELIABLE if too_wide | ((z > 2) & (mass < 1e-6)) else mass


@inlined
def _exp(x: float) -> float:
    """exp(x) to ten digits for x from -32 to 0, in arithmetic that vectorises."""
    t = x / 128
    square = t * t
    low = (1 + t) + square * (1 / 2 + t * (1 / 6))
    middle = (1 / 24 + t * (1 / 120)) + square * (1 / 720 + t * (1 / 5040))
    fourth = square * square
    power = low + fourth * (middle + fourth * (1 / 40320 + t * (1 / 362880)))
    for _ in range(7):
        power *= power
    return power

"""Kernel densities for numeric columns: a normal distribution around each training value."""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, check_interrupt, compiled, hot_subroutine, subroutine
from ...data import Features
from ._normal_integral import normal_mass
from ._numeric import labelled_groups, precisions_of

_LEAST_PRECISION = 1e-6
_NEGLIGIBLE = 0.01


class Densities(NamedTuple):
    """Each class's distinct training values, as ascending multiples of the column's precision.

    Attributes
    ----------
    precisions : ndarray
        Targets x numeric columns.
    starts : ndarray
        Where each list of `steps` and `weights` begins; by numeric column, then target, then class.
    """

    precisions: Floats
    starts: Ints
    steps: Floats
    weights: Floats


@np.errstate(over="ignore", invalid="ignore")
def fit_densities(features: Features, targets: Ints, n_classes: int, weights: Floats) -> Densities:
    numeric = np.flatnonzero(features.n_values == 0)
    matrix, precisions = features.matrix[:, numeric], np.empty((len(targets), len(numeric)))
    for group, rows in labelled_groups(targets):
        precisions[group] = np.maximum(precisions_of(matrix[rows]), _LEAST_PRECISION)
    lists = []
    for column, by_target in zip(numeric.tolist(), precisions.T.copy(), strict=True):
        check_interrupt()
        cells = features.column(column)
        rows = np.flatnonzero(~np.isnan(cells) & (weights > 0))
        rows = rows[cells[rows].argsort(kind="stable")]
        lists.append(_list_steps(cells[rows], rows, targets, n_classes, weights, by_target))
    sizes, steps, totals = map(np.concatenate, zip(*lists, strict=True))
    return Densities(precisions, np.concatenate([[0], np.cumsum(sizes)]), steps, totals)


@compiled
def _list_steps(
    values: Floats, rows: Ints, targets: Ints, n_classes: int, weights: Floats, precisions: Floats
) -> tuple[Ints, Floats, Floats]:
    """One column's lists: their sizes, steps and weights. The `values` of the `rows` ascend."""
    sizes = np.zeros(len(targets) * n_classes, np.int64)
    latest = np.full(len(sizes), np.nan)
    for target, classes in enumerate(targets):
        for place, row in enumerate(rows):
            if classes[row] >= 0:
                index = target * n_classes + classes[row]
                step = np.rint(values[place] / precisions[target])
                sizes[index] += step != latest[index]
                latest[index] = step

    steps, totals = np.empty(sizes.sum()), np.zeros(sizes.sum())
    places = np.cumsum(sizes)
    latest[:] = np.nan
    for target, classes in enumerate(targets):
        for place in range(len(rows) - 1, -1, -1):
            if classes[rows[place]] >= 0:
                index = target * n_classes + classes[rows[place]]
                step = np.rint(values[place] / precisions[target])
                places[index] -= step != latest[index]
                steps[places[index]] = latest[index] = step
                totals[places[index]] += weights[rows[place]]
    return sizes, steps, totals


@subroutine
def fill_kernel_masses(
    cells: Floats, densities: Densities, index: int, precision: float, memo: Floats, masses: Floats
) -> None:
    """The mass that one list puts within half the precision of each cell. `memo` is scratch."""
    own = slice(densities.starts[index], densities.starts[index + 1])
    steps, weights = densities.steps[own], densities.weights[own]
    if len(steps) == 0:
        for row, cell in enumerate(cells):
            # Weka takes this mass for a density.
            masses[row] = normal_mass(np.rint(cell / precision), 1.0, 1 / 6) * precision
        return

    total, span = weights.sum(), steps[-1] - steps[0]
    deviation = max(span / math.sqrt(total), 1 / 6)
    memo = memo[: 2 * int(span) + 1] if 0 <= 2 * span < len(memo) else memo
    memo[:] = np.nan
    previous, mass = np.nan, np.nan
    for row, cell in enumerate(cells):
        step = np.rint(cell / precision)
        if step != previous and not np.isnan(step):  # Sparse columns repeat one value.
            previous, mass = step, _nearby_mass(step, steps, weights, total, deviation, memo)
        masses[row] = mass


@hot_subroutine
def _nearby_mass(
    step: float, steps: Floats, weights: Floats, total: float, deviation: float, memo: Floats
) -> float:
    """Add upwards and then downwards, each time until the rest could bring under one per cent."""
    nearest = np.searchsorted(steps, step)
    mass = seen = 0.0
    for first, stop, direction in ((nearest, len(steps), 1), (nearest - 1, -1, -1)):
        place = first
        while place != stop:
            one = _mass_at(steps[np.uint64(place)] - step, deviation, memo)
            mass += one * weights[np.uint64(place)]
            seen += weights[np.uint64(place)]
            if one * (total - seen) < mass * _NEGLIGIBLE:
                break
            place += direction
    return mass / total


@hot_subroutine
def _mass_at(offset: float, deviation: float, memo: Floats) -> float:
    """A kernel's mass so many steps away. Offsets recur, so the nearer ones are remembered."""
    place = offset + len(memo) // 2
    if not 0 <= place < len(memo):
        return normal_mass(offset, 1.0, deviation)
    slot = np.uint64(np.int64(place))
    if np.isnan(memo[slot]):
        memo[slot] = normal_mass(offset, 1.0, deviation)
    return memo[slot]

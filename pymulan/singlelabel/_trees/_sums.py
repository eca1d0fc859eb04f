"""The sums that describe a set of rows, and the gain of dividing it.

A set's *sums* are its class weights, or for a numeric target Σwy, Σwy² and Σw. A *table* has the
sums of each branch. Gains are compared without tolerance, so every sum here is in Weka's order.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._util import Floats, Ints, Whole, hot_subroutine, uncounted
from ._logarithm import ln

SUM, SQUARES, WEIGHT = range(3)
EPSILON = 1e-6
LN_2 = math.log(2)


class Target(NamedTuple):
    """What is learnt, by row.

    Attributes
    ----------
    n_classes : int
        0 for a numeric target, which has `values` in place of `labels`.
    weights : ndarray
        Those that the rows of the node at hand have there.
    x_ln_x : ndarray
        That function of the first whole numbers.
    """

    n_classes: int
    labels: Ints
    values: Floats
    weights: Floats
    x_ln_x: Floats


@uncounted
def fill_x_ln_x(table: Floats) -> None:
    for whole in range(len(table)):
        table[whole] = _x_ln_x(float(whole), table[:0])


@hot_subroutine
def copy(source: Floats, into: Floats) -> None:
    for place in range(len(source)):
        into[place] = source[place]


@hot_subroutine
def copy_table(source: Floats, into: Floats) -> None:
    for branch in range(len(source)):
        copy(source[branch], into[branch])


@hot_subroutine
def add_row(sums: Floats, target: Target, row: Whole, share: float) -> None:
    weight = target.weights[row]
    if target.n_classes:
        sums[target.labels[row]] += share * weight
        return
    value = target.values[row]
    sums[SUM] += share * value * weight
    sums[SQUARES] += share * value * value * weight
    sums[WEIGHT] += share * weight


@hot_subroutine
def add_up(rows: Ints, target: Target, sums: Floats) -> None:
    sums[:] = 0.0
    for row in rows:
        add_row(sums, target, row, 1.0)


@hot_subroutine
def move_row(table: Floats, target: Target, row: Whole) -> None:
    """From the second branch to the first."""
    weight = target.weights[row]
    if target.n_classes:
        _move(table, np.uint64(target.labels[row]), weight)
        return
    value = target.values[row]
    _move(table, np.uint64(SUM), value * weight)
    _move(table, np.uint64(SQUARES), value * (value * weight))
    _move(table, np.uint64(WEIGHT), weight)


@hot_subroutine
def _move(table: Floats, place: Whole, amount: Any) -> None:
    table[0, place] += amount
    table[1, place] -= amount


@hot_subroutine
def weight_of(sums: Floats, n_classes: int) -> float:
    if not n_classes:
        return sums[WEIGHT]
    total = 0.0
    for label in range(n_classes):
        total += sums[label]
    return total


@hot_subroutine
def add_branches(table: Floats, sums: Floats) -> None:
    for place in range(len(sums)):
        total = 0.0
        for branch in range(len(table)):
            total += table[branch, place]
        sums[place] = total


@hot_subroutine
def squared_error(sums: Floats) -> float:
    return sums[SQUARES] - sums[SUM] * sums[SUM] / sums[WEIGHT]


@hot_subroutine
def impurity(sums: Floats, target: Target) -> float:
    """The entropy in bits, or the squared error."""
    if not target.n_classes:
        return squared_error(sums)
    terms = total = 0.0
    for label in range(target.n_classes):
        terms -= _x_ln_x(sums[label], target.x_ln_x)
        total += sums[label]
    return _in_bits(terms + _x_ln_x(total, target.x_ln_x), total)


@hot_subroutine
def impurity_left(table: Floats, target: Target) -> float:
    """The impurity that remains once the branch is known."""
    terms = total = 0.0
    if not target.n_classes:
        for branch in range(len(table)):
            if table[branch, WEIGHT] > 0:
                terms += squared_error(table[branch])
        return terms
    for branch in range(len(table)):
        weight = 0.0
        for label in range(target.n_classes):
            terms += _x_ln_x(table[branch, label], target.x_ln_x)
            weight += table[branch, label]
        terms -= _x_ln_x(weight, target.x_ln_x)
        total += weight
    return _in_bits(-terms, total)


@hot_subroutine
def _in_bits(terms: float, weight: float) -> float:
    return 0.0 if abs(weight) < EPSILON else terms / (weight * LN_2)


@hot_subroutine
def _x_ln_x(x: float, known: Floats) -> float:
    if 0 <= x < len(known) and int(x) == x:
        return known[np.uint64(int(x))]
    return x * ln(x) if x > 0 else 0.0

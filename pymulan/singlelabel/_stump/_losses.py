"""How bad a split is, judged by the sums in its three branches."""

import math
from enum import IntEnum

import numpy as np

from ..._util import Floats, compiled, hot_subroutine, subroutine

PASSING, FAILING, MISSING = range(3)
"""The branches."""
WEIGHT, TOTAL, SQUARES = range(3)
"""The sums of a numeric target: Σw, Σwy and Σwy²."""

_LN_2 = math.log(2)


class Loss(IntEnum):
    """What is minimised, and so what each row adds to the sums of its branch."""

    ENTROPY = 0
    """In bits, from a weight for each class."""
    SQUARED_ERROR = 1
    """From WEIGHT, TOTAL and SQUARES."""
    ROOTS = 2
    """Schapire and Singer's Z = Σ √(W₋ W₊), from a pair of weights for each label."""


def losses_of(loss: Loss, splits: Floats) -> Floats:
    """The loss of each of some splits, given as splits x branches x sums."""
    return _losses_of(int(loss), np.ascontiguousarray(splits))


@compiled
def _losses_of(loss: int, splits: Floats) -> Floats:
    losses = np.empty(len(splits))
    for place in range(len(splits)):
        losses[place] = loss_of(loss, splits[place])
    return losses


@subroutine
def loss_of(loss: int, branches: Floats) -> float:
    if loss == Loss.ENTROPY:
        return _entropy(branches)
    return _squared_error(branches) if loss == Loss.SQUARED_ERROR else _roots(branches)


@hot_subroutine
def _entropy(branches: Floats) -> float:
    terms = total = 0.0
    for branch in range(3):
        weight = 0.0
        for label in range(branches.shape[1]):
            terms += _x_ln_x(branches[branch, label])
            weight += branches[branch, label]
        terms -= _x_ln_x(weight)
        total += weight
    return -terms / (total * _LN_2)


@hot_subroutine
def most_gain(branches: Floats, class_weights: Floats) -> float:
    """A bound on the fall in entropy that needs no logarithm: Pearson's χ² for a weight of 1."""
    ratios = 0.0
    for branch in range(3):
        weight = squares = 0.0
        for label in range(len(class_weights)):
            part = branches[branch, label]
            if part > 0 and class_weights[label] > 0:
                weight += part
                squares += part * part / class_weights[label]
        if weight > 0:
            ratios += squares / weight
    return (ratios - 1) / _LN_2


@hot_subroutine
def _x_ln_x(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0


@hot_subroutine
def _squared_error(branches: Floats) -> float:
    error = 0.0
    for branch in range(3):
        weight, total = branches[branch, WEIGHT], branches[branch, TOTAL]
        if weight > 0:
            error += branches[branch, SQUARES] - total * total / weight
    return error


@hot_subroutine
def _roots(branches: Floats) -> float:
    roots = 0.0
    for branch in range(3):
        for pair in range(0, branches.shape[1], 2):
            product = branches[branch, pair] * branches[branch, pair + 1]
            if product > 0:
                roots += math.sqrt(product)
    return roots

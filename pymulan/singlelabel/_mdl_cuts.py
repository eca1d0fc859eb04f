"""Cutting a numeric column into intervals that tell classes apart.

From Fayyad and Irani, "Multi-Interval Discretization of Continuous-Valued Attributes for
Classification Learning" (1993). Cuts of equal entropy are common and last bits choose among them,
so the sums here are in Weka's order.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._util import Bools, Floats, Ints, hot_subroutine, paced, subroutine, uncounted

_LN_2 = math.log(2)
_NO_WEIGHT = 1e-6
_MOST_ROUNDING = 1e-7  # of an entropy that is updated row by row
_MOST_POWERS_OF_3 = 646
_TABLED = 1 << 14
_NO_CUT = -1
_BELOW, _ABOVE, _WHOLE, _BEST_BELOW, _BEST_ABOVE, _BELOW_TERMS, _ABOVE_TERMS = range(7)


class CutRule(NamedTuple):
    """How a cut is charged.

    Attributes
    ----------
    among_values : bool
        Whether it is one choice among the gaps between distinct values, or else between rows.
    least_share : float
        A class counts as present in an interval if it has more than this share of the weight.
    """

    among_values: bool
    least_share: float


class _Column(NamedTuple):
    values: Floats
    classes: Ints
    weights: Floats


def mdl_cuts(
    values: Floats, classes: Ints, weights: Floats, n_classes: int, rule: CutRule
) -> tuple[Ints, Floats]:
    """The target and the position on the axis of each cut, in order of both.

    `values` ascend and are known. `classes` is targets x those rows, and has none missing.
    """
    precedes_cut = np.zeros(classes.shape, np.bool_)
    _mark_cuts(
        values,
        np.ascontiguousarray(classes, np.int32),
        weights,
        rule,
        _tabled_terms(),
        np.empty((_ABOVE_TERMS + 1, n_classes)),
        precedes_cut,
    )
    targets, places = precedes_cut.nonzero()
    return targets, values[places] / 2 + values[places + 1] / 2


@lru_cache(maxsize=1)
def _tabled_terms() -> Floats:
    return np.array([0.0, *(count * math.log(count) for count in range(1, _TABLED))])


@uncounted
def _mark_cuts(
    values: Floats,
    classes: Ints,
    weights: Floats,
    rule: CutRule,
    table: Floats,
    sides: Floats,
    precedes_cut: Bools,
) -> None:
    """Cut the lowest unfinished interval until the rule refuses, then go on to the next."""
    work = 0
    for target in range(len(classes)):
        column, marks = _Column(values, classes[target], weights), precedes_cut[target]
        start = 0
        while start < len(values):
            stop = start + 1
            while stop < len(values) and not marks[stop - 1]:
                stop += 1
            work = paced(work + 8 * (stop - start + sides.shape[1]))
            last, n_gaps = _best_cut(column, start, stop, table, sides)
            n_choices = n_gaps if rule.among_values else stop - start - 1
            if last != _NO_CUT and _pays(n_choices, rule.least_share, table, sides):
                marks[last] = True
            else:
                start = stop


@subroutine
def _best_cut(
    column: _Column, start: int, stop: int, table: Floats, sides: Floats
) -> tuple[int, int]:
    """The last row below the first cut of least entropy, and the number of gaps that were tried."""
    values, classes, weights = column
    below, above, whole = sides[_BELOW], sides[_ABOVE], sides[_WHOLE]
    below_terms, above_terms = sides[_BELOW_TERMS], sides[_ABOVE_TERMS]
    sides[:] = 0.0
    for row in range(start, stop):
        whole[classes[row]] += weights[row]
    for label in range(len(whole)):
        above[label], above_terms[label] = whole[label], _x_ln_x(table, whole[label])
    total, terms, moved = whole.sum(), above_terms.sum(), 0.0
    best, least, n_gaps = _NO_CUT, _entropy(whole, table), 0
    for row in range(start, stop - 1):
        label, weight = classes[row], weights[row]
        below[label], above[label] = below[label] + weight, above[label] - weight
        before = below_terms[label] + above_terms[label]
        below_terms[label] = _x_ln_x(table, below[label])
        above_terms[label] = _x_ln_x(table, above[label])
        terms += below_terms[label] + above_terms[label] - before
        moved += weight
        if values[row] == values[row + 1]:
            continue
        n_gaps += 1
        estimate = _x_ln_x(table, moved) + _x_ln_x(table, total - moved) - terms
        if estimate > (least + _MOST_ROUNDING) * total * _LN_2:
            continue
        entropy = _entropy_within(below, above, table)
        if entropy < least:
            best, least = row, entropy
            for label in range(len(whole)):
                sides[_BEST_BELOW, label], sides[_BEST_ABOVE, label] = below[label], above[label]
    return best, n_gaps


@subroutine
def _pays(n_choices: int, least_share: float, table: Floats, sides: Floats) -> bool:
    """Whether the best cut saves more bits than it takes to describe."""
    whole, below, above = sides[_WHOLE], sides[_BEST_BELOW], sides[_BEST_ABOVE]
    total, before = whole.sum(), _entropy(whole, table)
    n_classes = _count_above(whole, least_share * total)
    class_bits = math.log2(3.0) * n_classes
    if n_classes <= _MOST_POWERS_OF_3:
        class_bits = math.log2(3.0**n_classes - 2)
    class_bits -= (
        n_classes * before
        - _count_above(above, least_share * total) * _entropy(above, table)
        - _count_above(below, least_share * total) * _entropy(below, table)
    )
    gain = before - _entropy_within(below, above, table)
    return gain > (math.log2(n_choices) + class_bits) / total


@subroutine
def _count_above(weights: Floats, least: float) -> int:
    count = 0
    for weight in weights:
        count += weight > least
    return count


@subroutine
def _entropy(weights: Floats, table: Floats) -> float:
    terms = total = 0.0
    for weight in weights:
        terms -= _x_ln_x(table, weight)
        total += weight
    return (terms + _x_ln_x(table, total)) / (total * _LN_2) if total >= _NO_WEIGHT else 0.0


@subroutine
def _entropy_within(below: Floats, above: Floats, table: Floats) -> float:
    terms = total = 0.0
    for side in (below, above):
        side_total = 0.0
        for weight in side:
            terms += _x_ln_x(table, weight)
            side_total += weight
        terms -= _x_ln_x(table, side_total)
        total += side_total
    return -terms / (total * _LN_2) if total >= _NO_WEIGHT else 0.0


@hot_subroutine
def _x_ln_x(table: Floats, x: float) -> float:
    if x <= 0:
        return 0.0
    return table[int(x)] if x < len(table) and int(x) == x else x * math.log(x)

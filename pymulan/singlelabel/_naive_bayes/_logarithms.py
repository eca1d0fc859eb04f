"""Sums of logarithms in place of the product, for many classes and many nominal columns.

A row then costs only the cells that differ from their column's first value. Where the sum might
not give the product's decisions, or its probabilities within 1e-8, the row is multiplied after all.
"""

import math

import numpy as np

from ..._util import (
    LANES,
    Bools,
    Floats,
    Ints,
    aligned_zeros,
    greater,
    greatest,
    load,
    paced,
    subroutine,
    uncounted,
)
from ...data import Features
from ._nominal import Slots, slots_of
from ._nominal_product import nominal_distributions, normalise
from ._panels import PANEL, add_panels, load_panel, store_panel, whole_panels
from ._product import BOOST, FLOOR

LEAST_COLUMNS_FOR_LOGARITHMS = 64
_LEAST_CLASSES = 16

_LOG_FLOOR, _LOG_BOOST, _LOG_TWO = math.log(FLOOR), math.log(BOOST), math.log(2)
# In the product, a class loses digits once it is 1e-233 of the best. It cannot make up for that
# unless the best one falls as far, and this is short of it.
_LOWEST_BEST = -500.0
# The number of a sum's terms times its size, up to which rounding stays under 4e-9.
_MOST_ROUNDING = 3e7
# Below this `exp` is slow, and a share is 0.
_LOWEST_LOG = -700.0
_LOWEST_SCORE = math.exp(_LOWEST_LOG + 1)
# Classes with few rows can tie, or have shares such as 4/5 and 1/5 that meet a threshold. Then
# last bits decide. Such scores are multiples of the best one over this number.
_DENOMINATOR = 64 * 9 * 5 * 7
_CLOSE = 1e-8


def suits_logarithms(n_columns: int, n_classes: int) -> bool:
    """With fewer, the product is as quick."""
    return n_columns >= LEAST_COLUMNS_FOR_LOGARITHMS and n_classes >= _LEAST_CLASSES


@np.errstate(divide="ignore")
def distributions_by_logarithms(
    features: Features, priors: Floats, probabilities: Floats
) -> Floats:
    """Rows x targets x classes."""
    slots, (n_targets, n_slots, n_classes) = slots_of(features), probabilities.shape
    width = whole_panels(n_classes)
    logs, scores = aligned_zeros(n_slots, width), aligned_zeros(len(features), width)
    distributions = np.empty((len(features), n_targets, n_classes))
    is_doubtful, highest = np.empty(len(features), dtype=bool), np.empty(len(features))
    for target in range(n_targets):
        np.log(probabilities[target], out=logs[:, :n_classes])
        bases = np.full(width, -np.inf)
        np.log(priors[target], out=bases[:n_classes])
        _relate_to_first_values(slots.bounds, logs, bases[:n_classes], np.zeros(n_classes))
        _add_cells(slots, logs, bases, scores)
        _bring_into_range(scores, highest)
        np.exp(scores, out=scores)
        _share_out(scores, target, distributions, is_doubtful)

        rounding = np.diff(slots.starts) * -(bases[:n_classes].min() + _LOWEST_BEST)
        is_safe = (highest > _LOWEST_BEST) & (rounding < _MOST_ROUNDING)
        rows, own = np.flatnonzero(is_doubtful | ~is_safe), slice(target, target + 1)
        if len(rows):
            doubted = slots_of(features.take(rows))
            exact = nominal_distributions(doubted, priors[own], probabilities[own])
            distributions[rows, own] = exact
    return distributions


@uncounted
def _relate_to_first_values(bounds: Ints, logs: Floats, bases: Floats, lost: Floats) -> None:
    """Add every column's first value to `bases`, and leave in `logs` what other cells change.

    The sum is Kahan's; `lost` is zeros.
    """
    for column in range(len(bounds) - 1):
        first = logs[bounds[column]]
        for k in range(len(bases)):
            first[k] = -max(first[k], _LOG_FLOOR)
            term = lost[k] - first[k]
            total = bases[k] + term
            lost[k], bases[k] = term - (total - bases[k]), total
        for slot in range(bounds[column] + 1, bounds[column + 1]):
            other = logs[slot]
            for k in range(len(bases)):
                other[k] = max(other[k], _LOG_FLOOR) + first[k]


@uncounted
def _add_cells(slots: Slots, logs: Floats, bases: Floats, scores: Floats) -> None:
    width, work = len(bases), 0
    for lane in range(0, width, PANEL):
        work = paced(work + len(slots.cells) + len(scores))
        for row in range(len(scores)):
            total = load_panel(bases, lane)
            for slot in slots.cells[slots.starts[row] : slots.starts[row + 1]]:
                total = add_panels(total, load_panel(logs, slot * width + lane))
            store_panel(scores, row * width + lane, total)


@uncounted
def _bring_into_range(scores: Floats, highest: Floats) -> None:
    """Note each row's highest logarithm, and move it to near 0.

    The score keeps the leading digits that it has in the product. They decide how a probability
    near 1 is rounded, and so whether one sure member in five reaches a threshold of 0.2.
    """
    for row in range(len(scores)):
        logs = scores[row]
        highest[row] = best = _greatest_of(logs)
        boosted = best + np.floor(-best / _LOG_BOOST) * _LOG_BOOST
        wanted = boosted - np.floor(boosted / _LOG_TWO) * _LOG_TWO
        for k in range(len(logs)):
            logs[k] = max(logs[k] - best + wanted, _LOWEST_LOG)


@uncounted
def _share_out(scores: Floats, target: int, distributions: Floats, is_doubtful: Bools) -> None:
    """Turn scores into probabilities, and mark the rows in which last bits may decide."""
    n_classes = distributions.shape[2]
    for row in range(len(scores)):
        own = scores[row]
        per_part, n_simple = _DENOMINATOR / _greatest_of(own), 0
        for k in range(len(own)):
            own[k] = own[k] if own[k] > _LOWEST_SCORE else 0.0
            parts = own[k] * per_part
            n_simple += (parts > 0.5) & (abs(parts - np.rint(parts)) < _CLOSE * _DENOMINATOR)
        is_doubtful[row] = n_simple > 1
        normalise(own[:n_classes], distributions[row, target])


@subroutine
def _greatest_of(line: Floats) -> float:
    lanes = load(line, 0)
    for lane in range(LANES, len(line), LANES):
        lanes = greater(lanes, load(line, lane))
    return greatest(lanes)

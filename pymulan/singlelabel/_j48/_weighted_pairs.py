"""The search for a cut between two classes with any weights, eight cuts at a time.

Chi-squared bounds a cut's information, which rules out most blocks of cuts. Rough logarithms find
the best of the others, and only those near it get exact ones.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._util import (
    LANES,
    ROUGH_LOG_ERROR,
    Floats,
    Ints,
    add,
    greater,
    greatest,
    hot_subroutine,
    load,
    spread,
    store,
    times,
)
from ._arithmetic import EPSILON, SLACK_PER_CLASS, ZERO, less, raised_bar, rough_x_log_x, x_log_x
from ._scoring import Classes
from ._sorted_lists import can_cut_between, row_of
from ._steps import NO_CUT

_LN_2 = math.log(2)


class Cuts(NamedTuple):
    """Scratch, by the entry that precedes a cut.

    Attributes
    ----------
    below, second : ndarray
        The weight below the cut, and the second class's part of it; 0 where no cut is allowed.
    rough : ndarray
        About its information.
    blocks : ndarray
        Where each block starts that the bound does not rule out.
    """

    below: Floats
    second: Floats
    rough: Floats
    blocks: Ints


def make_cuts(n_rows: int) -> Cuts:
    below, second, rough = np.empty((3, n_rows + LANES))
    return Cuts(below, second, rough, np.empty(n_rows // LANES + 1, np.int64))


@hot_subroutine
def lay_out_cuts(entries: Ints, least: float, known: float, classes: Classes, cuts: Cuts) -> int:
    """Weigh the cuts between known entries, and return how many are allowed."""
    n_cuts, below, second = ZERO, 0.0, 0.0
    for place in range(len(entries) - 1):
        row = row_of(entries[place])
        below += classes.weight_of[row]
        second += classes.weight_of[row] * classes.class_of[row]
        cuts.below[place], cuts.second[place] = below, second
    for place in range(len(entries) - 1):
        below, second = cuts.below[place], cuts.second[place]
        is_heavy = (below > least - EPSILON) & (known - below > least - EPSILON)
        is_cut = is_heavy & can_cut_between(entries[place], entries[np.uint64(place + 1)])
        cuts.below[place], cuts.second[place] = below if is_cut else 0.0, second if is_cut else 0.0
        n_cuts += is_cut
    store(cuts.below, max(len(entries) - 1, 0), spread(0.0))
    store(cuts.second, max(len(entries) - 1, 0), spread(0.0))
    return n_cuts


@hot_subroutine
def search_cuts(
    cuts: Cuts, size: int, bar: float, known: float, known_second: float, tolerance: float
) -> tuple[int, float, float]:
    """Of `size` cuts, the best one's place, the weight below it, and its information."""
    n_blocks = _find_blocks(cuts, size, bar - 2 * SLACK_PER_CLASS, known, known_second)
    best, best_below, best_information = NO_CUT, 0.0, 0.0
    if n_blocks == 0:
        return best, best_below, best_information
    whole = x_log_x(known) - x_log_x(known - known_second) - x_log_x(known_second)
    slack = 2 * (known * ROUGH_LOG_ERROR + SLACK_PER_CLASS)
    highest = _estimate(cuts, n_blocks, known, known_second, whole)
    bar = raised_bar(bar, highest - slack, n_blocks * LANES, tolerance)
    if highest + slack <= bar:
        return best, best_below, best_information
    for start in cuts.blocks[:n_blocks]:
        if greatest(load(cuts.rough, start)) + slack <= bar:
            continue
        for place in range(start, start + LANES):
            below, second = cuts.below[place], cuts.second[place]
            if cuts.rough[place] + slack > bar and below > 0:
                information = whole - _impurity(below, second)
                information -= _impurity(known - below, known_second - second)
                if information > bar:
                    best, best_below, best_information = place, below, information
                    bar = information + tolerance
    return best, best_below, best_information


@hot_subroutine
def _find_blocks(cuts: Cuts, size: int, bar: float, known: float, known_second: float) -> int:
    """List the blocks in which some cut's chi-squared, as bits, passes the bar."""
    share = known_second / known
    limit = spread(bar * _LN_2 * share * (1 - share) / known)
    n_blocks = ZERO
    for start in range(0, size, LANES):
        below = load(cuts.below, start)
        surplus = less(load(cuts.second, start), times(below, spread(share)))
        balance = times(below, less(spread(known), below))
        cuts.blocks[np.uint64(n_blocks)] = start
        n_blocks += greatest(less(times(surplus, surplus), times(limit, balance))) > 0
    return n_blocks


@hot_subroutine
def _estimate(cuts: Cuts, n_blocks: int, known: float, known_second: float, whole: float) -> float:
    """Fill in the rough information of the listed blocks, and return the highest."""
    highest = spread(0.0)
    for start in cuts.blocks[:n_blocks]:
        below, second = load(cuts.below, start), load(cuts.second, start)
        above = _rough_impurity(less(spread(known), below), less(spread(known_second), second))
        information = less(spread(whole), add(_rough_impurity(below, second), above))
        store(cuts.rough, start, information)
        highest = greater(information, highest)
    return greatest(highest)


@hot_subroutine
def _impurity(weight: float, second: float) -> float:
    return x_log_x(weight) - x_log_x(weight - second) - x_log_x(second)


@hot_subroutine
def _rough_impurity(weight: Any, second: Any) -> Any:
    of_classes = add(rough_x_log_x(less(weight, second)), rough_x_log_x(second))
    return less(rough_x_log_x(weight), of_classes)

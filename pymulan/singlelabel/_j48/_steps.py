"""The general search for a cut: any weights and classes, missing values, and zeros left out.

Rough logarithms, eight at a time, find the best cuts, and only those get exact ones.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._util import (
    LANES,
    ROUGH_LOG_ERROR,
    Array,
    Bools,
    Floats,
    Ints,
    Whole,
    add,
    hot_subroutine,
    load,
    spread,
    store,
)
from ._arithmetic import (
    EPSILON,
    SLACK_PER_CLASS,
    ZERO,
    less,
    raised_bar,
    rough_x_log_x,
    tabled_x_log_x,
)
from ._scoring import Classes, Summary
from ._sorted_lists import MISSING_RANK, can_cut_between, rank_of, row_of
from ._tree import Record

NO_CUT = -1

SIDES = np.dtype([(name, "f8") for name in ("known", "zeros", "below", "scored_below", "term")])


class Steps(NamedTuple):
    """Scratch, by step: a row, or one class of a column's zeros, as it moves across the cut.

    Attributes
    ----------
    below, own_below, own_above : ndarray
        The weight below the cut after the step, and that of the step's class on either side.
    own_terms, rough : ndarray
        Roughly, x log x of those last two together, and the information of the cut.
    """

    classes: Ints
    ranks: Ints
    precedes_cut: Bools
    below: Floats
    own_below: Floats
    own_above: Floats
    own_terms: Floats
    rough: Floats


def make_steps(n_rows: int, n_classes: int) -> Steps:
    size = n_rows + 2 * n_classes + LANES
    whole = np.empty(size, np.uint32), np.empty(size, np.int32)
    return Steps(*whole, np.empty(size, np.bool_), *np.zeros((5, size)))


@hot_subroutine
def weigh_known(
    entries: Ints, has_zeros: bool, node: Summary, classes: Classes, sides: Array
) -> tuple[int, float]:
    """Fill in each class's known weight and zeros. Returns the rows missing and the weight left."""
    for index, side in enumerate(sides):
        side["known"] = side["zeros"] = classes.weights[index]
    n_missing, known = 0, node.weight
    while n_missing < len(entries) and rank_of(entries[-1 - n_missing]) == MISSING_RANK:
        row = row_of(entries[-1 - n_missing])
        sides[classes.class_of[row]]["known"] -= classes.weight_of[row]
        known -= classes.weight_of[row]
        n_missing += 1
    if has_zeros:
        for entry in entries:
            row = row_of(entry)
            if row < len(classes.class_of):
                sides[classes.class_of[row]]["zeros"] -= classes.weight_of[row]
    return n_missing, known


@hot_subroutine
def lay_out_steps(
    entries: Ints,
    n_zeros: int,
    least: float,
    known: float,
    classes: Classes,
    sides: Array,
    steps: Steps,
) -> tuple[int, int]:
    """Write the steps for the known entries. Returns the numbers of steps and of allowed cuts."""
    for side in sides:
        side["below"] = 0.0
    n_steps = n_cuts = previous = ZERO
    below = 0.0
    for entry in entries:
        row = row_of(entry)
        stands_for_zeros = row == len(classes.class_of)
        if stands_for_zeros and n_zeros == 0:
            continue
        if n_steps:
            is_heavy = min(below, known - below) > least - EPSILON
            is_cut = is_heavy & can_cut_between(previous, entry)
            steps.precedes_cut[np.uint64(n_steps - 1)] = is_cut
            n_cuts += is_cut
        previous = entry
        if stands_for_zeros:
            for index in range(len(sides)):
                weight = max(sides[index]["zeros"], 0.0)
                below += weight
                _write_step(steps, n_steps, entry, np.uint32(index), weight, below, sides)
                n_steps += 1
        else:
            weight = classes.weight_of[row]
            below += weight
            _write_step(steps, n_steps, entry, classes.class_of[row], weight, below, sides)
            n_steps += 1
    return n_steps, n_cuts


@hot_subroutine
def _write_step(
    steps: Steps, place: int, entry: int, index: Whole, weight: float, below: float, sides: Array
) -> None:
    step, side = np.uint64(place), sides[index]
    own_below = side["below"] = side["below"] + weight
    steps.classes[step], steps.ranks[step], steps.precedes_cut[step] = index, rank_of(entry), False
    steps.below[step], steps.own_below[step] = below, own_below
    steps.own_above[step] = side["known"] - own_below


@hot_subroutine
def search_steps(
    steps: Steps, size: int, sides: Array, bar: float, known: float, weight: float, x_log_x: Floats
) -> tuple[int, float, float]:
    """The last step below the best cut, the weight below it, and its information."""
    best, best_below, best_information = NO_CUT, 0.0, 0.0
    slack, tolerance = 4 * known * ROUGH_LOG_ERROR + len(sides) * SLACK_PER_CLASS, EPSILON * weight
    highest = _estimate(steps, size, sides, known)
    if highest + slack <= bar:
        return best, best_below, best_information
    bar, n_near = raised_bar(bar, highest - slack, size, tolerance), 0
    for place in range(size):
        n_near += steps.rough[place] + slack > bar
    bar = raised_bar(bar, highest - slack, n_near, tolerance)

    for side in sides:
        side["below"] = side["scored_below"] = 0.0
        side["term"] = tabled_x_log_x(x_log_x, side["known"])
    whole, class_terms, n_scored = tabled_x_log_x(x_log_x, known), 0.0, 0
    for place in range(size):
        sides[steps.classes[place]]["below"] = steps.own_below[place]
        if steps.rough[place] + slack <= bar or not steps.precedes_cut[place]:
            continue
        if place - n_scored < len(sides):
            for index in steps.classes[n_scored : place + 1]:
                class_terms += _rescore(sides[index], x_log_x)
        else:
            for side in sides:
                class_terms += _rescore(side, x_log_x)
        n_scored, below = place + 1, steps.below[place]
        information = whole + class_terms
        information -= tabled_x_log_x(x_log_x, below) + tabled_x_log_x(x_log_x, known - below)
        if information > bar:
            best, best_below, best_information = place, below, information
            bar = information + tolerance
    return best, best_below, best_information


@hot_subroutine
def _estimate(steps: Steps, size: int, sides: Array, known: float) -> float:
    """Fill in the rough information after each step, and return the highest of an allowed cut."""
    # After the steps comes each class as it starts, with nothing below.
    for index, side in enumerate(sides):
        extra = np.uint64(size + index)
        steps.below[extra], steps.own_below[extra], steps.own_above[extra] = 0.0, 0.0, side["known"]
    for start in range(0, size + len(sides), LANES):
        own_below, own_above = load(steps.own_below, start), load(steps.own_above, start)
        store(steps.own_terms, start, _both(own_below, own_above))
        below = load(steps.below, start)
        store(steps.rough, start, _both(below, less(spread(known), below)))
    for index, side in enumerate(sides):
        side["term"] = steps.own_terms[np.uint64(size + index)]

    terms, highest = steps.rough[size], 0.0
    for place in range(size):
        side = sides[steps.classes[place]]
        terms += steps.own_terms[place] - side["term"]
        side["term"] = steps.own_terms[place]
        rough = steps.rough[place] = terms - steps.rough[place]
        allowed = rough * steps.precedes_cut[place]
        highest = allowed if allowed > highest else highest
    return highest


@hot_subroutine
def _both(one: Any, other: Any) -> Any:
    return add(rough_x_log_x(one), rough_x_log_x(other))


@hot_subroutine
def _rescore(side: Record, x_log_x: Floats) -> float:
    """Bring a class's term up to date, and return the change."""
    if side["below"] == side["scored_below"]:
        return 0.0
    before, above = side["term"], side["known"] - side["below"]
    side["term"] = tabled_x_log_x(x_log_x, side["below"]) + tabled_x_log_x(x_log_x, above)
    side["scored_below"] = side["below"]
    return side["term"] - before

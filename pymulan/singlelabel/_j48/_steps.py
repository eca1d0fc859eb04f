"""The general search for a cut: any weights, missing values, and zeros that are left out."""

import math

import numpy as np

from ..._util import Array, Floats, Ints, Whole, hot_subroutine, subroutine
from ._arithmetic import EPSILON, SLACK_PER_CLASS, ZERO, tabled_x_log_x
from ._scoring import Classes, Summary
from ._sorted_lists import MISSING_RANK, can_cut_between, rank_of, row_of
from ._tree import Record

_BITS_PER_NAT = 1 / math.log(2)
NO_CUT = -1

# A row, or one class of a column's zeros, as the general search moves it across the cut.
STEP = np.dtype(
    [("weight", "f8"), ("class", "u4"), ("rank", "i4"), ("precedes_cut", "?")], align=True
)
SIDES = np.dtype([(name, "f8") for name in ("known", "zeros", "below", "scored_below", "term")])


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


@subroutine
def lay_out_steps(
    entries: Ints,
    n_zeros: int,
    least: float,
    known: float,
    classes: Classes,
    sides: Array,
    steps: Array,
) -> tuple[int, int]:
    """Write the steps for the known entries. Returns the numbers of steps and of allowed cuts."""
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
            steps[np.uint64(n_steps - 1)]["precedes_cut"] = is_cut
            n_cuts += is_cut
        previous = entry
        if stands_for_zeros:
            for index, side in enumerate(sides):
                below += _write_step(
                    steps[n_steps], entry, np.uint32(index), max(side["zeros"], 0.0)
                )
                n_steps += 1
        else:
            step = steps[np.uint64(n_steps)]
            below += _write_step(step, entry, classes.class_of[row], classes.weight_of[row])
            n_steps += 1
    return n_steps, n_cuts


@hot_subroutine
def _write_step(step: Record, entry: int, index: Whole, weight: float) -> float:
    step["rank"], step["class"], step["weight"] = rank_of(entry), index, weight
    step["precedes_cut"] = False
    return weight


@subroutine
def search_steps(
    steps: Array, sides: Array, bar: float, known: float, weight: float, x_log_x: Floats
) -> tuple[int, float, float]:
    """The last step below the best cut, the weight below it, and its information.

    Information is convex in the class weights below the cut, so a step adds at most its weight
    times the slope where it ends. That slope is the logarithm of a ratio r, at most r - 1.
    """
    class_terms = 0.0
    for side in sides:
        side["below"] = side["scored_below"] = 0.0
        side["term"] = tabled_x_log_x(x_log_x, side["known"])
    whole = tabled_x_log_x(x_log_x, known)
    slack = SLACK_PER_CLASS * len(sides)
    best, best_below, best_information = NO_CUT, 0.0, 0.0
    below, bound, n_scored = 0.0, slack, 0
    for place, step in enumerate(steps):
        side = sides[step["class"]]
        side["below"] += step["weight"]
        below += step["weight"]
        ratio = side["below"] * (known - below) / (below * max(side["known"] - side["below"], 0.0))
        bound += step["weight"] * _BITS_PER_NAT * (ratio - 1)
        if bound <= bar or not step["precedes_cut"]:
            continue
        for unscored in range(n_scored, place + 1):
            class_terms += _rescore(sides[steps[unscored]["class"]], x_log_x)
        n_scored = place + 1
        information = whole + class_terms
        information -= tabled_x_log_x(x_log_x, below) + tabled_x_log_x(x_log_x, known - below)
        bound = information + slack
        if information > bar:
            best, best_below, best_information = place, below, information
            bar = information + EPSILON * weight
    return best, best_below, best_information


@hot_subroutine
def _rescore(side: Record, x_log_x: Floats) -> float:
    """Bring a class's term up to date, and return the change."""
    if side["below"] == side["scored_below"]:
        return 0.0
    before, above = side["term"], side["known"] - side["below"]
    side["term"] = tabled_x_log_x(x_log_x, side["below"]) + tabled_x_log_x(x_log_x, above)
    side["scored_below"] = side["below"]
    return side["term"] - before

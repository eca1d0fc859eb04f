"""Finding the best cut of each sorted column.

Going upwards, a cut replaces the best so far only if it is better by Weka's tolerance, so each
search keeps a *bar* that the next cut must pass. Unit weights and complete lists have searches of
their own, by table look-ups; the others take exact logarithms only where rough ones pass the bar.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Array, Bools, Floats, Ints, hot_subroutine, subroutine
from ._arithmetic import EPSILON, ZERO, raised_bar, tabled_x_log_x
from ._scoring import Classes, Rules, Summary, least_side_weight
from ._sorted_lists import MISSING_RANK, can_cut_between, rank_of, read_header, row_of
from ._steps import NO_CUT, SIDES, Steps, lay_out_steps, make_steps, search_steps, weigh_known
from ._tree import Record
from ._weighted_pairs import Cuts, lay_out_cuts, make_cuts, search_cuts

_BLOCK = 8


class Sweep(NamedTuple):
    """Scratch for the searches: `cursors` and `sides` by class, the others by step."""

    cursors: Ints
    increments: Floats
    sides: Array
    steps: Steps
    cuts: Cuts


def make_sweep(n_rows: int, n_classes: int) -> Sweep:
    return Sweep(
        np.empty(n_classes, np.uint32),
        np.empty(n_rows + n_classes),
        np.empty(n_classes, SIDES),
        make_steps(n_rows, n_classes),
        make_cuts(n_rows),
    )


@subroutine
def score_unit_lists(
    lists: Ints,
    is_mostly_zero: Bools,
    sweep: Sweep,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidates: Array,
) -> tuple[int, bool]:
    """Write the usable columns among the complete lists of unit weights to `candidates`.

    Returns their number, and whether there are other lists.
    """
    if not node.is_unit:
        return 0, True
    for place in range(node.n_rows + node.n_classes - 1):
        sweep.increments[place] = classes.terms[place + 1] - classes.terms[place]
    least = least_side_weight(rules, node.weight, node.n_rows)
    margin = max(math.ceil(min(least, node.n_rows) - EPSILON), 1)
    place, n_candidates, has_others = 0, 0, False
    while place < len(lists):
        column, length = read_header(lists[place])
        entries = lists[place + 1 : place + 1 + length]
        place += 1 + length
        if _is_complete(entries, is_mostly_zero[column]):
            candidate = candidates[n_candidates]
            candidate["column"] = column
            n_candidates += _score_unit(
                entries, margin, sweep, node, classes, rules, x_log_x, candidate
            )
        else:
            has_others = True
    return n_candidates, has_others


@subroutine
def score_other_lists(
    lists: Ints,
    is_mostly_zero: Bools,
    sweep: Sweep,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidates: Array,
) -> int:
    """The same for those other lists. In one loop, the two searches would slow each other."""
    place = n_candidates = 0
    while place < len(lists):
        column, length = read_header(lists[place])
        entries, has_zeros = lists[place + 1 : place + 1 + length], is_mostly_zero[column]
        place += 1 + length
        if not (node.is_unit and _is_complete(entries, has_zeros)):
            candidate = candidates[n_candidates]
            candidate["column"] = column
            n_candidates += _score_general(
                entries, has_zeros, sweep, node, classes, rules, x_log_x, candidate
            )
    return n_candidates


@hot_subroutine
def _is_complete(entries: Ints, has_zeros: bool) -> bool:
    return not has_zeros and rank_of(entries[-1]) != MISSING_RANK


@hot_subroutine
def _penalty_and_bar(
    n_cuts: int, weight: float, rules: Rules, x_log_x: Floats
) -> tuple[float, float]:
    """The MDL correction, and the bar to start from.

    A column is usable only if some cut reaches the correction.
    """
    penalty = x_log_x[n_cuts] / n_cuts if rules.mdl_correction else 0.0
    tolerance = EPSILON * weight
    return penalty, raised_bar(tolerance, penalty, n_cuts, tolerance)


@hot_subroutine
def _score_unit(
    entries: Ints,
    margin: int,
    sweep: Sweep,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidate: Record,
) -> bool:
    """Score a complete list of unit weights, leaving at least `margin` rows on either side."""
    n_cuts = ZERO
    for above in range(np.uint64(margin), np.uint64(len(entries) - margin + 1)):
        n_cuts += can_cut_between(entries[above - np.uint64(1)], entries[above])
    if n_cuts == 0:
        return False
    penalty, bar = _penalty_and_bar(n_cuts, node.weight, rules, x_log_x)
    if node.n_classes == 2:
        n_below, information = _search_two_classes(entries, margin, bar, classes)
    else:
        n_below, information = _search_classes(entries, margin, bar, node.n_classes, classes, sweep)
    if n_below == NO_CUT:
        return False
    candidate["information"] = information - penalty
    candidate["split_information"] = classes.split_terms[n_below]
    candidate["rank_below"] = rank_of(entries[n_below - 1])
    candidate["rank_above"] = rank_of(entries[n_below])
    return information - penalty >= EPSILON * node.weight


@hot_subroutine
def _search_two_classes(
    entries: Ints, margin: int, bar: float, classes: Classes
) -> tuple[int, float]:
    """The rows below the best cut, and its information.

    Information is convex in the two counts below the cut. So within a block of rows it is at
    most what it is at the corners: with neither class moved across, one of them, or both.
    """
    class_of, end = classes.class_of, len(entries) - margin
    best, best_information = NO_CUT, 0.0
    n_first = n_second = ZERO
    at_start = 0.0
    for start in range(0, end, _BLOCK):
        if start + _BLOCK <= end:
            next_second = n_second
            for offset in range(_BLOCK):
                next_second += class_of[row_of(entries[np.uint64(start + offset)])]
            next_first = start + _BLOCK - next_second
            at_end = _information(classes, next_first, next_second)
            bound = max(
                max(at_start, _information(classes, next_first, n_second)),
                max(at_end, _information(classes, n_first, next_second)),
            )
            at_start = at_end
            if bound <= bar:
                n_first, n_second = next_first, next_second
                continue
        for n_below in range(start + 1, min(start + _BLOCK, end) + 1):
            entry = entries[np.uint64(n_below - 1)]
            n_second += class_of[row_of(entry)]
            n_first = n_below - n_second
            information = _information(classes, n_first, n_second)
            if information > bar and n_below >= margin and can_cut_between(entry, entries[n_below]):
                best, best_information = n_below, information
                bar = information + EPSILON * len(entries)
    return best, best_information


@hot_subroutine
def _information(classes: Classes, n_first: int, n_second: int) -> float:
    """Of the cut with so many rows of each of two classes below it."""
    return (
        classes.split_terms[np.uint64(n_first + n_second)]
        + classes.terms[np.uint64(n_first)]
        + classes.terms[np.uint64(classes.starts[1] + n_second)]
    )


@hot_subroutine
def _search_classes(
    entries: Ints, margin: int, bar: float, n_classes: int, classes: Classes, sweep: Sweep
) -> tuple[int, float]:
    class_of, split_terms = classes.class_of, classes.split_terms
    cursors, increments = sweep.cursors, sweep.increments
    for index in range(n_classes):
        cursors[index] = classes.starts[index]
    best, best_information = NO_CUT, 0.0
    class_terms = 0.0
    for place in range(len(entries) - margin):
        index = class_of[row_of(entries[place])]
        class_terms += increments[cursors[index]]
        cursors[index] += 1
        information = split_terms[place + 1] + class_terms
        if (
            information > bar
            and place + 1 >= margin
            and can_cut_between(entries[place], entries[place + 1])
        ):
            best, best_information = place + 1, information
            bar = information + EPSILON * len(entries)
    return best, best_information


@hot_subroutine
def _score_general(
    entries: Ints,
    has_zeros: bool,
    sweep: Sweep,
    node: Summary,
    classes: Classes,
    rules: Rules,
    x_log_x: Floats,
    candidate: Record,
) -> bool:
    """Score a list with any weights, missing values, or an entry that stands for zeros."""
    sides, steps = sweep.sides[: node.n_classes], sweep.steps
    n_missing, known = weigh_known(entries, has_zeros, node, classes, sides)
    least = least_side_weight(rules, known, node.n_rows - n_missing)
    n_zeros, entries = node.n_rows - len(entries) + has_zeros, entries[: len(entries) - n_missing]
    is_pair = node.n_classes == 2 and not has_zeros
    if is_pair:
        n_steps, n_cuts = len(entries) - 1, lay_out_cuts(entries, least, known, classes, sweep.cuts)
    else:
        n_steps, n_cuts = lay_out_steps(entries, n_zeros, least, known, classes, sides, steps)
    if n_cuts == 0:
        return False
    penalty, bar = _penalty_and_bar(n_cuts, node.weight, rules, x_log_x)
    bar = max(bar, EPSILON * node.weight / known)
    if is_pair:
        last, below, information = search_cuts(
            sweep.cuts, n_steps, bar, known, sides[1]["known"], EPSILON * node.weight
        )
    else:
        last, below, information = search_steps(
            steps, n_steps, sides, bar, known, node.weight, x_log_x
        )
    if last == NO_CUT:
        return False
    candidate["information"] = information - penalty
    candidate["split_information"] = (
        tabled_x_log_x(x_log_x, node.weight)
        - tabled_x_log_x(x_log_x, node.weight - known)
        - tabled_x_log_x(x_log_x, below)
        - tabled_x_log_x(x_log_x, known - below)
    )
    candidate["rank_below"] = rank_of(entries[last]) if is_pair else steps.ranks[last]
    candidate["rank_above"] = rank_of(entries[last + 1]) if is_pair else steps.ranks[last + 1]
    return information - penalty >= EPSILON * node.weight

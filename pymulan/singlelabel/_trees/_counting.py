"""Short cuts for classes with whole weights and no missing values.

There every sum is exact in any order. So rows may be lumped together, and cuts may be sifted by a
quick estimate, without changing a bit of the tree. Two classes have loops of their own, which are
much faster because their sums stay in a register.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, Whole, hot_subroutine, inlined
from ._columns import Lists
from ._sums import LN_2, Target

# A generous bound on the relative error that one step adds to an estimate.
_ROUNDING = 1e-15
MOST_COUNT = (1 << 32) - 1
_HALF, _LOW_HALF = np.uint64(32), np.uint64(MOST_COUNT)


class Counts(NamedTuple):
    """The whole weights of the node at hand.

    Attributes
    ----------
    by_row : ndarray
        Each row's weight in the low half, and again in the high half if its class is 1. Rows
        outside the node have 0. After the real rows come two *stand-ins* for each class, which take
        the place of rows that are alike.
    terms, term_starts : ndarray
        `terms[term_starts[c] + k]` is what class c adds to a gain if k of its weight lies below the
        cut. After the last class come the terms of the node's whole weight, which are subtracted.
    passed, lumped : ndarray
        Scratch.
    """

    by_row: Ints
    by_class: Ints
    terms: Floats
    term_starts: Ints
    passed: Ints
    lumped: Ints


def stand_in_labels(n_classes: int) -> Ints:
    return np.tile(np.arange(n_classes), 2)


def make_counts(n_places: int, n_classes: int, most_count: int) -> Counts:
    return Counts(
        by_row=np.zeros(n_places, np.uint64),
        by_class=np.empty(n_classes, np.uint64),
        terms=np.empty(2 * most_count + n_classes + 1),
        term_starts=np.zeros(n_classes + 2, np.uint64),
        passed=np.empty(n_classes, np.uint64),
        lumped=np.empty(n_places, np.uint32),
    )


@hot_subroutine
def enter_node(rows: Ints, sums: Floats, target: Target, counts: Counts) -> None:
    for row in rows:
        counts.by_row[row] = _packed(np.uint64(np.int64(target.weights[row])), target.labels[row])
    for label in range(target.n_classes):
        counts.by_class[label] = np.int64(sums[label])
    counts.term_starts[-1] = 0  # They are made when a numeric column first needs them.


@hot_subroutine
def leave_node(rows: Ints, counts: Counts) -> None:
    for row in rows:
        counts.by_row[row] = 0


@hot_subroutine
def _packed(count: Whole, label: Whole) -> Whole:
    return count | (count * np.uint64(label == 1)) << _HALF


@hot_subroutine
def count_classes(rows: Ints, labels: Ints, counts: Counts) -> bool:
    """Put the class weights of those `rows` that are in the node in `passed`. False if none is."""
    total = np.uint64(0)
    for row in rows:
        total += counts.by_row[row]
    if len(counts.passed) == 2:
        counts.passed[0], counts.passed[1] = (total & _LOW_HALF) - (total >> _HALF), total >> _HALF
    else:
        counts.passed[:] = 0
        for row in rows:
            counts.passed[labels[row]] += counts.by_row[row] & _LOW_HALF
    return total != 0


@inlined
def lump_rows(lists: Lists, column: int, target: Target, counts: Counts, cells: Floats) -> Ints:
    """Fewer rows that give a listed column the same gain, with their values put in `cells`.

    There are none if the node's rows all have the usual value.
    """
    entries = slice(lists.starts[column], lists.starts[column + 1])
    rows, values, size = lists.rows[entries], lists.values[entries], np.uint64(0)
    if count_classes(rows, target.labels, counts):
        first, n_classes = len(cells) - 2 * target.n_classes, target.n_classes
        if lists.is_binary[column]:
            size = _add_stand_ins(first + n_classes, values[0], size, target, counts, cells)
        else:
            size = _pick_members(rows, values, counts, cells)
        for label in range(n_classes):
            counts.passed[label] = counts.by_class[label] - counts.passed[label]
        size = _add_stand_ins(first, lists.usual[column], size, target, counts, cells)
    return counts.lumped[:size]


@hot_subroutine
def _pick_members(rows: Ints, values: Floats, counts: Counts, cells: Floats) -> Whole:
    size = np.uint64(0)
    for entry, row in enumerate(rows):
        counts.lumped[size], cells[row] = row, values[entry]
        size += np.uint64(counts.by_row[row] != 0)
    return size


@hot_subroutine
def _add_stand_ins(
    first: int, value: float, size: Whole, target: Target, counts: Counts, cells: Floats
) -> Whole:
    """Append rows with this value and the class weights in `passed`. Returns the new size."""
    for label in range(target.n_classes):
        row, count = np.uint64(first + label), counts.passed[label]
        counts.by_row[row], target.weights[row] = _packed(count, label), np.int64(count)
        counts.lumped[size], cells[row] = row, value
        size += np.uint64(count != 0)
    return size


@hot_subroutine
def estimate_cuts(
    rows: Ints, cells: Floats, target: Target, counts: Counts, to_beat: float, estimates: Floats
) -> float:
    """Estimate the gain, in nats times weight, of a cut before each of the sorted rows.

    Some that would part equal cells may remain, since reading all the cells is seldom needed.
    Returns the least estimate that may be the best cut's, or infinity if none may equal `to_beat`.
    """
    starts = counts.term_starts
    if not starts[-1]:
        _make_terms(target.x_ln_x, counts)
    if target.n_classes == 2:
        best = _estimate_two(rows, counts, estimates)
    else:
        best = _estimate_many(rows, target.labels, counts, estimates)
    weight = np.int64(starts[-1] - starts[-2]) - 1
    margin = _ROUNDING * (len(rows) + target.n_classes + 16) * target.x_ln_x[weight]
    needed = to_beat * weight * LN_2 - margin
    if best >= needed and not _is_real(best, rows, cells, estimates):
        best = _rule_out_ties(rows, cells, estimates)
    return best - margin if best >= needed else np.inf


@hot_subroutine
def _make_terms(x_ln_x: Floats, counts: Counts) -> None:
    start = total = 0
    for label in range(len(counts.by_class) + 1):
        weight: Whole = np.int64(counts.by_class[label]) if label < len(counts.by_class) else total
        terms, known = counts.terms[start:], x_ln_x[: weight + 1]
        for below in range(len(known)):
            terms[below] = known[below] + known[np.uint64(weight - below)] - known[weight]
        start, total = start + weight + 1, total + weight
        counts.term_starts[label + 1] = start


@hot_subroutine
def _estimate_two(rows: Ints, counts: Counts, estimates: Floats) -> float:
    starts, best, below = counts.term_starts, -np.inf, np.uint64(0)
    firsts, seconds, wholes = counts.terms, counts.terms[starts[1] :], counts.terms[starts[2] :]
    for place in range(len(rows)):
        whole, second = below & _LOW_HALF, below >> _HALF
        estimate = estimates[place] = firsts[whole - second] + seconds[second] - wholes[whole]
        best = estimate if estimate > best else best
        below += counts.by_row[rows[place]]
    return best


@hot_subroutine
def _estimate_many(rows: Ints, labels: Ints, counts: Counts, estimates: Floats) -> float:
    """Passing a row changes only the term of its class, however many classes there are."""
    terms, places = counts.terms, counts.passed
    for label in range(len(places)):
        places[label] = counts.term_starts[label]
    of_classes, whole, best = 0.0, counts.term_starts[-2], -np.inf
    for place, row in enumerate(rows):
        estimate = estimates[place] = of_classes - terms[whole]
        best = estimate if estimate > best else best
        count, before = counts.by_row[row] & _LOW_HALF, places[labels[row]]
        of_classes += terms[before + count] - terms[before]
        places[labels[row]], whole = before + count, whole + count
    return best


@hot_subroutine
def _is_real(best: float, rows: Ints, cells: Floats, estimates: Floats) -> bool:
    """Whether the first cut with this estimate lies between different cells."""
    for place in range(1, len(rows)):
        if estimates[place] == best:
            return cells[rows[place]] > cells[rows[place - 1]]
    return False


@hot_subroutine
def _rule_out_ties(rows: Ints, cells: Floats, estimates: Floats) -> float:
    """No cut falls between equal cells. Returns the best estimate that remains."""
    best, previous = -np.inf, np.inf
    for place in range(len(rows)):
        cell = cells[rows[place]]
        estimate = estimates[place] = estimates[place] + (0.0 if cell > previous else -np.inf)
        best, previous = estimate if estimate > best else best, cell
    return best

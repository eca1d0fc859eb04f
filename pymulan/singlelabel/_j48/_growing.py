"""Growing a tree, depth first."""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Bools, Floats, Ints, paced, subroutine, uncounted
from ._arithmetic import EPSILON, exceeds
from ._cells import Cells, cell
from ._columns import Columns
from ._counted_scores import (
    Counts,
    count_afresh,
    count_child,
    make_counts,
    score_binary,
    score_multiway,
)
from ._node_lists import enqueue, list_root, share_lists
from ._scoring import CANDIDATE, Classes, Rules, make_classes, summarise
from ._sorted_lists import row_of
from ._sorted_scores import Sweep, make_sweep, score_other_lists, score_unit_lists
from ._tree import NODES, Record, Tree, make_new_leaf, pass_down

_AVERAGE_GAIN_SLACK = 1e-3
_NONE = -1


class Growth(NamedTuple):
    """Scratch for growing.

    Attributes
    ----------
    lists : ndarray
        A stack of the sorted lists of nodes.
    fates : ndarray
        By row, where its entries go; the last is for the entries that stand for zeros.
    ratios, places
        By column, the gain ratio (0 between uses) and the place in `candidates`.
    """

    classes: Classes
    counts: Counts
    sweep: Sweep
    lists: Ints
    fates: Ints
    candidates: Array
    ratios: Floats
    places: Ints


def make_growth(columns: Columns, n_rows: int, n_classes: int, n_entries: int) -> Growth:
    n_columns = len(columns.is_averaged)
    return Growth(
        make_classes(n_rows, n_classes),
        make_counts(columns.counted, n_rows, n_classes),
        make_sweep(n_rows, n_classes),
        np.empty(n_entries, np.int64),
        np.empty(n_rows + 1, np.uint8),
        np.empty(n_columns, CANDIDATE),
        np.zeros(n_columns),
        np.empty(n_columns, np.int64),
    )


@uncounted
def grow(tree: Tree, cells: Cells, columns: Columns, rules: Rules, growth: Growth) -> int:
    """Grow from the planted root. Returns the number of nodes, or 0 if out of room.

    The heaviest child that may split, the *heir*, takes over its parent's lists and counts, and
    is visited next. C4.5's trees are lopsided, so that saves most of the copying and counting.
    """
    if not _may_split(tree.nodes[0], tree.notes[0], rules):
        return 1
    list_root(tree, columns.lists, growth.fates, growth.lists)
    tree.pending[0] = 0
    n_nodes, n_pending, counted_node = 1, 1, _NONE
    cells_per_row = 1 + len(cells.rows.values) // len(tree.branches)
    while n_pending:
        n_pending -= 1
        index = tree.pending[n_pending]
        node = tree.nodes[index]
        members = tree.members[node["start"] : node["stop"]]
        tree.work[0] = paced(tree.work[0] + 2 * (len(members) * cells_per_row + cells.rows.width))
        if index != counted_node and columns.counted.n_bins:
            count_afresh(columns.counted, growth.counts, members)
        winner = _find_test(node, tree.notes[index], members, columns, rules, growth)
        if winner == _NONE:
            continue

        _set_test(node, growth.candidates[winner], cells, columns, rules)
        node["first_child"] = n_nodes
        n_nodes += node["n_branches"]
        if n_nodes > len(tree.nodes):
            tree.is_short[NODES] = True
            return 0
        if not pass_down(tree, cells, index):
            return 0

        n_waiting = _queue_children(tree, node, rules, tree.pending[n_pending:])
        if n_waiting == 0:
            continue
        waiting = tree.pending[n_pending : n_pending + n_waiting]
        n_pending += n_waiting
        if not share_lists(tree, index, waiting, growth.fates, growth.lists):
            return 0
        heir = tree.nodes[waiting[-1]]
        if columns.counted.n_bins and 2 * (heir["stop"] - heir["start"]) > len(members):
            inherited = tree.members[heir["start"] : heir["stop"]]
            count_child(columns.counted, growth.counts, members, inherited)
            counted_node = waiting[-1]
    return n_nodes


@subroutine
def _may_split(node: Record, notes: Record, rules: Rules) -> bool:
    return not exceeds(2 * rules.min_weight, node["weight"]) and notes["errors"] >= EPSILON


@subroutine
def _find_test(
    node: Record, notes: Record, members: Array, columns: Columns, rules: Rules, growth: Growth
) -> int:
    """Score every column, and return the winner's place among the candidates."""
    classes, candidates, x_log_x = growth.classes, growth.candidates, columns.x_log_x
    summary = summarise(members, node["weight"], x_log_x, classes)
    lists = growth.lists[notes["lists_start"] : notes["lists_stop"]]
    has_zeros, sweep = columns.is_mostly_zero, growth.sweep
    size, has_others = score_unit_lists(
        lists, has_zeros, sweep, summary, classes, rules, x_log_x, candidates
    )
    if has_others:
        size += score_other_lists(
            lists, has_zeros, sweep, summary, classes, rules, x_log_x, candidates[size:]
        )
    size += score_binary(
        columns.counted, growth.counts, summary, classes, rules, x_log_x, candidates[size:]
    )
    size += score_multiway(
        columns.counted, growth.counts, summary, classes, rules, x_log_x, candidates[size:]
    )
    return _choose(
        candidates[:size], node["weight"], columns.is_averaged, growth.ratios, growth.places
    )


@subroutine
def _choose(
    candidates: Array, weight: float, is_averaged: Bools, ratios: Floats, places: Ints
) -> int:
    """The best gain ratio among gains of about the average or more; near-ties go to the first."""
    total, n_averaged = 0.0, 0
    for candidate in candidates:
        if is_averaged[candidate["column"]]:
            total += candidate["information"]
            n_averaged += 1
    if n_averaged == 0:
        return _NONE
    least = total / n_averaged - _AVERAGE_GAIN_SLACK * weight
    for place, candidate in enumerate(candidates):
        competes = (candidate["information"] >= least) & (candidate["split_information"] >= EPSILON)
        ratio = candidate["information"] / candidate["split_information"]
        ratios[candidate["column"]] = ratio if competes else 0.0
        places[candidate["column"]] = place
    winner, best = _NONE, 0.0
    for column in range(len(ratios)):
        if exceeds(ratios[column], best):
            winner, best = places[column], ratios[column]
    ratios[:] = 0.0
    return winner


@subroutine
def _set_test(node: Record, winner: Record, cells: Cells, columns: Columns, rules: Rules) -> None:
    column = node["column"] = winner["column"]
    n_values = columns.counted.n_values[column]
    node["n_branches"] = 2
    if n_values and rules.binary_splits:
        node["threshold"] = winner["value"]
    elif n_values:
        node["n_branches"], node["threshold"] = n_values, np.nan
    elif columns.header_places[column] < 0:
        other = columns.other_values[column]
        node["threshold"] = min(other, 0.0) if rules.actual_thresholds else other / 2
    else:
        entries = columns.lists[columns.header_places[column] + 1 :]
        node["threshold"] = _threshold(winner, cells, entries, rules.actual_thresholds)


@subroutine
def _threshold(winner: Record, cells: Cells, entries: Ints, is_actual: bool) -> float:
    """The middle of the cut, or the largest value in the whole column that is not above it."""
    column, low, high = winner["column"], winner["rank_below"], winner["rank_above"]
    below, above = _value(cells, entries[low], column), _value(cells, entries[high], column)
    middle = below / 2 + above / 2
    if not middle < above:
        middle = below
    if not is_actual:
        return middle
    while high - low > 1:
        probe = (low + high) // 2
        if _value(cells, entries[probe], column) <= middle:
            low = probe
        else:
            high = probe
    return _value(cells, entries[low], column) + 0.0  # never -0.0


@subroutine
def _value(cells: Cells, entry: int, column: int) -> float:
    row = row_of(entry)
    stands_for_zeros = row == len(cells.rows.starts) - 1
    return 0.0 if stands_for_zeros else cell(cells, row, column)


@subroutine
def _queue_children(tree: Tree, node: Record, rules: Rules, queue: Ints) -> int:
    """Make the children leaves; write those that may split, the heir last, and count them."""
    size = 0
    for child in range(node["first_child"], node["first_child"] + node["n_branches"]):
        make_new_leaf(tree.nodes[child], tree.notes[child])
        if _may_split(tree.nodes[child], tree.notes[child], rules):
            size = enqueue(tree.nodes, child, queue, size)
    return size

"""Choosing a node's test."""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, hot_subroutine, inlined, next_below, paced, subroutine
from ._columns import NO_SLOT, Columns, cells_of, is_list_quicker
from ._counting import Counts, count_classes, estimate_cuts, lump_rows
from ._ordering import Sorter, sort_by_cell, sorted_by_rank
from ._sums import (
    EPSILON,
    Target,
    add_branches,
    add_row,
    add_up,
    copy,
    copy_table,
    impurity,
    impurity_left,
    move_row,
    weight_of,
)

NO_COLUMN = -1


class Rules(NamedTuple):
    """How a tree is grown.

    Attributes
    ----------
    n_drawn : int
        The columns that a node of a RandomTree draws, or 0 for a REPTree, which tries all.
    min_variance : float
        As a share of the root's.
    shares_known_rows : bool
        Weka's fault: in a nominal column, every row after a missing one is taken as missing too.
    is_counted : bool
        Whether the short cuts of `_counting` apply.
    """

    n_drawn: int
    min_branch_weight: float
    min_variance: float
    max_depth: int
    is_pruned: bool = False
    shares_known_rows: bool = False
    has_missing: bool = False
    is_counted: bool = False


class Split(NamedTuple):
    """A test's table, the sums over all its branches, and each one's share of the known weight."""

    table: Floats
    sums: Floats
    shares: Floats


class Ranking(NamedTuple):
    """Ranks by row.

    When counting, they are the features' own, by slot. Otherwise a REPTree notes here how Weka
    sorts its root, which decides the order of ties in every node. Columns then take turns in the
    lines of `ranks`, and `holders` says which has each.
    """

    ranks: Ints
    holders: Ints


class Chooser(NamedTuple):
    """What choosing needs besides the data.

    Attributes
    ----------
    best, trial : Split
        The best test so far, and the one being scored.
    pool : ndarray
        The columns, as earlier draws have left them.
    random, work : ndarray
        The tree's generator, and a count for `paced`.
    cells, estimates, running : ndarray
        Scratch: a column by row, a number for each cut, and the table of one cut.
    """

    best: Split
    trial: Split
    ranking: Ranking
    sorter: Sorter
    counts: Counts
    pool: Ints
    random: Ints
    work: Ints
    cells: Floats
    estimates: Floats
    running: Floats


@subroutine
def choose_test(
    rows: Ints, root_rows: Ints, columns: Columns, target: Target, rules: Rules, chooser: Chooser
) -> tuple[int, float]:
    """The column and threshold (NaN if nominal) that gain most, or NO_COLUMN if none gains.

    The test is described in `chooser.best`. The rows may be left in another order.
    """
    best_gain, best_column, best_threshold = EPSILON, NO_COLUMN, np.nan
    pool, best, trial = chooser.pool, chooser.best, chooser.trial
    for n_tried in range(len(pool)):
        column = n_tried
        if rules.n_drawn:
            if n_tried >= rules.n_drawn and best_column != NO_COLUMN:
                break
            column = _draw(pool, len(pool) - n_tried, chooser.random)
        chooser.work[0] = paced(chooser.work[0] + 32 * (1 + target.n_classes))
        gain, threshold = _score(
            column, rows, root_rows, best_gain, columns, target, rules, chooser
        )
        if gain > best_gain or (gain == best_gain and column < best_column):
            best_gain, best_column, best_threshold = gain, column, threshold
            copy(trial.sums, best.sums)
            count = count_branches(columns, column)
            copy_table(trial.table[:count], best.table)
            copy(trial.shares[:count], best.shares)
    if best_column != NO_COLUMN and not rules.has_missing:
        table = best.table[: count_branches(columns, best_column)]
        _set_shares(table, target.n_classes, best.shares)
    return best_column, best_threshold


@hot_subroutine
def count_branches(columns: Columns, column: int) -> int:
    return columns.n_values[column] if columns.n_values[column] else 2


@hot_subroutine
def _draw(pool: Ints, n_untried: int, random: Ints) -> int:
    place, last = next_below(random, n_untried), n_untried - 1
    pool[place], pool[last] = pool[last], pool[place]
    return pool[last]


@hot_subroutine
def _score(
    column: int,
    rows: Ints,
    root_rows: Ints,
    to_beat: float,
    columns: Columns,
    target: Target,
    rules: Rules,
    chooser: Chooser,
) -> tuple[float, float]:
    """A column's gain and threshold. A gain that cannot reach `to_beat` may be given as 0."""
    is_lumped = rules.is_counted and is_list_quicker(columns, column, len(rows))
    if is_lumped:
        cells = chooser.cells
        rows = lump_rows(columns.lists, column, target, chooser.counts, cells)
        if not len(rows):
            return 0.0, np.nan
    else:
        cells = cells_of(columns, column, rows, chooser.cells)

    chooser.work[0] += 16 * len(rows) * (1 if rules.is_counted else 1 + target.n_classes)
    trial, threshold = chooser.trial, np.nan
    table = trial.table[: count_branches(columns, column)]
    if columns.n_values[column]:
        _tabulate(rows, cells, target, table)
        add_branches(table, trial.sums)
    else:
        slot = NO_SLOT if is_lumped else columns.slots[column]
        rows = _in_order(column, slot, rows, root_rows, cells, columns, rules, chooser)
        if rules.is_counted:
            n_below = _counted_cut(rows, cells, to_beat, target, chooser)
        else:
            n_below = _cut(rows, cells, target, chooser.running, trial)
        if not n_below:
            return 0.0, np.nan
        threshold = _between(cells[rows[n_below - 1]], cells[rows[n_below]])

    if rules.has_missing:
        _set_shares(table, target.n_classes, trial.shares)
        _share_out(rows, cells, target, rules.shares_known_rows, table, trial)
    if target.n_classes and not rules.is_counted:
        add_branches(table, trial.sums)
    return impurity(trial.sums, target) - impurity_left(table, target), threshold


@hot_subroutine
def _tabulate(rows: Ints, cells: Floats, target: Target, table: Floats) -> None:
    table[:] = 0.0
    for row in rows:
        if not np.isnan(cells[row]):
            add_row(table[np.uint32(cells[row])], target, row, 1.0)


@inlined
def _in_order(
    column: int,
    slot: int,
    rows: Ints,
    root_rows: Ints,
    cells: Floats,
    columns: Columns,
    rules: Rules,
    chooser: Chooser,
) -> Ints:
    ranking, sorter = chooser.ranking, chooser.sorter
    if (slot == NO_SLOT) if rules.is_counted else (rules.n_drawn > 0):
        sort_by_cell(rows, cells, sorter.keys)
        return rows
    if not rules.is_counted:
        if _are_all_equal(rows, cells):
            return rows
        slot = column % len(ranking.holders)
        if ranking.holders[slot] != column:
            ranking.holders[slot] = column
            root_cells = cells_of(columns, column, root_rows, chooser.cells)
            _rank_as_weka(root_rows, root_cells, sorter, ranking.ranks[slot])
    return sorted_by_rank(rows, ranking.ranks[slot], sorter)


@hot_subroutine
def _are_all_equal(rows: Ints, cells: Floats) -> bool:
    for row in rows:  # noqa: SIM110 (numba has no generators)
        if cells[row] != cells[rows[0]]:
            return False
    return True


@subroutine
def _rank_as_weka(rows: Ints, cells: Floats, sorter: Sorter, ranks: Ints) -> None:
    ordered = sorter.ordered[: len(rows)]
    for place, row in enumerate(rows):
        ordered[place] = row
    sort_by_cell(ordered, cells, sorter.keys)
    for place, row in enumerate(ordered):
        ranks[row] = place


@hot_subroutine
def _cut(rows: Ints, cells: Floats, target: Target, running: Floats, trial: Split) -> int:
    """How many of the sorted rows lie below the best cut, whose table goes to `trial`; or 0."""
    stop = len(rows)
    while stop and np.isnan(cells[rows[stop - 1]]):
        stop -= 1
    add_up(rows[:stop], target, trial.sums)
    running[0] = 0.0
    copy(trial.sums, running[1])
    # For numbers, subtracting from the whole would round away differences that Weka sees.
    before = impurity(trial.sums, target) if target.n_classes else 0.0
    best_gain, best_place = -np.inf, 0
    for place in range(1, stop):
        move_row(running, target, rows[place - 1])
        if cells[rows[place]] > cells[rows[place - 1]]:
            gain = before - impurity_left(running, target)
            if gain > best_gain:
                best_gain, best_place = gain, place
                copy_table(running, trial.table)
    return best_place


@hot_subroutine
def _counted_cut(
    rows: Ints, cells: Floats, to_beat: float, target: Target, chooser: Chooser
) -> int:
    """As `_cut`, scoring only the cuts that may be the best, and none that falls short."""
    counts, estimates = chooser.counts, chooser.estimates
    running, trial = chooser.running, chooser.trial
    least = estimate_cuts(rows, cells, target, counts, to_beat, estimates)
    if least == np.inf:
        return 0
    for label in range(target.n_classes):
        running[0, label], trial.sums[label] = 0.0, np.int64(counts.by_class[label])
    before, best_gain, best_place, n_passed = impurity(trial.sums, target), -np.inf, 0, 0
    for place in range(1, len(rows)):
        if estimates[place] >= least and cells[rows[place]] > cells[rows[place - 1]]:
            count_classes(rows[n_passed:place], target.labels, counts)
            for label in range(target.n_classes):
                running[0, label] += np.int64(counts.passed[label])
                running[1, label] = trial.sums[label] - running[0, label]
            gain, n_passed = before - impurity_left(running, target), place
            if gain > best_gain:
                best_gain, best_place = gain, place
                copy_table(running, trial.table)
    return best_place


@hot_subroutine
def _between(lower: float, upper: float) -> float:
    middle = (lower + upper) / 2
    return middle if lower < middle <= upper else upper


@hot_subroutine
def _set_shares(table: Floats, n_classes: int, shares: Floats) -> None:
    total = 0.0
    for branch in range(len(table)):
        shares[branch] = weight_of(table[branch], n_classes)
        total += shares[branch]
    for branch in range(len(table)):
        shares[branch] = shares[branch] / total if total > 0 else 1 / len(table)


@subroutine
def _share_out(
    rows: Ints, cells: Floats, target: Target, shares_known_rows: bool, table: Floats, split: Split
) -> None:
    """Add the rows that miss the value to every branch, in proportion."""
    is_shared = False
    for row in rows:
        is_shared = np.isnan(cells[row]) or (is_shared and shares_known_rows)
        if is_shared:
            add_row(split.sums, target, row, 1.0)
            for branch in range(len(table)):
                add_row(table[branch], target, row, split.shares[branch])

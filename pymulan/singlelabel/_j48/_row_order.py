"""The order that a node's rows have once Weka has sorted them by some columns in turn.

A column's sorted list already gives the order of its distinct values. Only equal values, the
missing ones among them, depend on the order before, so the quicksort is followed for those alone.
"""

from typing import NamedTuple

import numpy as np

from ..._util import (
    Array,
    Floats,
    Ints,
    hot_subroutine,
    inlined,
    paced,
    sort_as_weka,
    sort_ties_as_weka,
    subroutine,
)
from ._cells import Cells, cell
from ._columns import Columns
from ._sorted_lists import rank_of, row_of
from ._tree import MEMBER, Tree

_UNLISTED = -1


class Sorter(NamedTuple):
    """The numeric columns, and scratch for sorting by them.

    Attributes
    ----------
    list_of : ndarray
        For each of the `columns`, which of a node's lists has all its rows, if one does.
    all_lists, lists, fates
        As in growing.
    member_of, rank_of
        By row.
    """

    columns: Ints
    list_of: Ints
    all_lists: Ints
    lists: Ints
    fates: Ints
    member_of: Array
    rank_of: Ints
    rows: Ints
    ranks: Ints
    values: Floats
    tied_before: Ints


def make_sorter(columns: Columns, lists: Ints, fates: Ints) -> Sorter:
    n_rows, numeric = len(fates) - 1, np.flatnonzero(columns.counted.n_values == 0)
    is_listed = ((columns.header_places >= 0) & ~columns.is_mostly_zero)[numeric]
    return Sorter(
        numeric,
        np.where(is_listed, np.cumsum(is_listed) - 1, _UNLISTED),
        columns.lists[: is_listed.sum() * (n_rows + 1)],
        lists,
        fates,
        np.empty(n_rows, MEMBER),
        np.empty(n_rows, np.int32),
        np.empty(n_rows, np.uint32),
        np.zeros(n_rows, np.int32),
        np.empty(n_rows),
        np.zeros(n_rows + 1, np.int32),
    )


@subroutine
def sort_members(
    tree: Tree, cells: Cells, sorter: Sorter, index: int, start: int, stop: int
) -> None:
    """Sort a node's members by each of `sorter.columns[start:stop]`."""
    own = tree.members[tree.nodes[index]["start"] : tree.nodes[index]["stop"]]
    if start == stop or len(own) < 2:
        return
    lists, rows = sorter.lists[tree.notes[index]["lists_start"] :], sorter.rows[: len(own)]
    for place, member in enumerate(own):
        rows[place], sorter.member_of[member["row"]] = member["row"], member

    # A column without ties forgets the order before it.
    for place in range(stop - 1, start, -1):
        which = sorter.list_of[place]
        if which != _UNLISTED and not _has_ties(_entries(lists, which, len(own))):
            start = place
            break
    for place in range(start, stop):
        tree.work[0] = paced(tree.work[0] + 16 * len(own))
        if sorter.list_of[place] == _UNLISTED:
            _sort_by_values(cells, sorter.columns[place], rows, sorter.values[: len(own)])
        else:
            _sort_by_list(_entries(lists, sorter.list_of[place], len(own)), rows, sorter)

    for place, row in enumerate(rows):
        own[place] = sorter.member_of[row]


@inlined
def _entries(lists: Ints, which: int, size: int) -> Ints:
    return lists[which * (size + 1) + 1 :][:size]


@hot_subroutine
def _has_ties(entries: Ints) -> bool:
    for place in range(len(entries) - 1, 0, -1):
        if rank_of(entries[place]) == rank_of(entries[place - 1]):
            return True
    return False


@hot_subroutine
def _sort_by_list(entries: Ints, rows: Ints, sorter: Sorter) -> None:
    ranks, tied_before, size = sorter.ranks, sorter.tied_before, len(rows)
    n_tied, equals_previous, rank = 0, False, rank_of(entries[0])
    for place in range(size):
        following = rank_of(entries[np.uint64(place + 1)]) if place + 1 < size else -1
        sorter.rank_of[row_of(entries[place])] = rank
        n_tied += equals_previous | (rank == following)
        tied_before[np.uint64(place + 1)] = n_tied
        equals_previous, rank = rank == following, following
    if n_tied:
        for place in range(size):
            ranks[place] = sorter.rank_of[rows[place]]
        sort_ties_as_weka(ranks, rows, size, tied_before)
    for place in range(size):
        is_tied = tied_before[np.uint64(place + 1)] != tied_before[place]
        found, listed = rows[place], np.uint32(row_of(entries[place]))
        rows[place] = found if is_tied else listed


@subroutine
def _sort_by_values(cells: Cells, column: int, rows: Ints, values: Floats) -> None:
    for place, row in enumerate(rows):
        value = cell(cells, np.int64(row), column)
        values[place] = np.inf if np.isnan(value) else value
    sort_as_weka(values, rows)

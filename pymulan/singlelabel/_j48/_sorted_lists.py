"""Numeric columns as lists of rows in order of value: sorted once, then only filtered.

The lists of a node lie end to end in an int64 array. Each is a *header* (column and length)
followed by *entries*. An entry packs a row, its rank in the whole column, and its *reach*: the
first rank whose value is far enough above for a cut. Equal values share the lowest of their ranks.
So scoring never has to look at a value.

Missing values come last, with the rank `MISSING_RANK`. In a column that is mostly 0, one entry
stands for all the zeros; its row is one past the last. That choice goes by the content and not by
the storage, so that dense and sparse matrices give the same sums.
"""

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Whole, as_dense, hot_subroutine, subroutine, uncounted
from ...data import DataError, Features
from ._arithmetic import LEAST_GAP, ZERO

_BITS = 21
_FIELD = (1 << _BITS) - 1
MISSING_RANK = _FIELD
MOST_ROWS = _FIELD - 1
_CELLS_PER_GROUP = 1 << 14
_LARGEST = np.finfo(np.float64).max

KEEP, MOVE = 1, 2
"""The bits that say where a row's entries go when lists are divided. A row may have both."""


@hot_subroutine
def row_of(entry: int) -> int:
    return entry & _FIELD


@hot_subroutine
def rank_of(entry: int) -> int:
    return entry >> 2 * _BITS


@hot_subroutine
def can_cut_between(below: int, above: int) -> bool:
    return (below >> _BITS) & _FIELD <= rank_of(above)


@hot_subroutine
def read_header(header: int) -> tuple[int, int]:
    """The list's column and length."""
    return header >> _BITS, header & _FIELD


def sort_columns(features: Features, full: Ints, mostly_zero: Ints) -> Ints:
    """The lists of all the rows, for the `full` columns and then the `mostly_zero` ones."""
    if len(features) > MOST_ROWS and len(full) + len(mostly_zero):
        raise DataError(f"J48 takes at most {MOST_ROWS} rows with numeric columns")
    lists = np.empty(len(full) * (len(features) + 1), np.int64)
    if len(full):
        _list_full(features, full, lists)
    return np.append(lists, _list_mostly_zero(features, mostly_zero)) if len(mostly_zero) else lists


def _list_full(features: Features, columns: Ints, lists: Ints) -> None:
    """A group of columns at a time, so that the temporary arrays stay in the cache."""
    n_rows, group_size = len(features), max(_CELLS_PER_GROUP // len(features), 8)
    by_column = features.csc().T if features.is_sparse else features.matrix.T
    for first in range(0, len(columns), group_size):
        group = columns[first : first + group_size]
        values = as_dense(by_column[group])
        values = np.ascontiguousarray(values)
        # NaN becomes the only infinity, which numpy sorts several times faster.
        keys = np.fmin(np.minimum(values, _LARGEST), np.inf) if features.has_missing else values
        starts, rows = np.arange(len(group) + 1) * n_rows, keys.argsort(axis=1)
        ascending = values.take(rows + starts[:-1, None])
        _write_lists(group, starts, rows.ravel(), ascending.ravel(), lists[first * (n_rows + 1) :])


def _list_mostly_zero(features: Features, columns: Ints) -> Ints:
    stored = sparse.csc_array(features.matrix[:, columns])
    starts = stored.indptr + np.arange(len(columns) + 1)
    values = np.insert(stored.data, stored.indptr[1:], 0.0)
    rows = np.insert(stored.indices.astype(np.int64), stored.indptr[1:], len(features))
    order = np.lexsort((values, np.repeat(columns, np.diff(starts))))
    lists = np.empty(len(rows) + len(columns), np.int64)
    _write_lists(columns, starts, rows[order], values[order], lists)
    return lists


@uncounted
def _write_lists(columns: Ints, starts: Ints, rows: Ints, values: Floats, lists: Ints) -> None:
    for index in range(len(columns)):
        start, length = starts[index], starts[index + 1] - starts[index]
        lists[start + index] = columns[index] << _BITS | length
        entries, ascending = lists[start + index + 1 :], values[start : start + length]
        reach, stored_rank, previous = 0, 0, -np.inf
        for rank in range(length):
            value = ascending[rank]
            reach = max(reach, rank + 1)
            while reach < length and ascending[reach] <= value + LEAST_GAP:
                reach += 1
            stored_rank = rank if value > previous else stored_rank
            stored_rank, previous = MISSING_RANK if np.isnan(value) else stored_rank, value
            entries[rank] = (stored_rank << _BITS | reach) << _BITS | rows[start + rank]


@uncounted
def find_headers(lists: Ints, places: Ints) -> None:
    """Note where each column's header is."""
    place = 0
    while place < len(lists):
        column, length = read_header(lists[place])
        places[column] = place
        place += 1 + length


@hot_subroutine
def _close_list(lists: Ints, column: int, header_place: int, end: Whole) -> int:
    """Write the header and return the end; a list too short for any cut is dropped."""
    length = int(end) - header_place - 1
    lists[header_place] = column << _BITS | length
    return int(end) if length > 1 else header_place


@subroutine
def filter_lists(lists: Ints, fates: Ints, kept: Ints) -> int:
    """Copy the entries of rows marked KEEP to `kept`, which may be `lists`. Returns their size."""
    place = n_kept = ZERO
    while place < len(lists):
        column, length = read_header(lists[place])
        # Unsigned indices spare the test for a negative one; writing always spares a branch.
        keep_at = np.uint64(n_kept + 1)
        for source in range(np.uint64(place + 1), np.uint64(place + 1 + length)):
            entry = lists[source]
            kept[keep_at] = entry
            keep_at += np.uint64(fates[row_of(entry)])
        n_kept = _close_list(kept, column, n_kept, np.int64(keep_at))
        place += 1 + length
    return n_kept


@subroutine
def divide_lists(lists: Ints, fates: Ints, moved: Ints) -> tuple[int, int]:
    """Filter in place, while copying the rows marked MOVE to `moved`. Returns both sizes."""
    place = n_kept = n_moved = ZERO
    while place < len(lists):
        column, length = read_header(lists[place])
        keep_at, move_at = np.uint64(n_kept + 1), np.uint64(n_moved + 1)
        for source in range(np.uint64(place + 1), np.uint64(place + 1 + length)):
            entry = lists[source]
            fate = fates[row_of(entry)]
            lists[keep_at] = moved[move_at] = entry
            keep_at += np.uint64(fate & KEEP)
            move_at += np.uint64(fate >> 1)
        n_kept = _close_list(lists, column, n_kept, np.int64(keep_at))
        n_moved = _close_list(moved, column, n_moved, np.int64(move_at))
        place += 1 + length
    return n_kept, n_moved

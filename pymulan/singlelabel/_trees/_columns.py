"""The training features column by column, shared by every tree and target."""

from typing import NamedTuple

import numpy as np

from ..._util import Bools, Floats, Ints, hot_subroutine, inlined, subroutine
from ...data import Features

NO_SLOT = -1

_ROWS_THAT_SHOW_THE_USUAL_VALUE = 15
# Looking a row up in a list takes as long as reading this many of its entries.
_ENTRIES_PER_SEARCH = 48


class Lists(NamedTuple):
    """The cells that differ from their column's `usual` value, in compressed columns.

    A column `is_binary` if those cells are all equal.
    """

    is_listed: Bools
    is_binary: Bools
    usual: Floats
    starts: Ints
    rows: Ints
    values: Floats


class Columns(NamedTuple):
    """A column is written out, as `cells[slots[column]]`, or is listed, or both."""

    n_values: Ints
    slots: Ints
    cells: Floats
    lists: Lists


def columns_of(features: Features) -> Columns:
    prepare = _from_sparse if features.is_sparse else _from_dense
    return features.cached("tree_columns", lambda: prepare(features))


def _from_dense(features: Features) -> Columns:
    n_rows, n_columns = features.matrix.shape
    cells = np.array(features.matrix.T, order="C")
    # A value that most rows have is their median. A wrong guess costs only time.
    few = np.sort(cells[:, :: 1 + n_rows // _ROWS_THAT_SHOW_THE_USUAL_VALUE])
    usual = few[:, few.shape[1] // 2].copy() if n_rows else np.zeros(n_columns)
    is_unusual = cells != usual[:, None]
    is_listed = 2 * np.count_nonzero(is_unusual, axis=1) <= n_rows
    is_unusual[~is_listed] = False
    places = np.flatnonzero(is_unusual)
    starts = np.searchsorted(places, n_rows * np.arange(n_columns + 1))
    rows = places % max(n_rows, 1)
    lists = _make_lists(is_listed, usual, starts, rows, cells.ravel()[places])
    return Columns(features.n_values.astype(np.int64), np.arange(n_columns), cells, lists)


def _from_sparse(features: Features) -> Columns:
    matrix, (n_rows, n_columns) = features.csc(), features.matrix.shape
    is_full = 4 * np.diff(matrix.indptr).astype(np.int64) > n_rows
    lists = _make_lists(
        np.ones(n_columns, np.bool_),
        np.zeros(n_columns),
        matrix.indptr,
        matrix.indices,
        np.array(matrix.data),
    )
    slots = np.where(is_full, np.cumsum(is_full) - 1, NO_SLOT)
    cells = matrix[:, is_full].T.toarray(order="C") if is_full.any() else np.empty((0, n_rows))
    return Columns(features.n_values.astype(np.int64), slots, cells, lists)


def _make_lists(is_listed: Bools, usual: Floats, starts: Ints, rows: Ints, values: Floats) -> Lists:
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    is_binary = changes.searchsorted(starts[:-1], "right") >= changes.searchsorted(starts[1:])
    return Lists(
        is_listed, is_binary, usual, starts.astype(np.uint64), rows.astype(np.uint32), values
    )


def ranks_of(features: Features) -> Ints:
    """For each numeric column with a slot, each row's place when sorted. Ties differ in place."""
    return features.cached("tree_ranks", lambda: _rank(columns_of(features)))


def _rank(columns: Columns) -> Ints:
    ranks = np.zeros(columns.cells.shape, np.uint32)
    places = np.arange(columns.cells.shape[-1], dtype=np.uint32)
    for slot in columns.slots[(columns.n_values == 0) & (columns.slots != NO_SLOT)].tolist():
        ranks[slot][columns.cells[slot].argsort()] = places
    return ranks


@hot_subroutine
def is_list_quicker(columns: Columns, column: int, n_rows: int) -> bool:
    """Whether reading a column's list is quicker than reading its cells in so many rows."""
    lists = columns.lists
    per_row = _ENTRIES_PER_SEARCH if columns.slots[column] == NO_SLOT else 2
    n_entries = np.int64(lists.starts[column + 1] - lists.starts[column])
    return bool(lists.is_listed[column] and n_entries <= per_row * n_rows)


@inlined
def cells_of(columns: Columns, column: int, rows: Ints, scratch: Floats) -> Floats:
    """A column's cells by row. Only those of `rows` are sure to be right."""
    if columns.slots[column] != NO_SLOT:
        return columns.cells[columns.slots[column]]
    lists = columns.lists
    entries = slice(lists.starts[column], lists.starts[column + 1])
    _unpack(lists.rows[entries], lists.values[entries], rows, scratch)
    return scratch


@subroutine
def _unpack(stored_rows: Ints, values: Floats, rows: Ints, cells: Floats) -> None:
    if len(stored_rows) <= _ENTRIES_PER_SEARCH * len(rows):
        for row in rows:
            cells[row] = 0.0
        for entry, row in enumerate(stored_rows):
            cells[row] = values[entry]
        return
    for row in rows:
        entry, size = 0, len(stored_rows)
        while size > 1:
            half = size >> 1
            entry += half * (stored_rows[entry + half] <= row)
            size -= half
        cells[row] = values[entry] if stored_rows[entry] == row else 0.0

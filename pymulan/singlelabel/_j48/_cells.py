"""Looking up single cells of dense or sparse rows."""

from typing import NamedTuple

import numpy as np

from ..._util import Bools, Ints, Rows, Whole, as_rows, hot_subroutine, uncounted
from ...data import Features

_FILTER_BYTES_PER_CELL = 4


class Cells(NamedTuple):
    """Rows in which any cell can be looked up.

    Attributes
    ----------
    occupied : ndarray
        For sparse rows, a bit for each column, modulo its width. A clear bit shows that the cell is
        0, which spares most searches.
    are_bits : bool
        Whether those bits are the cells themselves: each column has its own, and holds 0 or 1.
    is_nominal : ndarray
        By column.
    """

    rows: Rows
    occupied: Ints
    are_bits: bool
    is_nominal: Bools


def cells_of(features: Features) -> Cells:
    return features.cached("j48_cells", lambda: _as_cells(features))


def _as_cells(features: Features) -> Cells:
    rows, is_nominal = as_rows(features.matrix), features.n_values > 0
    if rows.is_dense:
        return Cells(rows, np.empty((0, 0), np.uint8), False, is_nominal)
    n_bytes = min(
        rows.width // 8, _FILTER_BYTES_PER_CELL * len(rows.values) // max(len(features), 1)
    )
    occupied = np.zeros((len(features), 1 << n_bytes.bit_length()), np.uint8)
    _mark_occupied(rows.starts, rows.columns, occupied)
    are_bits = rows.is_binary and rows.width <= 8 * occupied.shape[1]
    return Cells(rows, occupied, are_bits, is_nominal)


@uncounted
def _mark_occupied(starts: Ints, columns: Ints, occupied: Ints) -> None:
    for row in range(len(occupied)):
        for column in columns[starts[row] : starts[row + 1]]:
            occupied[row, (column >> 3) & (occupied.shape[1] - 1)] |= 1 << (column & 7)


@hot_subroutine
def dense_cell(rows: Rows, row: Whole, column: int) -> float:
    return rows.values[np.uint64(row * rows.width + column)]


@hot_subroutine
def bit_of(cells: Cells, row: Whole, column: int) -> int:
    byte = np.uint64((column >> 3) & (cells.occupied.shape[1] - 1))
    return cells.occupied[np.uint64(row), byte] >> (column & 7) & 1


@hot_subroutine
def cell(cells: Cells, row: Whole, column: int) -> float:
    rows = cells.rows
    if rows.is_dense:
        return dense_cell(rows, row, column)
    bit = bit_of(cells, row, column)
    if cells.are_bits or not bit:
        return float(bit)
    low, end = np.int64(rows.starts[row]), np.int64(rows.starts[row + 1])
    size = end - low
    while size > 1:
        half = size >> 1
        low += half * (rows.columns[low + half] <= column)
        size -= half
    return rows.values[low] if rows.columns[low] == column else 0.0

"""A dense or sparse matrix in the one form that the kernels read."""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, hot_subroutine, uncounted
from ...data import Features, read_only
from ._whole import Whole

_FILTER_BYTES_PER_CELL = 4


class Cells(NamedTuple):
    """Row r is `values[starts[r]:starts[r + 1]]`; a dense matrix has no need of `columns`.

    `occupied` has a bit for each row and column (columns share bits if there are very many).
    Where it is clear the cell is 0, which spares most searches of a sparse row.
    """

    is_dense: bool
    values: Floats
    starts: Ints
    columns: Ints
    occupied: Ints


def cells_of(features: Features) -> Cells:
    return features.cached("j48_cells", lambda: _as_cells(features))


def _as_cells(features: Features) -> Cells:
    matrix = features.matrix
    n_rows, n_columns = matrix.shape
    if not features.is_sparse:
        starts = np.arange(n_rows + 1, dtype=np.int64) * n_columns
        values = read_only(matrix.reshape(-1))
        return Cells(True, values, starts, np.empty(0, np.uint32), np.empty((0, 0), np.uint8))
    n_bytes = min(n_columns // 8, _FILTER_BYTES_PER_CELL * matrix.nnz // max(n_rows, 1))
    occupied = np.zeros((n_rows, 1 << n_bytes.bit_length()), np.uint8)
    starts, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
    _mark_occupied(starts, columns, occupied)
    return Cells(False, read_only(np.ascontiguousarray(matrix.data)), starts, columns, occupied)


@uncounted
def _mark_occupied(starts: Ints, columns: Ints, occupied: Ints) -> None:
    for row in range(len(occupied)):
        for column in columns[starts[row] : starts[row + 1]]:
            occupied[row, (column >> 3) & (occupied.shape[1] - 1)] |= 1 << (column & 7)


@hot_subroutine
def column_at(cells: Cells, row: int, place: int) -> int:
    """The column of `cells.values[place]`, which lies in `row`."""
    return place - cells.starts[row] if cells.is_dense else int(cells.columns[place])


@hot_subroutine
def cell(cells: Cells, row: Whole, column: int) -> float:
    low, end = cells.starts[row], cells.starts[row + 1]
    if cells.is_dense:
        return cells.values[low + column]
    if not cells.occupied[row, (column >> 3) & (cells.occupied.shape[1] - 1)] >> (column & 7) & 1:
        return 0.0
    size = end - low
    while size > 1:
        half = size >> 1
        low += half * (cells.columns[low + half] <= column)
        size -= half
    return cells.values[low] if cells.columns[low] == column else 0.0

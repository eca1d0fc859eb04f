"""A dense or sparse matrix in the one form that compiled code reads."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._compiled import hot_subroutine
from ._matrices import read_only, writable
from ._typing import Floats, Ints, Matrix

Whole: TypeAlias = Any
"""An int or one of numpy's integers, whose type tells numba whether it has a sign."""

_NO_COLUMNS = np.empty(0, dtype=np.uint32)


class Rows(NamedTuple):
    """Row r is `values[starts[r]:starts[r + 1]]`. Unsigned indices spare numba a test of sign."""

    starts: Ints
    columns: Ints
    values: Floats
    width: int
    is_dense: bool
    is_binary: bool  # sparse, and every stored value is 1


def as_rows(matrix: Matrix) -> Rows:
    """A view of a C-contiguous or CSR matrix."""
    n_rows, width = matrix.shape
    if isinstance(matrix, np.ndarray):
        starts = np.arange(n_rows + 1, dtype=np.uint64) * np.uint64(width)
        return Rows(starts, _NO_COLUMNS, read_only(matrix.reshape(-1)), width, True, False)
    columns = writable(matrix.indices.astype(np.int32, copy=False)).view(np.uint32)
    starts, is_binary = matrix.indptr.astype(np.uint64), bool((matrix.data == 1).all())
    return Rows(starts, columns, read_only(matrix.data), width, False, is_binary)


@hot_subroutine
def column_of(rows: Rows, row: Whole, cell: Whole) -> np.uint64:
    return cell - rows.starts[row] if rows.is_dense else np.uint64(rows.columns[cell])

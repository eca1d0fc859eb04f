"""Labels that hold -1 but no 0: written as -1 and +1, or else known only where they apply.

In a user's table the two cannot be told apart. In a data set, -1 is always a missing label.
"""

import math

import numpy as np

from .._util import Matrix, as_dense, stored_cells
from ._errors import DataError
from ._labels import MISSING_LABEL


def check_not_signed(cells: Matrix, name: str) -> None:
    """Refuse a user's labels if their -1 may mean absent."""
    if _look_signed(cells):
        raise DataError(
            f"{name} holds -1 but no 0. Here -1 means missing: write an absent label as 0, as "
            "`Y > 0` does, or a missing one as NaN"
        )


def unambiguous(Y: Matrix) -> Matrix:
    """A data set's cells, with NaN for -1 if they are labels that `check_not_signed` refuses."""
    if Y.dtype.kind == "f" or not _look_signed(Y):
        return Y
    return np.where(as_dense(Y) == MISSING_LABEL, np.nan, 1.0)


def _look_signed(cells: Matrix) -> bool:
    stored = stored_cells(cells)
    is_full = stored.size == math.prod(cells.shape)
    return bool(is_full and stored.all() and (stored == MISSING_LABEL).any())

"""Checks on the arrays of a stored model, which compiled code follows unchecked.

A class that hands arrays to a kernel has a method `_check_state`, which loading calls.
"""

from typing import Any

import numpy as np

from ._typing import Array, Ints


def require(condition: Any, what: str) -> None:
    if not np.all(condition):
        raise ValueError(f"a model's {what} do not fit together")


def require_shape(array: Array, *shape: int) -> None:
    require(array.shape == shape, "shapes")


def require_indices(indices: Ints, stop: Any, start: Any = 0) -> None:
    """They are whole numbers from `start` on and below `stop`, each a number or an array."""
    require(indices.dtype.kind in "iu" and (indices >= start) & (indices < stop), "indices")


def require_offsets(offsets: Ints, total: int) -> None:
    """They cut `total` items into consecutive runs."""
    require(offsets.ndim == 1 and offsets[0] == 0 and offsets[-1] == total, "offsets")
    require(offsets.dtype.kind in "iu" and offsets[1:] >= offsets[:-1], "offsets")

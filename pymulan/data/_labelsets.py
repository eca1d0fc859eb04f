"""Distinct labelsets, in the order in which Java's hash tables list them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Ints, Matrix


def distinct_labelsets(Y: Array) -> tuple[Bools, Ints]:
    """The distinct rows of a 0/1 matrix in hash order, and each row's place among them."""
    first_rows, places = labelset_places(Y)
    return np.asarray(Y)[first_rows] == 1, places


def labelset_places(Y: Matrix) -> tuple[Ints, Ints]:
    """As `distinct_labelsets`, also of a sparse matrix, but with the first row of each."""
    present = Y == 1 if sparse.issparse(Y) else np.asarray(Y) == 1
    _, first_rows, inverse = np.unique(_row_keys(present), return_index=True, return_inverse=True)
    # A labelset is hashed as its string of 0 and 1.
    powers = _powers(present.shape[1])
    hashes = present[first_rows] @ powers + (powers * ord("0")).sum(dtype=np.uint32)
    order = np.lexsort((first_rows, _buckets(hashes)))
    return first_rows[order], np.argsort(order)[inverse]


def _row_keys(present: Matrix) -> Array:
    """Items that are equal where rows are."""
    if sparse.issparse(present):
        rows = np.split(present.indices, present.indptr[1:-1])
        return np.array([row.tobytes() for row in rows], dtype=object)
    packed = np.ascontiguousarray(np.packbits(present, axis=1))
    return packed.view(np.dtype((np.void, packed.shape[1]))).ravel()


def hash_order(names: Sequence[str]) -> Ints:
    """The positions of distinct strings, in the order that a Java HashSet of them iterates."""
    units = (np.frombuffer(name.encode("utf-16-le", "surrogatepass"), "<u2") for name in names)
    hashes = np.array([unit @ _powers(len(unit)) for unit in units], dtype=np.uint32)
    return np.argsort(_buckets(hashes), kind="stable")


def _powers(length: int) -> Array:
    """The weight of each character in `String.hashCode`; uint32 wraps as Java's int does."""
    return np.array([pow(31, e, 1 << 32) for e in reversed(range(length))], dtype=np.uint32)


def _buckets(hashes: Array) -> Array:
    table_size = 16
    while len(hashes) > 0.75 * table_size:
        table_size *= 2
    return (hashes ^ (hashes >> 16)) % table_size

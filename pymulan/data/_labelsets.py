"""Distinct labelsets, in the order in which Java's hash tables list them."""

from collections.abc import Sequence

import numpy as np

from .._util import Array, Bools, Ints


def distinct_labelsets(Y: Array) -> tuple[Bools, Ints]:
    """The distinct rows of a 0/1 matrix in hash order, and each row's place among them."""
    present = np.asarray(Y) == 1
    packed = np.ascontiguousarray(np.packbits(present, axis=1))
    keys = packed.view(np.dtype((np.void, packed.shape[1]))).ravel()
    _, first_rows, inverse = np.unique(keys, return_index=True, return_inverse=True)
    characters = present[first_rows].astype(np.uint32) + np.uint32(ord("0"))
    order = np.lexsort((first_rows, _buckets(_string_hashes(characters))))
    return present[first_rows[order]], np.argsort(order)[inverse]


def hash_order(names: Sequence[str]) -> Ints:
    """The positions of distinct strings, in the order that a Java HashSet of them iterates."""
    units = (np.frombuffer(name.encode("utf-16-le", "surrogatepass"), "<u2") for name in names)
    hashes = np.array([_string_hashes(unit[None, :])[0] for unit in units], dtype=np.uint32)
    return np.argsort(_buckets(hashes), kind="stable")


def _string_hashes(characters: Array) -> Array:
    """Java's `String.hashCode` of each row of character codes; uint32 wraps as Java's int does."""
    powers = np.array([pow(31, e, 1 << 32) for e in range(characters.shape[1])], dtype=np.uint32)
    return (characters * powers[::-1]).sum(axis=1, dtype=np.uint32)


def _buckets(hashes: Array) -> Array:
    table_size = 16
    while len(hashes) > 0.75 * table_size:
        table_size *= 2
    return (hashes ^ (hashes >> 16)) % table_size

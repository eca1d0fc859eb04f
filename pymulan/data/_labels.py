"""The one reader of labels, whether they come from a file, a frame or an array."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Matrix, canonical_matrix

MISSING_LABEL = -1

_TRUTH = {
    **dict.fromkeys(["1", "1.0", "1.00", "true", "t", "yes", "y", "x", "✓", "✔"], 1),
    **dict.fromkeys(["0", "0.0", "0.00", "false", "f", "no", "n"], 0),
    **dict.fromkeys(["present", "positive", "pos"], 1),
    **dict.fromkeys(["absent", "negative", "neg"], 0),
}
_DENIAL = re.compile(r"(?:no[nt]?|without)[-_ ]?(.+)")


def truth_of(text: str) -> int | None:
    """1 or 0 for the usual ways to write that a label does or does not apply, else None."""
    return _TRUTH.get(text.strip().lower().replace(",", "."))


def truths_of(values: Sequence[str], label: str = "") -> list[int | None]:
    """`truth_of` each value of one label, which may also be a word and its denial.

    >>> truths_of(["rust", "no-rust"], "leaf"), truths_of(["Not spam"], "spam")
    ([1, 0], [0])
    """
    truths = [truth_of(value) for value in values]
    if None not in truths:
        return truths
    words = [value.strip().lower() for value in values]
    denied = {word: match[1] for word in words if (match := _DENIAL.fullmatch(word))}
    for subject in (label.lower(), *denied.values()):
        is_evident = subject and subject in (label.lower(), *words)
        if is_evident and all(subject in (word, denied.get(word)) for word in words):
            return [int(word == subject) for word in words]
    return truths


def as_numbers(table: Any) -> Matrix:
    """An array, frame or list as an array of numbers; a sparse matrix as CSR.

    Words become what `truths_of` says, and missing cells NaN. The result may be the input itself.
    """
    if sparse.issparse(table):
        return canonical_matrix(table, table.dtype)
    cells = np.asarray(table)
    if cells.dtype.kind in "biuf":
        return cells
    if cells.ndim == 0 or cells.size == 0:
        return cells.astype(np.float64)
    return np.apply_along_axis(_numbers, 0, cells.astype(object))


def _numbers(column: Array) -> Array:
    import pandas as pd

    places, distinct = pd.factorize(column)
    words = [cell for cell in distinct if isinstance(cell, str)]
    truths = dict(zip(words, truths_of(words), strict=True))
    numbers = [float(cell if (truth := truths.get(cell)) is None else truth) for cell in distinct]
    # A missing cell has place -1, which picks the NaN at the end.
    return np.array([*numbers, np.nan])[places]


def is_stray(cells: Array) -> Bools:
    """Where a number is neither 0, 1 nor missing, which is NaN or -1."""
    return (cells != 0) & (cells != 1) & (cells != MISSING_LABEL) & ~np.isnan(cells)


def as_labels(cells: Matrix) -> Matrix:
    """A copy of numbers without strays, as int8 with -1 for missing. Sparse ones stay so."""
    if sparse.issparse(cells):
        parts = as_labels(cells.data), cells.indices.copy(), cells.indptr.copy()
        return sparse.csr_array(parts, shape=cells.shape)
    return np.nan_to_num(cells, nan=MISSING_LABEL).astype(np.int8)

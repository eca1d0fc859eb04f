"""The feature matrix with its schema, and the cache that learners on it share."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from .._util import (
    Array,
    Bools,
    Floats,
    Ints,
    Matrix,
    as_dense,
    canonical_matrix,
    first_cell,
    read_only,
    require_offsets,
    side_by_side,
    stored_cells,
)
from ._attribute import Attribute
from ._errors import DataError
from ._schema import Schema

_Value = TypeVar("_Value")


class Features:
    """An immutable float64 matrix, dense or CSR, whose columns `attributes` describes.

    Nominal cells hold codes and missing cells NaN. A dense matrix is C-contiguous; a sparse one
    has sorted indices and no stored zeros. The matrix is taken over, not copied.

    With `offsets`, the examples are bags: bag i is rows `offsets[i]:offsets[i + 1]`.
    """

    def __init__(
        self, matrix: Matrix, attributes: Sequence[Attribute], offsets: Ints | None = None
    ) -> None:
        self.matrix: Matrix = canonical_matrix(matrix)
        self.attributes = Schema.of(attributes)
        self.offsets = None if offsets is None else read_only(np.asarray(offsets, dtype=np.int64))
        self._cache: dict[Hashable, Any] = {}
        self._cache_lock = threading.RLock()
        if self.matrix.shape[1] != len(self.attributes):
            raise DataError(
                f"there are {self.matrix.shape[1]} feature columns "
                f"but {len(self.attributes)} feature names"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return Features, (self.matrix, self.attributes, self.offsets)

    def __len__(self) -> int:
        """The number of examples: rows, or bags."""
        return self.matrix.shape[0] if self.offsets is None else len(self.offsets) - 1

    def cached(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """What `compute` returns, worked out once for these features. Safe across threads.

        The key must hold all else that the value depends on. The cache is never saved.
        """
        with self._cache_lock:
            if key not in self._cache:
                self._cache[key] = compute()
            return self._cache[key]

    @property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.matrix))

    @property
    def is_bags(self) -> bool:
        return self.offsets is not None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.attributes.names)

    @property
    def n_values(self) -> Ints:
        """For each column its number of declared values, or 0 if it is not nominal."""
        return self.attributes.n_values

    @property
    def text_names(self) -> list[str]:
        """The columns of free text."""
        return self.attributes.text_names

    def check_no_text(self) -> None:
        """Raise unless every column is one that a learner can use as it is."""
        if self.text_names:
            name = self.text_names[0]
            raise DataError(
                f"column {name!r} holds text. Learn from its words, as in make_pipeline("
                f"make_column_transformer((TfidfVectorizer(), {name!r})), learner), or leave it "
                f"out (from a file, with ignore={name} or --read ignore={name})"
            )

    @property
    def has_missing(self) -> bool:
        return self.cached("has_missing", lambda: bool(np.isnan(stored_cells(self.matrix)).any()))

    def check_codes(self) -> None:
        """Raise unless every nominal cell is missing or the position of a declared value."""
        sizes = self.n_values[self.matrix.indices] if self.is_sparse else self.n_values

        def is_stray(cells: Floats) -> Bools:
            return (sizes > 0) & ((cells < 0) | (cells >= sizes) | (np.floor(cells) < cells))

        if sizes.any() and (stray := first_cell(self.matrix, is_stray)):
            name, size = self.attributes.names[stray[1]], self.n_values[stray[1]]
            raise DataError(
                f"column {name!r} holds {self.matrix[stray]:g}, but in a plain array it takes the "
                f"codes 0 to {size - 1}; a data frame is matched by value"
            )

    def _check_state(self) -> None:
        self.check_codes()
        if self.offsets is not None:
            require_offsets(self.offsets, self.matrix.shape[0])

    def dense(self) -> Floats:
        """The matrix as a read-only dense array. For a sparse one, ask for few rows at a time."""
        return read_only(as_dense(self.matrix))

    def csc(self) -> Matrix:
        """The matrix in compressed columns, with ascending rows in each."""
        return self.cached("csc", lambda: sparse.csc_array(self.matrix))

    def column(self, index: int) -> Floats:
        """One column, dense."""
        if not self.is_sparse:
            return self.matrix[:, index]
        by_column = self.csc()
        stored = slice(*by_column.indptr[index : index + 2])
        cells = np.zeros(self.matrix.shape[0])
        cells[by_column.indices[stored]] = by_column.data[stored]
        return cells

    def take(self, rows: Array | slice) -> "Features":
        """The examples at some positions (or a mask, or a slice), with a fresh cache."""
        if self.offsets is None:
            return Features(self.matrix[rows], self.attributes)
        starts, sizes = self.offsets[:-1][rows], np.diff(self.offsets)[rows]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        instances = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)
        return Features(self.matrix[instances], self.attributes, offsets)

    def select(self, columns: Sequence[int] | Ints) -> "Features":
        """Some of the columns, in the order given."""
        chosen = np.asarray(columns, dtype=np.intp)
        return Features(self.matrix[:, chosen], self.attributes.select(chosen), self.offsets)

    def extended(self, columns: Array, attributes: Sequence[Attribute]) -> "Features":
        """These features followed by more columns."""
        matrix = side_by_side([self.matrix, columns])
        return Features(matrix, self.attributes.extended(Schema.of(attributes)), self.offsets)

    def with_columns(self, columns: Mapping[int, tuple[Attribute, Floats]]) -> "Features":
        """These features with some columns, by position, declared and filled anew."""
        if not columns:
            return self
        attributes, cells = zip(*columns.values(), strict=True)
        order = np.arange(len(self.attributes))
        order[list(columns)] = len(order) + np.arange(len(columns))
        return self.extended(np.column_stack(cells), attributes).select(order)

    def bags(self) -> Array:
        """A one-dimensional object array with a matrix for each bag."""
        if self.offsets is None:
            raise DataError("these examples are single rows, not bags")
        bags = np.empty(len(self), dtype=object)
        for index in range(len(self)):
            bags[index] = self.matrix[self.offsets[index] : self.offsets[index + 1]]
        return bags

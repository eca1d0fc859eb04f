"""A data set as one matrix in file order, ready to be written as rows of words."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from .._util import Array, Floats, Ints, Matrix, as_dense, canonical_matrix, side_by_side
from ..data import (
    Attribute,
    DataError,
    Features,
    MultiLabelInstances,
    is_identifier,
    unused_name,
    written_dates,
)
from ._words import number_texts

_CELLS_AT_ONCE = 1 << 17


def label_features(data: MultiLabelInstances) -> Features:
    """The labels as codes of their declared values, which are not Y where those are {1,0}."""
    if data.task == "regression":
        return Features(data.Y, data.labels)
    turned = np.array([label.values[:1] == ("1",) for label in data.labels])
    cells = data.targets.cells
    if turned.any():
        cells = np.where(turned & data.known, 1 - data.Y, data.Y)
    codes = sparse.csr_array(cells).astype(np.float64)
    codes.data[codes.data < 0] = np.nan
    return Features(codes, data.labels)


def declared_extras(data: MultiLabelInstances) -> dict[Attribute, Array]:
    """The columns that name the rows. Numbers that would be read as a feature are declared text."""
    declared = {}
    for attribute, texts in data.extras.items():
        if attribute.kind == "numeric":
            cells = np.array([np.nan if text is None else float(text) for text in texts])
            if not is_identifier(attribute.name, cells, attribute.name == data.column_names[0]):
                attribute = replace(attribute, kind="string")
        declared[attribute] = texts
    return declared


def with_dates_as_text(features: Features, pattern: str | None = None) -> Features:
    """The features with each date in `pattern`, or else in its own, coded as text is."""
    made = {}
    for column, attribute in enumerate(features.attributes):
        if attribute.kind == "date":
            cells = features.column(column)
            dates = np.unique(cells[~np.isnan(cells)])
            texts = written_dates(dates, pattern or attribute.date_format)
            codes = np.where(np.isnan(cells), np.nan, 1 + np.searchsorted(dates, cells))
            made[column] = replace(attribute, values=("", *texts)), codes
    return features.with_columns(made)


def text_features(columns: Mapping[Attribute, Array]) -> list[Features]:
    """Text columns as codes of their `values`. Code 0 is unused, so sparse rows omit no text."""
    made = []
    for attribute, texts in columns.items():
        present = [text for text in texts if text is not None]
        values = list(dict.fromkeys([*attribute.values, *map(str, present)]))
        unused = [] if attribute.is_nominal else [""]
        code_of = {value: code for code, value in enumerate(values, start=len(unused))}
        codes = np.array([np.nan if text is None else code_of[str(text)] for text in texts])
        made.append(Features(codes[:, None], [replace(attribute, values=(*unused, *values))]))
    return made


def in_file_order(parts: Sequence[Features], order: Sequence[str] = ()) -> Features:
    """Sets of columns as one. Each keeps its own order, in the places that `order` gives."""
    attributes = [attribute for part in parts for attribute in part.attributes]
    name, count = Counter(attribute.name for attribute in attributes).most_common(1)[0]
    if count > 1:
        raise DataError(f"two columns are named {name!r}; rename one")
    is_sparse = max(parts, key=lambda part: len(part.attributes)).is_sparse
    matrix = side_by_side([part.matrix if is_sparse else part.dense() for part in parts])
    place = {name: position for position, name in enumerate(order)}
    places = [sorted(place.get(name, len(place)) for name in part.names) for part in parts]
    return Features(matrix, attributes).select(np.argsort(np.concatenate(places), kind="stable"))


class Wording:
    """Turns cells into words: numbers exactly, and codes into their columns' values."""

    def __init__(
        self,
        attributes: Sequence[Attribute],
        word_of: Callable[[str], object],
        missing: Sequence[object] | object,
        numbers: Callable[[Floats], Array] = number_texts,
    ) -> None:
        """`missing` is the word for a missing cell, or one for each column."""
        self._sizes = np.array([len(attribute.values) for attribute in attributes])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._words = np.array([word_of(v) for a in attributes for v in a.values], dtype=object)
        self._missing = np.broadcast_to(np.array(missing, dtype=object), len(attributes))
        self._numbers = numbers

    def dense_rows(self, matrix: Matrix) -> Iterator[list]:
        """Each row as a word for every column."""
        step = max(1, _CELLS_AT_ONCE // matrix.shape[1])
        for start in range(0, matrix.shape[0], step):
            cells = as_dense(matrix[start : start + step])
            columns = np.broadcast_to(np.arange(matrix.shape[1]), cells.shape)
            yield from self._of(cells, columns).tolist()

    def sparse_rows(self, matrix: Matrix) -> Iterator[Iterator[tuple[int, str]]]:
        """Each row as its columns that are not 0, with their words."""
        matrix = canonical_matrix(sparse.csr_array(matrix))
        step = max(1, _CELLS_AT_ONCE * matrix.shape[0] // max(1, matrix.nnz))
        for start in range(0, matrix.shape[0], step):
            block = matrix[start : start + step]
            columns, words = block.indices.tolist(), self._of(block.data, block.indices).tolist()
            for first, last in pairwise(block.indptr.tolist()):
                yield zip(columns[first:last], words[first:last], strict=True)

    def _of(self, cells: Floats, columns: Ints) -> Array:
        words = np.empty(cells.shape, dtype=object)
        missing = np.isnan(cells)
        coded = (self._sizes[columns] > 0) & ~missing
        numeric = ~(coded | missing)
        words[missing] = self._missing[columns[missing]]
        words[coded] = self._words[self._starts[columns[coded]] + cells[coded].astype(np.intp)]
        words[numeric] = self._numbers(cells[numeric])
        return words


def bag_identifiers(data: MultiLabelInstances) -> dict[Attribute, Array]:
    """The columns that name the bags. Other programs expect one, so it is made if need be."""
    if data.extras:
        return declared_extras(data)
    numbers = np.array([str(row + 1) for row in range(len(data))], dtype=object)
    name = unused_name("id", [*data.label_names, *data.feature_names, data.bag_name])
    return {Attribute(name, "nominal", tuple(numbers)): numbers}

"""Reading plain ARFF rows a whole block at a time, as an array of bytes.

Plain rows hold numbers and nominal values, written as Weka writes them. Anything else, right or
wrong, raises ValueError here and is left to `_rows`, which knows the whole syntax and words
the errors.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..._util import Array, Floats, Ints, Matrix
from ...data import Attribute
from .. import _plain_words as plain
from .._words import MISSING
from ._syntax import quoted


class PlainRows:
    """A reader of rows whose attributes are all numeric or nominal."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        value_lists: dict[tuple[str, ...], int] = {}
        self._list_of_column = np.array(
            [value_lists.setdefault(a.values, len(value_lists)) for a in attributes]
        )
        self._is_nominal = np.array([attribute.is_nominal for attribute in attributes])
        entries = [
            (place, word, code)
            for values, place in value_lists.items()
            for code, value in enumerate(values)
            if len(word := quoted(value).encode()) <= plain.LONGEST_WORD
        ] + [(place, MISSING.encode(), np.nan) for place in value_lists.values()]
        places, words, codes = zip(*entries, strict=True)
        self._words, word_ids = np.unique(words, return_inverse=True)
        keys = np.array(places) * len(self._words) + word_ids
        self._keys, self._codes = np.sort(keys), np.array(codes)[np.argsort(keys)]

    def read(self, lines: list[str]) -> Matrix:
        """The cells of rows that are all dense or all sparse."""
        return self._sparse(lines) if lines[0].startswith("{") else self._dense(lines)

    def _dense(self, lines: list[str]) -> Floats:
        text, shape = _as_bytes("\n".join(lines) + "\n"), (len(lines), len(self._is_nominal))
        ends = np.flatnonzero((text == ord(",")) | (text == ord("\n"))).reshape(shape)
        plain.require((text[ends[:, -1]] == ord("\n")).all())
        columns = np.tile(np.arange(shape[1]), shape[0])
        cells = self._cells(text, plain.starts_of(ends.ravel()), ends.ravel(), columns)
        return cells.reshape(shape)

    def _sparse(self, lines: list[str]) -> Matrix:
        plain.require(all(line[0] == "{" and line[-1] == "}" for line in lines))
        rows = [line[1:-1].strip(" ") for line in lines]
        row_ends = np.cumsum(
            [0, *(row.count(",") + 1 if row else 0 for row in rows)], dtype=np.int32
        )
        text = _as_bytes(",".join(filter(None, rows)) + ",")
        ends, gaps = np.flatnonzero(text == ord(",")), np.flatnonzero(text == ord(" "))
        plain.require(len(gaps) == len(ends))
        columns = plain.indices(text, plain.starts_of(ends), gaps)
        plain.require(columns.max() < len(self._is_nominal))
        cells = self._cells(text, gaps + 1, ends, columns)
        matrix = sparse.csr_array((cells, columns, row_ends), (len(rows), len(self._is_nominal)))
        plain.require(matrix.has_canonical_format)
        return matrix

    def _cells(self, text: Array, starts: Ints, ends: Ints, columns: Ints) -> Floats:
        lengths = ends - starts
        nominal = self._is_nominal[columns]
        cells = np.empty(len(starts))
        if nominal.any():
            words = plain.words(text, starts[nominal], lengths[nominal])
            cells[nominal] = self._coded(words, columns[nominal])
        if (numeric := ~nominal).any():
            cells[numeric] = plain.numbers(text, starts[numeric], lengths[numeric], MISSING)
        return cells

    def _coded(self, words: Array, columns: Ints) -> Floats:
        """Each word's place among the values that its column declares."""
        word_ids = _positions(*_comparable(self._words, words))
        keys = self._list_of_column[columns] * len(self._words) + word_ids
        return self._codes[_positions(self._keys, keys)]


def _as_bytes(text: str) -> Array:
    return plain.as_bytes(text.replace(", ", ",") if " " in text else text)


def _comparable(known: Array, words: Array) -> tuple[Array, Array]:
    """Short words as integers in the same order, which are far quicker to search."""
    if max(known.itemsize, words.itemsize) > 8:
        return known, words
    known, words = (texts.astype("S8").view(">u8").astype(np.uint64) for texts in (known, words))
    return known, words


def _positions(ascending: Array, items: Array) -> Ints:
    positions = np.searchsorted(ascending[:-1], items)
    plain.require((ascending[positions] == items).all())
    return positions

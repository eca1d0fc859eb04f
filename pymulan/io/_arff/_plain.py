"""Reading plain ARFF rows a whole block at a time, as an array of bytes.

Plain rows hold numbers and nominal values, written as Weka writes them. Anything else, right or
wrong, raises ValueError here and is left to `_rows`, which knows the whole syntax and words
the errors.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ..._util import Array, Bools, Floats, Ints, Matrix
from ...data import Attribute
from .._words import MISSING
from ._syntax import quoted

_LONGEST_WORD = 64
_LONGEST_INDEX = 9
# A whole number of this many digits is exact in float64, as is each of these powers. One
# division of exact numbers is correctly rounded, so it gives what `float` gives.
_EXACT_DIGITS = 15
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(_EXACT_DIGITS + 1)])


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
            if len(word := quoted(value).encode()) <= _LONGEST_WORD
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
        _require((text[ends[:, -1]] == ord("\n")).all())
        columns = np.tile(np.arange(shape[1]), shape[0])
        return self._cells(text, _starts(ends.ravel()), ends.ravel(), columns).reshape(shape)

    def _sparse(self, lines: list[str]) -> Matrix:
        _require(all(line[0] == "{" and line[-1] == "}" for line in lines))
        rows = [line[1:-1].strip(" ") for line in lines]
        row_ends = np.cumsum([0, *(row.count(",") + 1 if row else 0 for row in rows)])
        text = _as_bytes(",".join(filter(None, rows)) + ",")
        ends, gaps = np.flatnonzero(text == ord(",")), np.flatnonzero(text == ord(" "))
        _require(len(gaps) == len(ends))
        columns = _indices(text, _starts(ends), gaps)
        _require(columns.max() < len(self._is_nominal))
        cells = self._cells(text, gaps + 1, ends, columns)
        matrix = sparse.csr_array((cells, columns, row_ends), (len(rows), len(self._is_nominal)))
        _require(matrix.has_canonical_format)
        return matrix

    def _cells(self, text: Array, starts: Ints, ends: Ints, columns: Ints) -> Floats:
        lengths = ends - starts
        _require(lengths.min() > 0 and lengths.max() <= _LONGEST_WORD)
        nominal = self._is_nominal[columns]
        cells = np.empty(len(starts))
        if nominal.any():
            words = _words(text, starts[nominal], lengths[nominal])
            cells[nominal] = self._coded(words, columns[nominal])
        if (numeric := ~nominal).any():
            cells[numeric] = _numbers(text, starts[numeric], lengths[numeric])
        return cells

    def _coded(self, words: Array, columns: Ints) -> Floats:
        """Each word's place among the values that its column declares."""
        word_ids = _positions(*_comparable(self._words, words))
        keys = self._list_of_column[columns] * len(self._words) + word_ids
        return self._codes[_positions(self._keys, keys)]


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("these rows are not plain")


def _as_bytes(text: str) -> Array:
    """Padded, so that a window of any word's length fits at every start."""
    if " " in text:
        text = text.replace(", ", ",")
    return np.frombuffer(text.encode() + bytes(_LONGEST_WORD + 1), np.uint8)


def _starts(ends: Ints) -> Ints:
    return np.concatenate([[0], ends[:-1] + 1])


def _words(text: Array, starts: Ints, lengths: Ints) -> Array:
    width = int(lengths.max())
    letters = sliding_window_view(text, width)[starts] * (np.arange(width) < lengths[:, None])
    return letters.view(f"S{width}")[:, 0]


def _comparable(known: Array, words: Array) -> tuple[Array, Array]:
    """Short words as integers in the same order, which are far quicker to search."""
    if max(known.itemsize, words.itemsize) > 8:
        return known, words
    known, words = (texts.astype("S8").view(">u8").astype(np.uint64) for texts in (known, words))
    return known, words


def _positions(ascending: Array, items: Array) -> Ints:
    positions = np.searchsorted(ascending[:-1], items)
    _require((ascending[positions] == items).all())
    return positions


def _indices(text: Array, starts: Ints, ends: Ints) -> Ints:
    lengths = ends - starts
    _require(lengths.min() > 0 and lengths.max() <= _LONGEST_INDEX)
    numbers = np.zeros(len(starts), dtype=np.int32)
    for place in range(lengths.max()):
        digits = (text[ends - (place + 1)] - np.uint8(ord("0"))) * (lengths > place)
        _require(digits.max() <= 9)
        numbers += digits * np.int32(10**place)
    return numbers


def _numbers(text: Array, starts: Ints, lengths: Ints) -> Floats:
    is_negative = text[starts] == ord("-")
    numbers, is_read = _short_decimals(text, starts + is_negative, lengths - is_negative)
    numbers *= 1.0 - 2.0 * is_negative
    if (others := np.flatnonzero(~is_read)).size:
        words = _words(text, starts[others], lengths[others])
        _require(b"_" not in words.tobytes())  # Python would read 1_0 as ten.
        words = np.where(words == MISSING.encode(), np.bytes_("nan"), words)
        numbers[others] = np.fromiter(map(float, words.tolist()), np.float64)
        _require(not np.isinf(numbers).any())
    return numbers


def _short_decimals(text: Array, starts: Ints, lengths: Ints) -> tuple[Floats, Bools]:
    """The values of words such as 12.345, and which of the words are of that kind."""
    lengths = lengths.astype(np.uint8)
    whole = np.zeros(len(starts))
    n_digits, n_points, n_decimals = np.zeros((3, len(starts)), dtype=np.uint8)
    for place in range(min(lengths.max(), _EXACT_DIGITS + 1)):
        letters = text[place:].take(starts) * (lengths > place)
        digits = letters - np.uint8(ord("0"))
        is_digit = digits <= 9
        whole *= is_digit * np.uint8(9) + np.uint8(1)
        whole += is_digit * digits
        n_digits += is_digit
        n_decimals += is_digit * n_points
        n_points += letters == ord(".")
    is_read = (n_digits + n_points == lengths) & (n_points <= 1)
    is_read &= (n_digits > 0) & (n_digits <= _EXACT_DIGITS)
    return whole / _POWERS_OF_TEN.take(n_decimals, mode="clip"), is_read

"""Any table as two blocks without gaps: dense numbers, and sparse words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Floats, Ints, canonical_matrix, column_ranges
from ..data import Features
from ..singlelabel import one_hot

_FEWEST_WORDS = 30
_DENSEST_WORDS = 0.15
# A column that more rows fill is a measurement among the words.
_COMMONEST_WORD = 0.9
# Beside a text, the length that the other sparse columns have in a usual row.
_LENGTH_BESIDE_TERMS = 0.5
# Later rows may lie far outside the training range, and singles must hold their products.
_LARGEST = 1e12


@dataclass(frozen=True, eq=False)
class Table:
    """Rows as the members see them. Words are any columns of a wide table that are mostly 0.

    `are_terms` says of each word whether it is TF-IDF already.
    If the rows sum up `bags`, none of those is empty.
    """

    numbers: Floats
    words: sparse.csr_array
    are_terms: Bools
    bags: Features | None = None

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1] + self.words.shape[1])

    def n_distinct(self) -> Ints:
        """How many values each column of numbers has."""
        return 1 + np.count_nonzero(np.diff(np.sort(self.numbers, axis=0), axis=0), axis=0)

    def take(self, rows: Array | slice) -> "Table":
        bags = None if self.bags is None else self.bags.take(rows)
        return Table(self.numbers[rows], self.words[rows], self.are_terms, bags)


@dataclass(frozen=True, eq=False)
class Inputs:
    """Makes a `Table`. It goes by the cells, and not by whether they are stored as sparse.

    Attributes
    ----------
    numbers, words : ndarray
        The positions of the two blocks among the one-hot columns. The others say nothing.
    units : ndarray
        What each one-hot column is divided by.
    means : ndarray
        What stands for a missing number, in those units. A missing word is absent.
    are_terms : ndarray of bool
        For each word, whether it is TF-IDF.
    """

    numbers: Ints
    words: Ints
    units: Floats
    means: Floats
    are_terms: Bools

    @classmethod
    def fit(cls, features: Features, n_terms: int) -> Self:
        """The last `n_terms` features come from texts."""
        columns = _Columns.of(_one_hot(features))
        width = len(columns.largest)
        from_text = np.arange(width) >= width - n_terms
        # A value of one row can teach nothing about another.
        is_used = columns.varies & (columns.n_filled > 1)
        is_own_word, is_weighted = _words(is_used & ~from_text, columns)
        is_word, is_term = is_own_word | (is_used & from_text), from_text | is_weighted

        units = np.where(is_term, 1, columns.largest)
        is_count = is_own_word & ~is_term
        units[is_count] *= _usual_counts(columns, is_count, beside_terms=n_terms > 0)

        numbers, words = np.flatnonzero(is_used & ~is_word), np.flatnonzero(is_word)
        means = columns.sums[numbers] / columns.n_known[numbers]
        return cls(numbers, words, units, means, is_term[words])

    def transform(self, features: Features) -> Table:
        matrix = _one_hot(features)
        numbers = _divided(matrix[:, self.numbers].toarray(), self.units[self.numbers])
        words = matrix[:, self.words]
        words.data = np.nan_to_num(_divided(words.data, self.units[self.words[words.indices]]))
        numbers = np.where(np.isnan(numbers), self.means, numbers)
        return Table(canonical_matrix(numbers), canonical_matrix(words), self.are_terms)


@dataclass(frozen=True, eq=False)
class _Columns:
    """What each column's known cells are like. Sums are in units of `largest`, lest they overflow.

    A cell is filled if it is neither missing nor 0.
    """

    n_rows: int
    n_known: Ints
    n_filled: Ints
    varies: Bools
    largest: Floats
    sums: Array
    absolute_sums: Array

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        n_rows, width = matrix.shape
        lows, highs = column_ranges(matrix)
        largest = np.maximum(-lows, highs)
        is_known = ~np.isnan(matrix.data)
        columns = matrix.indices[is_known]
        shares = matrix.data[is_known] / largest[columns]
        return cls(
            n_rows=n_rows,
            n_known=n_rows - np.bincount(matrix.indices[~is_known], minlength=width),
            n_filled=np.bincount(columns, minlength=width),
            varies=lows < highs,
            largest=largest,
            sums=np.bincount(columns, shares, width),
            absolute_sums=np.bincount(columns, np.abs(shares), width),
        )


def _one_hot(features: Features) -> sparse.csr_array:
    """Sparse from the start, since the indicators may be many."""
    return one_hot(Features(sparse.csr_array(features.matrix), features.attributes))


def _words(is_candidate: Bools, columns: _Columns) -> tuple[Bools, Bools]:
    """The columns that are words, and those of them that the user has weighted to fractions."""
    filled_shares, largest = columns.n_filled / columns.n_rows, columns.largest
    if is_candidate.sum() < _FEWEST_WORDS or filled_shares[is_candidate].mean() >= _DENSEST_WORDS:
        is_candidate = np.zeros_like(is_candidate)
    are_fractions = 2 * np.sum(is_candidate & (largest < 1)) > is_candidate.sum()
    is_weighted = is_candidate & are_fractions & (largest <= 1)
    return is_weighted | (is_candidate & (filled_shares <= _COMMONEST_WORD)), is_weighted


def _usual_counts(columns: _Columns, is_count: Bools, beside_terms: bool) -> Floats:
    """The mean filled cell of these words; beside a text, raised so that they do not drown it."""
    n_filled = columns.n_filled[is_count]
    usual = columns.absolute_sums[is_count] / n_filled
    if not beside_terms:
        return usual
    usual_length = np.sqrt(n_filled.sum() / columns.n_rows)
    return usual * (usual_length / _LENGTH_BESIDE_TERMS)


def _divided(cells: Floats, units: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.clip(cells / units, -_LARGEST, _LARGEST)

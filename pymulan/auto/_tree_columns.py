"""The columns that trees may split on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._util import Floats, Ints, canonical_matrix, side_by_side
from ._inputs import Table

_MOST_WORDS = 2000
_MOST_PAIRED = 10
_FEWEST_VALUES_PAIRED = 20


@dataclass(frozen=True, eq=False)
class TreeColumns:
    """The numbers, the commonest words, and what a split on one of those cannot say.

    That is how many words a row has and, of a few measurements, each pair's product and difference.

    Attributes
    ----------
    paired : ndarray
        The positions of those measurements among the numbers.
    deviations : ndarray
        Theirs, which bring them to one scale for the differences.
    """

    words: Ints
    paired: Ints
    deviations: Floats

    @classmethod
    def fit(cls, table: Table) -> Self:
        n_filled = np.bincount(table.words.indices, minlength=table.words.shape[1])
        words = np.sort(np.argsort(-n_filled, kind="stable")[:_MOST_WORDS])
        paired = np.flatnonzero(table.n_distinct() >= _FEWEST_VALUES_PAIRED)
        if len(paired) > _MOST_PAIRED:
            paired = paired[:0]
        return cls(words, paired, table.numbers[:, paired].std(axis=0))

    def matrix(self, table: Table) -> sparse.csr_array:
        """In single precision, as trees compare them."""
        measured = table.numbers[:, self.paired]
        first, second = np.triu_indices(len(self.paired), 1)
        scaled = measured / self.deviations
        pairs = measured[:, first] * measured[:, second], scaled[:, first] - scaled[:, second]
        blocks = [table.numbers, *pairs, table.words[:, self.words]]
        if len(self.words):
            blocks.append(np.diff(table.words.indptr)[:, None])
        return canonical_matrix(side_by_side(blocks), np.float32)

"""The true labels of the rows that are scored, and decisions set against them."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from .._util import Array, Bools, Ints, Matrix
from ..data import MISSING_LABEL
from ._counts import count_outcomes
from ._inputs import as_decisions, label_tables, places_in_groups


class Truth:
    """Labels, dense or sparse, with -1 for missing.

    The rows that are scored are those that have a known label or, as in Mulan, those that have no
    missing one. `every_row` scores all.

    Attributes
    ----------
    is_scored : ndarray of bool
        For each row of `whole`.
    cells : ndarray or sparse array
        The scored rows. All else is about these.
    """

    def __init__(self, whole: Matrix, corrected: bool, every_row: bool = False) -> None:
        self.whole, self.corrected, self.n_labels = whole, corrected, whole.shape[1]
        n_known = self.n_labels - (whole == MISSING_LABEL).sum(axis=1)
        self.has_missing = bool((n_known < self.n_labels).any())
        self.is_scored = every_row | (n_known > 0 if corrected else n_known == self.n_labels)
        self.cells = self.scored_rows(whole)
        self.known_in_row: Ints = n_known[self.is_scored]
        self.n_rows = len(self.known_in_row)

    def scored_rows(self, table: Matrix) -> Matrix:
        return table if self.is_scored.all() else table[self.is_scored]

    @cached_property
    def true_cells(self) -> tuple[Ints, Ints]:
        """The row and the label of each, row by row."""
        rows, labels = (self.cells == 1).nonzero()
        return rows.astype(np.int64), labels.astype(np.int64)

    @cached_property
    def true_in_row(self) -> Ints:
        return np.bincount(self.true_cells[0], minlength=self.n_rows)

    @cached_property
    def places_in_row(self) -> Ints:
        """For each true cell, the number of those before it in its row."""
        return places_in_groups(self.true_in_row)

    @cached_property
    def true_of_label(self) -> Ints:
        return np.bincount(self.true_cells[1], minlength=self.n_labels)

    @cached_property
    def known_of_label(self) -> Ints:
        return self.n_rows - (self.cells == MISSING_LABEL).sum(axis=0)

    @property
    def is_label_scored(self) -> Bools:
        """The labels that enter a mean. Mulan scores even those that are never known."""
        return np.logical_or(self.known_of_label > 0, not self.corrected)


class Decided:
    """Decisions against the truth. Measures that are handed the same one share its counts."""

    def __init__(self, truth: Truth, predicted: Matrix) -> None:
        self.truth, self._predicted = truth, predicted
        self._outcomes: dict[int, Array] = {}

    @classmethod
    def of(cls, truth: Any, predicted: Any, corrected: bool) -> Self:
        """The checked arguments of a measure."""
        if isinstance(predicted, cls):
            return predicted
        truth, predicted = label_tables(truth, predicted)
        return cls(Truth(truth, corrected), predicted)

    @cached_property
    def in_every_row(self) -> "Decided":
        return Decided(Truth(self.truth.whole, self.truth.corrected, True), self._predicted)

    @cached_property
    def decisions(self) -> Matrix:
        return as_decisions(self.truth.scored_rows(self._predicted))

    def outcomes(self, axis: int | None) -> Array:
        """tp, fp, fn and tn along an axis, stacked."""
        if axis is None:
            return self.outcomes(0).sum(axis=1)
        if axis not in self._outcomes:
            self._outcomes[axis] = count_outcomes(self.truth.cells, self.decisions, axis)
        return self._outcomes[axis]

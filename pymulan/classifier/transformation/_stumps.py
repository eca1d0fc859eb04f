"""Decision stumps over every (row, label) cell, without copying a row for each label.

A stump tests one feature or the label's name. The copies of a row all take the same branch of a
feature's test, so their weights are summed first and the search costs as much as for one label.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ..._util import Array, Floats, Ints
from ...data import Features

_MISSING_BRANCH = 2

# Entropies closer than this share of the total weight differ by rounding alone.
_ENTROPY_TOLERANCE = 1e-11
# Wider, because a root magnifies the rounding error of a weight near 0.
_LOSS_TOLERANCE = 1e-7
_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Split:
    """Sends a cell to branch 0 if it passes, 1 if it fails and 2 if the value is missing.

    Attributes
    ----------
    column : int
        A feature, or one past the last feature for the label's name.
    value : float
        What a nominal column must equal, or a numeric one not exceed.
    """

    column: int
    value: float

    def branches(self, features: Features, n_labels: int) -> Ints:
        """Rows x labels."""
        if self.column == len(features.attributes):
            chosen = np.where(np.arange(n_labels) == self.value, 0, 1)
        else:
            cells = features.column(self.column)[:, None]
            is_nominal = features.attributes[self.column].is_nominal
            passes = cells == self.value if is_nominal else cells <= self.value
            chosen = np.where(np.isnan(cells), _MISSING_BRANCH, ~passes)
        return np.broadcast_to(chosen, (len(features), n_labels))


class SplitSearch:
    """Finds the best split, the first of equals, for any weights.

    A *level* is one distinct known value of one column; levels are sorted by column and value.
    """

    def __init__(self, features: Features) -> None:
        by_column = features.csc()
        n_rows, self._n_columns = by_column.shape
        stored = np.diff(by_column.indptr)
        columns = np.repeat(np.arange(self._n_columns), stored)
        missing = np.isnan(by_column.data)
        self._missing = _incidence(
            columns[missing], by_column.indices[missing], self._n_columns, n_rows
        )

        # Zeros are not stored. Each column that has some gets a stand-in, in a row past the last.
        with_zeros = np.flatnonzero(stored < n_rows)
        columns = np.concatenate([columns[~missing], with_zeros])
        values = np.concatenate([by_column.data[~missing], np.zeros(len(with_zeros))])
        rows = np.concatenate([by_column.indices[~missing], np.full(len(with_zeros), n_rows)])
        order = np.lexsort((values, columns))
        columns, values, rows = columns[order], values[order], rows[order]
        opens = np.diff(columns, prepend=-1).astype(bool) | (np.diff(values, prepend=0.0) != 0)
        self._columns, self._values = columns[opens], values[opens]
        self._levels = _incidence(opens.cumsum() - 1, rows, opens.sum(), n_rows + 1)[:, :n_rows]
        self._is_nominal = features.n_values[self._columns] > 0
        is_last = np.diff(self._columns, append=-1) != 0
        self._testable = np.flatnonzero(self._is_nominal | ~is_last)

    def best(self, class_weights: Floats) -> Split:
        """The split of least class entropy, for weights given as rows x labels x 2 classes."""
        by_row, by_label = class_weights.sum(axis=1), class_weights.sum(axis=0)
        total = by_label.sum(axis=0)
        branches = self._branch_weights(by_row, total)
        entropies = np.concatenate(
            [sum(map(_entropy, branches)), _entropy(by_label) + _entropy(total - by_label)]
        )
        best = int(np.argmax(entropies <= entropies.min() + _ENTROPY_TOLERANCE * total.sum()))
        if best >= len(self._testable):
            return Split(self._n_columns, float(best - len(self._testable)))
        return self._split_at(self._testable[best])

    def best_for_all_labels(self, class_weights: Floats) -> Split:
        """The feature's split of least Z = Σ √(W₊ W₋), over branches and labels."""
        if not len(self._testable):
            return Split(0, np.inf)
        losses = np.zeros(len(self._testable))
        step = max(1, _CELLS_AT_ONCE // len(self._columns))
        for start in range(0, class_weights.shape[1], step):
            by_row = class_weights[:, start : start + step].reshape(len(class_weights), -1)
            for weights in self._branch_weights(by_row, by_row.sum(axis=0)):
                losses += np.sqrt(np.maximum(weights[:, ::2] * weights[:, 1::2], 0)).sum(axis=1)
        best = np.argmax(losses <= losses.min() + _LOSS_TOLERANCE * class_weights.sum())
        return self._split_at(self._testable[best])

    def _branch_weights(self, by_row: Floats, total: Floats) -> tuple[Floats, Floats, Floats]:
        """For each testable level, the sums of `by_row` that pass, fail and are missing."""
        missing = self._missing @ by_row
        passing = self._passing(by_row, total - missing)[self._testable]
        missing = missing[self._columns[self._testable]]
        return passing, total - missing - passing, missing

    def _split_at(self, level: int) -> Split:
        value = self._values[level]
        if not self._is_nominal[level]:
            midpoint = (value + self._values[level + 1]) / 2
            value = midpoint if midpoint < self._values[level + 1] else value
        return Split(int(self._columns[level]), float(value))

    def _passing(self, by_row: Floats, known: Floats) -> Floats:
        """For each level, the sums at a nominal level, or up to a numeric one."""
        weights = self._levels @ by_row
        stored = np.column_stack(
            [np.bincount(self._columns, w, self._n_columns) for w in weights.T]
        )
        zero_levels = self._values == 0
        weights[zero_levels] = (known - stored)[self._columns[zero_levels]]
        # Taking off a column's total as the next one starts keeps the running sum small.
        starts = np.flatnonzero(np.diff(self._columns)) + 1
        steps = weights.copy()
        steps[starts] -= known[self._columns[starts - 1]]
        return np.where(self._is_nominal[:, None], weights, steps.cumsum(axis=0))


def branch_distributions(branches: Ints, class_weights: Floats) -> Floats:
    """3 branches x 2 classes. A branch without weight predicts as all the cells do."""
    sums = np.column_stack(
        [np.bincount(branches.ravel(), class_weights[..., k].ravel(), 3) for k in (0, 1)]
    )
    sums[sums.sum(axis=1) == 0] = sums.sum(axis=0)
    return sums / sums.sum(axis=1, keepdims=True)


def _incidence(groups: Array, rows: Array, n_groups: int, n_rows: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (groups, rows)), shape=(n_groups, n_rows))


def _entropy(class_weights: Floats) -> Floats:
    """For each pair of class weights, its entropy times its total."""
    negative, positive = np.maximum(class_weights, 0).T
    total = negative + positive
    return xlogy(total, total) - xlogy(negative, negative) - xlogy(positive, positive)

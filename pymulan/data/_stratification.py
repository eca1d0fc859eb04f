"""Folds that keep the labels' proportions, as scikit-learn splitters."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import BaseCrossValidator

from .._util import (
    SEED,
    Array,
    Floats,
    Ints,
    JavaRandom,
    Matrix,
    check_value,
    compiled,
    constraints_of,
    integer,
    next_below,
    parameter,
    seed_of,
    seeded_state,
    with_parameters,
)
from ._errors import DataError
from ._folds import (
    Split,
    check_fold_count,
    consecutive_folds,
    each_held_out,
    group_codes,
    stratified_order,
)
from ._from_arrays import make_targets
from ._instances import MultiLabelInstances
from ._labelsets import distinct_labelsets
from ._signed import unambiguous


@with_parameters
class _Stratification(BaseCrossValidator):
    n_splits: int = parameter(integer(2), default=10)
    random_state: int | None = parameter(SEED, default=0)

    def __attrs_post_init__(self) -> None:
        for name, allowed in constraints_of(type(self)).items():
            check_value(type(self).__name__, name, getattr(self, name), allowed)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds.

        Parameters
        ----------
        X, y, groups : object, default=None
            Ignored; scikit-learn passes them.

        Returns
        -------
        int
            `n_splits`.
        """
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Each fold's training and test rows.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features) or MultiLabelInstances
            The examples. With a data set, `y` is not needed.
        y : array-like of shape (n_rows, n_labels) or None, default=None
            The labels.
        groups : array-like of shape (n_rows,) or None, default=None
            Rows that have the same value stay in one fold.

        Yields
        ------
        train, test : ndarray of int
            The rows' positions.
        """
        if y is None and not isinstance(X, MultiLabelInstances):
            raise DataError(f"{type(self).__name__} needs the labels: call split(X, Y)")
        Y = make_targets(unambiguous(X.Y) if y is None else y, "classification").dense
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        if n_rows != len(Y):
            raise DataError(f"X has {n_rows} examples but Y has {len(Y)}")
        check_fold_count(n_rows, self.n_splits)
        if groups is None:
            return iter(self._splits(Y))
        return iter(self._grouped_splits(Y, group_codes(groups, n_rows, self.n_splits)))

    def _grouped_splits(self, Y: Array, codes: Ints) -> list[Split]:
        # Large groups go first, so that small ones can even out the folds.
        places = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
        members = sparse.csr_array((np.ones(len(Y), np.int32), (places, np.arange(len(Y)))))
        counts = (members @ sparse.csr_array(self._strata(Y))).toarray()
        sizes, state = np.bincount(places), seeded_state(seed_of(self))
        _, folds = _deal(counts, sizes, int(self.n_splits), state)
        return each_held_out([np.flatnonzero(folds[places] == f) for f in range(self.n_splits)])

    @abstractmethod
    def _strata(self, Y: Array) -> Matrix:
        """Rows x what is to be spread evenly, as booleans."""

    @abstractmethod
    def _splits(self, Y: Array) -> list[Split]: ...


class IterativeStratification(_Stratification):
    """Deals out the rows of the rarest label first, each to the fold that most lacks that label.

    Ties go to the fold that most lacks rows, and then to a draw, so the folds are Mulan's. Their
    sizes may differ by a few rows. A missing label is not counted. From Sechidis, Tsoumakas and
    Vlahavas, "On the Stratification of Multi-Label Data" (2011).

    Parameters
    ----------
    n_splits : int, default=10
        The number of folds, at least 2.
    random_state : int or None, default=0
        The seed of the draws that break ties.

    Examples
    --------
    >>> Y = [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> [np.take(Y, test, 0).sum(0).tolist() for _, test in IterativeStratification(2).split(Y, Y)]
    [[1, 1], [1, 1]]
    """

    def _splits(self, Y: Array) -> list[Split]:
        sizes, state = np.ones(len(Y), dtype=np.int64), seeded_state(seed_of(self))
        order, folds = _deal(self._strata(Y), sizes, int(self.n_splits), state)
        return each_held_out([order[folds[order] == fold] for fold in range(self.n_splits)])

    def _strata(self, Y: Array) -> Matrix:
        return Y == 1


class LabelPowersetStratification(_Stratification):
    """Shuffles the rows, then stratifies them as Weka does, with each labelset as a class.

    It suits data with few labelsets for its size. The folds are Mulan's. Groups are dealt out as
    in `IterativeStratification`, with each labelset as a label.

    Parameters
    ----------
    n_splits : int, default=10
        The number of folds, at least 2.
    random_state : int or None, default=0
        The seed of the shuffle.

    Examples
    --------
    >>> Y = [[1, 0], [1, 0], [1, 1], [1, 1]]
    >>> splits = LabelPowersetStratification(2).split(Y, Y)
    >>> [np.take(Y, test, 0).sum(0).tolist() for _, test in splits]
    [[2, 1], [2, 1]]
    """

    def _splits(self, Y: Array) -> list[Split]:
        _, classes = distinct_labelsets(Y)
        shuffled = JavaRandom(seed_of(self)).permutation(len(Y))
        return consecutive_folds(stratified_order(shuffled, classes, self.n_splits), self.n_splits)

    def _strata(self, Y: Array) -> Matrix:
        _, classes = distinct_labelsets(Y)
        return sparse.csr_array((np.ones(len(Y), dtype=bool), (np.arange(len(Y)), classes)))


@compiled
def _deal(counts: Array, sizes: Ints, n_folds: int, state: Ints) -> tuple[Ints, Ints]:
    """The items in the order in which they were dealt, and each item's fold.

    An item is a row or a group. It has `sizes` rows, of which `counts` have each label.
    """
    n_items, n_labels = counts.shape
    n_rows, undealt = sizes.sum(), np.zeros(n_labels, np.int64)
    for item in range(n_items):
        undealt += counts[item]
    # A last line of wants counts rows of any kind.
    wants = np.empty((n_labels + 1, n_folds))
    for label in range(n_labels):
        wants[label] = (1 / n_folds) * undealt[label]
    wants[n_labels] = (1 / n_folds) * n_rows
    order, folds, dealt = np.empty(n_items, np.int64), np.full(n_items, -1), 0
    for turn in range(n_labels + 1):
        leftovers = turn == n_labels
        label = n_labels if leftovers else _rarest(undealt, n_rows)
        for item in range(n_items):
            if folds[item] >= 0 or not (leftovers or counts[item, label] > 0):
                continue
            fold = _neediest(wants[label], wants[n_labels], state)
            order[dealt], folds[item] = item, fold
            dealt += 1
            wants[n_labels, fold] -= sizes[item]
            for other in np.flatnonzero(counts[item]):
                wants[other, fold] -= counts[item, other]
                undealt[other] -= counts[item, other]
    return order, folds


@compiled
def _rarest(counts: Ints, n_rows: int) -> int:
    rarest, fewest = 0, n_rows
    for label in range(len(counts)):
        if 0 < counts[label] < fewest:
            rarest, fewest = label, counts[label]
    return rarest


@compiled
def _neediest(label_wants: Floats, row_wants: Floats, state: Ints) -> int:
    tied = np.flatnonzero(label_wants == label_wants.max())
    tied = tied[row_wants[tied] == row_wants[tied].max()]
    return tied[next_below(state, len(tied))] if len(tied) > 1 else tied[0]

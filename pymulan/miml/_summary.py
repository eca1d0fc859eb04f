"""One row for each bag, so that any flat learner can run on bags."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._util import (
    Array,
    Floats,
    Matrix,
    canonical_matrix,
    check_parameters,
    one_of,
    parameter,
    with_parameters,
)
from ..classifier import bags_of_one
from ..data import DataError, Features, MultiLabelInstances, make_features
from ..singlelabel import SchemaEstimator, one_hot, one_hot_names
from ._preprocessing import without_empty_bags


class BagsToRows(TransformerMixin, SchemaEstimator, ABC):
    """A transformer that makes one row of each bag."""

    @abstractmethod
    def _score_instances(self, X: Any, score: Callable[[Any], Floats]) -> Floats:
        """A pipeline's `instance_scores`, given the `score` that its later steps give to rows."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


@with_parameters
class BagSummary(BagsToRows):
    """Turns each bag into one row of statistics over its instances.

    Nominal columns are one-hot encoded first, so a mean is a value's share. Missing values are
    skipped; a column with no known value in the bag, as in an empty bag, stays missing. Sparse
    instances give a sparse matrix.

    Parameters
    ----------
    statistic : {"mean", "min-max"}, default="mean"
        "mean", or "min-max" for all the minima followed by all the maxima.

    Attributes
    ----------
    n_features_in_ : int
        The number of an instance's features.

    Examples
    --------
    >>> BagSummary("min-max").fit_transform([[[1.0, 5.0], [3.0, 4.0]], [[0.0, 2.0]]]).tolist()
    [[1.0, 4.0, 3.0, 5.0], [0.0, 2.0, 0.0, 2.0]]
    """

    statistic: str = parameter(one_of("mean", "min-max"), default="mean")

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the columns of some bags.

        Parameters
        ----------
        X : MultiLabelInstances, or list of arrays or frames
            The bags.
        y : array-like or None, default=None
            Ignored.

        Returns
        -------
        self
            The fitted transformer.
        """
        check_parameters(self)
        self._remember_inputs(bag_features(X, "BagSummary"), X)
        return self

    def transform(self, X: Any) -> Matrix:
        """Summarise each bag.

        Parameters
        ----------
        X : MultiLabelInstances, or list of arrays or frames
            Bags with the columns seen in `fit`.

        Returns
        -------
        ndarray or sparse array of shape (n_bags, n_columns)
            The columns that `get_feature_names_out` names.
        """
        features = without_empty_bags(bag_features(self._conform(X), "BagSummary"))
        summary = summarised(features, self.statistic)
        return summary if features.is_sparse else summary.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Names such as `mean(height)` and `max(sky=rain)`.

        Parameters
        ----------
        input_features : array-like of str or None, default=None
            Ignored.

        Returns
        -------
        ndarray of str
            A name for each column of the summary.
        """
        check_is_fitted(self)
        columns = one_hot_names(self.attributes_)
        names = [f"{part}({column})" for part in self.statistic.split("-") for column in columns]
        return np.array(names, dtype=object)

    def _score_instances(self, X: Any, score: Callable[[Any], Floats]) -> Floats:
        return score(self.transform(bags_of_one(self._conform(X))))


def bag_features(X: Any, owner: str) -> Features:
    """The features of a data set or of a list of bags; anything flat is a DataError."""
    if isinstance(X, MultiLabelInstances):
        X = X.features
    features = X if isinstance(X, Features) else make_features(X)
    if not features.is_bags:
        raise DataError(
            f"{owner} takes bags of instances, but these are single rows; pass a list of 2-D arrays"
        )
    return features


def summarised(features: Features, statistic: str) -> Matrix:
    """A sparse row for each bag, none of which is empty."""
    # It works on the non-zero cells by column, among which those of one bag are a run.
    assert features.offsets is not None
    cells = sparse.csc_array(one_hot(features)).tocoo()
    bags = np.searchsorted(features.offsets, cells.row, side="right") - 1
    starts = np.flatnonzero(np.diff(bags, prepend=-1) | np.diff(cells.col, prepend=-1))
    sizes = np.diff(features.offsets)[bags[starts]]
    if statistic == "mean":
        known = sizes - np.add.reduceat(np.isnan(cells.data), starts)
        totals = np.add.reduceat(np.nan_to_num(cells.data), starts)
        parts = [totals / np.where(known, known, np.nan)]
    else:
        zero = np.where(np.diff(starts, append=cells.nnz) < sizes, 0.0, np.nan)
        parts = [pick(pick.reduceat(cells.data, starts), zero) for pick in (np.fmin, np.fmax)]
    places, shape = (bags[starts], cells.col[starts]), (len(features), cells.shape[1])
    blocks = [sparse.csr_array((part, places), shape) for part in parts]
    # scikit-learn's estimators want small indices, and a matrix they may write to.
    return canonical_matrix(sparse.hstack(blocks)).copy()

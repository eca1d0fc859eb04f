"""Feature ranking through a transformation to single-label problems."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn import feature_selection
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._util import (
    FLAG,
    SEED,
    Array,
    Bools,
    Constraint,
    Floats,
    check_parameters,
    integer,
    one_of,
    parameter,
    with_parameters,
)
from ..classifier import TRANSFORMATIONS, multiclass_rows, whole_labelsets
from ..data import (
    DataError,
    MultiLabelInstances,
    as_pandas,
    distinct_labelsets,
    features_frame,
    unloaded,
)
from ..singlelabel import SchemaEstimator
from ._merits import MERITS, merits

_MERIT = one_of(*MERITS) | Constraint(callable, "a function such as f_classif")


@with_parameters
class _Selector(feature_selection.SelectorMixin, SchemaEstimator, ABC):
    """Keeps the k features of highest merit, the earlier on a tie, in their own order."""

    merit: Any = parameter(_MERIT, default="information-gain")
    k: int = parameter(integer(1), default=10)

    @abstractmethod
    def _merits(self, data: MultiLabelInstances) -> Floats: ...

    def build(self, data: MultiLabelInstances) -> Self:
        """Rank the features of a data set.

        Parameters
        ----------
        data : MultiLabelInstances
            Single rows with 0/1 labels.

        Returns
        -------
        self
            The fitted selector.
        """
        return self._build(data, None)

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, categorical_features: Any = None
    ) -> Self:
        """Rank the features of an array or frame.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            The features.
        y : array-like or DataFrame of shape (n_rows, n_labels)
            The labels.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The rows' weights.
        categorical_features : list or None, default=None
            The nominal columns, as in `MultiLabelInstances.from_arrays`.

        Returns
        -------
        self
            The fitted selector.
        """
        X = unloaded(as_pandas(X))
        data = MultiLabelInstances.from_arrays(
            X,
            y,
            weights=sample_weight,
            categorical_features=categorical_features,
            task="classification",
        )
        return self._build(data, X)

    def transform(self, X: Any) -> Any:
        """The chosen columns of a data set, frame or array. Nominal columns stay nominal.

        Parameters
        ----------
        X : MultiLabelInstances, DataFrame, array-like or sparse matrix
            Rows with the features that were ranked.

        Returns
        -------
        MultiLabelInstances, DataFrame, ndarray or sparse matrix
            The same kind of table, with the chosen features alone.
        """
        chosen = np.flatnonzero(self.get_support())
        if isinstance(X, MultiLabelInstances):
            return replace(X, features=self._conform(X).select(chosen))
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame):
            return features_frame(self._conform(X).select(chosen)).set_axis(X.index)
        return super().transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the chosen features.

        Parameters
        ----------
        input_features : array-like of str or None, default=None
            The names of all the features; None means those seen in training.

        Returns
        -------
        ndarray of str
            The names, in column order.
        """
        if input_features is not None:
            return super().get_feature_names_out(input_features)
        support = self.get_support()
        return np.array([attribute.name for attribute in self.attributes_], dtype=object)[support]

    def _build(self, data: MultiLabelInstances, X: Any) -> Self:
        check_parameters(self)
        if data.is_bags or data.task != "classification":
            raise DataError(f"{type(self).__name__} takes single rows with 0/1 labels")
        data.features.check_no_text()
        if callable(self.merit) and np.ptp(data.weights) > 0:
            raise DataError(
                "the rows have weights, which scikit-learn's score functions cannot use"
            )
        self.scores_ = self._merits(data.with_shares_as_rows())
        self.ranking_ = rankdata(-self.scores_, method="ordinal").astype(np.int64)
        self._remember_inputs(data.features, X)
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.ranking_ <= self.k

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.target_tags.multi_output = True
        return tags


@with_parameters
class BinaryRelevanceSelector(_Selector):
    """Scores the features for each label apart, and combines the scores.

    It keeps the `k` features of highest merit, the earlier on a tie, in their own order.

    Parameters
    ----------
    merit : str or callable, default="information-gain"
        `"information-gain"`, `"gain-ratio"` or `"chi-squared"`, as Weka computes them, with numeric
        features cut by Fayyad and Irani's rule; or one of scikit-learn's score functions, which
        refuses row weights.
    k : int, default=10
        The number of features to keep.
    combine : {"max", "mean", "min"}, default="max"
        `"max"`, `"mean"` or `"min"` over the labels.
    normalize : {"max", "length", "rank"} or None, default=None
        First scale each label's scores by their `"max"` or their `"length"`, or replace them by
        their `"rank"`, from the worst.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each feature's merit.
    ranking_ : ndarray of shape (n_features,)
        Each feature's rank, from 1.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("topics")
    >>> BinaryRelevanceSelector(k=20).build(data).transform(data).n_features
    20
    """

    combine: str = parameter(one_of("max", "mean", "min"), default="max")
    normalize: str | None = parameter(one_of("max", "length", "rank"), default=None)

    def _merits(self, data: MultiLabelInstances) -> Floats:
        scores = np.array([merits(self.merit, data.features, y, data.weights) for y in data.Y.T])
        if self.normalize == "rank":
            scores = rankdata(scores, axis=1)
        elif self.normalize:
            sizes = np.linalg.norm(scores, np.inf if self.normalize == "max" else 2, axis=1)
            scores = scores / np.where(sizes > 0, sizes, 1)[:, None]
        return getattr(scores, self.combine)(axis=0)


class LabelPowersetSelector(_Selector):
    """Scores the features with each labelset as a class.

    It keeps the `k` features of highest merit, the earlier on a tie, in their own order. Missing
    labels are first filled in by binary relevance.

    Parameters
    ----------
    merit : str or callable, default="information-gain"
        `"information-gain"`, `"gain-ratio"`, `"chi-squared"` or a score function, as in
        `BinaryRelevanceSelector`.
    k : int, default=10
        The number of features to keep.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each feature's merit.
    ranking_ : ndarray of shape (n_features,)
        Each feature's rank, from 1.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(LabelPowersetSelector(k=3).build(pm.load("outings")).get_feature_names_out())
    3
    """

    def _merits(self, data: MultiLabelInstances) -> Floats:
        data = whole_labelsets(data, None)
        return merits(self.merit, data.features, distinct_labelsets(data.Y)[1], data.weights)


@with_parameters
class MultiClassSelector(_Selector):
    """Scores the features with each label as a class.

    It keeps the `k` features of highest merit, the earlier on a tie, in their own order. Missing
    labels are first filled in by binary relevance.

    Parameters
    ----------
    merit : str or callable, default="information-gain"
        `"information-gain"`, `"gain-ratio"`, `"chi-squared"` or a score function, as in
        `BinaryRelevanceSelector`.
    k : int, default=10
        The number of features to keep.
    transformation : str, default="copy"
        How a row gets one class, as in `MultiClassLearner`.
    random_state : int or None, default=1
        The seed of `"select-random"`.
    corrected : bool, default=True
        False selects and weights rows as Mulan does; see `MultiClassLearner`.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each feature's merit.
    ranking_ : ndarray of shape (n_features,)
        Each feature's rank, from 1.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> int(MultiClassSelector("chi-squared", k=3).build(pm.load("outings")).get_support().sum())
    3
    """

    transformation: str = parameter(one_of(*TRANSFORMATIONS), default="copy")
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _merits(self, data: MultiLabelInstances) -> Floats:
        data = whole_labelsets(data, None)
        rows, classes, weights = multiclass_rows(
            data, self.transformation, self._seed, self.corrected
        )
        return merits(self.merit, data.features.take(rows), classes, weights)

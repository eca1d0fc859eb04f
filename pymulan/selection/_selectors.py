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
    NONE,
    SEED,
    Array,
    Bools,
    Constraint,
    Floats,
    check_parameters,
    integer,
    one_of,
    parameter,
    seed_of,
    with_parameters,
)
from ..classifier import TRANSFORMATIONS, BinaryRelevance, multiclass_rows, with_gaps_filled
from ..data import DataError, MultiLabelInstances, as_pandas, distinct_labelsets, features_frame
from ..singlelabel import SchemaEstimator
from ._merits import MERITS, merits

_MERIT = one_of(*MERITS) | Constraint(callable, "a function such as f_classif")


class _Selector(feature_selection.SelectorMixin, SchemaEstimator, ABC):
    """Keeps the k features of highest merit, the earlier on a tie, in their own order.

    Attributes
    ----------
    scores_
        Each feature's merit.
    ranking_
        Each feature's rank, from 1.
    """

    merit: Any
    k: int

    @abstractmethod
    def _merits(self, data: MultiLabelInstances) -> Floats: ...

    def build(self, data: MultiLabelInstances) -> Self:
        """Rank the features of a data set."""
        return self._build(data, None)

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, categorical_features: Any = None
    ) -> Self:
        """Rank the features of an array or frame."""
        X = as_pandas(X)
        data = MultiLabelInstances.from_arrays(
            X,
            y,
            weights=sample_weight,
            categorical_features=categorical_features,
            task="classification",
        )
        return self._build(data, X)

    def transform(self, X: Any) -> Any:
        """The chosen columns of a data set, frame or array. Nominal columns stay nominal."""
        chosen = np.flatnonzero(self.get_support())
        if isinstance(X, MultiLabelInstances):
            return replace(X, features=self._conform(X).select(chosen))
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame):
            return features_frame(self._conform(X).select(chosen)).set_axis(X.index)
        return super().transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the chosen features."""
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

    Parameters
    ----------
    merit : object, default="information-gain"
        `"information-gain"`, `"gain-ratio"` or `"chi-squared"`, as Weka computes them, with numeric
        features cut by Fayyad and Irani's rule; or one of scikit-learn's score functions, which
        refuses row weights.
    k : int, default=10
        The number of features to keep.
    combine : str, default="max"
        `"max"`, `"mean"` or `"min"` over the labels.
    normalize : str or None, default=None
        First scale each label's scores by their `"max"` or their `"length"`, or replace them by
        their `"rank"`, from the worst.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("topics")
    >>> BinaryRelevanceSelector(k=20).build(data).transform(data).n_features
    20
    """

    merit: Any = parameter(_MERIT, default="information-gain")
    k: int = parameter(integer(1), default=10)
    combine: str = parameter(one_of("max", "mean", "min"), default="max")
    normalize: str | None = parameter(one_of("max", "length", "rank") | NONE, default=None)

    def _merits(self, data: MultiLabelInstances) -> Floats:
        scores = np.array([merits(self.merit, data.features, y, data.weights) for y in data.Y.T])
        if self.normalize == "rank":
            scores = rankdata(scores, axis=1)
        elif self.normalize:
            sizes = np.linalg.norm(scores, np.inf if self.normalize == "max" else 2, axis=1)
            scores = scores / np.where(sizes > 0, sizes, 1)[:, None]
        return getattr(scores, self.combine)(axis=0)


@with_parameters
class LabelPowersetSelector(_Selector):
    """Scores the features with each labelset as a class.

    Parameters
    ----------
    merit : object, default="information-gain"
        As for `BinaryRelevanceSelector`.
    k : int, default=10
        As for `BinaryRelevanceSelector`.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(LabelPowersetSelector(k=3).build(pm.load("outings")).get_feature_names_out())
    3
    """

    merit: Any = parameter(_MERIT, default="information-gain")
    k: int = parameter(integer(1), default=10)

    def _merits(self, data: MultiLabelInstances) -> Floats:
        data = with_gaps_filled(data, BinaryRelevance().build)
        return merits(self.merit, data.features, distinct_labelsets(data.Y)[1], data.weights)


@with_parameters
class MultiClassSelector(_Selector):
    """Scores the features with each label as a class.

    Parameters
    ----------
    merit : object, default="information-gain"
        As for `BinaryRelevanceSelector`.
    k : int, default=10
        As for `BinaryRelevanceSelector`.
    transformation : str, default="copy"
        As for `MultiClassLearner`.
    random_state : int or None, default=1
        As for `MultiClassLearner`.
    corrected : bool, default=True
        As for `MultiClassLearner`.

    Examples
    --------
    >>> import pymulan as pm
    >>> int(MultiClassSelector("chi-squared", k=3).build(pm.load("outings")).get_support().sum())
    3
    """

    merit: Any = parameter(_MERIT, default="information-gain")
    k: int = parameter(integer(1), default=10)
    transformation: str = parameter(one_of(*TRANSFORMATIONS), default="copy")
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _merits(self, data: MultiLabelInstances) -> Floats:
        data = with_gaps_filled(data, BinaryRelevance().build)
        rows, classes, weights = multiclass_rows(
            data, self.transformation, seed_of(self), self.corrected
        )
        return merits(self.merit, data.features.take(rows), classes, weights)

"""The learner that ignores the features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import Tags

from .._util import ANYTHING, Floats, Ints, parameter, with_parameters
from ..data import Features
from ._base import MISSING_CLASS, ClassColumn
from ._known import known_rows
from ._rounding import sum_in_order, weighted_mean
from ._weka_learner import WekaDualLearner


@dataclass(frozen=True)
class Constants:
    """The same `outputs` for every row: targets x classes, or a number for each target."""

    outputs: Floats

    def distributions(self, features: Features) -> Floats:
        return np.repeat(self.outputs[None], len(features), axis=0)

    def values(self, features: Features) -> Floats:
        return self.distributions(features)


@with_parameters
class ZeroR(WekaDualLearner):
    """The baseline that ignores the features: it predicts the classes' shares, or the mean.

    Each class counts as if it had one more row. Of equally probable classes the first is predicted.

    Parameters
    ----------
    task : {"classification", "regression"} or None, default=None
        What `fit` learns; None tells by `y`. As a base learner it does what its owner asks.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, if it classifies.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.ZeroR().fit([[0], [1], [2]], ["no", "no", "yes"]).predict_proba([[2]]).tolist()
    [[0.6, 0.4]]
    >>> pm.ZeroR().fit([[0], [1]], [0.5, 2.5]).predict([[7]]).tolist()
    [1.5]
    """

    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.rules.ZeroR"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        (tags.classifier_tags or tags.regressor_tags).poor_score = True
        return tags

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> Constants:
        self._check_training(features, n_classes, weights)
        return Constants(np.array([priors(target, n_classes, weights) for target in targets]))

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> Constants:
        self._check_training(features, 1, weights)
        known = known_rows(features.select([]), targets, weights)
        return Constants(np.array([weighted_mean(cells, own) for _, cells, own in known]))


def priors(target: Ints, n_classes: int, weights: Floats) -> Floats:
    """The classes' shares of the weight, with Laplace's correction."""
    is_known = target != MISSING_CLASS
    counts = np.ones(n_classes)
    np.add.at(counts, target[is_known], weights[is_known])
    return counts / sum_in_order(np.append(n_classes, weights[is_known]))

"""The estimator."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.utils import Tags

from ..._util import ANYTHING, FLAG, Floats, Ints, parameter, with_parameters
from ...data import Features
from .._base import ClassColumn, ClassModels, Traits, ValueModels
from .._known import known_rows
from .._weka_learner import WekaDualLearner
from .._zero_r import ZeroR
from ._fitting import fit_class_stump, fit_value_stump
from ._models import Split, Stumps


@with_parameters
class DecisionStump(WekaDualLearner):
    """A tree of one test, with the predictions of Weka's; the usual member of boosting.

    It asks whether a nominal column has one value, or whether a numeric one is at most a number. A
    missing value takes a third branch. The test of least entropy or squared error wins, and of
    equal ones the first, unless rounding tells them apart. From Iba and Langley, "Induction of
    One-Level Decision Trees" (1992).

    Parameters
    ----------
    task : {"classification", "regression"} or None, default=None
        What `fit` learns; None tells by `y`. As a base learner it does what its owner asks.
    corrected : bool, default=True
        False keeps Weka's faults. If no column varies, it predicts 0 and not the mean. On a target
        that lies far from 0 for its spread, such as a time, rounding chooses the test. And
        rounding can leave a probability just below 0.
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
    >>> model = pm.DecisionStump().fit([[1], [2], [4], [5]], [0.5, 1.5, 7.0, 8.0])
    >>> model.predict([[3], [3.1]]).tolist()
    [1.0, 7.5]
    """

    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.trees.DecisionStump"
    traits = Traits(truncates_nominal=True)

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
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        if not features.attributes:
            return ZeroR()._fit_targets(features, targets, n_classes, weights, column)
        return _joined(
            fit_class_stump(rows, target, n_classes, row_weights, self.corrected)
            for rows, target, row_weights in known_rows(features, targets, weights)
        )

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> ValueModels:
        self._check_training(features, 1, weights)
        if not features.attributes:
            return ZeroR()._fit_values(features, targets, weights, column)
        return _joined(
            fit_value_stump(rows, target, row_weights, self.corrected)
            for rows, target, row_weights in known_rows(features, targets, weights)
        )


def _joined(stumps: Iterable[tuple[Split, Floats]]) -> Stumps:
    splits, leaves = zip(*stumps, strict=True)
    return Stumps(list(splits), np.array(leaves))

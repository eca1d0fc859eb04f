"""scikit-learn's face for a learner of numeric targets."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._util import Floats
from ..data import in_label_order
from ._learner import Learner


class ValueLearner(RegressorMixin, Learner):
    """A learner whose output has `values`."""

    _task = "regression"

    def predict(self, X: Any) -> Floats:
        """Predict the targets.

        Parameters
        ----------
        X : MultiLabelInstances, DataFrame or array-like of shape (n_rows, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_rows, n_targets)
            The predicted values.
        """
        return np.asarray(self.make_prediction(X).values)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean R² of the targets.

        Parameters
        ----------
        X : MultiLabelInstances, DataFrame or array-like of shape (n_rows, n_features)
            The rows to predict.
        y : array-like or DataFrame of shape (n_rows, n_targets)
            The true values. A frame's columns are matched by name.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The rows' weights.

        Returns
        -------
        float
            At best 1; 0 for predicting each target's mean in `y`.
        """
        check_is_fitted(self)
        return super().score(X, in_label_order(y, self.label_names_), sample_weight)

"""The base of multi-target regressors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._util import Floats
from ..classifier import Learner, Offers
from ..data import (
    DataError,
    MultiLabelInstances,
    in_label_order,
)


class MultiTargetRegressor(RegressorMixin, Learner):
    """A learner of several numeric targets, whose output has `values`."""

    _task = "regression"
    offers = Offers(decisions=False, order=None)

    def _check_data(self, data: MultiLabelInstances) -> None:
        super()._check_data(data)
        check_targets_known(data.Y, data.weights, data.label_names, "every training row")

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


def check_targets_known(targets: Floats, weights: Floats, names: Sequence[str], rows: str) -> None:
    """Raise unless each target has a value in a row that has weight. `rows` says which rows."""
    is_known = weights @ ~np.isnan(targets) > 0
    if not is_known.all():
        raise DataError(f"target {names[int(is_known.argmin())]!r} is missing in {rows}")

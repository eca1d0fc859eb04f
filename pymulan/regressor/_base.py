"""The base of multi-target regressors."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._util import Floats
from ..classifier import Learner, Offers
from ..data import in_label_order


class MultiTargetRegressor(RegressorMixin, Learner):
    """A learner of several numeric targets, whose output has `values`."""

    _task = "regression"
    offers = Offers(decisions=False, order=None)

    def predict(self, X: Any) -> Floats:
        """The predicted values, rows x targets."""
        return np.asarray(self.make_prediction(X).values)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean R² of the targets. A frame of them is matched by name."""
        check_is_fitted(self)
        return super().score(X, in_label_order(y, self.label_names_), sample_weight)

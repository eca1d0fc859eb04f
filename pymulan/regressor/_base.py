"""The base of multi-target regressors, and what a later stage of one trains on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._util import Estimator, Floats, Ints, one_of
from ..classifier import Learner, Offers, is_reseeded, numbered, reseeded
from ..data import (
    Attribute,
    DataError,
    Features,
    MultiLabelInstances,
    in_label_order,
    inner_folds,
    out_of_fold,
)
from ..singlelabel import LAST_COLUMN, ClassColumn, ValueModels, fit_values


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


@dataclass(frozen=True)
class JoinedValues:
    """Models that were fitted in several groups of targets."""

    parts: list[ValueModels]

    def values(self, features: Features) -> Floats:
        return np.hstack([part.values(features) for part in self.parts])


TRAIN_ON = one_of("true", "in-sample", "out-of-fold")
_IN_A_FOLD = "every training row of an inner fold; use more folds, or another train_on"


def check_targets_known(targets: Floats, weights: Floats, names: Sequence[str], rows: str) -> None:
    """Raise unless each target has a value in a row that has weight. `rows` says which rows."""
    is_known = weights @ ~np.isnan(targets) > 0
    if not is_known.all():
        raise DataError(f"target {names[int(is_known.argmin())]!r} is missing in {rows}")


def fit_reseeded(
    learner: Estimator,
    features: Features,
    targets: Floats,
    weights: Floats,
    table: Callable[[Floats], Features],
    column: ClassColumn = LAST_COLUMN,
) -> ValueModels:
    """The learner's `estimator` on each target, with a seed from `table(that target's column)`."""
    if not is_reseeded(learner.estimator):
        return fit_values(learner.estimator, features, targets, weights, column=column)

    def fit(target: Floats) -> ValueModels:
        estimator = reseeded(learner.estimator, partial(table, target), learner.corrected)
        return fit_values(estimator, features, target, weights, column=column)

    return JoinedValues([fit(target) for target in np.hsplit(targets, targets.shape[1])])


def fit_and_pass_on(
    learner: Estimator,
    features: Features,
    targets: Floats,
    weights: Floats,
    names: Sequence[str],
    column: ClassColumn = LAST_COLUMN,
) -> tuple[ValueModels, Floats]:
    """A fitted stage, and the values of its targets that the next stage is to train on.

    The learner's `estimator`, `train_on`, `folds` and `corrected` say how.
    """
    models = fit_values(learner.estimator, features, targets, weights, column=column)
    if learner.train_on == "true":
        return models, targets
    if learner.train_on == "in-sample":
        return models, models.values(features)

    def estimates(train: Ints, test: Ints) -> Floats:
        check_targets_known(targets[train], weights[train], names, _IN_A_FOLD)
        inputs = features.take(train)

        def table(target: Floats) -> Features:
            return numbered(_with_target(inputs, target, column.place), train + 1)

        part = fit_reseeded(learner, inputs, targets[train], weights[train], table, column)
        return part.values(features.take(test))

    splits = inner_folds(len(features), learner.folds, shuffled=learner.corrected)
    return models, out_of_fold(splits, estimates)


def _with_target(features: Features, target: Floats, place: int | None) -> Features:
    width = len(features.attributes)
    order = np.insert(np.arange(width), width if place is None else place, width)
    return features.extended(target, [Attribute("target")]).select(order)

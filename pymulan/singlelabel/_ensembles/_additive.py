"""Gradient boosting of a regressor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    FLAG,
    POSITIVE,
    REGRESSOR,
    Estimator,
    Floats,
    check_interrupt,
    integer,
    one_of,
    parameter,
    with_parameters,
)
from ...data import Features
from .._adapter import fit_values
from .._base import ClassColumn, ValueModels
from .._known import known_rows
from .._rounding import sum_in_order, weighted_mean
from .._weka_learner import Setting, Switch, WekaValueLearner
from ._wrapper import WekaEnsemble

_LEAST_PROGRESS = 1e-6


@dataclass(frozen=True)
class AdditiveModels:
    """For each target a first guess, and the members whose shrunken outputs are added to it."""

    starts: Floats
    members: list[list[ValueModels]]
    shrinkage: float

    def values(self, features: Features) -> Floats:
        values = np.tile(self.starts, (len(features), 1))
        for target, members in enumerate(self.members):
            for member in members:
                values[:, target] += member.values(features)[:, 0] * self.shrinkage
        return values


@with_parameters
class AdditiveRegression(WekaEnsemble, WekaValueLearner):
    """Starts from the mean, and fits each member to what those before it leave unexplained.

    It ends early after a member that hardly lowers the training error. The members keep their own
    seed. From Friedman, "Greedy Function Approximation: A Gradient Boosting Machine" (2001).

    Parameters
    ----------
    estimator : regressor or None, default=None
        The member (Weka's -W): ours, Weka's or scikit-learn's. None means `DecisionStump()`.
    n_estimators : int, default=10
        The most members (-I).
    shrinkage : float, default=1.0
        Multiplies each member's output (-S). A small one needs more members, and overfits less.
    loss : {"squared", "absolute"}, default="squared"
        The error that must keep falling. With "absolute" (-A) it starts from the median.
    corrected : bool, default=True
        False keeps Weka's faults, also in the default member. It ends once the error falls by 1e-6
        or less, so a target in small units gets a single member. And its median ignores weights,
        and is one row too low if the number of rows is odd.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> pm.AdditiveRegression().fit(X, [0, 1, 10, 11]).predict(X).tolist()
    [0.0, 1.0, 10.0, 11.0]
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    n_estimators: int = parameter(integer(1), default=10, kw_only=True)
    shrinkage: float = parameter(POSITIVE, default=1.0, kw_only=True)
    loss: str = parameter(one_of("squared", "absolute"), default="squared", kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.meta.AdditiveRegression"
    _default_member = "DecisionStump"
    _options = {
        "-S": Setting("shrinkage", float),
        "-A": Switch("loss", "absolute"),
        "-I": Setting("n_estimators", int),
    }

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> AdditiveModels:
        self._check_training(features, 1, weights)
        starts, members = [], []
        for rows, target, own in known_rows(features, targets, weights):
            starts.append(self._start(target, own))
            members.append(self._fit_members(rows, target - starts[-1], own, column))
        return AdditiveModels(np.array(starts), members, float(self.shrinkage))

    def _start(self, target: Floats, weights: Floats) -> float:
        if self.loss == "squared":
            return weighted_mean(target, weights)
        if self.corrected:
            return float(np.quantile(target, 0.5, weights=weights, method="inverted_cdf"))
        return float(np.sort(target)[len(target) // 2 - 1])

    def _fit_members(
        self, features: Features, residuals: Floats, weights: Floats, column: ClassColumn
    ) -> list[ValueModels]:
        member, members = self._member, []
        error = self._error(residuals, weights)
        least_progress = _LEAST_PROGRESS * (min(error, 1) if self.corrected else 1)
        for _ in range(self.n_estimators):
            check_interrupt()
            members.append(fit_values(member, features, residuals[:, None], weights, column=column))
            residuals = residuals - members[-1].values(features)[:, 0] * self.shrinkage
            last_error, error = error, self._error(residuals, weights)
            if last_error - error <= least_progress:
                break
        return members

    def _error(self, residuals: Floats, weights: Floats) -> float:
        if self.loss == "absolute":
            return sum_in_order(weights * np.abs(residuals))
        return sum_in_order(weights * residuals * residuals)

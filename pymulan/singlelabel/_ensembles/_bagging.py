"""Bagging of a base learner."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    CLASSIFIER,
    FLAG,
    REGRESSOR,
    SEED,
    Array,
    Bools,
    Estimator,
    Floats,
    Ints,
    check_interrupt,
    check_value,
    integer,
    parameter,
    with_parameters,
)
from ...data import DataError, Features
from .._adapter import fit_targets, fit_values
from .._base import ClassColumn
from .._bootstrap import bootstrap_samples, member_seeds
from .._known import is_known
from .._rounding import sum_in_order
from .._weka_learner import Nested, Setting, Switch, WekaDualLearner
from ._wrapper import WekaEnsemble, reseeded


@dataclass(frozen=True)
class BaggedModels:
    """Each member's models, for the targets that its row of `serves` marks."""

    members: list[Any]
    serves: Bools
    n_classes: int

    def distributions(self, features: Features) -> Floats:
        sums = np.zeros((len(features), self.serves.shape[1], self.n_classes))
        for member, targets in zip(self.members, self.serves, strict=True):
            sums[:, targets] += member.distributions(features)
        totals = sum_in_order(sums, axis=2)[..., None]
        return np.divide(sums, totals, out=sums, where=totals > 0)

    def values(self, features: Features) -> Floats:
        """A member that predicts NaN abstains."""
        sums, counts = np.zeros((2, len(features), self.serves.shape[1]))
        for member, targets in zip(self.members, self.serves, strict=True):
            values = member.values(features)
            sums[:, targets] += np.where(np.isnan(values), 0, values)
            counts[:, targets] += ~np.isnan(values)
        return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


@with_parameters
class Bagging(WekaEnsemble, WekaDualLearner):
    """Averages members that are each fitted on rows drawn with replacement, as Weka draws them.

    Rows are drawn in proportion to their weights, and all targets share the samples. Of equally
    probable classes the first is predicted. From Breiman, "Bagging Predictors" (1996).

    Parameters
    ----------
    estimator : classifier, regressor or None, default=None
        The member (Weka's -W): ours, Weka's or scikit-learn's. None means `REPTree()`.
    task : {"classification", "regression"} or None, default=None
        What `fit` learns; None tells by the member, or else by `y`. As a base learner it does what
        its owner asks.
    n_estimators : int, default=10
        The number of members (-I).
    bag_percent : int, default=100
        The size of a sample, as a share of the rows (-P).
    copies_as_weights : bool, default=False
        Whether a member gets each drawn row once, weighted by its count
        (-represent-copies-using-weights).
    random_state : int or None, default=1
        Seeds the samples and the members (-S).
    corrected : bool, default=True
        False lets a member vote even if the target is missing throughout its sample. It is also
        handed to the default member.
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
    >>> X = [[row] for row in range(20)]
    >>> pm.Bagging(pm.J48()).fit(X, ["low"] * 10 + ["high"] * 10).predict([[3], [15]]).tolist()
    ['low', 'high']
    """

    estimator: Estimator | None = parameter(CLASSIFIER | REGRESSOR, default=None)
    n_estimators: int = parameter(integer(1), default=10, kw_only=True)
    bag_percent: int = parameter(integer(1, 100), default=100, kw_only=True)
    copies_as_weights: bool = parameter(FLAG, default=False, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.meta.Bagging"
    _default_member = "REPTree"
    _options = {
        "-P": Setting("bag_percent", int),
        "-represent-copies-using-weights": Switch("copies_as_weights"),
        "-S": Setting("random_state", int),
        "-I": Setting("n_estimators", int),
        "-num-slots": Nested(lambda threads: {}),
    }

    @property
    def _fixed_task(self) -> str | None:
        if self.task is not None or self.estimator is None:
            return self.task
        if not REGRESSOR.accepts(self.estimator):
            return "classification"
        return None if CLASSIFIER.accepts(self.estimator) else "regression"

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> BaggedModels:
        self._check_training(features, n_classes, weights)
        check_value("Bagging of classes", "estimator", self._member, CLASSIFIER)
        fit = partial(fit_targets, n_classes=n_classes, column=column)
        return BaggedModels(*self._fit_members(fit, features, targets, weights), n_classes)

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> BaggedModels:
        self._check_training(features, 1, weights)
        check_value("Bagging of numbers", "estimator", self._member, REGRESSOR)
        fit = partial(fit_values, column=column)
        return BaggedModels(*self._fit_members(fit, features, targets, weights), 1)

    def _fit_members(
        self, fit: Callable[..., Any], features: Features, targets: Array, weights: Floats
    ) -> tuple[list[Any], Bools]:
        """The members, and the targets that each serves."""
        samples = bootstrap_samples(weights, self._seed, self.n_estimators, self.bag_percent)
        if not samples.size:
            raise DataError(
                f"Bagging: bag_percent={self.bag_percent} of {len(features)} rows is no row"
            )
        known = is_known(targets)
        serves = np.array([known[:, rows].any(axis=1) for rows in samples]) | (not self.corrected)
        # If no sample knows a target, the members' own rule for that case applies.
        serves |= ~serves.any(axis=0)
        members = []
        seeds = member_seeds(self._seed, self.n_estimators)
        for index in np.flatnonzero(serves.any(axis=1)):
            check_interrupt()
            rows, counts = samples[index], np.ones(samples.shape[1], dtype=np.intp)
            if self.copies_as_weights:
                rows, counts = np.unique(rows, return_counts=True)
            member = reseeded(self._member, seeds[index])
            cells = targets[serves[index]][:, rows].T
            members.append(fit(member, features.take(rows), cells, weights=counts.astype(float)))
        return members, serves[serves.any(axis=1)]

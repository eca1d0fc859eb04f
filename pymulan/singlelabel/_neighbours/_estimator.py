"""The estimator: parameters, Weka's options, and which rows vote."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    FLAG,
    Array,
    Bools,
    Floats,
    Ints,
    integer,
    one_of,
    parameter,
    with_parameters,
)
from ...data import DataError, Features
from .._base import MISSING_CLASS, ClassColumn, ClassModels, Traits, ValueModels
from .._default_options import only_class, only_value
from .._grouping import fit_in_groups
from .._weka_learner import Setting, Switch, WekaDualLearner
from ._search import NeighbourSearch
from ._votes import NeighbourClasses, NeighbourValues, Voters

_DISTANCE = only_class("weka.core.EuclideanDistance", {"-R": only_value("first-last")})
_SEARCH = only_class("weka.core.neighboursearch.LinearNNSearch", {"-A": _DISTANCE})


@with_parameters
class IBk(WekaDualLearner):
    """Weka's nearest neighbours: their vote on a class, or their mean of a number.

    Numeric columns are scaled to their training range, nominal ones differ by 0 or 1, and a missing
    value is as far from the other as it could be. Every row as near as the k-th is a neighbour, and
    votes with its weight. Each class starts with 1 / rows, and the first of the most probable is
    predicted. From Aha, Kibler and Albert, "Instance-based learning algorithms" (1991).

    Parameters
    ----------
    k : int, default=1
        The number of neighbours (-K). With fewer training rows, all are neighbours.
    weighting : {"inverse", "similarity"} or None, default=None
        Multiply a vote by 1 / (distance + 0.001) (-I), or by 1 - distance (-F). This distance is
        the root of the mean squared difference over the columns.
    task : {"classification", "regression"} or None, default=None
        What `fit` takes `y` for; None means numbers if it has fractions.
    corrected : bool, default=True
        False lets each query widen the ranges for the later ones of its call, so that a row's
        answer depends on its batch. It also lets rows of weight 0 take a neighbour's place, and
        ignores dates.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes: sorted, or as a categorical `y` declares them. Regression has none.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> X = [[0.0], [1.0], [2.0], [10.0]]
    >>> IBk(k=3).fit(X, list("aabb")).predict([[1.8]]).tolist()
    ['a']
    >>> IBk(k=2).fit(X, [0.5, 1.5, 2.5, 9.0]).predict([[1.8]])
    array([2.])
    """

    k: int = parameter(integer(1), default=1)
    weighting: str | None = parameter(one_of("inverse", "similarity"), default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.lazy.IBk"
    traits = Traits(truncates_nominal=True)
    _options = {
        "-K": Setting("k", int),
        "-I": Switch("weighting", "inverse"),
        "-F": Switch("weighting", "similarity"),
        "-W": only_value(0),
        "-A": _SEARCH,
    }

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> ClassModels:
        self._check_training(features, n_classes, weights)
        models = partial(NeighbourClasses, n_classes=n_classes)
        return self._keep(features, targets, targets != MISSING_CLASS, weights, models)

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> ValueModels:
        self._check_training(features, 1, weights)
        return self._keep(features, targets, ~np.isnan(targets), weights, NeighbourValues)

    def _keep(
        self,
        features: Features,
        targets: Array,
        is_known: Bools,
        weights: Floats,
        models: Callable[[Voters, Array], Any],
    ) -> Any:
        """Targets that are known in the same rows share one search."""
        if not (is_known & (weights > 0)).any(axis=1).all():
            raise DataError("IBk needs a row with a known target and a weight above zero")
        is_used = is_known & (weights > 0) if self.corrected else is_known

        def keep_group(group: list[int]) -> Any:
            rows = is_used[group[0]]
            training = features if rows.all() else features.take(rows)
            search = NeighbourSearch.over(training, skips_dates=not self.corrected)
            voters = Voters(search, weights[rows], self.k, self.weighting, self.corrected)
            return models(voters, np.ascontiguousarray(targets[group].T[rows]))

        return fit_in_groups(keep_group, is_used)

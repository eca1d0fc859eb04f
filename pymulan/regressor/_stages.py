"""Fitting one stage of a regressor, and making what the next stage trains on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from .._util import Estimator, Floats, Ints, one_of
from ..classifier import is_reseeded, numbered, reseeded
from ..data import (
    Attribute,
    Features,
    MultiLabelInstances,
    inner_folds,
    out_of_fold,
)
from ..singlelabel import LAST_COLUMN, ClassColumn, ValueModels, fit_values
from ._base import check_targets_known


@dataclass(frozen=True)
class JoinedValues:
    """Models that were fitted in several groups of targets."""

    parts: list[ValueModels]

    def values(self, features: Features) -> Floats:
        return np.hstack([part.values(features) for part in self.parts])


TRAIN_ON = one_of("true", "in-sample", "out-of-fold")
_IN_A_FOLD = "every training row of an inner fold; use more folds, or another train_on"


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
    data: MultiLabelInstances,
    column: ClassColumn = LAST_COLUMN,
) -> tuple[ValueModels, Floats]:
    """A stage fitted to the data's targets, and their values that the next stage is to train on.

    It sees `features` in place of the data's. The learner's `estimator`, `train_on`, `folds` and
    `corrected` say how.
    """
    targets, weights = data.Y, data.weights
    models = fit_values(learner.estimator, features, targets, weights, column=column)
    if learner.train_on == "true":
        return models, targets
    if learner.train_on == "in-sample":
        return models, models.values(features)

    def estimates(train: Ints, test: Ints) -> Floats:
        check_targets_known(targets[train], weights[train], data.label_names, _IN_A_FOLD)
        inputs = features.take(train)

        def table(target: Floats) -> Features:
            return numbered(_with_target(inputs, target, column.place), train + 1)

        part = fit_reseeded(learner, inputs, targets[train], weights[train], table, column)
        return part.values(features.take(test))

    splits = inner_folds(data, learner.folds, shuffled=learner.corrected)
    return models, out_of_fold(splits, estimates)


def _with_target(features: Features, target: Floats, place: int | None) -> Features:
    width = len(features.attributes)
    order = np.insert(np.arange(width), width if place is None else place, width)
    return features.extended(target, [Attribute("target")]).select(order)

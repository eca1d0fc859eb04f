"""One regressor for each target, alone or with a second stage on top."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .._util import FLAG, REGRESSOR, Estimator, Floats, integer, one_of, parameter, with_parameters
from ..classifier import ChainLayout, MultiLabelOutput, reseeded_on
from ..data import Attribute, Features, MultiLabelInstances
from ..singlelabel import ClassColumn, SchemaEstimator, ValueModels, fit_values
from ._base import MultiTargetRegressor
from ._stages import JoinedValues, fit_and_pass_on


@with_parameters
class SingleTargetRegressor(MultiTargetRegressor):
    """Fits one regressor per target, each ignoring the other targets.

    A row whose target is missing is left out of that target's model alone.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base regressor; None means least squares.
    corrected : bool, default=True
        Let the base learner's seed count. Mulan replaces it by what a seed of 1 gives.

    Attributes
    ----------
    target_means_ : ndarray of shape (n_targets,)
        The targets' training means, with which relative errors compare.
    label_names_ : list of str
        The targets' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> model = SingleTargetRegressor().fit([[0], [1], [2]], [[1, 0], [3, -1], [5, -2]])
    >>> model.predict([[3]]).round(6).tolist()
    [[7.0, -3.0]]
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        if isinstance(self.estimator, SchemaEstimator):
            self.models_ = self._fit_in_place(data)
        else:
            self.models_ = fit_values(self.estimator, data.features, data.Y, data.weights)

    def _fit_in_place(self, data: MultiLabelInstances) -> ValueModels:
        """Weka's learners see each target where the file has it. Neighbours there share a call."""
        estimator = reseeded_on(self.estimator, data, self.corrected)
        runs = groupby(range(data.n_labels), ChainLayout.of(data).column)
        parts = [
            fit_values(estimator, data.features, data.Y[:, [*run]], data.weights, column=column)
            for column, run in runs
        ]
        return parts[0] if len(parts) == 1 else JoinedValues(parts)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return MultiLabelOutput(values=self.models_.values(features))


@with_parameters
class MultiTargetStacking(MultiTargetRegressor):
    """Fits one regressor per target, then a second one that also sees all the first estimates.

    From Spyromitros-Xioufis, Tsoumakas, Groves and Vlahavas, "Multi-target regression via input
    space expansion: treating targets as inputs" (2016).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The first stage's regressor; None means least squares.
    final_estimator : estimator or None, default=None
        The second stage's; None means the same.
    train_on : {"in-sample", "out-of-fold"}, default="in-sample"
        What the second stage trains on: the first one's `"in-sample"` or `"out-of-fold"` estimates.
    folds : int, default=3
        The number of folds for `"out-of-fold"`.
    include_features : bool, default=True
        Whether the second stage sees the features too.
    corrected : bool, default=True
        Show the second stage its target's own estimate and the row weights, shuffle the folds, and
        let the base regressor's seed count in them. Beside the features, Mulan shows only the other
        targets' estimates.

    Attributes
    ----------
    target_means_ : ndarray of shape (n_targets,)
        The targets' training means, with which relative errors compare.
    label_names_ : list of str
        The targets' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> model = MultiTargetStacking().fit([[0], [1], [2]], [[1, 0], [3, -1], [5, -2]])
    >>> model.predict([[3]]).round(6).tolist()
    [[7.0, -3.0]]
    """

    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    final_estimator: Estimator | None = parameter(REGRESSOR, default=None)
    train_on: str = parameter(one_of("in-sample", "out-of-fold"), default="in-sample")
    folds: int = parameter(integer(2), default=3)
    include_features: bool = parameter(FLAG, default=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        self.first_stage_, estimates = fit_and_pass_on(self, data.features, data)
        self.estimates_ = [Attribute(name) for name in data.label_names]
        meta = self.estimator if self.final_estimator is None else self.final_estimator
        inputs = self._second_inputs(data.features, estimates)
        weights = data.weights if self.corrected else np.ones(len(data))
        column = ClassColumn(is_sparse=data.features.is_sparse)

        def fit(shown: Features, targets: Floats) -> ValueModels:
            return fit_values(meta, shown, targets, weights, column=column)

        if self.corrected or not self.include_features:
            self.second_stage_ = fit(inputs, data.Y)
        else:
            views = _without_each(inputs, data.n_labels)
            self.second_stage_ = OnOtherEstimates(
                [fit(view, data.Y[:, [target]]) for target, view in enumerate(views)]
            )

    def _predict(self, features: Features) -> MultiLabelOutput:
        inputs = self._second_inputs(features, self.first_stage_.values(features))
        return MultiLabelOutput(values=self.second_stage_.values(inputs))

    def _second_inputs(self, features: Features, estimates: Floats) -> Features:
        if self.include_features:
            return features.extended(estimates, self.estimates_)
        return Features(estimates, self.estimates_)


@dataclass(frozen=True)
class OnOtherEstimates:
    """A model for each target, which sees all the inputs but that target's own estimate."""

    parts: list[ValueModels]

    def values(self, features: Features) -> Floats:
        pairs = zip(self.parts, _without_each(features, len(self.parts)), strict=True)
        return np.hstack([part.values(view) for part, view in pairs])


def _without_each(inputs: Features, n_estimates: int) -> Iterator[Features]:
    """The inputs without each of their last columns in turn."""
    columns = np.arange(len(inputs.attributes))
    return (inputs.select(np.delete(columns, own)) for own in columns[-n_estimates:])

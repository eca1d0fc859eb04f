"""Cuts that a second model predicts for each row."""

from dataclasses import replace

import numpy as np
from sklearn.base import is_regressor

from ..._util import (
    CLASSIFIER,
    FLAG,
    LEARNER,
    REGRESSOR,
    Bools,
    Estimator,
    Floats,
    one_of,
    parameter,
    with_parameters,
)
from ...data import Attribute, DataError, Features, MultiLabelInstances
from ...singlelabel import (
    ClassColumn,
    ValueModels,
    base_or_default,
    fit_least_squares,
    fit_targets,
    fit_values,
    most_probable,
    traits_of,
)
from .._base import MultiLabelLearner
from .._offers import Part
from .._output import MultiLabelOutput
from ._base import FOLDS, ThresholdingLearner, candidate_thresholds

_INPUTS = one_of("content", "scores", "ranks")
# A rare label's confidence hardly varies within the folds. Without a penalty it gets a huge
# coefficient, and the final member's slightly different confidence moves every threshold.
_RIDGE = 1.0


@with_parameters
class MetaLabeler(ThresholdingLearner):
    """Predicts how many labels a row has, and takes that many of the top-ranked ones.

    Of equal confidences the later label wins. From Tang, Rajan and Narayanan, "Large scale
    multi-label classification via metalabeler" (2009).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of rankings; None means `BinaryRelevance(J48())`.
    estimator : estimator or None, default=None
        What predicts the number: a classifier of the numbers seen in training, or a regressor,
        whose output is rounded. None means `J48()`.
    inputs : {"content", "scores", "ranks"}, default="content"
        What it predicts from: the features (`"content"`), the confidences (`"scores"`) or the
        confidences in descending order (`"ranks"`).
    folds : int or None, default=3
        The number of inner folds that give those confidences for training; None takes the member's
        confidences on its own training rows.
    corrected : bool, default=True
        Shuffle the inner folds, and let the second model learn from every row that has weight and a
        known label, with the member filling in the others.

    Attributes
    ----------
    sizes_ : ndarray of int
        The distinct numbers of labels that the tuning rows have, ascending.
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.MetaLabeler(pm.MLkNN(), pm.NaiveBayes(), inputs="ranks")
    >>> learner.build(pm.load("outings")).sizes_[:3].tolist()
    [0, 1, 2]
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    estimator: Estimator | None = parameter(CLASSIFIER | REGRESSOR, default=None)
    inputs: str = parameter(_INPUTS, default="content")
    folds: int | None = parameter(FOLDS, default=3)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    @property
    def _needs(self) -> Part:
        return "ranking" if self.inputs == "content" else "confidences"

    def _tune(self, data: MultiLabelInstances) -> None:
        complete, estimator = self._whole_labelsets(data), base_or_default(self.estimator)
        confidences = None if self.inputs == "content" else _training_confidences(self, data)
        inputs = _second_inputs(self.inputs, complete.features, confidences)
        sizes = complete.Y.sum(axis=1)
        self.sizes_, classes = np.unique(sizes, return_inverse=True)
        self.regression_ = self.classification_ = None
        weights, column = complete.weights, ClassColumn(is_sparse=data.features.is_sparse)
        if is_regressor(estimator):
            self.regression_ = fit_values(estimator, inputs, sizes[:, None], weights, column=column)
        elif len(self.sizes_) > 1:
            column = replace(column, values=tuple(map(str, self.sizes_)))
            self.classification_ = fit_targets(
                estimator, inputs, classes[:, None], len(self.sizes_), weights, column=column
            )

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        inputs, sizes = _second_inputs(self.inputs, features, output.confidences), self.sizes_
        if self.regression_ is not None:
            sizes = np.floor(self.regression_.values(inputs)[:, 0] + 0.5)
        elif self.classification_ is not None:
            distributions = self.classification_.distributions(inputs)[:, 0]
            sizes = sizes[most_probable(distributions, traits_of(self.estimator).tie_tolerance)]
        return np.asarray(output.ranking) <= sizes[:, None]


@with_parameters
class ThresholdPrediction(ThresholdingLearner):
    """Predicts a threshold for each row, and then the labels whose confidence reaches it.

    A training row's target is the lowest midpoint of its confidences that makes the fewest
    errors. From Elisseeff and Weston, "A kernel method for multi-labelled classification"
    (2001).

    Mulan's default, J48, cannot regress and always fails; here the default is least squares.

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of confidences; None means `BinaryRelevance(J48())`.
    estimator : estimator or None, default=None
        The regressor; None means least squares, on confidences with a slight ridge if `corrected`.
    inputs : {"content", "scores", "ranks"}, default="scores"
        What it predicts from: the features (`"content"`), the confidences (`"scores"`) or the
        confidences in descending order (`"ranks"`).
    folds : int or None, default=3
        The number of inner folds that give the confidences for training; None takes the member's
        confidences on its own training rows.
    corrected : bool, default=True
        As in `MetaLabeler`. Also let a training row's target lie above all its confidences, as that
        of a row without labels should, and never predict a label of probability 0.

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> pm.ThresholdPrediction(pm.MLkNN()).build(data).predict(data).shape[1]
    5
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    estimator: Estimator | None = parameter(REGRESSOR, default=None)
    inputs: str = parameter(_INPUTS, default="scores")
    folds: int | None = parameter(FOLDS, default=3)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _tune(self, data: MultiLabelInstances) -> None:
        complete, confidences = self._whole_labelsets(data), _training_confidences(self, data)
        inputs = _second_inputs(self.inputs, complete.features, confidences)
        targets = _best_thresholds(complete.Y == 1, confidences, self.corrected)[:, None]
        self.regression_: ValueModels
        if self.corrected and self.estimator is None and self.inputs != "content":
            self.regression_ = fit_least_squares(inputs, targets.T, complete.weights, _RIDGE)
        else:
            column = ClassColumn(is_sparse=data.features.is_sparse)
            self.regression_ = fit_values(
                self.estimator, inputs, targets, complete.weights, column=column
            )

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        inputs = _second_inputs(self.inputs, features, output.confidences)
        confidences = np.asarray(output.confidences)
        reaches = confidences >= self.regression_.values(inputs)
        return reaches & (confidences > 0) if self.corrected and output.probabilistic else reaches


def _training_confidences(
    learner: MetaLabeler | ThresholdPrediction, data: MultiLabelInstances
) -> Floats:
    """The held-out confidences of the tuning rows, in their order."""
    confidences, _ = learner._held_out(data, learner.folds)
    return confidences[learner._tuning_rows(data)]


def _second_inputs(kind: str, features: Features, confidences: Floats | None) -> Features:
    if kind == "content":
        if features.is_bags:
            raise DataError("inputs='content' takes one row per example; for bags use 'scores'")
        features.check_no_text()
        return features
    scores = np.asarray(confidences)
    columns = np.sort(scores, axis=1)[:, ::-1] if kind == "ranks" else scores
    return Features(columns, [Attribute(f"score{j}") for j in range(scores.shape[1])])


def _best_thresholds(truth: Bools, confidences: Floats, allows_none: bool) -> Floats:
    """Each row's first best candidate, or 0 if all labels are wrong under every one.

    A confidence equal to the candidate is an error either way.
    """
    candidates = candidate_thresholds(confidences.T, allows_none)
    errors = np.empty(candidates.shape, dtype=np.int64)
    for place, tried in enumerate(candidates[:, :, None]):
        errors[place] = np.where(truth, confidences <= tried, confidences >= tried).sum(axis=1)
    best = candidates[errors.argmin(axis=0), np.arange(len(truth))]
    return np.where(errors.min(axis=0) < truth.shape[1], best, 0.0)

"""The same number of labels for every row."""

from dataclasses import replace

import numpy as np

from ..._util import FLAG, LEARNER, Bools, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from ...measures import MEASURE, find_objective, ranks_from_confidences
from .._base import MultiLabelLearner
from .._offers import Offers, Part
from .._output import MultiLabelOutput
from ._base import FOLDS, ThresholdingLearner


@with_parameters
class RCut(ThresholdingLearner):
    """Predicts a fixed number of top-ranked labels. As in Mulan, it gives decisions only.

    Of equally good numbers the least is chosen, and of equal confidences the later label. From
    Yang, "A study of thresholding strategies for text categorization" (2001).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of rankings; None means `BinaryRelevance(J48())`.
    measure : str or None, default=None
        The name of a measure of decisions to tune the number for. None takes the training rows'
        mean number of labels, rounded.
    folds : int or None, default=None
        The number of inner folds for tuning; None tunes on the training rows.
    corrected : bool, default=True
        Shuffle the inner folds, and tune on the known cells of rows that have weight.

    Attributes
    ----------
    n_predicted_ : int
        The number of labels that every row gets.
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.RCut(pm.MMPLearner()).build(pm.load("outings")).n_predicted_
    2
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    measure: str | None = parameter(MEASURE, default=None)
    folds: int | None = parameter(FOLDS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    _needs: Part = "ranking"

    @property
    def offers(self) -> Offers:
        return replace(super().offers, order=None)

    def _check_combination(self) -> None:
        super()._check_combination()
        if self.folds is not None and self.measure is None:
            raise ValueError("RCut: folds are for tuning, so they need a measure")

    def _tune(self, data: MultiLabelInstances) -> None:
        if self.measure is None:
            self.n_predicted_ = int(self._whole_labelsets(data).cardinality + 0.5)
            return
        objective, distances = find_objective(self.measure), np.zeros(data.n_labels + 1)
        scores, folds = self._held_out(data, self.folds)
        for rows in folds:
            truth, ranks = data.Y[rows], ranks_from_confidences(scores[rows])
            distances += [objective.distance(truth, ranks <= n) for n in range(len(distances))]
        self.n_predicted_ = int(distances.argmin())

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        return np.asarray(output.ranking) <= self.n_predicted_

    def _predict(self, features: Features) -> MultiLabelOutput:
        return MultiLabelOutput(super()._predict(features).bipartition)

"""One tuned threshold for all labels."""

import numpy as np

from ..._util import FLAG, LEARNER, Bools, Floats, Ints, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from ...measures import MEASURE, find_objective, mean
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._base import FOLDS, ThresholdingLearner

_N_CANDIDATES = 11


@with_parameters
class OneThreshold(ThresholdingLearner):
    """Predicts the labels whose confidence reaches one threshold, tuned for a measure.

    Each fold tries 0 to 1 in steps of 0.1, then the best of those ± 0.05 in steps of 0.01; the
    lowest wins a tie, and the folds' choices are averaged. From Read, Pfahringer and Holmes,
    "Multi-label Classification Using Ensembles of Pruned Sets" (2008).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The source of confidences; None means `BinaryRelevance(J48())`.
    measure : str, default="Hamming Loss"
        The name of a measure of decisions.
    folds : int or None, default=3
        The number of inner folds; None tunes on the training rows.
    corrected : bool, default=True
        Shuffle the inner folds, and tune on the known cells of rows that have weight. Also try all
        eleven values of the fine search: Mulan can lose the last one to rounding, and under a micro
        or macro measure that untried value then wins.

    Attributes
    ----------
    threshold_ : float
        The tuned threshold.
    learner_ : MultiLabelLearner
        The fitted member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.OneThreshold(pm.BinaryRelevance(pm.NaiveBayes())).build(pm.load("outings"))
    >>> 0.3 < learner.threshold_ < 0.8
    True
    """

    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)
    measure: str = parameter(MEASURE, default="Hamming Loss")
    folds: int | None = parameter(FOLDS, default=3)
    corrected: bool = parameter(FLAG, default=True)

    def _tune(self, data: MultiLabelInstances) -> None:
        scores, folds = self._held_out(data, self.folds)
        chosen = []
        for rows in folds:
            truth, confidences = data.Y[rows], scores[rows]
            coarse = self._search(truth, confidences, 0, 0.1, 1)
            chosen.append(self._search(truth, confidences, coarse - 0.05, 0.01, coarse + 0.05))
        self.threshold_ = mean(np.array(chosen))

    def _search(
        self, truth: Ints, confidences: Floats, start: float, step: float, stop: float
    ) -> float:
        objective = find_objective(self.measure)
        # Mulan reaches the candidates by repeated addition, and measures none that overshoots.
        candidates = np.cumsum([start, *[step] * (_N_CANDIDATES - 1)])
        distances = [objective.distance(truth, confidences >= value) for value in candidates]
        if candidates[-1] > stop and not self.corrected:
            distances[-1] = np.inf if objective.average == "example" else 0.0
        return start + int(np.argmin(distances)) * step

    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        return np.asarray(output.confidences) >= self.threshold_

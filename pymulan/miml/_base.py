"""What bag learners share: how scores become decisions."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from .._util import Floats, Ints, one_of
from ..classifier import (
    MultiLabelLearner,
    MultiLabelOutput,
    Offers,
    bags_of_one,
    cardinality_threshold,
)
from ..data import Features, MultiLabelInstances, inner_folds, out_of_fold

FIXED_DECISION = one_of("auto", "top", "sign")
ANY_DECISION = FIXED_DECISION | one_of("cardinality")

THRESHOLD_FOLDS = 3


class BagLearner(MultiLabelLearner):
    """A learner that scores each label of a bag, with 0 as the natural boundary.

    A subclass stores `decision` and supplies `_fit_bags` and `_scores`. Bags of weight 0 never
    reach it.

    Attributes
    ----------
    threshold_ : float
        The least score of a predicted label.
    constant_labels_ : ndarray
        -1 for a label that no training bag has, 1 for one that all have, else 0.
    """

    offers = Offers(order="scores", rows=False, bags=True)

    decision: str

    @abstractmethod
    def _fit_bags(self, data: MultiLabelInstances) -> None: ...

    @abstractmethod
    def _scores(self, features: Features) -> Floats: ...

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        self.saw_empty_bags_ = data.has_empty_rows
        seen_on, seen_off = (data.Y == 1).any(axis=0), (data.Y == 0).any(axis=0)
        self.constant_labels_ = np.where(seen_on, np.where(seen_off, 0, 1), -1)
        self.threshold_ = 0.0
        self._fit_bags(data)

    def _predict(self, features: Features) -> MultiLabelOutput:
        no_scores = np.zeros((0, len(self.constant_labels_)))
        return self._output(self._scores(features) if len(features) else no_scores, self.threshold_)

    def _instance_scores(self, features: Features) -> Floats:
        return self._pinned(self._scores_within_bags(features))

    def _scores_within_bags(self, features: Features) -> Floats:
        """Instances x labels. Scaling is learnt in training, so a bag of one is scaled rightly."""
        return self._scores(bags_of_one(features))

    def _output(self, scores: Floats, threshold: float) -> MultiLabelOutput:
        scores = self._pinned(scores)
        predicted = scores >= threshold
        if self.decision == "top" or (self.decision == "auto" and not self.saw_empty_bags_):
            # The last of equal scores, which is the one that ranks first.
            predicted[np.arange(len(scores)), -1 - scores[:, ::-1].argmax(axis=1)] = True
        constant = self.constant_labels_
        return MultiLabelOutput(np.where(constant == 0, predicted, constant > 0), scores)

    def _pinned(self, scores: Floats) -> Floats:
        """The scores with constant labels moved below, or above, all others of their bag."""
        varying = scores[:, self.constant_labels_ == 0]
        below = varying.min(axis=1, keepdims=True, initial=0) - 1
        above = varying.max(axis=1, keepdims=True, initial=0) + 1
        pins = np.where(self.constant_labels_ < 0, below, above)
        return np.where(self.constant_labels_ == 0, scores, pins)

    def _matching_threshold(self, data: MultiLabelInstances, held_out: Floats) -> float:
        """The threshold at which held-out scores give as many labels as the data has."""
        varying = self.constant_labels_ == 0
        if not varying.any():
            return 0.0
        shares = (data.weights @ (data.Y == 1))[varying] / (data.weights @ data.known)[varying]
        return cardinality_threshold(held_out[:, varying], shares.sum())


def held_out_scores(
    data: MultiLabelInstances, folds: int, seed: int, score: Callable[[Ints, Ints], Floats]
) -> Floats:
    """Bags x labels, from `score(training, held_out)` on each fold. A lone bag scores 0."""
    if len(data) == 1:
        return np.zeros(data.Y.shape)
    return out_of_fold(inner_folds(data, min(folds, len(data)), seed), score)

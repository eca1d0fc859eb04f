"""Ensembles that average their members' confidences, and tune a threshold for each label."""

from abc import abstractmethod

import numpy as np

from .._util import NONE, Floats, one_of
from ..classifier import MultiLabelLearner, MultiLabelOutput
from ..data import Features, MultiLabelInstances, unambiguous
from ..measures import Measure, find_measure, measure_among

_TUNED_FOR = {
    "f-measure": "Macro-averaged F-Measure",
    "g-mean": "Macro-averaged G-mean",
    "balanced-accuracy": "Macro-averaged Balanced Accuracy",
}
# Added up as in Mulan. Means of votes fall on these, so their last bits matter.
_CANDIDATES = np.full(19, 0.05).cumsum()

TUNE_FOR = one_of(*_TUNED_FOR) | measure_among(_TUNED_FOR.values(), "its macro average") | NONE


def tuned_measure(tune_for: str) -> Measure:
    return find_measure(_TUNED_FOR.get(tune_for, tune_for))


class TunedEnsemble(MultiLabelLearner):
    """A subclass has `tune_for` and `corrected`, and supplies `_fit_members` and `_confidences`."""

    tune_for: str | None
    corrected: bool

    @abstractmethod
    def _fit_members(self, data: MultiLabelInstances) -> None: ...

    @abstractmethod
    def _confidences(self, features: Features) -> Floats: ...

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        self._fit_members(data)
        self.thresholds_ = self._best_thresholds(data)

    def _best_thresholds(self, data: MultiLabelInstances) -> Floats:
        if self.tune_for is None:
            return np.full(data.n_labels, 0.5)
        measure = tuned_measure(self.tune_for).function
        truth, confidences = unambiguous(data.Y), self._confidences(data.features)
        merits = [measure(truth, confidences >= cut, average=None) for cut in _CANDIDATES]
        best = _CANDIDATES[np.argmax(merits, axis=0)]
        if self.corrected:
            return np.where((data.Y == 1).any(axis=0), best, np.inf)
        return np.where(np.max(merits, axis=0) > 0, best, 0)

    def _predict(self, features: Features) -> MultiLabelOutput:
        confidences = self._confidences(features)
        return MultiLabelOutput(confidences >= self.thresholds_, confidences)

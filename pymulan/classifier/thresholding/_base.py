"""What the learners that turn another's confidences into decisions have in common."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from ..._util import NONE, Bools, Floats, Ints, integer
from ...data import DataError, Features, MultiLabelInstances, inner_folds, out_of_fold
from .._base import MultiLabelLearner
from .._offers import Offers, Part, offers_of
from .._output import MultiLabelOutput
from ..transformation import member_or_default, whole_labelsets
from ._tuning_splits import testing_only, tuning_rows

FOLDS = integer(2) | NONE


def candidate_thresholds(confidences: Floats, allows_none: bool) -> Floats:
    """For each column, ascending: its least confidence, and the midpoints between neighbours.

    If `allows_none`, the last is one that every confidence fails: midway to 1, or just above.
    """
    ascending = np.sort(confidences, axis=0)
    candidates = [ascending[:1], (ascending[1:] + ascending[:-1]) / 2]
    if allows_none:
        highest = ascending[-1:]
        candidates.append(np.maximum((highest + 1) / 2, np.nextafter(highest, np.inf)))
    return np.vstack(candidates)


class ThresholdingLearner(MultiLabelLearner):
    """Keeps a member's confidences and replaces its decisions. A subclass supplies `_cut`.

    If `corrected`, inner folds are shuffled, and tuning uses the known cells of rows with weight.
    """

    learner: MultiLabelLearner | None
    corrected: bool

    @property
    def offers(self) -> Offers:
        return replace(offers_of(self.learner), decisions=True)

    @property
    def _needs(self) -> Part:
        """What the member must give."""
        return "confidences"

    @abstractmethod
    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        """The decisions for the member's output on these features."""

    def _tune(self, data: MultiLabelInstances) -> None:
        """Learn what `_cut` needs, if anything. `learner_` is already fitted."""

    def _fit(self, data: MultiLabelInstances) -> None:
        self.learner_ = member_or_default(self.learner).build(data)
        self._tune(data)

    def _predict(self, features: Features) -> MultiLabelOutput:
        output = self.learner_._output_with(self._needs, features)
        return replace(output, bipartition=self._cut(output, features))

    def _instance_scores(self, features: Features) -> Floats:
        return self.learner_.instance_scores(features)

    def _check_combination(self) -> None:
        if not offers_of(self.learner).gives(self._needs):
            needed = "a ranking" if self._needs == "ranking" else self._needs
            raise ValueError(
                f"{type(self).__name__}: learner must give {needed}, "
                f"which {type(self.learner).__name__} does not"
            )

    def _tuning_rows(self, data: MultiLabelInstances) -> Bools:
        """Those that have weight and a known label; in Mulan, those that have no missing one."""
        rows = tuning_rows(data) if self.corrected else data.is_complete
        if not rows.any():
            raise DataError(f"{type(self).__name__} has no training row with labels to tune on")
        return rows

    def _whole_labelsets(self, data: MultiLabelInstances) -> MultiLabelInstances:
        """The tuning rows, with their missing labels filled in."""
        data = data.take(self._tuning_rows(data))
        if data.known.all() or not self.learner_.offers.decisions:
            return whole_labelsets(data, None)
        return data.with_labels(np.where(data.known, data.Y, self.learner_.predict(data)))

    def _held_out(self, data: MultiLabelInstances, folds: int | None) -> tuple[Floats, list[Ints]]:
        """The member's scores, and each inner fold's tuning rows. Other rows score NaN.

        Without folds, the fitted member scores all the tuning rows as one fold.
        """
        is_tuning, scores = self._tuning_rows(data), np.full(data.Y.shape, np.nan)
        if folds is None:
            scores[is_tuning] = self.learner_.decision_function(data.features.take(is_tuning))
            return scores, [np.flatnonzero(is_tuning)]

        def score(training: Ints, tested: Ints) -> Floats:
            member = member_or_default(self.learner).build(data.take(training))
            return member.decision_function(data.features.take(tested))

        splits = testing_only(is_tuning, inner_folds(data, folds, shuffled=self.corrected))
        scores[is_tuning] = out_of_fold(splits, score)
        return scores, [tested for _, tested in splits]

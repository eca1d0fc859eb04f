"""What the learners that turn another's confidences into decisions have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from ..._util import NONE, Bools, Floats, Ints, integer
from ...data import DataError, Features, MultiLabelInstances, inner_folds
from .._base import MultiLabelLearner
from .._members import member_or_default
from .._output import MultiLabelOutput
from .._training_rows import with_gaps_filled
from ..transformation import BinaryRelevance

FOLDS = integer(2) | NONE

_SUFFICIENT = {
    "a ranking": ("probabilities", "scores", "ranking"),
    "confidences": ("probabilities", "scores"),
    "probabilities": ("probabilities",),
}


def threshold_above(confidences: Floats) -> Floats:
    """A threshold that each confidence fails: midway to 1, or just above it."""
    return np.maximum((confidences + 1) / 2, np.nextafter(confidences, np.inf))


class ThresholdingLearner(MultiLabelLearner):
    """Keeps a member's confidences and replaces its decisions. A subclass supplies `_cut`.

    If `corrected`, inner folds are shuffled, and tuning uses the known cells of rows with weight.
    """

    _examples = "either"
    _member_gives: ClassVar[str] = "confidences"

    learner: MultiLabelLearner | None
    corrected: bool

    @property
    def _gives(self) -> Literal["probabilities", "scores", "ranking"] | None:
        return (
            self.learner._gives if isinstance(self.learner, MultiLabelLearner) else "probabilities"
        )

    @abstractmethod
    def _cut(self, output: MultiLabelOutput, features: Features) -> Bools:
        """The decisions for the member's output on these features."""

    def _tune(self, data: MultiLabelInstances) -> None:
        """Learn what `_cut` needs, if anything. `learner_` is already fitted."""

    def _fit(self, data: MultiLabelInstances) -> None:
        self.learner_ = member_or_default(self.learner).build(data)
        self._tune(data)

    def _predict(self, features: Features) -> MultiLabelOutput:
        output = self.learner_.make_prediction(features)
        return replace(output, bipartition=self._cut(output, features))

    def _check_combination(self) -> None:
        self._require(self._member_gives)

    def _require(self, output: str) -> None:
        if self.learner is not None and self.learner._gives not in _SUFFICIENT[output]:
            raise ValueError(
                f"{type(self).__name__}: learner must give {output}, "
                f"which {type(self.learner).__name__} does not"
            )

    def _tuning_rows(self, data: MultiLabelInstances) -> Bools:
        """Those that have weight and a known label; in Mulan, those that have no missing one."""
        rows = data.known.any(axis=1) & (data.weights > 0) if self.corrected else data.is_complete
        if not rows.any():
            raise DataError(f"{type(self).__name__} has no training row with labels to tune on")
        return rows

    def _whole_labelsets(self, data: MultiLabelInstances) -> MultiLabelInstances:
        """The tuning rows, with their missing labels filled in."""
        data = data.take(self._tuning_rows(data))
        if data.known.all() or not self.learner_._gives_bipartition:
            return with_gaps_filled(data, BinaryRelevance().build)
        return replace(data, Y=np.where(data.known, data.Y, self.learner_.predict(data)))

    def _held_out(
        self, data: MultiLabelInstances, folds: int | None
    ) -> Iterator[tuple[Ints, MultiLabelOutput]]:
        """Each inner fold's tuning rows and their predictions; without folds, all the rows'."""
        is_tuning = self._tuning_rows(data)
        if folds is None:
            rows: Ints = np.flatnonzero(is_tuning)
            yield rows, self.learner_.make_prediction(data.features.take(rows))
            return
        for training, tested in inner_folds(len(data), folds, shuffled=self.corrected):
            rows = tested[is_tuning[tested]]
            if len(rows):
                member = member_or_default(self.learner).build(data.take(training))
                yield rows, member.make_prediction(data.features.take(rows))

"""The multi-label member of a learner that wraps one."""

from sklearn.base import clone

from ._base import MultiLabelLearner
from .transformation import BinaryRelevance


def member_or_default(learner: MultiLabelLearner | None) -> MultiLabelLearner:
    """An unfitted copy of the learner given, or of Mulan's default, `BinaryRelevance(J48())`."""
    return BinaryRelevance() if learner is None else clone(learner)

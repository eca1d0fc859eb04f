"""Ensembles of multi-label learners: the rows that members learn from, and their votes."""

from dataclasses import dataclass

import numpy as np

from ..._util import Array, Floats, Ints, JavaRandom
from ...data import Features
from ...singlelabel import WeightedRows
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput


@dataclass(frozen=True)
class Member:
    """A fitted learner, the positions of the labels that it predicts, and its number of votes."""

    learner: MultiLabelLearner
    labels: Ints
    votes: int = 1


class VotingEnsemble(MultiLabelLearner):
    """Its members vote on each label. A subclass has a `threshold`, and fits `members_`.

    A confidence is the share of positive votes among the members that cover the label, or 0 if
    none does.
    """

    members_: list[Member]

    _cut_rule = np.greater_equal

    def _ballots(self, output: MultiLabelOutput) -> Array:
        return np.asarray(output.bipartition)

    def _predict(self, features: Features) -> MultiLabelOutput:
        n_labels = len(self.label_names_)
        totals, cast = np.zeros((len(features), n_labels)), np.zeros(n_labels)
        for member in self.members_:
            ballots = self._ballots(member.learner.make_prediction(features))
            totals[:, member.labels] += member.votes * ballots
            cast[member.labels] += member.votes
        return self._thresholded(totals / np.maximum(cast, 1))


def leading_rows(rows: Ints, percentage: float) -> Ints:
    """The first `percentage` of the rows, with halves rounded up, and at least one."""
    return rows[: max(1, int(len(rows) * percentage / 100 + 0.5))]


def bootstrap_rows(rows: Ints, weights: Floats, random: JavaRandom) -> Ints:
    """As many draws with replacement as there are rows, each as likely as its weight."""
    return rows[WeightedRows(weights[rows]).draw(random, len(rows))]

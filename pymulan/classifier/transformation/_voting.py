"""Ensembles of multi-label learners: the rows that members learn from, and their votes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..._util import Floats, Ints, JavaRandom
from ...data import Features
from .._base import MultiLabelLearner


@dataclass(frozen=True)
class Member:
    """A fitted learner, the positions of the labels that it predicts, and its number of votes."""

    learner: MultiLabelLearner
    labels: Ints
    votes: int = 1


def vote_shares(
    members: Iterable[Member], features: Features, n_labels: int, soft: bool = False
) -> Floats:
    """Each label's share of positive votes among the members that cover it; 0 if none does.

    A soft vote is the member's confidence.
    """
    totals, cast = np.zeros((len(features), n_labels)), np.zeros(n_labels)
    for member in members:
        output = member.learner.make_prediction(features)
        ballots = np.asarray(output.confidences if soft else output.bipartition)
        totals[:, member.labels] += member.votes * ballots
        cast[member.labels] += member.votes
    return totals / np.maximum(cast, 1)


def leading_rows(rows: Ints, percentage: float) -> Ints:
    """The first `percentage` of the rows, with halves rounded up, and at least one."""
    return rows[: max(1, int(len(rows) * percentage / 100 + 0.5))]


def bootstrap_rows(rows: Ints, weights: Floats, random: JavaRandom) -> Ints:
    """As many draws with replacement as there are rows, each as likely as its weight."""
    bounds = np.cumsum(weights[rows] / weights.max())
    return rows[np.searchsorted(bounds, bounds[-1] * random.reals(len(rows)), side="right")]

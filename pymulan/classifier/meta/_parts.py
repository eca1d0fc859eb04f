"""What meta learners ask of their member, and members that each take some of the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..._util import LEARNER, Constraint, Ints, parallel_map
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._offers import Offers, offers_of
from .._output import MultiLabelOutput
from ..transformation import Member, member_or_default

DECIDING_LEARNER = Constraint(
    lambda value: LEARNER.accepts(value) and offers_of(value).decisions,
    "a multi-label learner that predicts labelsets, such as LabelPowerset(J48()),",
)


def passed_on(member: MultiLabelLearner | None) -> Offers:
    """What a learner offers that gives the `full_output` of such members."""
    offers = offers_of(member)
    return offers if offers.order == "scores" else replace(offers, order="probabilities")


def full_output(member: MultiLabelLearner, features: Features) -> MultiLabelOutput:
    """A member's predictions. If it has no confidences, its decisions stand in for them."""
    output = member.make_prediction(features)
    if output.confidences is not None:
        return output
    return MultiLabelOutput(output.bipartition, np.asarray(output.bipartition) * 1.0)


def fit_members(
    learner: MultiLabelLearner | None,
    data: MultiLabelInstances,
    subsets: Iterable[Ints],
    n_jobs: int | None,
) -> list[Member]:
    """A copy of the learner for each subset of the labels."""

    def fit(labels: Ints) -> Member:
        return Member(member_or_default(learner).build(data.select_labels(labels)), labels)

    return list(parallel_map(fit, subsets, n_jobs))


def joint_output(members: Sequence[Member], features: Features) -> MultiLabelOutput:
    """The joint output of members that between them cover each label once."""
    shape = len(features), sum(len(member.labels) for member in members)
    bipartition, confidences = np.zeros(shape, dtype=bool), np.zeros(shape)
    probabilistic = True
    for member in members:
        output = full_output(member.learner, features)
        bipartition[:, member.labels] = output.bipartition
        confidences[:, member.labels] = output.confidences
        probabilistic &= output.probabilistic
    return MultiLabelOutput(bipartition, confidences, probabilistic=probabilistic)


def label_count(owner: str, name: str, given: int | None, default: int, n_labels: int) -> int:
    """A parameter that counts labels: as given, or else the default as far as the data allows."""
    if given is not None and given > n_labels:
        raise ValueError(f"{owner}: {name} is {given}, but the data has only {n_labels} labels")
    return min(default, n_labels) if given is None else given

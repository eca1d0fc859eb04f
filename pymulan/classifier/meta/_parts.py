"""What meta learners ask of their member, and members that each take some of the labels."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from ..._util import LEARNER, NONE, Bools, Constraint, Floats, Ints, parallel_map
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._members import member_or_default
from .._output import MultiLabelOutput
from ..transformation import Member

DECIDING_LEARNER = (
    Constraint(
        lambda value: LEARNER.accepts(value) and getattr(value, "_gives_bipartition", False),
        "a multi-label learner that predicts labelsets, such as LabelPowerset(J48()),",
    )
    | NONE
)


def confidences_kind(learner: MultiLabelLearner | None) -> Literal["probabilities", "scores"]:
    """What kind of confidences `decisions_and_confidences` gets from this member."""
    return "scores" if getattr(learner, "_gives", None) == "scores" else "probabilities"


def decisions_and_confidences(
    learner: MultiLabelLearner, features: Features
) -> tuple[Bools, Floats]:
    """A member's predictions. If it has no confidences, its decisions stand in for them."""
    output = learner.make_prediction(features)
    decisions = np.asarray(output.bipartition)
    return decisions, decisions * 1.0 if output.confidences is None else output.confidences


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


def side_by_side(members: Sequence[Member], features: Features) -> MultiLabelOutput:
    """The joint output of members that between them cover each label once."""
    shape = len(features), sum(len(member.labels) for member in members)
    bipartition, confidences = np.zeros(shape, dtype=bool), np.zeros(shape)
    for member in members:
        predicted = decisions_and_confidences(member.learner, features)
        bipartition[:, member.labels], confidences[:, member.labels] = predicted
    return MultiLabelOutput(bipartition, confidences)


def label_count(owner: str, name: str, given: int | None, default: int, n_labels: int) -> int:
    """A parameter that counts labels: as given, or else the default as far as the data allows."""
    if given is not None and given > n_labels:
        raise ValueError(f"{owner}: {name} is {given}, but the data has only {n_labels} labels")
    return min(default, n_labels) if given is None else given

"""Random k-labelsets: a member for each of many small random subsets of the labels."""

from dataclasses import replace
from math import comb

import numpy as np

from ..._util import JOBS, SEED, Ints, JavaRandom, integer, number, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._offers import Offers, offers_of
from .._output import MultiLabelOutput
from ..transformation import VotingEnsemble
from ._parts import DECIDING_LEARNER, fit_members, joint_output, label_count, passed_on

_DEFAULT_SIZE = 3


@with_parameters
class RAkEL(VotingEnsemble):
    """Lets members fitted on different random subsets of `k` labels vote on each label.

    The confidence is the share of positive votes among the members that cover a label, or 0 if
    none does, and a label is predicted when that is at least `threshold`. From Tsoumakas, Katakis
    and Vlahavas, "Random k-Labelsets for Multi-Label Classification" (2011).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member. None means Mulan's `BinaryRelevance(J48())`, with which the subsets gain
        nothing; the paper uses `LabelPowerset`.
    n_estimators : int or None, default=None
        The number of subsets; None means twice the number of labels, or all the subsets if they are
        fewer.
    k : int or None, default=None
        The size of a subset; None means 3, or all the labels if they are fewer.
    threshold : float, default=0.5
        The least share of votes for a predicted label.
    random_state : int or None, default=0
        The seed for the subsets.
    n_jobs : int or None, default=None
        The number of members fitted at once.

    Attributes
    ----------
    members_ : list
        One item for each subset.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> rakel = pm.RAkEL(pm.LabelPowerset(pm.J48()), n_estimators=2).build(pm.load("outings"))
    >>> len(rakel.members_)
    2
    """

    learner: MultiLabelLearner | None = parameter(DECIDING_LEARNER, default=None)
    n_estimators: int | None = parameter(integer(1), default=None)
    k: int | None = parameter(integer(2), default=None)
    threshold: float = parameter(number(0, 1), default=0.5)
    random_state: int | None = parameter(SEED, default=0)
    n_jobs: int | None = parameter(JOBS, default=None)

    @property
    def offers(self) -> Offers:
        return replace(offers_of(self.learner), order="probabilities")

    def _fit(self, data: MultiLabelInstances) -> None:
        size = label_count("RAkEL", "k", self.k, _DEFAULT_SIZE, data.n_labels)
        possible = comb(data.n_labels, size)
        count = self.n_estimators or min(2 * data.n_labels, possible)
        if count > possible:
            raise ValueError(
                f"RAkEL: n_estimators is {count}, but {data.n_labels} labels have only "
                f"{possible} subsets of {size}"
            )
        subsets = _distinct_subsets(data.n_labels, size, count, JavaRandom(self._seed))
        self.members_ = fit_members(self.learner, data, subsets, self.n_jobs)


@with_parameters
class RAkELd(MultiLabelLearner):
    """Deals the labels at random into disjoint subsets of `k`, and fits a member on each.

    The last subset takes what is left; a single leftover label joins the subset before it. The
    members' decisions and confidences pass through. Mulan leaves the draw unseeded unless a seed
    is set. From Tsoumakas, Katakis and Vlahavas, "Random k-Labelsets for Multi-Label
    Classification" (2011).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member. None means Mulan's `BinaryRelevance(J48())`, with which the subsets gain
        nothing; the paper uses `LabelPowerset`.
    k : int or None, default=None
        The size of a subset; None means 3, or all the labels if they are fewer.
    random_state : int or None, default=0
        The seed for the subsets.
    n_jobs : int or None, default=None
        The number of members fitted at once.

    Attributes
    ----------
    members_ : list
        One item for each subset.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> rakel = pm.RAkELd(pm.LabelPowerset(pm.J48())).build(pm.load("outings"))
    >>> len(rakel.members_)  # five labels make subsets of 3 and 2
    2
    """

    learner: MultiLabelLearner | None = parameter(DECIDING_LEARNER, default=None)
    k: int | None = parameter(integer(2), default=None)
    random_state: int | None = parameter(SEED, default=0)
    n_jobs: int | None = parameter(JOBS, default=None)

    @property
    def offers(self) -> Offers:
        return passed_on(self.learner)

    def _fit(self, data: MultiLabelInstances) -> None:
        size = label_count("RAkELd", "k", self.k, _DEFAULT_SIZE, data.n_labels)
        subsets = _disjoint_subsets(data.n_labels, size, JavaRandom(self._seed))
        self.members_ = fit_members(self.learner, data, subsets, self.n_jobs)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return joint_output(self.members_, features)


def _distinct_subsets(n_labels: int, size: int, count: int, random: JavaRandom) -> list[Ints]:
    drawn: dict[frozenset[int], None] = {}
    while len(drawn) < count:
        subset: set[int] = set()
        while len(subset) < size:
            subset.add(random.below(n_labels))
        drawn[frozenset(subset)] = None
    return [np.array(sorted(subset)) for subset in drawn]


def _disjoint_subsets(n_labels: int, size: int, random: JavaRandom) -> list[Ints]:
    left, subsets = list(range(n_labels)), []
    while len(left) > size + 1:
        subsets.append([left.pop(abs(random.signed_int()) % len(left)) for _ in range(size)])
    return [np.sort(subset) for subset in [*subsets, left]]

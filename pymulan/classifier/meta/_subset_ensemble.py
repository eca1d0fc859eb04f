"""A vote among several good partitions of the labels."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    Estimator,
    Floats,
    Ints,
    compiled,
    integer,
    next_real,
    number,
    parallel_map,
    parameter,
    seeded_state,
    with_parameters,
)
from ...data import MultiLabelInstances
from .._base import MultiLabelLearner
from ..transformation import LabelPowerset, Member, VotingEnsemble
from ._dependence import DEPENDENCE, excess_dependence
from ._parts import DECIDING_LEARNER
from ._subset_learner import Group, fit_group

_SHORTLIST = 100
_DISTANT_SHARE = 0.2


@with_parameters
class EnsembleOfSubsetLearners(VotingEnsemble):
    """Lets subset learners on the best of many random partitions of the labels vote.

    A partition scores each pair's dependence beyond the critical value, added where the pair shares
    a group and subtracted where it does not. As in Mulan, scores with the same whole part count as
    one partition. The confidence is the share of votes, and a label is predicted when that is at
    least `threshold`. From Tenenboim-Chekina, Rokach and Shapira, "Identification of Label
    Dependencies for Multi-label Classification" (2010).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member for a group; None means `LabelPowerset(estimator)`, which Mulan uses whatever it
        is given.
    estimator : estimator or None, default=None
        The base learner for a lone label and for the conditional test; None means `J48()`.
    n_estimators : int, default=10
        The number of partitions that vote.
    dependence : {"conditional", "chi-squared"}, default="conditional"
        As in `SubsetLearner`.
    critical_value : float or None, default=None
        As in `SubsetLearner`.
    folds : int or None, default=None
        As in `SubsetLearner`.
    diverse : bool, default=True
        Choose among the 100 best partitions those unlike the ones already chosen, instead of simply
        the best.
    n_candidates : int, default=50000
        The number of random partitions scored.
    threshold : float, default=0.5
        The least share of votes for a predicted label.
    random_state : int or None, default=1
        The seed for the partitions.
    n_jobs : int or None, default=None
        The number of folds or members fitted at once.
    corrected : bool, default=True
        As in `SubsetLearner`.

    Attributes
    ----------
    partitions_ : list of list of tuple of int
        The partitions that vote, the best first. Each group holds the positions of its labels.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> ensemble = pm.EnsembleOfSubsetLearners(dependence="chi-squared", n_estimators=3)
    >>> len(ensemble.build(pm.load("outings")).partitions_)
    3
    """

    learner: MultiLabelLearner | None = parameter(DECIDING_LEARNER, default=None)
    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_estimators: int = parameter(integer(1), default=10)
    dependence: str = parameter(DEPENDENCE, default="conditional")
    critical_value: float | None = parameter(number(), default=None)
    folds: int | None = parameter(integer(2), default=None)
    diverse: bool = parameter(FLAG, default=True)
    n_candidates: int = parameter(integer(1), default=50_000)
    threshold: float = parameter(number(0, 1), default=0.5)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        excess = excess_dependence(
            data,
            self.dependence,
            self.critical_value,
            self.estimator,
            self.folds,
            self.n_jobs,
            self.corrected,
        )
        ranked = _ranked_partitions(excess, self.n_candidates, self._seed)
        if self.diverse:
            ranked = _diverse(ranked[:_SHORTLIST], self.n_estimators)
        self.partitions_ = [_groups(partition) for partition in ranked[: self.n_estimators]]

        # Partitions share many groups: each is fitted once, and votes as often as it occurs.
        votes = Counter(group for partition in self.partitions_ for group in partition)
        powerset = LabelPowerset(self.estimator, corrected=self.corrected)
        learner = powerset if self.learner is None else self.learner

        def fit_member(group: Group) -> Member:
            member = fit_group(learner, self.estimator, data, group, self.corrected)
            return replace(member, votes=votes[group])

        self.members_ = list(parallel_map(fit_member, votes, self.n_jobs))


def _groups(partition: Ints) -> list[Group]:
    return sorted(tuple(np.flatnonzero(partition == g).tolist()) for g in np.unique(partition))


def _ranked_partitions(excess: Floats, count: int, seed: int) -> Ints:
    """Random partitions as each label's group: the best first, one for each whole score."""
    partitions, scores = np.empty((count, len(excess)), dtype=np.int32), np.empty(count)
    _draw_partitions(seeded_state(seed), excess, partitions, scores)
    order = np.argsort(-scores, kind="stable")
    return partitions[order[np.diff(np.trunc(scores[order]), prepend=np.inf) != 0]]


@compiled
def _draw_partitions(state: Ints, excess: Floats, partitions: Ints, scores: Floats) -> None:
    """Shuffle the labels among one separator fewer, and score the groups that they form."""
    n_labels = len(excess)
    items = np.empty(2 * n_labels - 1, dtype=np.int64)
    for draw in range(len(partitions)):
        for place in range(len(items)):
            items[place] = place
        for last in range(len(items) - 1, 0, -1):
            other = int(next_real(state) * (last + 1))
            items[last], items[other] = items[other], items[last]
        group = 0
        for item in items:
            if item < n_labels:
                partitions[draw, item] = group
            else:
                group += 1
        scores[draw] = _score(excess, partitions[draw], items)


@compiled
def _score(excess: Floats, partition: Ints, items: Ints) -> float:
    """Summed in the order drawn, since rounding chooses among partitions of equal score."""
    waiting = np.ones(len(partition), dtype=np.bool_)
    score = 0.0
    for label in items:
        if label >= len(partition):
            continue
        waiting[label] = False
        within = between = 0.0
        for other in range(len(partition)):
            if waiting[other] and partition[other] == partition[label]:
                within += excess[label, other]
            elif waiting[other]:
                between += excess[label, other]
        score = score + within - between
    return score


def _diverse(ranked: Ints, count: int) -> Ints:
    """The best partition, then again and again the best of those far from all chosen so far.

    Distance counts the pairs that only one of two partitions joins. "Far" is the most distant
    fifth, which in Mulan leaves out the very most distant.
    """
    together = ranked[:, :, None] == ranked[:, None, :]
    n_far = int(len(ranked) * _DISTANT_SHARE)
    far = slice(-1 - n_far, -1) if n_far else slice(-1, None)
    chosen, distances = [0], np.full(len(ranked), np.inf)
    while len(chosen) < count:
        distances = np.minimum(distances, (together != together[chosen[-1]]).sum(axis=(1, 2)))
        chosen.append(int(np.argsort(distances, kind="stable")[far].min()))
    return ranked[chosen]

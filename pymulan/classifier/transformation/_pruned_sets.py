"""Label powerset over the frequent labelsets only."""

from functools import partial

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    Estimator,
    Ints,
    JavaRandom,
    integer,
    number,
    one_of,
    parallel_map,
    parameter,
    with_parameters,
)
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._binary_relevance import whole_labelsets
from ._label_powerset import LabelPowerset
from ._pruning import best_subsets, disjoint_subsets, no_subsets, prune, subsets_larger_than
from ._voting import Member, VotingEnsemble, leading_rows


@with_parameters
class PrunedSets(MultiLabelLearner):
    """Label powerset in which rows of a rare labelset are relabelled with frequent subsets of it.

    Predicts the most probable labelset, settling ties as `LabelPowerset` does; a label's
    confidence is the total probability of the labelsets that hold it. If no labelset is frequent,
    it warns and prunes nothing. From Read, Pfahringer and Holmes, "Multi-Label Classification
    using Ensembles of Pruned Sets" (2008).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    p : int, default=3
        A labelset is frequent if more than this many rows have it.
    strategy : {"a", "b"}, default="a"
        `"a"` copies a rare row for its `b` largest frequent subsets (the more frequent first; all
        if `b` is 0); `"b"` for all those of more than `b` labels.
    b : int, default=2
        See `strategy`.
    random_state : int or None, default=1
        The seed for ties.
    corrected : bool, default=True
        False draws among ties as Mulan's `LabelPowerset` does, and gives a relabelled row a weight
        of 1 in place of its own.

    Attributes
    ----------
    powerset_ : LabelPowerset
        The learner that was fitted on the pruned rows.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pruned = pm.PrunedSets(pm.NaiveBayes(), p=10).build(pm.load("outings"))
    >>> whole = pm.LabelPowerset(pm.NaiveBayes()).build(pm.load("outings"))
    >>> len(pruned.powerset_.labelsets_) < len(whole.labelsets_)
    True
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    p: int = parameter(integer(1), default=3)
    strategy: str = parameter(one_of("a", "b"), default="a")
    b: int = parameter(integer(0), default=2)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        choose = best_subsets if self.strategy == "a" else subsets_larger_than
        data = whole_labelsets(data, self.estimator)
        pruned = prune(data, self.p, lambda found: choose(found, self.b), self.corrected)
        powerset = LabelPowerset(
            self.estimator, "sum", random_state=self._seed, corrected=self.corrected
        )
        self.powerset_ = powerset.build(pruned)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.powerset_.make_prediction(features)


@with_parameters
class PPT(MultiLabelLearner):
    """Pruned problem transformation: rare labelsets are split into disjoint frequent ones.

    A label's confidence is the total probability of the labelsets that hold it, and it is
    predicted when that is above `threshold`. If no labelset is frequent, it warns and prunes
    nothing. From Read, "A Pruned Problem Transformation Method for Multi-label classification"
    (2008).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    p : int, default=3
        A labelset is frequent if more than this many rows have it.
    information_loss : bool, default=False
        Drop the rows of rare labelsets instead of splitting them.
    threshold : float, default=0.21
        The confidence that a predicted label exceeds.
    corrected : bool, default=True
        Split into the largest subsets first, each with its row's weight. Mulan starts with the
        smallest, which leaves mostly single labels, and gives each a weight of 1.

    Attributes
    ----------
    powerset_ : LabelPowerset
        The learner that was fitted on the pruned rows.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.PPT(pm.NaiveBayes()).build(pm.load("outings")).predict(pm.load("outings")).shape
    (360, 5)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    p: int = parameter(integer(1), default=3)
    information_loss: bool = parameter(FLAG, default=False)
    threshold: float = parameter(number(0, 1), default=0.21)
    corrected: bool = parameter(FLAG, default=True)

    _cut_rule = np.greater

    def _fit(self, data: MultiLabelInstances) -> None:
        split = partial(disjoint_subsets, largest_first=self.corrected)
        data = whole_labelsets(data, self.estimator)
        pruned = prune(data, self.p, no_subsets if self.information_loss else split, self.corrected)
        powerset = LabelPowerset(self.estimator, "sum", corrected=self.corrected)
        self.powerset_ = powerset.build(pruned)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self._thresholded(self.powerset_.predict_proba(features))


@with_parameters
class EnsembleOfPrunedSets(VotingEnsemble):
    """Lets `PrunedSets` models, each fitted on a random part of the rows, vote on every label.

    The confidence is the share of votes, and a label is predicted when that is at least
    `threshold`. Members settle tied labelsets as `LabelPowerset` does. From Read, Pfahringer
    and Holmes, "Multi-Label Classification using Ensembles of Pruned Sets" (2008).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_estimators : int, default=10
        The number of members.
    percentage : float, default=66
        How much of the rows each member learns from.
    threshold : float, default=0.5
        The least share of votes for a predicted label.
    p : int, default=2
        As in `PrunedSets`.
    strategy : {"a", "b"}, default="a"
        As in `PrunedSets`.
    b : int, default=3
        As in `PrunedSets`.
    random_state : int or None, default=1
        The seed for the samples.
    n_jobs : int or None, default=None
        The number of members fitted at once.
    corrected : bool, default=True
        As in `PrunedSets`.

    Attributes
    ----------
    members_ : list
        One item for each member.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> ensemble = pm.EnsembleOfPrunedSets(pm.NaiveBayes(), n_estimators=2).build(data)
    >>> sorted(set(ensemble.predict_proba(data).ravel().tolist()))
    [0.0, 0.5, 1.0]
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_estimators: int = parameter(integer(1), default=10)
    percentage: float = parameter(number(0, 100, closed="right"), default=66)
    threshold: float = parameter(number(0, 1), default=0.5)
    p: int = parameter(integer(1), default=2)
    strategy: str = parameter(one_of("a", "b"), default="a")
    b: int = parameter(integer(0), default=3)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = whole_labelsets(data, self.estimator)
        random, rows = JavaRandom(self._seed), np.flatnonzero(data.weights)
        samples = []
        for _ in range(self.n_estimators):
            rows = rows[random.permutation(len(rows))]
            samples.append(leading_rows(rows, self.percentage))

        def fit_member(sample: Ints) -> Member:
            learner = PrunedSets(
                self.estimator, self.p, self.strategy, self.b, corrected=self.corrected
            )
            return Member(learner.build(data.take(sample)), np.arange(data.n_labels))

        self.members_ = list(parallel_map(fit_member, samples, self.n_jobs))

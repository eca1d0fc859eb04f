"""Label powerset over the frequent labelsets only."""

from functools import partial

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    NONE,
    SEED,
    Estimator,
    Ints,
    JavaRandom,
    integer,
    number,
    one_of,
    parallel_map,
    seed_of,
)
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from .._training_rows import with_gaps_filled
from ._binary_relevance import BinaryRelevance
from ._label_powerset import LabelPowerset
from ._pruning import best_subsets, disjoint_subsets, no_subsets, prune, subsets_larger_than
from ._voting import Member, leading_rows, vote_shares


class PrunedSets(MultiLabelLearner):
    """Label powerset in which rows of a rare labelset are relabelled with frequent subsets of it.

    Predicts the most probable labelset, settling ties as `LabelPowerset` does; a label's
    confidence is the total probability of the labelsets that hold it. If no labelset is frequent,
    it warns and prunes nothing. From Read, Pfahringer and Holmes, "Multi-Label Classification
    using Ensembles of Pruned Sets" (2008).

    Args:
        estimator: the base learner; None means `J48()`.
        p: a labelset is frequent if more than this many rows have it.
        strategy: `"a"` copies a rare row for its `b` largest frequent subsets (the more frequent
            first; all if `b` is 0); `"b"` for all those of more than `b` labels.
        b: see `strategy`.
        random_state: the seed for ties.
        corrected: False draws among ties as Mulan's `LabelPowerset` does, and gives a relabelled
            row a weight of 1 in place of its own.

    >>> import pymulan as pm
    >>> pruned = PrunedSets(pm.NaiveBayes(), p=10).build(pm.load("outings"))
    >>> whole = pm.LabelPowerset(pm.NaiveBayes()).build(pm.load("outings"))
    >>> len(pruned.powerset_.labelsets_) < len(whole.labelsets_)
    True
    """

    _constraints = {
        "estimator": CLASSIFIER | NONE,
        "p": integer(1),
        "strategy": one_of("a", "b"),
        "b": integer(0),
        "random_state": SEED,
        "corrected": FLAG,
    }

    def __init__(
        self,
        estimator: Estimator | None = None,
        p: int = 3,
        strategy: str = "a",
        b: int = 2,
        random_state: int | None = 1,
        *,
        corrected: bool = True,
    ) -> None:
        self.estimator = estimator
        self.p = p
        self.strategy = strategy
        self.b = b
        self.random_state = random_state
        self.corrected = corrected

    def _fit(self, data: MultiLabelInstances) -> None:
        choose = best_subsets if self.strategy == "a" else subsets_larger_than
        data = with_gaps_filled(data, BinaryRelevance(self.estimator).build)
        pruned = prune(data, self.p, lambda found: choose(found, self.b), self.corrected)
        powerset = LabelPowerset(
            self.estimator, "sum", random_state=seed_of(self), corrected=self.corrected
        )
        self.powerset_ = powerset.build(pruned)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.powerset_.make_prediction(features)


class PPT(MultiLabelLearner):
    """Pruned problem transformation: rare labelsets are split into disjoint frequent ones.

    A label's confidence is the total probability of the labelsets that hold it, and it is
    predicted when that is above `threshold`. If no labelset is frequent, it warns and prunes
    nothing. From Read, "A Pruned Problem Transformation Method for Multi-label classification"
    (2008).

    Args:
        estimator: the base learner; None means `J48()`.
        p: a labelset is frequent if more than this many rows have it.
        information_loss: drop the rows of rare labelsets instead of splitting them.
        threshold: the confidence that a predicted label exceeds.
        corrected: split into the largest subsets first, each with its row's weight. Mulan starts
            with the smallest, which leaves mostly single labels, and gives each a weight of 1.

    >>> import pymulan as pm
    >>> PPT(pm.NaiveBayes()).build(pm.load("outings")).predict(pm.load("outings")).shape
    (360, 5)
    """

    _cut_rule = np.greater
    _constraints = {
        "estimator": CLASSIFIER | NONE,
        "p": integer(1),
        "information_loss": FLAG,
        "threshold": number(0, 1),
        "corrected": FLAG,
    }

    def __init__(
        self,
        estimator: Estimator | None = None,
        p: int = 3,
        information_loss: bool = False,
        threshold: float = 0.21,
        corrected: bool = True,
    ) -> None:
        self.estimator = estimator
        self.p = p
        self.information_loss = information_loss
        self.threshold = threshold
        self.corrected = corrected

    def _fit(self, data: MultiLabelInstances) -> None:
        split = partial(disjoint_subsets, largest_first=self.corrected)
        data = with_gaps_filled(data, BinaryRelevance(self.estimator).build)
        pruned = prune(data, self.p, no_subsets if self.information_loss else split, self.corrected)
        self.powerset_ = LabelPowerset(self.estimator, "sum", corrected=self.corrected).build(
            pruned
        )

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self._thresholded(self.powerset_.predict_proba(features))


class EnsembleOfPrunedSets(MultiLabelLearner):
    """Lets `PrunedSets` models, each fitted on a random part of the rows, vote on every label.

    The confidence is the share of votes, and a label is predicted when that is at least
    `threshold`. Members settle tied labelsets as `LabelPowerset` does. From Read, Pfahringer
    and Holmes, "Multi-Label Classification using Ensembles of Pruned Sets" (2008).

    Args:
        estimator: the base learner; None means `J48()`.
        n_estimators: the number of members.
        percentage: how much of the rows each member learns from.
        threshold: the least share of votes for a predicted label.
        p, strategy, b, corrected: as in `PrunedSets`.
        random_state: the seed for the samples.
        n_jobs: the number of members fitted at once.

    >>> import pymulan as pm
    >>> ensemble = EnsembleOfPrunedSets(pm.NaiveBayes(), n_estimators=2).build(pm.load("outings"))
    >>> np.unique(ensemble.predict_proba(pm.load("outings"))).tolist()
    [0.0, 0.5, 1.0]
    """

    _cut_rule = np.greater_equal
    _constraints = PrunedSets._constraints | {
        "n_estimators": integer(1),
        "percentage": number(0, 100, closed="right"),
        "threshold": number(0, 1),
        "n_jobs": JOBS,
    }

    def __init__(
        self,
        estimator: Estimator | None = None,
        n_estimators: int = 10,
        percentage: float = 66,
        threshold: float = 0.5,
        p: int = 2,
        strategy: str = "a",
        b: int = 3,
        random_state: int | None = 1,
        n_jobs: int | None = None,
        *,
        corrected: bool = True,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.percentage = percentage
        self.threshold = threshold
        self.p = p
        self.strategy = strategy
        self.b = b
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.corrected = corrected

    def _fit(self, data: MultiLabelInstances) -> None:
        data = with_gaps_filled(data, BinaryRelevance(self.estimator).build)
        random, rows = JavaRandom(seed_of(self)), np.flatnonzero(data.weights)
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

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self._thresholded(vote_shares(self.members_, features, len(self.label_names_)))

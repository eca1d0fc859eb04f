"""A member for each group of dependent labels."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    JOBS,
    SEED,
    SEQUENCE,
    Bools,
    Constraint,
    Estimator,
    Ints,
    integer,
    number,
    parallel_map,
    parameter,
    with_parameters,
)
from ...data import Features, MultiLabelInstances, inner_folds, out_of_fold, shuffled_folds
from ...singlelabel import SchemaEstimator, base_or_default, sum_in_order
from .._base import MultiLabelLearner
from .._learner import with_unknown_labels_absent
from .._offers import Offers
from .._output import MultiLabelOutput
from ..transformation import (
    BinaryChain,
    BinaryRelevance,
    ChainLayout,
    LabelPowerset,
    Member,
    check_each_once,
    label_positions,
    member_or_default,
    reseeded_on,
)
from ._dependence import DEPENDENCE, excess_dependence, fold_count
from ._parts import DECIDING_LEARNER, joint_output, passed_on

Group: TypeAlias = tuple[int, ...]

_LISTS = Constraint(
    lambda value: SEQUENCE.accepts(value) and all(SEQUENCE.accepts(v) and len(v) for v in value),
    "a list of non-empty lists of labels",
)


@with_parameters
class LoneLabel(MultiLabelLearner):
    """The model of a group's only label, which stays where and as the file declares it."""

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        layout = ChainLayout.of(data)
        self.chain_ = BinaryChain(layout, np.arange(1), [layout.fit_link(self.estimator, data, 0)])

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.chain_.predict(features)


def fit_group(
    learner: MultiLabelLearner | None,
    estimator: Estimator | None,
    data: MultiLabelInstances,
    group: Group,
    corrected: bool,
) -> Member:
    """The learner fitted on a group's labels, or the estimator if the group has just one."""
    if len(group) > 1:
        member = member_or_default(learner)
    elif isinstance(base_or_default(estimator), SchemaEstimator):
        member = LoneLabel(reseeded_on(estimator, data, corrected))
    else:
        member = BinaryRelevance(estimator)
    return Member(member.build(data.select_labels(group)), np.array(group))


@with_parameters
class SubsetLearner(MultiLabelLearner):
    """Divides the labels into groups of dependent ones, and fits a member on each group.

    Unless `subsets` gives the groups, every label starts alone. Pairs are then taken from the most
    dependent down to the critical value, and their groups are joined if cross-validated subset
    accuracy does not fall. From Tenenboim-Chekina, Rokach and Shapira, "Identification of Label
    Dependencies for Multi-label Classification" (2010).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member for a group. None means `LabelPowerset(estimator)` with `subsets`, and otherwise
        Mulan's `BinaryRelevance(J48())`, with which the groups gain nothing.
    estimator : estimator or None, default=None
        The base learner for a lone label and for the conditional test; None means `J48()`.
    subsets : list of lists of int or str, or None, default=None
        The groups, as lists of positions or names that hold every label once.
    dependence : {"conditional", "chi-squared"}, default="conditional"
        `"conditional"` is a t test of whether one label helps `estimator` to predict the other,
        which fits folds x labels² models; `"chi-squared"` looks at the labels alone.
    critical_value : float or None, default=None
        The least statistic of a dependent pair; None means 3.25 for t and 6.635 for χ².
    folds : int or None, default=None
        For the test and the search; None means 10, or one per row if that is fewer.
    patience : int, default=10
        The search ends after more than this many rejected joins in a row.
    random_state : int or None, default=1
        The seed for the search's folds.
    n_jobs : int or None, default=None
        The number of folds or members fitted at once.
    corrected : bool, default=True
        Let the seed of `estimator` count, as `ClassifierChain` does. Also handed to the
        `LabelPowerset` that stands for a `learner` of None.

    Attributes
    ----------
    subsets_ : list of tuple of int
        The groups, as given or found. Each holds the positions of its labels.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.SubsetLearner(subsets=[["hiking", "cycling"], [1, 2], [4]])
    >>> learner.build(pm.load("outings")).subsets_
    [(0, 3), (1, 2), (4,)]
    """

    learner: MultiLabelLearner | None = parameter(DECIDING_LEARNER, default=None)
    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    subsets: Sequence[Sequence[int | str]] | None = parameter(_LISTS, default=None)
    dependence: str = parameter(DEPENDENCE, default="conditional")
    critical_value: float | None = parameter(number(), default=None)
    folds: int | None = parameter(integer(2), default=None)
    patience: int = parameter(integer(0), default=10)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    @property
    def offers(self) -> Offers:
        return Offers(order=passed_on(self.learner).order)

    def _fit(self, data: MultiLabelInstances) -> None:
        learner = self.learner
        if self.subsets is None:
            self.subsets_ = self._search(data)
        else:
            self.subsets_ = _checked_groups(self.subsets, data.label_names)
            if learner is None:
                learner = LabelPowerset(self.estimator, corrected=self.corrected)
        fit_member = partial(fit_group, learner, self.estimator, data, corrected=self.corrected)
        self.members_ = list(parallel_map(fit_member, self.subsets_, self.n_jobs))

    def _search(self, data: MultiLabelInstances) -> list[Group]:
        groups: list[Group] = [(label,) for label in range(data.n_labels)]
        if len(data) == 1:
            return groups
        folds, seed = fold_count(self.folds, len(data)), self._seed
        splits = inner_folds(data, folds, seed, of_rows=shuffled_folds(len(data), folds, seed))

        @cache
        def hits(group: Group) -> Bools:
            return out_of_fold(splits, partial(self._hits, data, group), self.n_jobs)

        def accuracy(partition: list[Group]) -> float:
            is_right = np.all([hits(group) for group in partition], axis=0)
            by_fold = np.array([is_right[rows].mean() for _, rows in splits])
            # Added in order, as in Mulan: the rounding settles ties.
            return sum_in_order(by_fold) / len(splits)

        tried, rejections = {frozenset(groups)}, 0
        for first, second in self._dependent_pairs(data):
            joining = [group for group in groups if first in group or second in group]
            joined = tuple(sorted(sum(joining, ())))
            candidate = sorted([joined, *(group for group in groups if group not in joining)])
            if frozenset(candidate) in tried:
                continue
            tried.add(frozenset(candidate))
            if accuracy(candidate) >= accuracy(groups):
                groups, rejections = candidate, 0
            elif (rejections := rejections + 1) > self.patience:
                break
        return groups

    def _dependent_pairs(self, data: MultiLabelInstances) -> list[list[int]]:
        """The pairs that reach the critical value, the most dependent first."""
        pairs = np.triu_indices(data.n_labels, 1)
        excess = excess_dependence(
            data,
            self.dependence,
            self.critical_value,
            self.estimator,
            self.folds,
            self.n_jobs,
            self.corrected,
        )[pairs]
        order = np.argsort(-excess, kind="stable")
        return np.column_stack(pairs)[order[excess[order] >= 0]].tolist()

    def _hits(self, data: MultiLabelInstances, group: Group, train: Ints, test: Ints) -> Bools:
        """For each test row, whether the group's member gets all its known labels right."""
        training = with_unknown_labels_absent(data.take(train))
        member = fit_group(self.learner, self.estimator, training, group, self.corrected)
        cells = np.ix_(test, member.labels)
        is_right = member.learner.predict(data.features.take(test)) == data.Y[cells]
        return (is_right | ~data.known[cells]).all(axis=1)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return joint_output(self.members_, features)


def _checked_groups(subsets: Sequence[Sequence[int | str]], names: list[str]) -> list[Group]:
    owner = "SubsetLearner: subsets"
    groups = [tuple(sorted(label_positions(owner, s, names).tolist())) for s in subsets]
    check_each_once(owner, np.array(sum(groups, ()), dtype=np.int64), names)
    return groups

"""Boosted decision stumps over every (row, label) cell."""

from functools import partial

import numpy as np
from scipy.special import expit

from ..._util import FLAG, Floats, integer, parameter, with_parameters
from ...data import DataError, Features, MultiLabelInstances
from ...singlelabel import (
    Round,
    Split,
    SplitSearch,
    binary_decisions,
    boost,
    error_of,
    weighted_vote,
)
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._stumps import best_for_all_labels, best_for_cells, branch_distributions, cell_branches


@with_parameters
class AdaBoostMH(MultiLabelLearner):
    """Boosts stumps that each test one feature, and give every label a real vote in each branch.

    A label is predicted when its votes sum to more than 0, and its confidence is the logistic
    function of twice that sum. The first of equally good splits wins. Missing labels are left out.
    From Schapire and Singer, "Improved Boosting Algorithms Using Confidence-rated Predictions"
    (1999).

    Parameters
    ----------
    n_estimators : int, default=10
        The number of stumps.
    corrected : bool, default=True
        False gives Mulan's class of this name, which is `IncludeLabelsClassifier` over AdaBoost.M1.
        Its stumps test a feature or the label's name but never both, so the labels rank in the same
        order for every row. It stops early at a stump that is perfect or no better than chance, and
        a tie between 0 and 1 predicts the label.

    Attributes
    ----------
    splits_ : list
        One item for each stump.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(pm.AdaBoostMH(n_estimators=3).build(pm.load("outings")).splits_)
    3
    """

    n_estimators: int = parameter(integer(1), default=10)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        weights = np.stack([data.Y == 0, data.Y == 1], axis=-1) * data.weights[:, None, None]
        if not weights.any():
            raise DataError("AdaBoostMH needs a known label in a row of positive weight")
        self.splits_: list[Split] = []
        if self.corrected:
            self._boost_votes(data.features, weights)
        else:
            self._boost_cells(data.features, weights)

    def _boost_votes(self, features: Features, weights: Floats) -> None:
        """`weights` is rows x labels x 2 classes, and keeps its total."""
        search, total, votes = SplitSearch(features), weights.sum(), []
        # The weight of one cell, which keeps the vote of a pure branch finite.
        smoothing = total / np.count_nonzero(weights)
        for _ in range(self.n_estimators):
            split = best_for_all_labels(search, weights)
            branch_of_row = split.branches(features)
            sums = np.array([weights[branch_of_row == branch].sum(axis=0) for branch in range(3)])
            vote = np.log((sums[..., 1] + smoothing) / (sums[..., 0] + smoothing)) / 2
            weights = weights * np.exp(vote[..., None] * [1, -1])[branch_of_row]
            weights *= total / weights.sum()
            self.splits_.append(split)
            votes.append(vote)
        self.votes_ = np.array(votes)

    def _boost_cells(self, features: Features, weights: Floats) -> None:
        fit_round = partial(_fit_cell_stump, features, SplitSearch(features))
        stumps, self.errors_ = boost(fit_round, weights, self.n_estimators)
        self.splits_ = [split for split, _ in stumps]
        self.distributions_ = np.array([distribution for _, distribution in stumps])

    def _predict(self, features: Features) -> MultiLabelOutput:
        if not self.corrected:
            return self._predict_cells(features)
        stumps = zip(self.splits_, self.votes_, strict=True)
        totals = np.zeros((len(features), len(self.label_names_)))
        for split, votes in stumps:
            totals += votes[split.branches(features)]
        return MultiLabelOutput(totals > 0, expit(2 * totals))

    def _predict_cells(self, features: Features) -> MultiLabelOutput:
        n_labels = len(self.label_names_)
        branches = (cell_branches(split, features, n_labels) for split in self.splits_)
        if len(self.splits_) == 1:
            distributions = self.distributions_[0][next(branches)]
        else:
            choices = map(np.take, self.distributions_.argmax(axis=2), branches)
            distributions = weighted_vote(choices, self.errors_, 2)
        return MultiLabelOutput(binary_decisions(distributions), distributions[..., 1].copy())


def _fit_cell_stump(
    features: Features, search: SplitSearch, weights: Floats
) -> Round[tuple[Split, Floats]]:
    split = best_for_cells(search, len(features.attributes), weights)
    branches = cell_branches(split, features, weights.shape[1])
    distribution = branch_distributions(branches, weights)
    is_wrong = distribution.argmax(axis=1)[branches][..., None] != np.arange(2)
    return Round((split, distribution), error_of(is_wrong, weights), is_wrong)

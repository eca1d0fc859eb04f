"""Boosted decision stumps over every (row, label) cell."""

import numpy as np
from scipy.special import expit, softmax

from ..._util import FLAG, Floats, integer, parameter, with_parameters
from ...data import DataError, Features, MultiLabelInstances
from ...singlelabel import binary_decisions
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._stumps import Split, SplitSearch, branch_distributions

_TOLERANCE = 1e-6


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
            self._boost_cells(data, weights)

    def _boost_votes(self, features: Features, weights: Floats) -> None:
        """`weights` is rows x labels x 2 classes, and keeps its total."""
        search, total, votes = SplitSearch(features), weights.sum(), []
        # The weight of one cell, which keeps the vote of a pure branch finite.
        smoothing = total / np.count_nonzero(weights)
        for _ in range(self.n_estimators):
            split = search.best_for_all_labels(weights)
            branch_of_row = split.branches(features, 1)[:, 0]
            sums = np.array([weights[branch_of_row == branch].sum(axis=0) for branch in range(3)])
            vote = np.log((sums[..., 1] + smoothing) / (sums[..., 0] + smoothing)) / 2
            weights = weights * np.exp(vote[..., None] * [1, -1])[branch_of_row]
            weights *= total / weights.sum()
            self.splits_.append(split)
            votes.append(vote)
        self.votes_ = np.array(votes)

    def _boost_cells(self, data: MultiLabelInstances, weights: Floats) -> None:
        search = SplitSearch(data.features)
        distributions, errors = [], []
        for _ in range(self.n_estimators):
            split = search.best(weights)
            branches = split.branches(data.features, data.n_labels)
            distribution = branch_distributions(branches, weights)
            is_wrong = distribution.argmax(axis=1)[branches][..., None] != np.arange(2)
            error = weights[is_wrong].sum() / weights.sum()
            is_last = not _TOLERANCE <= error <= 0.5 - _TOLERANCE
            if not (is_last and self.splits_):
                self.splits_.append(split)
                distributions.append(distribution)
                errors.append(error)
            if is_last:
                break
            # The wrong cells now weigh as much as the right ones, and the total is unchanged.
            weights = weights / np.where(is_wrong, 2 * error, 2 * (1 - error))
        self.distributions_, self.errors_ = np.array(distributions), np.array(errors)

    def _predict(self, features: Features) -> MultiLabelOutput:
        if not self.corrected:
            return self._predict_cells(features)
        stumps = zip(self.splits_, self.votes_, strict=True)
        totals = np.zeros((len(features), len(self.label_names_)))
        for split, votes in stumps:
            totals += votes[split.branches(features, 1)[:, 0]]
        return MultiLabelOutput(totals > 0, expit(2 * totals))

    def _predict_cells(self, features: Features) -> MultiLabelOutput:
        n_labels = len(self.label_names_)
        if len(self.splits_) == 1:
            distributions = self.distributions_[0][self.splits_[0].branches(features, n_labels)]
        else:
            totals = np.zeros((len(features), n_labels, 2))
            votes = np.log((1 - self.errors_) / self.errors_)
            for split, stump, vote in zip(self.splits_, self.distributions_, votes, strict=True):
                ballots = vote * np.eye(2)[stump.argmax(axis=1)]
                totals += ballots[split.branches(features, n_labels)]
            distributions = softmax(totals, axis=-1)
        return MultiLabelOutput(binary_decisions(distributions), distributions[..., 1].copy())

"""Binary relevance by one search for the nearest neighbours."""

import numpy as np
from scipy import sparse

from ..._util import (
    FLAG,
    SEED,
    Bools,
    Floats,
    Ints,
    JavaRandom,
    compiled,
    integer,
    next_below,
    one_of,
    parameter,
    require,
    require_shape,
    with_parameters,
)
from ...data import MISSING_LABEL, DataError, Features, MultiLabelInstances
from ...measures import best_first, ranks_from_confidences
from ...singlelabel import Neighbours, NeighbourSearch
from .._base import MultiLabelLearner
from .._decisions import commonest_first, highest_by_precedence, highest_with_drawn_ties
from .._output import MultiLabelOutput
from .._training_rows import expected_labels, labelled_rows


@with_parameters
class BRkNN(MultiLabelLearner):
    """Predicts the labels that half of the nearest rows have, by weight.

    Every row as near as the k-th is a neighbour. Confidences are slightly smoothed, so an even
    split is negative when there are more than two labels. From Spyromitros, Tsoumakas and
    Vlahavas, "An Empirical Study of Lazy Multilabel Classification Algorithms" (2008).

    The extensions settle a tie for the label that is commoner in training. Extension b can predict
    no label or all of them, where Mulan fails. A missing label is first replaced by the vote of
    the nearest rows that know it.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    extension : {"a", "b"} or None, default=None
        `"a"` predicts the most confident label rather than none; `"b"` predicts as many labels as
        the neighbours have on average.
    select_k : bool, default=False
        Use the least number up to `k` that minimises leave-one-out Hamming loss.
    random_state : int or None, default=1
        The seed for ties.
    corrected : bool, default=True
        False lets rows of weight 0 take a neighbour's place, and settles ties as Mulan does, by a
        generator that serves the rows in turn, so that a row's answer depends on its batch. It
        also lets rounding choose among equally good numbers of neighbours, and ignores dates.

    Attributes
    ----------
    k_ : int
        The number of neighbours used: `k`, or the one that `select_k` chose.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> predicted = pm.BRkNN(extension="a").build(data).predict(data)
    >>> bool(predicted.any(axis=1).all())
    True
    """

    k: int = parameter(integer(1), default=10)
    extension: str | None = parameter(one_of("a", "b"), default=None)
    select_k: bool = parameter(FLAG, default=False)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = labelled_rows(data.without_weightless_rows() if self.corrected else data)
        if len(data) < self.k:
            raise DataError(
                f"k={self.k} needs at least {self.k} training rows, but there are {len(data)}"
            )
        self.search_ = NeighbourSearch.over(data.features, skips_dates=not self.corrected)
        labels = expected_labels(data, lambda part: BRkNN(min(self.k, len(part))).build(part))
        self.precedence_ = commonest_first(data.weights @ labels, self._seed)
        # What each neighbour adds: its labels, their number and its weight. The first row is
        # the smoothing, from which every sum starts.
        votes = np.column_stack([labels, labels.sum(axis=1), np.ones(len(data))])
        smoothing = np.array([*[1] * data.n_labels, 0, data.n_labels]) / len(data)
        self.votes_ = sparse.csr_array(np.vstack([smoothing, votes * data.weights[:, None]]))
        self.k_ = self.k
        if self.select_k:
            self._select_k(data.Y)

    def _check_state(self) -> None:
        require_shape(self.votes_, len(self.search_.training) + 1, len(self.label_names_) + 2)
        require(np.isfinite(self.votes_.data) & (self.votes_.data >= 0), "votes")

    def _predict(self, features: Features) -> MultiLabelOutput:
        means = [np.empty((0, self.votes_.shape[1] - 1))]
        for block in self.search_.blocks(features, self.k_):
            means.append(self._mean_votes(block.distances, block.rows[:, self.k_ - 1]))
        random = JavaRandom(self._seed)
        if self.select_k and hasattr(self, "state_after_selection_"):
            random.state[:] = self.state_after_selection_
        return self._output(np.vstack(means), random)

    def _select_k(self, truth: Ints) -> None:
        losses, start, random = np.zeros(self.k), 0, JavaRandom(self._seed)
        for block in self.search_.blocks(None, self.k):
            own = truth[start : start + len(block.rows), None]
            is_wrong = (self._decisions_by_k(block, random) != own) & (own != MISSING_LABEL)
            # Mulan adds up shares of the labels, row by row, and so rounding settles its ties.
            errors = is_wrong.sum(axis=2) / (1 if self.corrected else truth.shape[1])
            losses = np.cumsum(np.vstack([losses, errors]), axis=0)[-1]
            start += len(own)
        self.k_ = int(losses.argmin()) + 1
        self.state_after_selection_ = random.state

    def _decisions_by_k(self, block: Neighbours, random: JavaRandom) -> Bools:
        """Queries x k x labels. Mulan draws its ties row by row, from the greatest k down."""
        means = [self._mean_votes(block.distances, block.rows[:, self.k - 1])]
        distances = block.distances
        if not self.corrected:
            # Mulan shortens its list by these, among which rounding makes more ties.
            radii = np.take_along_axis(distances, block.rows[:, [self.k - 1]], axis=1)
            distances = self.search_.per_column(np.where(distances <= radii, distances, np.inf))
        means += [self._mean_votes(distances, last) for last in block.rows[:, : self.k - 1].T[::-1]]
        chosen = self._output(np.stack(means, axis=1).reshape(-1, means[0].shape[1]), random)
        return np.asarray(chosen.bipartition).reshape(len(distances), self.k, -1)[:, ::-1]

    def _mean_votes(self, distances: Floats, farthest: Ints) -> Floats:
        """Queries x (the labels' confidences, then the mean number of labels).

        Each query's voters are the rows that are as near as its row in `farthest`.
        """
        radii = np.take_along_axis(distances, farthest[:, None], axis=1)
        voters = np.ones((len(radii), self.votes_.shape[0]), dtype=bool)
        np.less_equal(distances, radii, out=voters[:, 1:])
        sums = (sparse.csr_array(voters) @ self.votes_).toarray()
        return sums[:, :-1] / sums[:, -1:]

    def _output(self, means: Floats, random: JavaRandom) -> MultiLabelOutput:
        confidences = means[:, :-1].copy()
        if self.extension == "b":
            sizes = np.floor(means[:, -1] + 0.5).astype(np.int64)
            return MultiLabelOutput(self._top(confidences, sizes, random), confidences)
        chosen = confidences >= 0.5
        if self.extension == "a":
            empty = np.flatnonzero(~chosen.any(axis=1))
            if self.corrected:
                best = highest_by_precedence(confidences[empty], self.precedence_)
            else:
                best = highest_with_drawn_ties(confidences[empty], random)
            chosen[empty, best] = True
        return MultiLabelOutput(chosen, confidences)

    def _top(self, confidences: Floats, sizes: Ints, random: JavaRandom) -> Bools:
        chosen = np.zeros(confidences.shape, dtype=bool)
        if self.corrected:
            # Of equal confidences the later column ranks better.
            labels = self.precedence_[::-1]
            chosen[:, labels] = ranks_from_confidences(confidences[:, labels]) <= sizes[:, None]
        else:
            _choose_top(confidences, best_first(confidences).copy(), sizes, random.state, chosen)
        return chosen


@compiled
def _choose_top(confidences: Floats, order: Ints, sizes: Ints, state: Ints, chosen: Bools) -> None:
    """Mark each row's most confident labels, drawing among those that tie for the last places."""
    n_labels = order.shape[1]
    for row in range(len(sizes)):
        size, ranked = min(sizes[row], n_labels), order[row]
        if size == 0:
            continue
        least, first, stop = confidences[row, ranked[size - 1]], 0, size
        while confidences[row, ranked[first]] > least:
            chosen[row, ranked[first]] = True
            first += 1
        # Mulan never draws the label that ranks last, so here it enters only when needed.
        while stop < n_labels - 1 and confidences[row, ranked[stop]] == least:
            stop += 1
        n_wanted = size - first
        while n_wanted > 0:
            label = ranked[first + next_below(state, stop - first)]
            n_wanted -= not chosen[row, label]
            chosen[row, label] = True

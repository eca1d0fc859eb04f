"""The multiclass multi-label perceptron."""

import numpy as np
from scipy import sparse

from ..._util import (
    FLAG,
    SEED,
    Floats,
    Ints,
    JavaRandom,
    Matrix,
    Rows,
    as_rows,
    integer,
    next_real,
    one_of,
    paced,
    parameter,
    subroutine,
    uncounted,
    with_parameters,
)
from ...data import Features, MultiLabelInstances, is_sorted_by_a_label
from ...measures import find_measure, measure_among, ranks_from_confidences
from ...singlelabel import PlainEncoding
from .._base import MultiLabelLearner
from .._offers import Offers
from .._output import MultiLabelOutput
from .._training_rows import labelled_rows, weighed

_LOSSES = ("Ranking Loss", "ErrorSetSize", "IsError", "OneError")
_RANKING_LOSS, _ERROR_SET_SIZE, _IS_ERROR, _ONE_ERROR = range(4)
_UPDATES = ("uniform", "max", "randomized")
_UNIFORM, _MAX, _RANDOMIZED = range(3)


@with_parameters
class MMPLearner(MultiLabelLearner):
    """One perceptron for each label, corrected together whenever they rank a row wrongly.

    It gives a ranking only, in which the later of two equal labels is better; wrap it in `RCut`
    for decisions. Features are not scaled, as in Mulan. From Crammer and Singer, "A Family of
    Additive Online Algorithms for Category Ranking" (2003).

    Unlike Mulan's, it is always seeded, starts afresh at each fit, makes the randomized shares
    sum to 1, and replaces a missing feature by its mean. A missing label is in no pair.

    Parameters
    ----------
    loss : {"Ranking Loss", "ErrorSetSize", "IsError", "OneError"}, default="Ranking Loss"
        The measure of a row's ranking that gives the size of its correction.
    update : {"uniform", "max", "randomized"}, default="uniform"
        How it is shared among the wrongly ordered pairs of labels: equally, all to the worst pair,
        or at random.
    epochs : int, default=1
        The number of passes over the rows, in their order.
    random_state : int or None, default=1
        The seed of the first weights and of the randomized shares.
    corrected : bool, default=True
        Scale a row's correction by its weight over the mean weight, and shuffle rows that are
        sorted by a label, of which a perceptron remembers only the last. Mulan does neither.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_inputs)
        Each perceptron's weights. A nominal feature of more than two values has an input for each.
    intercept_ : ndarray of shape (n_labels,)
        Each perceptron's bias.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> sorted(pm.MMPLearner().build(data).make_prediction(data).ranking[0].tolist())
    [1, 2, 3, 4, 5]
    """

    loss: str = parameter(
        measure_among(_LOSSES, " or ".join(map(repr, _LOSSES))), default="Ranking Loss"
    )
    update: str = parameter(one_of(*_UPDATES), default="uniform")
    epochs: int = parameter(integer(1), default=1)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    offers = Offers(decisions=False, order="ranks")

    def _fit(self, data: MultiLabelInstances) -> None:
        data = labelled_rows(weighed(data, self.corrected))
        if self.corrected and is_sorted_by_a_label(data.Y):
            data = data.take(JavaRandom(self._seed).permutation(len(data)))
        self.encoding_ = PlainEncoding.imputing(data.features)
        inputs, random = self._inputs(data.features), JavaRandom(self._seed)
        drawn = random.reals(data.n_labels * (inputs.shape[1] + 1)).reshape(data.n_labels, -1) - 0.5
        weights, biases = drawn[:, :-1].T.copy(), drawn[:, -1].copy()
        rows = as_rows(inputs)
        rules = _LOSSES.index(find_measure(self.loss).name), _UPDATES.index(self.update)
        truth, row_weights = data.Y.copy(), data.weights / data.weights.mean()
        scratch = np.empty((2, data.n_labels))
        for _ in range(self.epochs):
            _train_epoch(rows, truth, row_weights, *rules, random.state, weights, biases, scratch)
        self.coef_, self.intercept_ = weights.T, biases

    def _predict(self, features: Features) -> MultiLabelOutput:
        scores = self._inputs(features) @ self.coef_.T + self.intercept_
        return MultiLabelOutput(explicit_ranking=ranks_from_confidences(scores))

    def _inputs(self, features: Features) -> Matrix:
        return sparse.csr_array(self.encoding_.transform(features))


@uncounted
def _train_epoch(
    rows: Rows,
    truth: Ints,
    row_weights: Floats,
    loss: int,
    update: int,
    state: Ints,
    weights: Floats,
    biases: Floats,
    scratch: Floats,
) -> None:
    n_rows, n_labels = truth.shape
    scores, shares, work = scratch[0], scratch[1], 0
    for row in range(n_rows):
        work = paced(work + n_labels * (8 + np.int64(rows.starts[row + 1] - rows.starts[row])))
        for label in range(n_labels):
            scores[label] = shares[label] = 0.0
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            for label in range(n_labels):
                scores[label] += rows.values[cell] * weights[rows.columns[cell], label]
        for label in range(n_labels):
            scores[label] += biases[label]
        size = row_weights[row] * _row_loss(scores, truth[row], loss)
        if size == 0:
            continue
        size /= _share_out(scores, truth[row], update, state, shares)
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            for label in range(n_labels):
                weights[rows.columns[cell], label] += shares[label] * size * rows.values[cell]


@subroutine
def _row_loss(scores: Floats, truth: Ints, loss: int) -> float:
    """The loss of a row's ranking; 0 if no true label is below a false one."""
    n_true, n_false, n_wrong, best = 0, 0, 0, -1
    for label in range(len(truth)):
        is_known = truth[label] >= 0
        if is_known and (best < 0 or scores[label] >= scores[best]):
            best = label
        n_false += truth[label] == 0
        if truth[label] == 1:
            n_true += 1
            for other in range(len(truth)):
                is_tied = scores[other] == scores[label] and other > label
                n_wrong += truth[other] == 0 and (scores[other] > scores[label] or is_tied)
    if n_wrong == 0 or (loss == _ONE_ERROR and truth[best] == 1):
        return 0.0
    if loss == _RANKING_LOSS:
        return n_wrong / (n_true * n_false)
    return float(n_wrong) if loss == _ERROR_SET_SIZE else 1.0


@subroutine
def _share_out(scores: Floats, truth: Ints, update: int, state: Ints, shares: Floats) -> float:
    """Credit each wrongly ordered pair's share to its true label and debit its false one.

    Returns the sum of the pairs' shares.
    """
    total, lowest, highest = 0.0, -1, -1
    for label in range(len(truth)):
        if truth[label] == 0:
            highest = label if highest < 0 or scores[label] >= scores[highest] else highest
        if truth[label] != 1:
            continue
        lowest = label if lowest < 0 or scores[label] <= scores[lowest] else lowest
        for other in range(len(truth)):
            if update != _MAX and truth[other] == 0 and scores[label] <= scores[other]:
                share = 1 - next_real(state) if update == _RANDOMIZED else 1.0
                shares[label] += share
                shares[other] -= share
                total += share
    if update == _MAX:
        shares[lowest], shares[highest], total = 1.0, -1.0, 1.0
    return total

"""MIMLfast: ranking labels by stochastic steps, in a space that they share."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from .._util import (
    POSITIVE,
    SEED,
    Floats,
    JavaRandom,
    as_rows,
    integer,
    number,
    parameter,
    tracked,
    with_parameters,
)
from ..data import Features, MultiLabelInstances
from ._bags import Bags
from ._base import FIXED_DECISION, BagLearner
from ._draws import generator
from ._fast_steps import Averaged, Problem, Progress, train_epoch
from ._preprocessing import PREPROCESS, Preprocessing

_CELLS_IN_BATCH = 1 << 20


@with_parameters
class MIMLfast(BagLearner):
    """Ranks a bag's labels above a dummy label and the others below it, by stochastic steps.

    A label's value is the largest wᵀVx over the bag's instances x and the label's vectors w; all
    labels share V. Its score is that less the dummy's value, less 1. Each epoch visits every label
    of every bag, and its dummy, and draws labels that should rank lower until one comes within 1.
    The sooner that happens, the larger is the hinge step. The model is the mean of the parameters
    at every tenth visit. From Huang, Gao and Zhou, "Fast Multi-Instance Multi-Label Learning"
    (2014).

    Parameters
    ----------
    n_components : int, default=100
        The dimensions of the shared space.
    n_concepts : int, default=5
        The number of each label's vectors.
    epochs : int, default=10
        The number of passes.
    learning_rate : float, default=0.005
        The first rate. A bag's step is also in proportion to its weight.
    decay : float, default=1e-5
        After t steps, the rate is divided by 1 + `decay` x `learning_rate` x t.
    max_norm : float, default=10
        The length at which each w and each column of V starts, and to which it is cut back.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="auto"
        How scores become labels, as in `MIMLSVMPlus`. The authors' rule is "top".
    random_state : int or None, default=1
        Seeds the start, the order of the visits and the draws.

    Attributes
    ----------
    projection_ : ndarray of shape (n_columns, n_components)
        V, transposed.
    concepts_ : ndarray of shape (n_labels + 1, n_concepts, n_components)
        Each label's vectors, and then the dummy's.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on the settings and steps of the authors' program, and on its average precision on
    three data sets. Its draws differ, so no score was compared, and the paper was not read. It is
    a baseline, and less accurate than the kernel learners.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MIMLfast().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    n_components: int = parameter(integer(1), default=100, kw_only=True)
    n_concepts: int = parameter(integer(1), default=5, kw_only=True)
    epochs: int = parameter(integer(1), default=10, kw_only=True)
    learning_rate: float = parameter(POSITIVE, default=0.005, kw_only=True)
    decay: float = parameter(number(0), default=1e-5, kw_only=True)
    max_norm: float = parameter(POSITIVE, default=10, kw_only=True)
    preprocess: str | None = parameter(PREPROCESS, default="auto", kw_only=True)
    decision: str = parameter(FIXED_DECISION, default="auto", kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.preprocessing_ = Preprocessing.fitted(data.features, self.preprocess)
        data = data.take(data.targets.n_known(1) > 0)
        bags = self.preprocessing_.bags(data.features)
        problem = self._problem(bags, data)
        random, draws = generator(self._seed), JavaRandom(self._seed)
        projection = self._start(bags.instances.shape[1], random)
        concepts = self._start((data.n_labels + 1) * self.n_concepts, random)
        visits = np.argwhere(np.column_stack([data.Y == 1, np.ones(len(data), bool)]))
        progress = Progress.of(bags.sizes.max(), data.n_labels, self.n_components, draws.state)
        for _ in tracked(range(self.epochs), "epochs"):
            order = np.ascontiguousarray(random.permutation(visits))
            train_epoch(problem, order, projection, concepts, progress)
        self.projection_ = projection.mean(progress)
        self.concepts_ = concepts.mean(progress).reshape(-1, self.n_concepts, self.n_components)

    def _problem(self, bags: Bags, data: MultiLabelInstances) -> Problem:
        return Problem(
            instances=as_rows(sparse.csr_array(bags.instances)),
            offsets=np.array(bags.offsets),
            is_absent=np.ascontiguousarray(data.Y == 0),
            rates=self.learning_rate * data.weights / data.weights.mean(),
            slowing=float(self.decay * self.learning_rate),
            max_norm=float(self.max_norm),
            n_concepts=int(self.n_concepts),
        )

    def _start(self, n_vectors: int, random: np.random.Generator) -> Averaged:
        vectors = self.max_norm * normalize(random.normal(size=(n_vectors, self.n_components)))
        return Averaged(vectors, np.zeros_like(vectors))

    def _scores(self, features: Features) -> Floats:
        bags = self.preprocessing_.bags(features)
        return bags.reduce(np.maximum, self._margins(bags))

    def _scores_within_bags(self, features: Features) -> Floats:
        return self._margins(self.preprocessing_.bags(features))

    def _margins(self, bags: Bags) -> Floats:
        """Instances x labels: by how much more than 1 each beats the dummy of its whole bag."""
        n_instances, vectors = bags.n_instances, self.concepts_.reshape(-1, self.n_components)
        values = np.empty((n_instances, len(self.concepts_)))
        for batch in gen_batches(n_instances, 1 + _CELLS_IN_BATCH // max(vectors.shape)):
            by_vector = bags.instances[batch] @ self.projection_ @ vectors.T
            values[batch] = by_vector.reshape(len(by_vector), -1, self.n_concepts).max(axis=2)
        return values[:, :-1] - bags.reduce(np.maximum, values[:, -1:])[bags.owners] - 1

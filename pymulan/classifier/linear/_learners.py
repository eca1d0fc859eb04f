"""Linear SVMs for many labels: one for each, or a tree of them."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ..._util import (
    JOBS,
    NONE,
    POSITIVE,
    SEED,
    SINGLE_LANES,
    Bools,
    Floats,
    Ints,
    JavaRandom,
    as_dense,
    count_workers,
    integer,
    number,
    one_of,
    parallel_map,
    parameter,
    require,
    require_shape,
    with_parameters,
)
from ...data import MISSING_LABEL, Features, MultiLabelInstances, inner_folds
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from ._clusters import cluster_order, even_bounds, halvings_to, label_profiles
from ._examples import Examples
from ._fitting import Problem
from ._inputs import BIAS, LinearInputs, Scaling
from ._recalibration import fit_line, recalibrated
from ._training import N_FOLDS, fit_tree, trial_count
from ._tree import Candidates, best

_Kept = TypeVar("_Kept")

_SCALING = one_of("auto", "rows", "columns") | NONE
# Four halvings give a node as many children as a panel has lanes.
_HALVINGS_PER_LEVEL = 4
_CANDIDATES_IN_BLOCK = 1 << 20
_FEWEST_ROWS_IN_TASK = 256
# Singles must hold products of two costs.
_COST_RANGE = 1e-12, 1e12
# With a larger share of the cells known, a tree's probabilities stray too little to pay for trials.
_NEARLY_COMPLETE = 0.95
# More rows hardly change a line.
_MOST_ROWS_FOR_LINE = 5000


class _LinearLearner(MultiLabelLearner):
    """Trees of linear classifiers. One-vs-all is a tree whose root has every label as a child."""

    C: float
    threshold: float
    scaling: Scaling
    min_weight: float
    tol: float
    max_iter: int
    n_jobs: int | None

    _cut_rule = np.greater

    @property
    def _beam(self) -> int:
        return 1

    @abstractmethod
    def _shapes(
        self, examples: Examples, Y: sparse.csr_array, weights: Floats
    ) -> list[tuple[Ints, list[Ints]]]:
        """For each tree, its order of the labels and where each level of parents cuts that."""

    def _fit(self, data: MultiLabelInstances) -> None:
        self._fit_trees(data.without_weightless_rows())

    def _fit_trees(self, data: MultiLabelInstances) -> None:
        weights = data.weights / data.weights.mean()
        C = float(np.clip(self.C * data.weights.mean(), *_COST_RANGE))
        self.inputs_ = LinearInputs.fit(data.features, weights, self.scaling)
        examples, Y = self.inputs_.transform(data.features), sparse.csr_array(data.targets.cells)
        settings = C, float(self.tol), int(self.max_iter), float(self.min_weight)
        random, self.trees_, self.n_iter_ = JavaRandom(self._seed), [], 0
        for labels, bounds in self._shapes(examples, Y, weights):
            folds, n_trials = random.permutation(len(data)) % N_FOLDS, trial_count(len(data))
            if (bags := data.fold_keys.get("bags")) is not None:
                _, firsts, owners = np.unique(bags, return_index=True, return_inverse=True)
                folds = folds[firsts[owners]]
            problem, seed = Problem(weights, folds, n_trials, *settings), random.below(1 << 30)
            tree, n_passes = fit_tree(problem, examples, Y, labels, bounds, seed, self.n_jobs)
            self.trees_.append(tree)
            self.n_iter_ = max(self.n_iter_, n_passes)
        if self.n_iter_ == self.max_iter:
            warnings.warn(
                f"{type(self).__name__} did not reach tol={self.tol} in {self.max_iter} passes; "
                "raise max_iter, or lower C or the row weights",
                ConvergenceWarning,
                stacklevel=2,
            )

    def _predict(self, features: Features) -> MultiLabelOutput:
        blocks = self._search(features, lambda found: self._table(found).toarray())
        return self._thresholded(np.concatenate(blocks))

    def _predict_top(self, features: Features, k: int) -> tuple[Ints, Floats]:
        tops = self._search(features, lambda found: best(found, k, len(self.label_names_)))
        labels, confidences = map(np.concatenate, zip(*tops, strict=True))
        return labels, confidences

    def _predict_decisions(self, features: Features) -> sparse.csr_array:
        blocks = self._search(features, lambda found: self._table(found) > self.threshold)
        decisions = sparse.vstack(blocks, format="csr")
        decisions.sort_indices()
        return decisions

    def _search(self, features: Features, keep: Callable[[Candidates], _Kept]) -> list[_Kept]:
        """What is kept of the labels that the trees reach, for each block of rows."""
        examples, n_rows = self.inputs_.transform(features), len(features)
        per_row = sum(tree.most_candidates(self._beam) for tree in self.trees_)
        per_worker = max(-(-n_rows // count_workers(self.n_jobs)), _FEWEST_ROWS_IN_TASK)
        size = max(min(_CANDIDATES_IN_BLOCK // per_row, per_worker), 1)
        blocks = [examples.block(start, start + size) for start in range(0, max(n_rows, 1), size)]
        n_jobs = self.n_jobs if len(blocks) > 1 else 1
        return list(parallel_map(lambda block: keep(self._candidates(block)), blocks, n_jobs))

    def _candidates(self, examples: Examples) -> Candidates:
        if len(self.trees_) == 1:
            return self.trees_[0].search(examples, self._beam)
        tables = [self._table(tree.search(examples, self._beam)) for tree in self.trees_]
        total = sum(tables[1:], tables[0])
        starts, labels = total.indptr.astype(np.int64), total.indices.astype(np.int64)
        return Candidates(starts, labels, total.data / len(tables))

    def _table(self, found: Candidates) -> sparse.csr_array:
        shape = len(found.starts) - 1, len(self.label_names_)
        return sparse.csr_array((found.probabilities, found.items, found.starts), shape=shape)

    def _check_state(self) -> None:
        for tree in getattr(self, "trees_", ()):
            require(len(tree.labels) == len(self.label_names_), "labels")


@with_parameters
class LinearOneVsAll(_LinearLearner):
    """A linear SVM for each label, with calibrated probabilities.

    The loss is scikit-learn's `LinearSVC`'s, the squared hinge, but sixteen labels are solved in
    one pass over the rows. It suits text and large tables, up to about a thousand labels; beyond
    that, take `ProbabilisticLabelTree`. Each label learns from its known cells.

    Parameters
    ----------
    C : float, default=1.0
        The cost of errors. More fits the training rows more closely, and takes longer.
    threshold : float, default=0.5
        A label is predicted if its probability is above this.
    scaling : {"auto", "rows", "columns"} or None, default="auto"
        "rows" brings each row to length 1, as suits words; "columns" standardises the columns.
        "auto" takes "rows" for 100 columns or more in which at most a quarter of the cells are
        not 0, and for a `TableEncoder`'s text. Beside other columns, that text keeps its scale,
        and weighs as much as they do together. None leaves the numbers as they are.
    min_weight : float, default=0.01
        Smaller weights are dropped from the model.
    tol : float, default=0.03
        The solver stops once its duality gap is below this share of the objective.
    max_iter : int, default=200
        The most passes over the rows.
    random_state : int or None, default=1
        The seed for the order of the rows, and for those held out to calibrate.
    n_jobs : int or None, default=None
        The number of threads; -1 is one for each core. No result depends on it.

    Attributes
    ----------
    coef_ : sparse array of shape (n_labels, n_columns)
        Each label's weights for the scaled features, nominal ones being one-hot encoded.
    intercept_ : ndarray of shape (n_labels,)
        What is added to each label's score.
    n_iter_ : int
        The most passes that any classifier took.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = pm.LinearOneVsAll().build(pm.load("topics", split="train"))
    >>> labels, confidences = model.predict_top(pm.load("topics", split="test"), k=3)
    >>> labels.shape
    (150, 3)
    """

    C: float = parameter(POSITIVE, default=1.0)
    threshold: float = parameter(number(0, 1), default=0.5, kw_only=True)
    scaling: Scaling = parameter(_SCALING, default="auto", kw_only=True)
    min_weight: float = parameter(number(0), default=0.01, kw_only=True)
    tol: float = parameter(POSITIVE, default=0.03, kw_only=True)
    max_iter: int = parameter(integer(1), default=200, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    n_jobs: int | None = parameter(JOBS, default=None, kw_only=True)

    def _shapes(
        self, examples: Examples, Y: sparse.csr_array, weights: Floats
    ) -> list[tuple[Ints, list[Ints]]]:
        return [(np.arange(Y.shape[1]), [even_bounds(Y.shape[1], 0)])]

    @property
    def coef_(self) -> sparse.csr_array:
        return self._weights()[:, :-1]

    @property
    def intercept_(self) -> Floats:
        return BIAS * self._weights()[:, [-1]].toarray().ravel()

    @property
    def _varies(self) -> Bools:
        """For each label, whether training had it both ways. If not, its score is not used."""
        priors = self.trees_[0].priors[1:]
        return (priors > 0) & (priors < 1)

    def _scaled(self, features: Features) -> sparse.csr_array:
        """The cells that `coef_` multiplies."""
        starts, columns, values, width = self.inputs_.transform(features)
        cells = values, columns.astype(np.int64), starts.astype(np.int64)
        return sparse.csr_array(cells, shape=(len(features), width))[:, :-1]

    def _weights(self) -> sparse.csr_array:
        check_is_fitted(self)
        (tree,) = self.trees_
        panels = np.repeat(np.arange(len(tree.starts) - 1), np.diff(tree.starts))
        columns, lanes = np.divmod(tree.places, SINGLE_LANES)
        cells = tree.weights, (panels * SINGLE_LANES + lanes, columns)
        return sparse.csr_array(cells, shape=(len(tree.labels), tree.width), dtype=np.float64)


@with_parameters
class ProbabilisticLabelTree(_LinearLearner):
    """A tree of linear SVMs over clusters of like labels, for thousands of labels and more.

    Each node learns only from the rows that have a label beneath its parent. A label's probability
    combines those along its path, and is 0 if the search does not reach it. The tree is that of
    Prabhu et al., "Parabel" (2018). If 5% or more of the labels' cells are missing, further fits
    that hold out rows recalibrate the probabilities, which would otherwise run high.

    Parameters
    ----------
    C : float, default=1.0
        The cost of errors. More fits the training rows more closely, and takes longer.
    n_estimators : int, default=1
        The number of trees, whose probabilities are averaged.
    beam : int, default=10
        How many nodes of each level the search goes on from.
    leaf_size : int, default=64
        The most labels in a cluster. With no more labels than this, the tree is one-vs-all.
    threshold : float, default=0.5
        A label is predicted if its probability is above this.
    scaling : {"auto", "rows", "columns"} or None, default="auto"
        As for `LinearOneVsAll`.
    min_weight : float, default=0.15
        Smaller weights are dropped from the model.
    tol : float, default=0.03
        The solver stops once its duality gap is below this share of the objective.
    max_iter : int, default=200
        The most passes over the rows of a node.
    random_state : int or None, default=1
        The seed for the clusters, the order of the rows, and those held out to calibrate.
    n_jobs : int or None, default=None
        The number of threads; -1 is one for each core. No result depends on it.

    Attributes
    ----------
    n_iter_ : int
        The most passes that any classifier took.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = pm.ProbabilisticLabelTree(leaf_size=4).build(pm.load("topics", split="train"))
    >>> labels, confidences = model.predict_top(pm.load("topics", split="test"), k=3)
    >>> labels.shape
    (150, 3)
    """

    C: float = parameter(POSITIVE, default=1.0)
    n_estimators: int = parameter(integer(1), default=1, kw_only=True)
    beam: int = parameter(integer(1), default=10, kw_only=True)
    leaf_size: int = parameter(integer(2), default=64, kw_only=True)
    threshold: float = parameter(number(0, 1), default=0.5, kw_only=True)
    scaling: Scaling = parameter(_SCALING, default="auto", kw_only=True)
    min_weight: float = parameter(number(0), default=0.15, kw_only=True)
    tol: float = parameter(POSITIVE, default=0.03, kw_only=True)
    max_iter: int = parameter(integer(1), default=200, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    n_jobs: int | None = parameter(JOBS, default=None, kw_only=True)

    # A line for the log odds, if many labels were missing.
    _recalibration_ = None

    @property
    def _beam(self) -> int:
        return int(self.beam)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        self._fit_trees(data)
        has_clusters = data.n_labels > self.leaf_size
        known_share = data.targets.n_known(1).mean() / data.n_labels
        if has_clusters and known_share <= _NEARLY_COMPLETE and len(data) >= N_FOLDS:
            n_trials = trial_count(known_share * len(data))
            splits = inner_folds(data, N_FOLDS, self._seed)[:n_trials]
            cells = zip(*(self._trial_cells(data, *split) for split in splits), strict=True)
            self._recalibration_ = fit_line(*map(np.concatenate, cells))

    def _trial_cells(
        self, data: MultiLabelInstances, training: Ints, tested: Ints
    ) -> tuple[Floats, Bools, Floats]:
        """The probabilities, truths and weights of the known cells that a trial fit reaches."""
        trial, tested = clone(self), tested[:_MOST_ROWS_FOR_LINE]
        trial._fit_trees(data.take(training))
        trial.label_names_ = data.label_names
        found = sparse.vstack(trial._search(data.features.take(tested), trial._table)).tocoo()
        rows = tested[found.row]
        truth = as_dense(data.targets.cells[rows, found.col])
        is_known, weights = truth != MISSING_LABEL, data.weights / data.weights.mean()
        return found.data[is_known], truth[is_known] == 1, weights[rows[is_known]]

    def _candidates(self, examples: Examples) -> Candidates:
        found = super()._candidates(examples)
        if self._recalibration_ is None:
            return found
        return found._replace(probabilities=recalibrated(found.probabilities, self._recalibration_))

    def _check_state(self) -> None:
        super()._check_state()
        if self._recalibration_ is not None:
            require_shape(self._recalibration_, 2)

    def _shapes(
        self, examples: Examples, Y: sparse.csr_array, weights: Floats
    ) -> list[tuple[Ints, list[Ints]]]:
        n_halvings = halvings_to(int(self.leaf_size), Y.shape[1])
        n_levels = -(-n_halvings // _HALVINGS_PER_LEVEL)
        depths = np.linspace(0, n_halvings, n_levels + 1).round().astype(int)
        bounds = [even_bounds(Y.shape[1], depth) for depth in depths]
        profiles, random = label_profiles(examples, Y, weights, self.n_jobs), JavaRandom(self._seed)
        orders = [
            cluster_order(profiles, n_halvings, random.below(1 << 30), self.n_jobs)
            for _ in range(self.n_estimators)
        ]
        return [(order, bounds) for order in orders]

"""The tree with reduced-error pruning."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    FLAG,
    SEED,
    Array,
    Floats,
    Ints,
    JavaRandom,
    integer,
    number,
    parameter,
    with_parameters,
)
from ...data import Features, stratified_order
from .._base import ClassColumn
from .._default_options import only_value
from .._known import is_known
from .._weka_learner import Setting, Switch
from ._choosing import Rules
from ._fitting import UNLIMITED, TreeLearner
from ._growing import Samples
from ._options import optional_count


@with_parameters
class REPTree(TreeLearner):
    """A tree for classes or numbers, with the predictions of Weka's REPTree.

    It is grown on part of the rows, by information gain or the fall in squared error. A subtree
    stays only if it errs less than a leaf on the other rows, which are then added to the leaves. A
    nominal test has a branch for each declared value, and a row that misses the tested value goes
    down every branch in part. Weka's smoothing (-I, -R) is not offered.

    Parameters
    ----------
    task : {"classification", "regression"} or None, default=None
        What `fit` learns. None means classes, unless `y` has fractions.
    pruned : bool, default=True
        Whether to hold rows out and prune (False is -P).
    max_depth : int or None, default=None
        The most tests on a path; None means no limit (-L).
    min_branch_weight : int, default=2
        The weight of rows that two branches of a test must each have (-M).
    min_variance : float, default=0.001
        For numbers, a node is a leaf if its variance is under this share of the root's (-V).
    folds : int, default=3
        One row in this many is held out (-N).
    random_state : int or None, default=1
        The seed that chooses them (-S).
    corrected : bool, default=True
        Whether to mend Weka's rounding, which can give a probability just below 0, and loses a
        numeric target whose spread is tiny, or tiny beside its mean.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, if it classifies.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> sizes = [[size] for size in range(30)]
    >>> pm.REPTree().fit(sizes, ["low"] * 15 + ["high"] * 15).predict([[3], [25]]).tolist()
    ['low', 'high']
    >>> pm.REPTree().fit(sizes, [0.5] * 15 + [2.5] * 15).predict([[3], [25]]).tolist()
    [0.5, 2.5]
    """

    pruned: bool = parameter(FLAG, default=True, kw_only=True)
    max_depth: int | None = parameter(integer(0), default=None, kw_only=True)
    min_branch_weight: int = parameter(integer(0), default=2, kw_only=True)
    min_variance: float = parameter(number(0), default=1e-3, kw_only=True)
    folds: int = parameter(integer(2), default=3, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    weka_classname = "weka.classifiers.trees.REPTree"
    _options = {
        "-M": Setting("min_branch_weight", int),
        "-V": Setting("min_variance", float),
        "-N": Setting("folds", int),
        "-S": Setting("random_state", int),
        "-L": optional_count("max_depth", least=0),
        "-P": Switch("pruned", False),
        "-I": only_value(0.0),
    }

    def _rules(self, n_columns: int, n_classes: int) -> Rules:
        return Rules(
            n_drawn=0,
            min_branch_weight=float(self.min_branch_weight),
            min_variance=float(self.min_variance),
            max_depth=UNLIMITED if self.max_depth is None else min(int(self.max_depth), UNLIMITED),
            is_pruned=bool(self.pruned),
        )

    def _samples(
        self, features: Features, targets: Array, weights: Floats, column: ClassColumn
    ) -> Iterator[Samples]:
        for target in targets:
            random, known = JavaRandom(self._seed), np.flatnonzero(is_known(target))
            rows: Ints = known[random.permutation(len(known))]
            folds = min(int(self.folds), len(rows) + 1)
            if target.dtype.kind != "f":
                rows = stratified_order(rows, target, folds)
            n_held_out = -(-len(rows) // folds) if self.pruned else 0
            if self.pruned:
                held_out, growing = rows[:n_held_out], rows[n_held_out:]
                rows = np.concatenate([growing[random.permutation(len(growing))], held_out])
            starts = np.array([0, len(rows)])
            yield Samples(starts, rows.astype(np.uint32), weights[rows], random.state, n_held_out)

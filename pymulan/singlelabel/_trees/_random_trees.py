"""The trees that draw their columns, alone and as a forest."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..._util import (
    ANYTHING,
    FLAG,
    SEED,
    Array,
    Bools,
    Floats,
    integer,
    number,
    parameter,
    seeded_state,
    with_parameters,
)
from ...data import DataError, Features
from .._base import ClassColumn
from .._bootstrap import bootstrap_samples, member_seeds
from .._default_options import only_value
from .._known import is_known
from .._row_text import RowSeeds
from .._weka_learner import Nested, Options, Setting
from ._choosing import Rules
from ._fitting import UNLIMITED, TreeLearner
from ._growing import Samples
from ._options import optional_count

_TREE_OPTIONS: Options = {
    "-K": optional_count("max_features", least=1),
    "-M": Setting("min_branch_weight", float),
    "-V": Setting("min_variance", float),
    "-S": Setting("random_state", int),
    "-depth": optional_count("max_depth", least=1),
    "-N": only_value(0),
}


@with_parameters
class _RandomTrees(TreeLearner):
    """The parameters that a random tree and a forest share."""

    max_depth: int | None = parameter(integer(1), default=None, kw_only=True)
    max_features: int | None = parameter(integer(1), default=None, kw_only=True)
    min_branch_weight: float = parameter(number(0), default=1.0, kw_only=True)
    min_variance: float = parameter(number(0), default=1e-3, kw_only=True)
    random_state: int | None = parameter(SEED, default=1, kw_only=True)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)
    categorical_features: Any = parameter(ANYTHING, default=None, kw_only=True)

    def _rules(self, n_columns: int, n_classes: int) -> Rules:
        usual = int(math.log(max(n_columns, 1)) / math.log(2)) + 1
        return Rules(
            n_drawn=min(int(self.max_features or usual), n_columns + 1),
            min_branch_weight=float(self.min_branch_weight),
            min_variance=float(self.min_variance),
            max_depth=min(int(self.max_depth or UNLIMITED), UNLIMITED),
            shares_known_rows=not (self.corrected or n_classes),
        )


def _samples_of(
    weights: Array, is_drawn: Bools, seeds: Sequence[int], targets: Array, row_seeds: RowSeeds
) -> Iterator[Samples]:
    """Each target's samples, from tables of trees x rows."""
    last_known = None
    for target in targets:
        known = is_known(target)
        if last_known is None or not np.array_equal(known, last_known):
            last_known, is_member = known, is_drawn & known
            if not (is_member if target.dtype.kind == "f" else is_drawn).any():
                raise DataError("no sample holds a row with a target; raise bag_percent")
            # A tree without rows has nothing to say, but a target needs one tree.
            trees = np.flatnonzero(is_member.any(axis=1)).tolist() or [0]
            starts = np.concatenate([[0], np.cumsum(is_member.sum(axis=1)[trees])])
            rows = np.nonzero(is_member)[1].astype(np.uint32)
            own_weights = weights[is_member].astype(np.float64)
        states = [
            seeded_state(row_seeds.draw(target, rows[start:stop], seeds[tree]))
            for tree, (start, stop) in zip(trees, pairwise(starts.tolist()), strict=True)
        ]
        yield Samples(starts, rows, own_weights, np.concatenate(states), 0)


@with_parameters
class RandomTree(_RandomTrees):
    """An unpruned tree whose nodes try a few random columns, with the predictions of Weka's.

    It learns classes by information gain, and numbers by the fall in squared error. A nominal test
    has a branch for each declared value, and a row that misses the tested value goes down every
    branch in part. Weka's backfitting (-N), abstention (-U) and random ties (-B) are not offered.

    Parameters
    ----------
    task : {"classification", "regression"} or None, default=None
        What `fit` learns. None means classes, unless `y` has fractions.
    max_depth : int or None, default=None
        The most tests on a path; None means no limit (-depth).
    max_features : int or None, default=None
        The columns that a node tries, and more until one gains. None means ⌊log₂ d⌋ + 1 (-K).
    min_branch_weight : float, default=1.0
        A node that weighs less than twice this is a leaf (-M).
    min_variance : float, default=0.001
        For numbers, a node is a leaf if its variance is under this share of the root's (-V).
    random_state : int or None, default=1
        The seed (-S). As in Weka, the text of one training row is mixed into it.
    corrected : bool, default=True
        Whether to mend Weka's rounding, as in `REPTree`, and to count each row once when numbers
        are learnt. In a nominal column, Weka shares every row after the first missing value among
        the branches, besides counting it in its own.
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
    >>> tree = pm.RandomTree().fit([[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3)
    >>> tree.predict([[2.5], [6]]).tolist()
    ['low', 'high']
    """

    weka_classname = "weka.classifiers.trees.RandomTree"
    _options = _TREE_OPTIONS

    def _samples(
        self, features: Features, targets: Array, weights: Floats, column: ClassColumn
    ) -> Iterator[Samples]:
        everyone, row_seeds = np.ones((1, len(weights)), np.bool_), RowSeeds(features, column)
        return _samples_of(weights[None], everyone, [int(self._seed)], targets, row_seeds)


@with_parameters
class RandomForest(_RandomTrees):
    """The mean of random trees on bootstrap samples, with the predictions of Weka's RandomForest.

    Each member is a `RandomTree`. Rows are drawn in proportion to their weights. From Breiman,
    "Random Forests" (2001). Weka's out-of-bag error (-O) and column importances are not offered.

    Parameters
    ----------
    task : {"classification", "regression"} or None, default=None
        What `fit` learns. None means classes, unless `y` has fractions.
    max_depth : int or None, default=None
        The most tests on a path; None means no limit (-depth).
    max_features : int or None, default=None
        The columns that a node tries, and more until one gains. None means ⌊log₂ d⌋ + 1 (-K).
    min_branch_weight : float, default=1.0
        A node with fewer than twice this many draws is a leaf (-M).
    min_variance : float, default=0.001
        For numbers, a node is a leaf if its variance is under this share of the root's (-V).
    random_state : int or None, default=1
        The seed of the samples and the trees (-S).
    corrected : bool, default=True
        Whether to mend Weka's faults, as in `RandomTree`.
    categorical_features : array-like of int, str or bool, or None, default=None
        The nominal columns of a plain array or frame, as positions, names or a mask.
    n_estimators : int, default=100
        The number of trees (-I).
    bag_percent : int, default=100
        The size of each sample, as a percentage of the rows (-P).

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, if it classifies.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> forest = pm.RandomForest().fit([[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3)
    >>> forest.predict([[2.5], [6]]).tolist()
    ['low', 'high']
    """

    n_estimators: int = parameter(integer(1), default=100, kw_only=True)
    bag_percent: int = parameter(integer(1, 100), default=100, kw_only=True)

    weka_classname = "weka.classifiers.trees.RandomForest"
    _is_ensemble = True
    _options = {
        "-P": Setting("bag_percent", int),
        "-I": Setting("n_estimators", int),
        "-num-slots": Nested(lambda text: {}),
        **_TREE_OPTIONS,
    }

    def _samples(
        self, features: Features, targets: Array, weights: Floats, column: ClassColumn
    ) -> Iterator[Samples]:
        drawn = bootstrap_samples(weights, self._seed, self.n_estimators, self.bag_percent)
        counts = np.array([np.bincount(rows, minlength=len(weights)) for rows in drawn], np.uint32)
        seeds = member_seeds(self._seed, self.n_estimators)
        return _samples_of(counts, counts > 0, seeds, targets, RowSeeds(features, column))

"""Extremely randomised trees that split for all the labels at once, grown by scikit-learn."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from .._util import Array, Floats, Matrix, check_interrupt
from ..classifier import ForestArrays
from ._inputs import Table
from ._task import Fitted, Sample, Task, blocks, known_shares
from ._tree_columns import TreeColumns

_MOST_TREES, _FEWEST_TREES = 400, 30
_SHARE_DRAWN = 0.6
# With more labels, the trees split on so many random mixtures of them.
_MOST_TARGETS = 16
_MOST_STORED_CELLS = 6_000_000
_CELLS_PER_NODE = 4
# scikit-learn splits a dense table four times as fast as a sparse one.
_MOST_INPUT_CELLS = 40_000_000
_SECONDS_PER_TREE = 1e-3
_SECONDS_PER_VISIT = 1.2e-8


@dataclass(frozen=True, eq=False)
class ForestScores:
    """Its leaves hold the mean `marks` of their training rows."""

    columns: TreeColumns
    forest: ForestArrays
    frequencies: Floats

    def scores(self, table: Table) -> Floats:
        inputs = self.columns.matrix(table).astype(np.float64)
        return known_shares(self.forest.mean_frequencies(inputs), self.frequencies)


class _Tree(NamedTuple):
    """scikit-learn's `tree_`, its nodes x marks, and each held-out row's leaf or, if drawn, -1."""

    nodes: Any
    marks: Matrix
    leaves: Array
    n_visits: int


def forest(task: Task) -> Fitted | None:
    """Each row is held out by the trees that did not draw it."""
    columns = TreeColumns.fit(task.sample.table)
    matrix = columns.matrix(task.sample.table)
    n_rows, width = matrix.shape
    if n_rows * width > _MOST_INPUT_CELLS:
        return None
    trees, seconds, n_cells = [], 0.0, 0
    most_trees = min(_FEWEST_TREES + 2 * n_rows, _MOST_TREES)
    # What a tree costs depends on how evenly it splits, which only growing it shows.
    for tree in islice(_trees(task, matrix.toarray()), most_trees):
        trees.append(tree)
        seconds += _SECONDS_PER_TREE + tree.n_visits * _SECONDS_PER_VISIT
        n_cells += tree.marks.nnz + _CELLS_PER_NODE * tree.nodes.node_count
        share_spent = max(seconds / task.seconds, n_cells / _MOST_STORED_CELLS)
        if share_spent > len(trees) / _FEWEST_TREES:
            return None
        if share_spent >= 1:
            break
    nodes, marks, leaves, _ = zip(*trees, strict=True)
    model = ForestScores(columns, ForestArrays.of_trees(nodes, marks), task.sample.frequencies)
    return Fitted(f"extra trees, {len(trees)}", model, _out_of_bag(model, np.column_stack(leaves)))


def _trees(task: Task, inputs: Array) -> Iterator[_Tree]:
    """By turns a full tree that tries few columns, and a smoother one that tries more."""
    width = inputs.shape[1]
    many = max(round(min(0.3 * width, 2 * width**0.5)), min(width, 3))
    sample, random, n_units = task.sample, task.random(), task.units.max() + 1
    for n_tries, fewest_in_leaf in cycle([(int(width**0.5), 1), (many, 3)]):
        check_interrupt()
        is_drawn = random.permutation(n_units)[task.units] < int(_SHARE_DRAWN * n_units)
        weights, seed = sample.weights * is_drawn, random.integers(2**32)
        tree = ExtraTreeRegressor(
            max_features=n_tries, min_samples_leaf=fewest_in_leaf, random_state=seed
        )
        tree.fit(inputs, _targets(sample, random), sample_weight=weights, check_input=False)
        leaves = tree.apply(inputs, check_input=False).astype(np.int32)
        marks = _mean_marks(sample, leaves, weights, tree.tree_.node_count)
        n_visits = n_tries * tree.tree_.n_node_samples.sum()
        yield _Tree(tree.tree_, marks, np.where(is_drawn, -1, leaves)[task.held_out], n_visits)


def _targets(sample: Sample, random: np.random.Generator) -> Floats:
    """The labels or mixtures of them, with frequencies in place of missing cells."""
    n_labels = sample.n_labels
    is_mixed = n_labels > _MOST_TARGETS
    mixture = random.normal(size=(n_labels, _MOST_TARGETS)) if is_mixed else np.eye(n_labels)
    return sample.marks @ np.vstack([mixture, sample.frequencies[:, None] * mixture])


def _mean_marks(sample: Sample, leaves: Array, weights: Floats, n_nodes: int) -> Matrix:
    rows = np.flatnonzero(weights)
    shares = weights[rows] / np.bincount(leaves, weights)[leaves[rows]]
    places = leaves[rows].astype(np.int32), rows.astype(np.int32)
    averaging = sparse.csr_array((shares.astype(np.float32), places), (n_nodes, len(sample)))
    return averaging @ sample.marks


def _out_of_bag(model: ForestScores, leaves: Array) -> Array:
    """`leaves` is rows x trees, and negative where a tree drew the row."""
    forest, frequencies = model.forest, model.frequencies
    scores = np.empty((len(leaves), len(frequencies)), np.float32)
    for block in blocks(len(leaves)):
        rows, trees = np.nonzero(leaves[block] >= 0)
        n_trees = np.bincount(rows, minlength=len(leaves[block]))
        places = rows, forest.roots[trees] + leaves[block][rows, trees]
        shape = len(n_trees), len(forest.columns)
        reached = sparse.csr_array((1 / n_trees[rows], places), shape)
        shares = known_shares((reached @ forest.frequencies).toarray(), frequencies)
        scores[block] = np.where(n_trees[:, None] > 0, shares, frequencies)
    return scores

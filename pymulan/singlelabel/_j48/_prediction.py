"""Fitted trees, and their class distributions."""

from dataclasses import dataclass

import numpy as np

from ..._util import (
    Array,
    Floats,
    Ints,
    hot_subroutine,
    paced,
    read_only,
    require,
    require_indices,
    require_offsets,
    uncounted,
)
from ...data import Features, Schema
from ._arithmetic import EPSILON
from ._cells import Cells, cells_of
from ._tree import MISSING_BRANCH, NODE, Record, branch_for

TALLY = np.dtype([("label", np.int64), ("weight", np.float64)])
"""The weight of one class in one node. A node's tallies are in order of class."""

_END_OF_FORK = -1


@dataclass(frozen=True)
class Trees:
    """A tree for each target, end to end. A tree's indices count from its own starts.

    Attributes
    ----------
    columns, attributes
        The columns that some node tests, and their declarations.
    adds_by_fork : bool
        Whether each node at which a row misses the value adds up its own branches, as in Weka.
        Otherwise the leaves that the row reaches make one sum, which has other last bits.
    """

    nodes: Array
    node_starts: Ints
    tallies: Array
    tally_starts: Ints
    columns: Ints
    attributes: Schema
    n_classes: int
    laplace: bool
    is_pruned: bool
    adds_by_fork: bool = False
    binary_splits: bool = False

    def __len__(self) -> int:
        return len(self.node_starts) - 1

    def tree(self, target: int) -> tuple[Array, Array]:
        """One target's nodes and tallies."""
        return (
            self.nodes[self.node_starts[target] : self.node_starts[target + 1]],
            self.tallies[self.tally_starts[target] : self.tally_starts[target + 1]],
        )

    def _check_state(self) -> None:
        require(self.nodes.dtype == NODE and self.tallies.dtype == TALLY, "types")
        require_offsets(self.node_starts, len(self.nodes))
        require_offsets(self.tally_starts, len(self.tallies))
        require(np.diff(self.node_starts) > 0, "offsets")
        require_indices(self.tallies["label"], self.n_classes)
        tree_of = np.repeat(np.arange(len(self)), np.diff(self.node_starts))
        require_indices(self.nodes["stop"], np.diff(self.tally_starts)[tree_of] + 1)
        require_indices(self.nodes["start"], self.nodes["stop"] + 1)

        places = np.flatnonzero(self.nodes["n_branches"])
        forks, trees = self.nodes[places], tree_of[places]
        require(np.array_equal(self.columns, tested_columns(self.nodes)), "columns")
        require(len(self.columns) == len(self.attributes) and self.columns >= 0, "columns")
        n_values = self.attributes.n_values[np.searchsorted(self.columns, forks["column"])]
        require(forks["n_branches"] == np.where(np.isnan(forks["threshold"]), n_values, 2), "tests")
        # Children come after their parent and within its tree, and have no other parent.
        firsts = self.node_starts[trees] + forks["first_child"]
        stops = firsts + forks["n_branches"]
        require((firsts > places) & (stops <= self.node_starts[trees + 1]), "indices")
        require(np.sort(stops)[:-1] <= np.sort(firsts)[1:], "indices")

    def distributions(self, features: Features) -> Floats:
        features.check_for_kernels()
        require(self.columns < len(features.n_values), "columns")
        require(features.n_values[self.columns] == self.attributes.n_values, "columns")
        result = np.zeros((len(features), len(self), self.n_classes))
        largest = np.diff(self.node_starts).max(initial=0)
        pending, shares = np.empty(largest, np.int64), np.empty(largest)
        may_fork = self.adds_by_fork and features.has_missing
        nodes, node_starts = read_only(self.nodes), read_only(self.node_starts)
        n_sums = _greatest_depth(nodes, node_starts, pending) if may_fork else 0
        _predict(
            nodes,
            node_starts,
            read_only(self.tallies),
            read_only(self.tally_starts),
            self.laplace,
            cells_of(features),
            pending,
            shares,
            np.zeros((n_sums, self.n_classes)),
            result,
        )
        return result


def tested_columns(nodes: Array) -> Ints:
    return np.unique(nodes["column"][nodes["n_branches"] != 0])


@uncounted
def _greatest_depth(nodes: Array, node_starts: Ints, depths: Ints) -> int:
    """The most tests on the way to a leaf. `depths` is scratch."""
    greatest = 0
    for target in range(len(node_starts) - 1):
        tree = nodes[node_starts[target] : node_starts[target + 1]]
        depths[: len(tree)] = 0
        for index, node in enumerate(tree):
            greatest = max(greatest, depths[index])
            for child in range(node["first_child"], node["first_child"] + node["n_branches"]):
                depths[child] = depths[index] + 1
    return greatest


@uncounted
def _predict(
    all_nodes: Array,
    node_starts: Ints,
    all_tallies: Array,
    tally_starts: Ints,
    laplace: bool,
    cells: Cells,
    pending: Ints,
    shares: Floats,
    sums: Floats,
    result: Floats,
) -> None:
    """`pending` and `shares` are a stack of the branches that a missing value sends a row down.

    `sums` is zeros, with a line for each fork that may be open at once, or none for a flat sum.
    """
    work = 0
    for row in range(result.shape[0]):
        for target in range(result.shape[1]):
            nodes, tallies = all_nodes[node_starts[target] :], all_tallies[tally_starts[target] :]
            pending[0], shares[0], n_pending, n_open = 0, 1.0, 1, 0
            while n_pending:
                work = paced(work + 64)
                n_pending -= 1
                if pending[n_pending] == _END_OF_FORK:
                    n_open -= 1
                    _pour(sums[n_open], sums[n_open - 1] if n_open else result[row, target])
                    continue
                share = shares[n_pending]
                index, is_fork = _descend(nodes, pending[n_pending], cells, row)
                node = nodes[index]
                if not is_fork:
                    distribution = sums[n_open - 1] if n_open else result[row, target]
                    _add_distribution(node, tallies, share, laplace, distribution)
                    continue
                if len(sums):
                    pending[n_pending] = _END_OF_FORK
                    n_pending, n_open = n_pending + 1, n_open + 1
                for branch in range(node["n_branches"] - 1, -1, -1):
                    child = node["first_child"] + branch
                    if nodes[child]["weight"] >= EPSILON:
                        pending[n_pending], shares[n_pending] = child, nodes[child]["share"] * share
                        n_pending += 1


@hot_subroutine
def _pour(source: Floats, total: Floats) -> None:
    for label in range(len(source)):
        total[label] += source[label]
        source[label] = 0.0


@hot_subroutine
def _descend(nodes: Array, index: int, cells: Cells, row: int) -> tuple[int, bool]:
    """The node where a row stops, and whether that is for want of a value.

    Otherwise it is a leaf, or the parent of an empty one.
    """
    while nodes[index]["n_branches"]:
        node = nodes[index]
        branch = branch_for(cells, row, node["column"], node["threshold"])
        if branch == MISSING_BRANCH:
            return index, True
        if nodes[node["first_child"] + branch]["weight"] < EPSILON:
            break
        index = node["first_child"] + branch
    return index, False


@hot_subroutine
def _add_distribution(
    node: Record, tallies: Array, share: float, laplace: bool, distribution: Floats
) -> None:
    if laplace:
        place = node["start"]
        for label in range(len(distribution)):
            weight = 0.0
            if place < node["stop"] and tallies[place]["label"] == label:
                weight = tallies[place]["weight"]
                place += 1
            distribution[label] += share * ((weight + 1) / (node["weight"] + len(distribution)))
    elif node["weight"] >= EPSILON:
        for place in range(node["start"], node["stop"]):
            tally = tallies[place]
            distribution[tally["label"]] += share * (tally["weight"] / node["weight"])

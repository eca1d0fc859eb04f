"""Fitted trees, and their class distributions."""

from dataclasses import dataclass

import numpy as np

from ..._util import Array, Floats, Ints, hot_subroutine, uncounted
from ...data import Attribute, Features
from ._arithmetic import EPSILON
from ._cells import Cells, cell, cells_of
from ._tree import MISSING_BRANCH, Record, branch_for

TALLY = np.dtype([("label", np.int64), ("weight", np.float64)])
"""The weight of one class in one node. A node's tallies are in order of class."""


@dataclass(frozen=True)
class Trees:
    """A tree for each target, end to end. A tree's indices count from its own starts."""

    nodes: Array
    node_starts: Ints
    tallies: Array
    tally_starts: Ints
    attributes: tuple[Attribute, ...]
    n_classes: int
    laplace: bool
    is_pruned: bool

    def __len__(self) -> int:
        return len(self.node_starts) - 1

    def tree(self, target: int) -> tuple[Array, Array]:
        """One target's nodes and tallies."""
        return (
            self.nodes[self.node_starts[target] : self.node_starts[target + 1]],
            self.tallies[self.tally_starts[target] : self.tally_starts[target + 1]],
        )

    def distributions(self, features: Features) -> Floats:
        result = np.zeros((len(features), len(self), self.n_classes))
        largest = np.diff(self.node_starts).max(initial=0)
        _predict(
            self.nodes,
            self.node_starts,
            self.tallies,
            self.tally_starts,
            self.laplace,
            cells_of(features),
            np.empty(largest, np.int64),
            np.empty(largest),
            result,
        )
        return result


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
    result: Floats,
) -> None:
    """`pending` and `shares` are a stack of the branches that a missing value sends a row down."""
    for row in range(result.shape[0]):
        for target in range(result.shape[1]):
            nodes, tallies = all_nodes[node_starts[target] :], all_tallies[tally_starts[target] :]
            pending[0], shares[0], n_pending = 0, 1.0, 1
            while n_pending:
                n_pending -= 1
                share = shares[n_pending]
                index, is_fork = _descend(nodes, pending[n_pending], cells, row)
                node = nodes[index]
                if not is_fork:
                    _add_distribution(node, tallies, share, laplace, result[row, target])
                    continue
                for branch in range(node["n_branches"] - 1, -1, -1):
                    child = node["first_child"] + branch
                    if nodes[child]["weight"] >= EPSILON:
                        pending[n_pending], shares[n_pending] = child, nodes[child]["share"] * share
                        n_pending += 1


@hot_subroutine
def _descend(nodes: Array, index: int, cells: Cells, row: int) -> tuple[int, bool]:
    """The node where a row stops, and whether that is for want of a value.

    Otherwise it is a leaf, or the parent of an empty one.
    """
    while nodes[index]["n_branches"]:
        node = nodes[index]
        branch = branch_for(cell(cells, row, node["column"]), node["threshold"])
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

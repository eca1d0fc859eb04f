"""Fitting the trees of several targets, one after another in the same scratch arrays."""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Floats, Ints, subroutine, uncounted
from ...data import Features
from ._arithmetic import EPSILON
from ._cells import Cells, cells_of
from ._columns import columns_of
from ._growing import grow, make_growth
from ._prediction import TALLY
from ._pruning import Pessimism, collapse, make_raising, prune
from ._resumming import Copy, resum
from ._row_order import make_sorter
from ._scoring import Rules
from ._tree import ENTRIES, MEMBERS, NODE, NODES, TALLIES, Record, Tree, make_tree, pass_down, plant


class Trimming(NamedTuple):
    """What is done to a tree after growing. Without `pessimism` it is not pruned."""

    collapse: bool
    pessimism: Pessimism | None
    subtree_raising: bool


class TreeFitter:
    """Fits trees on one set of rows. Not for use by several threads."""

    def __init__(
        self, features: Features, weights: Floats, rules: Rules, trimming: Trimming
    ) -> None:
        self._cells, self._columns = cells_of(features), columns_of(features)
        self._has_missing = features.has_missing
        self._weights, self._rules, self._trimming = weights, rules, trimming
        self._class_places = np.empty(rules.n_classes, np.int64)
        self._has_fractions = features.has_missing or (weights % 1).any()
        # Enough for most trees. Pages that are never written take no memory.
        self._room = np.ones(4, np.int64)
        self._room[[NODES, MEMBERS, TALLIES]] += len(features) * np.array([2, 64, 2])
        self._room[ENTRIES] += 4 * len(self._columns.lists)
        self._allocate()

    def fit(self, labels: Ints) -> tuple[Array, Array]:
        """The nodes and tallies of the tree for one target."""
        while (fitted := self._fit_if_room(labels)) is None:
            self._room[self._tree.is_short] *= 4
            self._allocate()
        return fitted

    def _allocate(self) -> None:
        n_rows, room = len(self._weights), self._room
        self._tree = make_tree(n_rows, room[NODES], room[MEMBERS])
        self._growth = make_growth(self._columns, n_rows, self._rules.n_classes, room[ENTRIES])
        self._raising = make_raising(
            self._trimming.subtree_raising, self._has_missing, n_rows, room[NODES]
        )
        if self._has_fractions:
            self._sorter = make_sorter(self._columns, self._growth.lists, self._growth.fates)
        self._tallies = np.empty(room[TALLIES], TALLY)

    def _fit_if_room(self, labels: Ints) -> tuple[Array, Array] | None:
        tree, cells, pessimism = self._tree, self._cells, self._trimming.pessimism
        plant(tree, labels, self._weights, self._class_places)
        n_nodes = grow(tree, cells, self._columns, self._rules, self._growth)
        if n_nodes == 0:
            return None
        if self._trimming.collapse:
            collapse(tree.nodes[:n_nodes], tree.notes)
        if pessimism is not None and not prune(tree, cells, pessimism, self._raising):
            return None
        copy = Copy(np.zeros(n_nodes, NODE), self._tallies, np.empty(n_nodes, np.int64))
        n_nodes, n_tallies = _finish(tree, cells, copy.places, copy.nodes, copy.tallies)
        if n_nodes == 0:
            return None
        if self._has_fractions and not self._resum(labels, copy):
            return None
        return copy.nodes[:n_nodes], copy.tallies[:n_tallies].copy()

    def _resum(self, labels: Ints, copy: Copy) -> bool:
        rows = np.flatnonzero(labels >= 0)
        members = self._tree.members[: len(rows)]
        members["row"], members["label"] = rows, labels[rows]
        members["weight"] = self._weights[rows]
        binary_splits, by_class = self._rules.binary_splits, np.zeros(self._rules.n_classes)
        return resum(self._tree, self._cells, self._sorter, binary_splits, by_class, copy)


@uncounted
def _finish(
    tree: Tree, cells: Cells, places: Ints, nodes: Array, tallies: Array
) -> tuple[int, int]:
    """Copy out the nodes still in the tree, with the class weights that prediction needs.

    Those are the weights of leaves, and of the parents of empty leaves. `places` gets each
    node's place in the copy. Returns the numbers of nodes and of tallies, or zeros if out of room.
    """
    tree.pending[0] = places[0] = n_tallies = 0
    n_nodes = n_pending = 1
    while n_pending:
        n_pending -= 1
        index = tree.pending[n_pending]
        node, copy = tree.nodes[index], nodes[places[index]]
        copy["share"], copy["weight"] = node["share"], node["weight"]
        needs_tallies = node["n_branches"] == 0
        if node["n_branches"]:
            if not pass_down(tree, cells, index):
                return 0, 0
            copy["column"], copy["threshold"] = node["column"], node["threshold"]
            copy["first_child"], copy["n_branches"] = n_nodes, node["n_branches"]
            for child in range(node["first_child"], node["first_child"] + node["n_branches"]):
                needs_tallies |= tree.nodes[child]["weight"] < EPSILON
                tree.pending[n_pending], places[child] = child, n_nodes
                n_pending += 1
                n_nodes += 1
        if needs_tallies:
            if n_tallies + node["stop"] - node["start"] > len(tallies):
                tree.is_short[TALLIES] = True
                return 0, 0
            copy["start"] = copy["stop"] = n_tallies
            _tally(tree.members[node["start"] : node["stop"]], copy, tallies)
            n_tallies = copy["stop"]
    return n_nodes, n_tallies


@subroutine
def _tally(members: Array, node: Record, tallies: Array) -> None:
    for place, member in enumerate(members):
        if place == 0 or member["label"] != members[place - 1]["label"]:
            tallies[node["stop"]]["label"], tallies[node["stop"]]["weight"] = member["label"], 0.0
            node["stop"] += 1
        tallies[node["stop"] - 1]["weight"] += member["weight"]

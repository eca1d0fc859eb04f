"""Cutting a grown tree back: collapsing, then pessimistic pruning with subtree raising."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ..._util import Array, Ints, subroutine, uncounted
from ._arithmetic import EPSILON, at_least
from ._cells import Cells
from ._tree import NEVER, Record, Tree, branch_for, pass_down

_COLLAPSE_SLACK = 1e-3
_SIMPLER_TREE_BONUS = 0.1

# What a leaf would hold if its subtree were raised. `run` is the weight of the class `label`.
_TRIAL = np.dtype(
    [("weight", "f8"), ("largest", "f8"), ("run", "f8"), ("label", "u4"), ("is_reached", "?")],
    align=True,
)


class Pessimism(NamedTuple):
    """The pruning confidence and its normal quantile."""

    confidence: float
    z: float

    @classmethod
    def at(cls, confidence: float) -> "Pessimism":
        # Weka keeps the confidence in single precision.
        single = np.float32(confidence)
        return cls(float(single), float(ndtri(float(np.float32(1) - single))))


class Raising(NamedTuple):
    """Scratch for trying a raise.

    Attributes
    ----------
    has_missing : bool
        Whether a row may miss a value, and so lie in several leaves.
    leaf_of, trial_leaf_of
        By row, its leaf now and after the raise.
    trials : ndarray
        By node.
    reached : ndarray
        The leaves that the raise would add rows to.
    """

    is_allowed: bool
    has_missing: bool
    leaf_of: Ints
    trial_leaf_of: Ints
    trials: Array
    reached: Ints


def make_raising(is_allowed: bool, has_missing: bool, n_rows: int, n_nodes: int) -> Raising:
    leaf_of, trial_leaf_of, reached = np.empty((3, n_rows), np.uint32)
    return Raising(
        is_allowed, has_missing, leaf_of, trial_leaf_of, np.zeros(n_nodes, _TRIAL), reached
    )


@uncounted
def collapse(nodes: Array, notes: Array) -> None:
    """Make a leaf of each node whose subtree makes no fewer training errors than it would."""
    for index in range(len(nodes) - 1, -1, -1):
        node, errors = nodes[index], notes[index]["errors"]
        if node["n_branches"]:
            errors = _errors_of_children(node, notes)
            if errors >= notes[index]["errors"] - _COLLAPSE_SLACK:
                node["n_branches"] = notes[index]["cut_at"] = 0
        notes[index]["subtree_errors"] = errors


@subroutine
def _errors_of_children(node: Record, notes: Array) -> float:
    total = 0.0
    for child in range(node["first_child"], node["first_child"] + node["n_branches"]):
        total += notes[child]["subtree_errors"]
    return total


@subroutine
def pessimistic_errors(weight: float, errors: float, pessimism: Pessimism) -> float:
    """The upper confidence limit on a leaf's errors."""
    if weight < EPSILON:
        return 0.0
    if pessimism.confidence > 0.5:
        return errors
    if errors >= 1:
        return _normal_limit(weight, errors, pessimism.z)
    without_errors = weight * (1 - pessimism.confidence ** (1 / weight))
    return without_errors + errors * (_normal_limit(weight, 1.0, pessimism.z) - without_errors)


@subroutine
def _normal_limit(n: float, errors: float, z: float) -> float:
    if errors + 0.5 >= n:
        return max(n, errors)
    rate = (errors + 0.5) / n
    spread = z * math.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
    return n * (rate + z * z / (2 * n) + spread) / (1 + z * z / n)


@uncounted
def prune(tree: Tree, cells: Cells, pessimism: Pessimism, raising: Raising) -> bool:
    """Prune children before their parent. False if out of room.

    A node waits on the stack as its index on the way down, and as the complement on the way up.
    """
    tree.pending[0] = 0
    n_pending, n_raises = 1, 0
    while n_pending:
        n_pending -= 1
        is_descending = tree.pending[n_pending] >= 0
        index = tree.pending[n_pending] if is_descending else ~tree.pending[n_pending]
        node, notes = tree.nodes[index], tree.notes[index]
        n_members = node["stop"] - node["start"]
        if is_descending and notes["n_pruned_with"] == n_members and not raising.has_missing:
            continue  # A raise above it added no rows.
        notes["n_pruned_with"] = n_members
        if is_descending and node["n_branches"]:
            if not pass_down(tree, cells, index):
                return False
            tree.pending[n_pending] = ~index
            n_pending = _push_children(node, tree.pending, n_pending + 1)
            continue

        as_leaf = pessimistic_errors(node["weight"], notes["errors"], pessimism)
        if node["n_branches"]:
            as_tree = _errors_of_children(node, tree.notes)
            heaviest = _heaviest_child(node, tree.nodes)
            if not raising.is_allowed:
                as_raised = np.inf
            elif tree.nodes[heaviest]["n_branches"] == 0:
                as_raised = as_leaf
            elif raising.has_missing:
                as_raised = _try_all_rows(tree, cells, index, heaviest, n_pending, pessimism)
            else:
                as_raised = _try_added_rows(tree, cells, node, heaviest, pessimism, raising)
            if np.isnan(as_raised):
                return False
            if not at_least(min(as_tree, as_raised) + _SIMPLER_TREE_BONUS, as_leaf):
                notes["subtree_errors"] = as_tree
                if at_least(as_tree + _SIMPLER_TREE_BONUS, as_raised):
                    _take_test(node, tree.nodes[heaviest])
                    n_raises += 1
                    notes["n_pruned_with"], notes["raised_at"] = NEVER, n_raises
                    tree.pending[n_pending] = index
                    n_pending += 1
                continue
            notes["cut_at"] = n_raises

        node["n_branches"], notes["subtree_errors"] = 0, as_leaf
        for member in tree.members[node["start"] : node["stop"]]:
            raising.leaf_of[member["row"]] = index
    return True


@subroutine
def _push_children(node: Record, pending: Ints, size: int) -> int:
    for branch in range(node["n_branches"]):
        pending[size + branch] = node["first_child"] + branch
    return size + node["n_branches"]


@subroutine
def _heaviest_child(node: Record, nodes: Array) -> int:
    """The last, on a near-tie."""
    heaviest, weight = 0, 0.0
    for child in range(node["first_child"], node["first_child"] + node["n_branches"]):
        if at_least(nodes[child]["weight"], weight):
            heaviest, weight = child, nodes[child]["weight"]
    return heaviest


@subroutine
def _take_test(node: Record, child: Record) -> None:
    node["column"], node["threshold"] = child["column"], child["threshold"]
    node["first_child"], node["n_branches"] = child["first_child"], child["n_branches"]


@subroutine
def _try_all_rows(
    tree: Tree, cells: Cells, parent: int, child: int, n_in_use: int, pessimism: Pessimism
) -> float:
    """The pessimistic errors of a child's subtree on its parent's rows; NaN if out of room.

    This leaves the trial's members and weights in the subtree, where nothing reads them again.
    """
    tree.nodes[child]["start"] = tree.nodes[parent]["start"]
    tree.nodes[child]["stop"] = tree.nodes[parent]["stop"]
    tree.notes[child]["free_member"] = tree.notes[parent]["free_member"]
    tree.pending[n_in_use] = child
    size, total = n_in_use + 1, 0.0
    while size > n_in_use:
        size -= 1
        index = tree.pending[size]
        node = tree.nodes[index]
        if node["n_branches"] == 0:
            total += pessimistic_errors(node["weight"], tree.notes[index]["errors"], pessimism)
        elif pass_down(tree, cells, index):
            size = _push_children(node, tree.pending, size)
        else:
            return np.nan
    return total


@subroutine
def _try_added_rows(
    tree: Tree, cells: Cells, parent: Record, child: int, pessimism: Pessimism, raising: Raising
) -> float:
    """The same where no value is missing: the child's own rows stay in their leaves."""
    nodes, trials, n_reached = tree.nodes, raising.trials, 0
    members = tree.members[parent["start"] : parent["stop"]]
    for member in members:
        raising.trial_leaf_of[member["row"]] = raising.leaf_of[member["row"]]
    for sibling in range(parent["first_child"], parent["first_child"] + parent["n_branches"]):
        if sibling == child:
            continue
        for member in tree.members[nodes[sibling]["start"] : nodes[sibling]["stop"]]:
            leaf = child
            while nodes[leaf]["n_branches"]:
                fork = nodes[leaf]
                branch = branch_for(cells, member["row"], fork["column"], fork["threshold"])
                leaf = fork["first_child"] + branch
            raising.trial_leaf_of[member["row"]] = leaf
            if not trials[leaf]["is_reached"]:
                trials[leaf]["is_reached"] = True
                raising.reached[n_reached] = leaf
                n_reached += 1

    for member in members:
        trial = trials[raising.trial_leaf_of[member["row"]]]
        if trial["is_reached"]:
            run = member["weight"] + (trial["run"] if trial["label"] == member["label"] else 0.0)
            trial["label"], trial["run"] = member["label"], run
            trial["largest"] = max(trial["largest"], run)
            trial["weight"] += member["weight"]

    total = tree.notes[child]["subtree_errors"]
    for reached in raising.reached[:n_reached]:
        trial = trials[reached]
        total += pessimistic_errors(trial["weight"], trial["weight"] - trial["largest"], pessimism)
        total -= tree.notes[reached]["subtree_errors"]
        trial["weight"] = trial["largest"] = trial["run"] = 0.0
        trial["is_reached"] = False
    return total

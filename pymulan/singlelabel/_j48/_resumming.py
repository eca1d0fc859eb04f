"""Adding up a finished tree's fractional weights again, in Weka's order, for their last bits.

Tests are chosen and pruned within tolerances, so growing may add in any order. Weka's order comes
from sorting a node's rows by each numeric column in turn. That is dear, so it is followed only
here: in the nodes that survive, and not below a raised one, where Weka recounts without sorting.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Floats, Ints, paced, subroutine, uncounted
from ._arithmetic import ZERO
from ._cells import Cells
from ._node_lists import enqueue, list_root, share_lists
from ._row_order import Sorter, sort_members
from ._tree import (
    MISSING_BRANCH,
    Record,
    Tree,
    branch_for,
    deal,
    has_room,
    share_of,
    weigh_branches,
)


class Copy(NamedTuple):
    """A finished tree, and for each node of the tree in fitting its place there."""

    nodes: Array
    tallies: Array
    places: Ints


@uncounted
def resum(
    tree: Tree, cells: Cells, sorter: Sorter, binary_splits: bool, by_class: Floats, copy: Copy
) -> bool:
    """Rewrite the copy's shares, weights and tallies. False if out of room.

    The root's members must be in the order of the rows. A node that is sorted waits on the stack
    as its index, and any other as the complement.
    """
    _spread_meets_missing(tree.nodes[: len(copy.places)], tree.notes)
    if not _has_fractions(tree, ZERO):
        return True
    list_root(tree, sorter.all_lists, sorter.fates, sorter.lists)
    tree.pending[0], n_pending = 0, 1
    while n_pending:
        n_pending -= 1
        is_sorted = tree.pending[n_pending] >= 0
        index = tree.pending[n_pending] if is_sorted else ~tree.pending[n_pending]
        node, copied = tree.nodes[index], copy.nodes[copy.places[index]]
        tree.work[0] = paced(tree.work[0] + 32 * (node["stop"] - node["start"]))
        tallies = copy.tallies[copied["start"] : copied["stop"]]
        for tally in tallies:
            by_class[tally["label"]] = 0.0
        n_missing = 0
        if _has_sums_of_a_test(node, tree.notes[index]):
            n_sorts = len(sorter.columns) if is_sorted else 0
            n_missing = _sum_test(tree, cells, sorter, index, n_sorts, binary_splits, by_class)
        else:
            _sum_leaf(node, tree.members, by_class)
        copied["weight"] = node["weight"]
        for tally in tallies:
            tally["weight"] = by_class[tally["label"]]
        if node["n_branches"] == 0:
            continue

        if not has_room(tree, index, n_missing):
            return False
        _hand_down(tree, index, copy)
        n_pending, n_sorted = _queue_children(tree, index, n_pending)
        heirs = tree.pending[n_pending - n_sorted : n_pending]
        if n_sorted and not share_lists(tree, index, heirs, sorter.fates, sorter.lists):
            return False
    return True


@subroutine
def _spread_meets_missing(nodes: Array, notes: Array) -> None:
    """Make that note hold for the whole subtree."""
    for index in range(len(nodes) - 1, -1, -1):
        first, n_branches = nodes[index]["first_child"], nodes[index]["n_branches"]
        notes[index]["meets_missing"] &= n_branches > 0
        for child in range(first, first + n_branches):
            notes[index]["meets_missing"] |= notes[child]["meets_missing"]


@subroutine
def _has_fractions(tree: Tree, index: int) -> bool:
    """Whether a subtree adds any. Whole weights give the same sums in every order."""
    for member in tree.members[tree.nodes[index]["start"] : tree.nodes[index]["stop"]]:
        if member["weight"] != np.floor(member["weight"]):
            return True
    return bool(tree.notes[index]["meets_missing"])


@subroutine
def _has_sums_of_a_test(node: Record, notes: Record) -> bool:
    """A leaf keeps those of the test that it lost, until a raise above it has it recounted."""
    return bool(node["n_branches"] > 0 or notes["cut_at"] >= notes["raised_at"])


@subroutine
def _sum_leaf(node: Record, members: Array, by_class: Floats) -> None:
    node["weight"] = 0.0
    for member in members[node["start"] : node["stop"]]:
        node["weight"] += member["weight"]
        by_class[member["label"]] += member["weight"]


@subroutine
def _sum_test(
    tree: Tree,
    cells: Cells,
    sorter: Sorter,
    index: int,
    n_sorts: int,
    binary_splits: bool,
    by_class: Floats,
) -> int:
    """Weigh a node and its classes, and set its children's shares. Returns the rows missing.

    The known rows are added when the tested column has its turn, and the others after all sorts.
    """
    node, is_recounted = tree.nodes[index], tree.notes[index]["raised_at"] > 0
    own = tree.members[node["start"] : node["stop"]]
    children = tree.nodes[node["first_child"] :][: node["n_branches"]]
    n_before = ZERO
    while n_before < n_sorts and (is_recounted or sorter.columns[n_before] <= node["column"]):
        n_before += 1

    sort_members(tree, cells, sorter, index, ZERO, n_before)
    total, left, right = _add_known(own, cells, node, tree.branches, by_class)
    if len(children):
        weigh_branches(own, tree.branches, children)
    if not is_recounted and not cells.is_nominal[node["column"]]:
        total = left + right
    elif not is_recounted and binary_splits and len(children):
        children[1]["weight"] = total - left
    for child in children:
        child["share"] = share_of(child["weight"], total, len(children))

    sort_members(tree, cells, sorter, index, n_before, n_sorts)
    n_missing = 0
    for place, member in enumerate(own):
        tree.branches[place] = branch_for(cells, member["row"], node["column"], node["threshold"])
        if tree.branches[place] == MISSING_BRANCH:
            n_missing += 1
            total += member["weight"]
            by_class[member["label"]] += member["weight"]
            for child in children:
                child["weight"] += child["share"] * member["weight"]
    for child in children:
        child["share"] = child["weight"] / total
    node["weight"] = total
    return n_missing


@subroutine
def _add_known(
    own: Array, cells: Cells, node: Record, branches: Ints, by_class: Floats
) -> tuple[float, float, float]:
    """Note each member's branch. Returns the known weight, and that of the first two branches."""
    total = left = right = 0.0
    for place, member in enumerate(own):
        branches[place] = branch_for(cells, member["row"], node["column"], node["threshold"])
        if branches[place] != MISSING_BRANCH:
            by_class[member["label"]] += member["weight"]
            total += member["weight"]
            left += member["weight"] * (branches[place] == 0)
            right += member["weight"] * (branches[place] == 1)
    return total, left, right


@subroutine
def _hand_down(tree: Tree, index: int, copy: Copy) -> None:
    node, notes = tree.nodes[index], tree.notes[index]
    own = tree.members[node["start"] : node["stop"]]
    children = tree.nodes[node["first_child"] :][: node["n_branches"]]
    deal(own, tree.branches, children, tree.members, notes["free_member"])
    for child in range(node["first_child"], node["first_child"] + len(children)):
        copy.nodes[copy.places[child]]["share"] = tree.nodes[child]["share"]
        tree.notes[child]["free_member"] = children[-1]["stop"]
        tree.notes[child]["raised_at"] = max(tree.notes[child]["raised_at"], notes["raised_at"])


@subroutine
def _queue_children(tree: Tree, index: int, size: int) -> tuple[int, int]:
    """Push those that add fractions, the sorted ones last. Returns the size and their number."""
    first, n_branches = tree.nodes[index]["first_child"], tree.nodes[index]["n_branches"]
    for child in range(first, first + n_branches):
        if not _is_sorted(tree, index, child) and _has_fractions(tree, child):
            tree.pending[size] = ~child
            size += 1
    n_sorted = ZERO
    for child in range(first, first + n_branches):
        if _is_sorted(tree, index, child) and _has_fractions(tree, child):
            n_sorted = enqueue(tree.nodes, child, tree.pending[size:], n_sorted)
    return size + n_sorted, n_sorted


@subroutine
def _is_sorted(tree: Tree, parent: int, child: int) -> bool:
    is_below_raise = tree.notes[parent]["raised_at"] > 0
    return not is_below_raise and _has_sums_of_a_test(tree.nodes[child], tree.notes[child])

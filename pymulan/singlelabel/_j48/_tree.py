"""A tree while it is being fitted, and how rows are passed down it.

Kernels allocate nothing. One that runs out of room says which array was short and gives up, and
its caller tries again with more.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._util import Array, Bools, Floats, Ints, Whole, hot_subroutine, paced, subroutine, uncounted
from ._arithmetic import EPSILON, ZERO, exceeds
from ._cells import Cells, bit_of, cell, dense_cell

Record: TypeAlias = Any
"""One element of a structured array. It is a view: writing to a field changes the array."""

NODE = np.dtype(
    [
        ("n_branches", np.int32),  # 0 in a leaf
        ("first_child", np.int32),  # the children are neighbours, and come after their parent
        ("column", np.int64),
        ("threshold", np.float64),  # of a nominal column: NaN, or the one value set apart
        ("share", np.float64),  # of the parent's weight, among rows whose tested value is known
        ("weight", np.float64),
        ("start", np.int64),  # the node's part of `members`, or in a finished tree of `tallies`
        ("stop", np.int64),
    ]
)

NOTES = np.dtype(
    [
        ("errors", np.float64),  # the weight outside the largest class
        ("subtree_errors", np.float64),  # summed over the leaves: observed, then pessimistic
        ("n_pruned_with", np.int64),  # its number of members when it was last pruned
        ("raised_at", np.int64),  # the number of the last raise into its place, or 0
        ("cut_at", np.int64),  # the number of raises before it lost its test
        ("meets_missing", np.bool_),  # whether a member misses the value of its test
        ("free_member", np.int64),  # where the children's members may be written
        ("lists_start", np.int64),
        ("lists_stop", np.int64),
        ("free_entry", np.int64),  # where the children's lists may be written
    ],
    align=True,
)

MEMBER = np.dtype([("row", np.uint32), ("label", np.uint32), ("weight", np.float64)])

MISSING_BRANCH = NEVER = -1
NODES, MEMBERS, ENTRIES, TALLIES = range(4)


class Tree(NamedTuple):
    """The nodes (the root first) and the rows that reach them.

    Attributes
    ----------
    notes : ndarray
        What is needed about each node only while fitting.
    members : ndarray
        A stack of the rows of nodes, with their class (`label`) and their weight there. Those of
        one node are always in order of class.
    pending : ndarray
        A stack of nodes to visit.
    branches : ndarray
        The branch of each member of the node being divided.
    is_short : ndarray
        Which of NODES, MEMBERS, ENTRIES and TALLIES ran out.
    work : ndarray
        One count for `paced`, which runs on from tree to tree.
    """

    nodes: Array
    notes: Array
    members: Array
    pending: Ints
    branches: Ints
    is_short: Bools
    work: Ints


def make_tree(n_rows: int, n_nodes: int, n_members: int) -> Tree:
    return Tree(
        np.empty(n_nodes, NODE),
        np.empty(n_nodes, NOTES),
        np.empty(n_members, MEMBER),
        np.empty(n_nodes, np.int64),
        np.empty(n_rows, np.int32),
        np.zeros(4, np.bool_),
        np.zeros(1, np.int64),
    )


@hot_subroutine
def branch_for(cells: Cells, row: Whole, column: int, threshold: float) -> int:
    return _branch_of(cell(cells, np.int64(row), column), cells.is_nominal[column], threshold)


@hot_subroutine
def _branch_of(value: float, is_nominal: bool, threshold: float) -> int:
    if np.isnan(value):
        return MISSING_BRANCH
    if np.isnan(threshold):
        return int(value)
    return int(int(value) != threshold) if is_nominal else int(value > threshold)


@hot_subroutine
def _find_branches(cells: Cells, own: Array, column: int, threshold: float, branches: Ints) -> None:
    """`branch_for` each member. The common kinds of cell have short loops of their own."""
    is_nominal = cells.is_nominal[column]
    if cells.are_bits:
        of_0, of_1 = _branch_of(0.0, is_nominal, threshold), _branch_of(1.0, is_nominal, threshold)
        for place in range(len(own)):
            branches[place] = of_1 if bit_of(cells, np.int64(own[place]["row"]), column) else of_0
    elif cells.rows.is_dense and not is_nominal:
        for place in range(len(own)):
            value = dense_cell(cells.rows, np.int64(own[place]["row"]), column)
            branches[place] = MISSING_BRANCH if np.isnan(value) else value > threshold
    else:
        for place in range(len(own)):
            branches[place] = branch_for(cells, own[place]["row"], column, threshold)


@hot_subroutine
def make_new_leaf(node: Record, notes: Record) -> None:
    node["n_branches"] = notes["raised_at"] = 0
    notes["n_pruned_with"] = notes["cut_at"] = NEVER


@subroutine
def _weigh(node: Record, notes: Record, members: Array) -> None:
    total = largest = run = 0.0
    label = -1
    for member in members[node["start"] : node["stop"]]:
        if member["label"] != label:
            label, largest, run = member["label"], max(largest, run), 0.0
        run += member["weight"]
        total += member["weight"]
    node["weight"], notes["errors"] = total, total - max(largest, run)


@uncounted
def plant(tree: Tree, labels: Ints, weights: Floats, class_places: Ints) -> None:
    """Make a root of the rows that have a class. `class_places` is scratch, one per class."""
    class_places[:] = 0
    for label in labels:
        if label >= 0:
            class_places[label] += 1
    size = 0
    for label in range(len(class_places)):
        size, class_places[label] = size + class_places[label], size
    for row, label in enumerate(labels):
        if label >= 0:
            member = tree.members[class_places[label]]
            member["row"], member["label"], member["weight"] = row, label, weights[row]
            class_places[label] += 1
    root = tree.nodes[0]
    make_new_leaf(root, tree.notes[0])
    root["share"], root["start"], root["stop"], tree.notes[0]["free_member"] = 1.0, 0, size, size
    _weigh(root, tree.notes[0], tree.members)


@subroutine
def pass_down(tree: Tree, cells: Cells, index: int) -> bool:
    """Give a node's children their members, weights and shares. False if out of room."""
    node, members, branches = tree.nodes[index], tree.members, tree.branches
    column, threshold, first = node["column"], node["threshold"], node["first_child"]
    own, children = members[node["start"] : node["stop"]], tree.nodes[first:][: node["n_branches"]]
    tree.work[0] = paced(tree.work[0] + 16 * (len(own) + len(children)))
    _find_branches(cells, own, column, threshold, branches)
    n_missing = n_first = ZERO
    for place in range(len(own)):
        n_missing += branches[place] == MISSING_BRANCH
        n_first += branches[place] == 0

    start, tree.notes[index]["meets_missing"] = tree.notes[index]["free_member"], n_missing > 0
    if not has_room(tree, index, n_missing):
        return False
    if n_missing == 0 and len(children) == 2:
        _deal_to_two(own, branches, n_first, children, members, start)
    else:
        known_weight = weigh_branches(own, branches, children)
        for child in children:
            child["share"] = share_of(child["weight"], known_weight, len(children))
        deal(own, branches, children, members, start)

    for branch, child in enumerate(children):
        tree.notes[first + branch]["free_member"] = children[-1]["stop"]
        _weigh(child, tree.notes[first + branch], members)
        if n_missing == 0:
            child["share"] = share_of(child["weight"], node["weight"], len(children))
    return True


@hot_subroutine
def has_room(tree: Tree, index: int, n_missing: int) -> bool:
    """Whether the members of a node's children fit."""
    node = tree.nodes[index]
    size = node["stop"] - node["start"] + n_missing * (node["n_branches"] - 1)
    tree.is_short[MEMBERS] = tree.notes[index]["free_member"] + size > len(tree.members)
    return not tree.is_short[MEMBERS]


@hot_subroutine
def share_of(weight: float, known_weight: float, n_branches: int) -> float:
    return 1 / n_branches if known_weight < EPSILON else weight / known_weight


@hot_subroutine
def _deal_to_two(
    own: Array, branches: Ints, n_first: int, children: Array, members: Array, start: int
) -> None:
    """The commonest case of `deal`, without a branch or a counter in memory."""
    first, second = start, start + n_first
    children[0]["start"], children[1]["start"] = first, second
    for place in range(len(own)):
        members[np.uint64(first + branches[place] * (second - first))] = own[place]
        first, second = first + 1 - branches[place], second + branches[place]
    children[0]["stop"], children[1]["stop"] = first, second


@subroutine
def weigh_branches(own: Array, branches: Ints, children: Array) -> float:
    """Give each child the weight of the members known to take its branch. Returns their total."""
    for child in children:
        child["weight"] = 0.0
    known_weight = 0.0
    for place, member in enumerate(own):
        if branches[place] != MISSING_BRANCH:
            children[branches[place]]["weight"] += member["weight"]
            known_weight += member["weight"]
    return known_weight


@subroutine
def deal(own: Array, branches: Ints, children: Array, members: Array, start: int) -> None:
    """Copy members to their children; one that misses the value goes to all, by their shares."""
    for child in children:
        child["stop"] = 0
    n_missing = 0
    for branch in branches[: len(own)]:
        if branch == MISSING_BRANCH:
            n_missing += 1
        else:
            children[branch]["stop"] += 1

    for child in children:
        size = child["stop"] + n_missing * exceeds(child["share"], 0.0)
        child["start"] = child["stop"] = start
        start += size

    for place, member in enumerate(own):
        if branches[place] != MISSING_BRANCH:
            _admit(children[branches[place]], members, member, 1.0)
            continue
        for child in children:
            if exceeds(child["share"], 0.0):
                _admit(child, members, member, child["share"])


@hot_subroutine
def _admit(child: Record, members: Array, member: Record, share: float) -> None:
    copy = members[child["stop"]]
    copy["row"], copy["label"] = member["row"], member["label"]
    copy["weight"] = member["weight"] * share
    child["stop"] += 1

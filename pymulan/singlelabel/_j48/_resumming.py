"""Adding up a finished tree's fractional weights again, in Weka's order, for their last bits.

Tests are chosen and pruned within tolerances, so growing may add in any order. Weka's order comes
from sorting a node's rows by each numeric column in turn. That is dear, so it is followed only
here: in the nodes that survive, and not below a raised one, where Weka recounts without sorting.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Floats, Ints, paced, sort_as_weka, subroutine, uncounted
from ...data import Features
from ._cells import Cells, cell
from ._scoring import Rules
from ._tree import MEMBERS, MISSING_BRANCH, Tree, branch_for, deal, share_of, weigh_branches


class Resumming(NamedTuple):
    weights: Floats
    numeric: Ints
    binary_splits: bool
    by_class: Floats
    keys: Floats
    rows: Ints
    weight_of: Floats


def make_resumming(features: Features, weights: Floats, rules: Rules) -> Resumming:
    n_rows = len(features)
    return Resumming(
        weights,
        np.flatnonzero(features.n_values == 0),
        rules.binary_splits,
        np.zeros(rules.n_classes),
        np.empty(n_rows),
        np.empty(n_rows, np.uint32),
        np.empty(n_rows),
    )


@uncounted
def resum(
    tree: Tree,
    cells: Cells,
    labels: Ints,
    resumming: Resumming,
    places: Ints,
    nodes: Array,
    tallies: Array,
) -> bool:
    """Rewrite the shares, weights and tallies of the tree's copy. False if out of room."""
    _plant_in_order(tree, labels, resumming.weights)
    tree.pending[0], n_pending = 0, 1
    while n_pending:
        n_pending -= 1
        is_below_raise = tree.pending[n_pending] < 0
        index = ~tree.pending[n_pending] if is_below_raise else tree.pending[n_pending]
        node, notes, copy = tree.nodes[index], tree.notes[index], nodes[places[index]]
        own = tree.members[node["start"] : node["stop"]]
        children = tree.nodes[node["first_child"] :][: node["n_branches"]]
        for tally in tallies[copy["start"] : copy["stop"]]:
            resumming.by_class[tally["label"]] = 0.0
        if len(children) or notes["cut_at"] >= notes["raised_at"]:
            n_sorts = 0 if is_below_raise else len(resumming.numeric)
            copy["weight"] = _sum_test(tree, cells, labels, index, n_sorts, resumming)
        else:
            copy["weight"] = _sum_leaf(own, resumming.by_class)
        for tally in tallies[copy["start"] : copy["stop"]]:
            tally["weight"] = resumming.by_class[tally["label"]]
        if len(children) == 0:
            continue

        n_missing = 0
        for branch in tree.branches[: len(own)]:
            n_missing += branch == MISSING_BRANCH
        if notes["free_member"] + len(own) + n_missing * (len(children) - 1) > len(tree.members):
            tree.is_short[MEMBERS] = True
            return False
        deal(own, tree.branches, children, tree.members, notes["free_member"])
        for child in range(node["first_child"], node["first_child"] + len(children)):
            nodes[places[child]]["share"] = tree.nodes[child]["share"]
            tree.notes[child]["free_member"] = children[-1]["stop"]
            tree.notes[child]["raised_at"] = max(tree.notes[child]["raised_at"], notes["raised_at"])
            tree.pending[n_pending] = ~child if notes["raised_at"] else child
            n_pending += 1
    return True


@subroutine
def _plant_in_order(tree: Tree, labels: Ints, weights: Floats) -> None:
    size = 0
    for row, label in enumerate(labels):
        if label >= 0:
            member = tree.members[size]
            member["row"], member["label"], member["weight"] = row, label, weights[row]
            size += 1


@subroutine
def _sum_leaf(own: Array, by_class: Floats) -> float:
    total = 0.0
    for member in own:
        total += member["weight"]
        by_class[member["label"]] += member["weight"]
    return total


@subroutine
def _sum_test(
    tree: Tree, cells: Cells, labels: Ints, index: int, n_sorts: int, resumming: Resumming
) -> float:
    node, is_recounted = tree.nodes[index], tree.notes[index]["raised_at"] > 0
    own, branches = tree.members[node["start"] : node["stop"]], tree.branches
    children = tree.nodes[node["first_child"] :][: node["n_branches"]]
    column, threshold = node["column"], node["threshold"]
    columns = resumming.numeric[:n_sorts]
    n_before = 0
    while n_before < n_sorts and (is_recounted or columns[n_before] <= column):
        n_before += 1

    _sort_by(tree, own, cells, labels, columns[:n_before], resumming)
    total = left = right = 0.0
    for place, member in enumerate(own):
        branch = branches[place] = branch_for(cells, member["row"], column, threshold)
        if branch != MISSING_BRANCH:
            resumming.by_class[member["label"]] += member["weight"]
            total += member["weight"]
            left += member["weight"] * (branch == 0)
            right += member["weight"] * (branch == 1)
    if len(children):
        weigh_branches(own, branches, children)
    if not is_recounted and not cells.is_nominal[column]:
        total = left + right
    elif not is_recounted and resumming.binary_splits and len(children):
        children[1]["weight"] = total - left
    for child in children:
        child["share"] = share_of(child["weight"], total, len(children))

    _sort_by(tree, own, cells, labels, columns[n_before:], resumming)
    for place, member in enumerate(own):
        branches[place] = branch_for(cells, member["row"], column, threshold)
        if branches[place] == MISSING_BRANCH:
            resumming.by_class[member["label"]] += member["weight"]
            total += member["weight"]
            for child in children:
                child["weight"] += child["share"] * member["weight"]
    for child in children:
        child["share"] = child["weight"] / total
    return total


@subroutine
def _sort_by(
    tree: Tree, own: Array, cells: Cells, labels: Ints, columns: Ints, resumming: Resumming
) -> None:
    keys, rows = resumming.keys[: len(own)], resumming.rows[: len(own)]
    for place, member in enumerate(own):
        rows[place], resumming.weight_of[member["row"]] = member["row"], member["weight"]
    for column in columns:
        tree.work[0] = paced(tree.work[0] + 64 * len(own))
        for place in range(len(own)):
            value = cell(cells, np.int64(rows[place]), column)
            keys[place] = np.inf if np.isnan(value) else value
        sort_as_weka(keys, rows)
    for place, member in enumerate(own):
        row = rows[place]
        member["row"], member["label"], member["weight"] = (
            row,
            labels[row],
            resumming.weight_of[row],
        )

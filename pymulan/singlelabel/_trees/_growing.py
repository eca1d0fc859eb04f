"""Growing trees depth first, and pruning each subtree as soon as it is complete.

Kernels allocate nothing. One that runs out of room names the array that was short, and its caller
tries again with more.
"""

from typing import NamedTuple

import numpy as np

from ..._util import Array, Bools, Floats, Ints, Whole, hot_subroutine, inlined, uncounted
from ._choosing import NO_COLUMN, Chooser, Rules, Split, choose_test, count_branches
from ._columns import Columns, cells_of
from ._counting import enter_node, leave_node
from ._members import Members, deal, deal_to_two
from ._prediction import Record
from ._sums import EPSILON, SUM, WEIGHT, Target, add_up, copy, squared_error, weight_of

NODES, TALLIES, MEMBERS, VISITS = range(4)
ENOUGH_ROOM = -1
# The sums that a regression node inherits have its mean in place of Σwy.
_MEAN = SUM

VISIT = np.dtype(
    [
        ("node", np.int64),
        ("parent", np.int64),  # its visit
        ("depth", np.int64),
        ("start", np.int64),  # its part of the members
        ("stop", np.int64),
        ("first_tally", np.int64),
        ("n_tallies", np.int64),
        ("guess", np.float64),  # the class or mean by which held-out rows judge it
        ("error", np.float64),  # theirs, if it is a leaf
        ("subtree_error", np.float64),
    ]
)


class Samples(NamedTuple):
    """Tree t learns from `rows[starts[t]:starts[t + 1]]`, and its generator has `states[t]`.

    The last `n_held_out` rows of a sample prune its tree, and the others grow it.
    """

    starts: Ints
    rows: Ints
    weights: Floats
    states: Ints
    n_held_out: int


class Growth(NamedTuple):
    """A target's trees so far, and the unfinished nodes of the last.

    Attributes
    ----------
    visits, inherited : ndarray
        A stack of nodes, with the sums that their parents' tests gave them. A node stays on it
        until its subtree is complete.
    sizes : ndarray
        How many NODES, TALLIES and VISITS are in use.
    rows, stops, sums : ndarray
        Scratch for the node at hand.
    """

    nodes: Array
    tallies: Array
    members: Members
    visits: Array
    inherited: Floats
    sizes: Ints
    is_held_out: Bools
    rows: Ints
    stops: Ints
    sums: Floats


@uncounted
def grow_trees(
    samples: Samples,
    columns: Columns,
    target: Target,
    rules: Rules,
    chooser: Chooser,
    growth: Growth,
    roots: Ints,
) -> int:
    """Grow a tree on each sample. Returns ENOUGH_ROOM, or which array was short."""
    sizes = growth.sizes
    sizes[:] = 0
    for tree in range(len(roots)):
        if sizes[NODES] == len(growth.nodes):
            return NODES
        roots[tree] = sizes[NODES]
        root_rows = _plant(samples, tree, target, chooser, growth)
        least_variance = 0.0
        if not target.n_classes:
            sums = chooser.best.sums
            least_variance = rules.min_variance * (squared_error(sums) / sums[WEIGHT])
        while sizes[VISITS]:
            visit = growth.visits[sizes[VISITS] - 1]
            if not growth.nodes[visit["node"]]["n_branches"]:
                short = _visit(root_rows, least_variance, columns, target, rules, chooser, growth)
                if short != ENOUGH_ROOM:
                    return short
                if growth.nodes[visit["node"]]["n_branches"]:
                    continue
            _finish(visit, rules.is_pruned, growth)
    return ENOUGH_ROOM


@inlined
def _plant(samples: Samples, tree: int, target: Target, chooser: Chooser, growth: Growth) -> Ints:
    """Start a tree, as the only branch of a test. Returns the rows that grow it."""
    start, stop = samples.starts[tree], samples.starts[tree + 1]
    rows, weights = samples.rows[start:stop], samples.weights[start:stop]
    n_growing = len(rows) - samples.n_held_out
    for place, row in enumerate(rows):
        growth.members.rows[place], growth.members.weights[place] = row, weights[place]
        target.weights[row], growth.is_held_out[row] = weights[place], place >= n_growing
    for column in range(len(chooser.pool)):
        chooser.pool[column] = column
    chooser.ranking.holders[:] = NO_COLUMN
    chooser.random[0] = samples.states[tree]

    whole = chooser.best
    add_up(rows[:n_growing], target, whole.sums)
    copy(whole.sums, whole.table[0])
    whole.shares[0], growth.stops[0] = 1.0, len(rows)
    # Literal numbers would have `_add_children` compiled a second time.
    zero: Whole = np.int64(0)
    _add_children(zero, zero, zero, zero + 1, whole, target.n_classes, growth)
    return rows[:n_growing]


@hot_subroutine
def _add_children(
    parent: int, depth: int, start: int, count: int, split: Split, n_classes: int, growth: Growth
) -> None:
    """Make the nodes of a test's branches, and stack them with the first on top."""
    first, place = growth.sizes[NODES], growth.sizes[VISITS]
    for branch in range(count - 1, -1, -1):
        node, visit, sums = growth.nodes[first + branch], growth.visits[place], split.table[branch]
        node["n_branches"], node["share"] = 0, split.shares[branch]
        visit["node"], visit["parent"], visit["depth"] = first + branch, parent, depth
        visit["start"], visit["stop"] = start, growth.stops[branch]
        copy(sums, growth.inherited[place])
        if not n_classes:
            source = sums if sums[WEIGHT] > 0 else split.sums
            growth.inherited[place, _MEAN] = source[SUM] / source[WEIGHT]
        start, place = visit["stop"], place + 1
    growth.sizes[NODES], growth.sizes[VISITS] = first + count, place


@hot_subroutine
def _visit(
    root_rows: Ints,
    least_variance: float,
    columns: Columns,
    target: Target,
    rules: Rules,
    chooser: Chooser,
    growth: Growth,
) -> int:
    """Work out what the top node predicts, and give it a test if one gains."""
    sizes, n_classes = growth.sizes, target.n_classes
    place = sizes[VISITS] - 1
    visit, sums = growth.visits[place], growth.inherited[place]
    if sizes[TALLIES] + len(sums) > len(growth.tallies):
        return TALLIES
    rows, n_growing = _take_members(visit, target.weights, growth)
    growing, held_out = rows[:n_growing], rows[n_growing:]
    visit["first_tally"], visit["error"], visit["subtree_error"] = sizes[TALLIES], 0.0, 0.0
    if n_classes:
        _settle_classes(visit, sums, held_out, target, rules.is_pruned, growth)
    else:
        _settle_mean(visit, sums, n_growing == 0, held_out, target, rules.is_pruned, growth)
    visit["n_tallies"] = sizes[TALLIES] - visit["first_tally"]
    if not visit["n_tallies"] and visit["depth"]:
        parent = growth.visits[visit["parent"]]
        visit["first_tally"], visit["n_tallies"] = parent["first_tally"], parent["n_tallies"]
    if _is_leaf(visit, sums, growing, least_variance, target, rules, growth.sums):
        return ENOUGH_ROOM

    if rules.is_counted:
        enter_node(growing, sums, target, chooser.counts)
    column, threshold = choose_test(growing, root_rows, columns, target, rules, chooser)
    if rules.is_counted:
        leave_node(growing, chooser.counts)
    if column == NO_COLUMN:
        return ENOUGH_ROOM
    return _branch_out(rows, column, threshold, columns, target, rules, chooser, growth)


@hot_subroutine
def _branch_out(
    rows: Ints,
    column: int,
    threshold: float,
    columns: Columns,
    target: Target,
    rules: Rules,
    chooser: Chooser,
    growth: Growth,
) -> int:
    """Give the top node the chosen test, unless a REPTree finds its branches too light."""
    sizes, split, count = growth.sizes, chooser.best, count_branches(columns, column)
    if not (rules.n_drawn or _has_two_heavy_branches(split.table[:count], target.n_classes, rules)):
        return ENOUGH_ROOM
    if sizes[NODES] + count > len(growth.nodes):
        return NODES
    if sizes[VISITS] + count > len(growth.visits):
        return VISITS

    place, members, stops = sizes[VISITS] - 1, growth.members, growth.stops
    visit, cells = growth.visits[place], cells_of(columns, column, rows, chooser.cells)
    node, start, shares = growth.nodes[visit["node"]], visit["start"], split.shares[:count]
    if count == 2 and not rules.has_missing:
        deal_to_two(rows, target.weights, cells, threshold, members, start, stops)
    elif not deal(rows, target.weights, cells, threshold, shares, members, start, stops):
        return MEMBERS
    node["column"], node["threshold"] = column, threshold
    node["start"], node["n_branches"], node["n_tallies"] = sizes[NODES], count, 0
    _add_children(place, visit["depth"] + 1, start, count, split, target.n_classes, growth)
    return ENOUGH_ROOM


@hot_subroutine
def _take_members(visit: Record, weights: Floats, growth: Growth) -> tuple[Ints, int]:
    """The node's rows, and how many come before the held-out ones. `weights` gets theirs."""
    own = slice(visit["start"], visit["stop"])
    own_rows, own_weights = growth.members.rows[own], growth.members.weights[own]
    for place, row in enumerate(own_rows):
        growth.rows[place], weights[row] = row, own_weights[place]
    n_growing = len(own_rows)
    while n_growing and growth.is_held_out[own_rows[n_growing - 1]]:
        n_growing -= 1
    return growth.rows[: len(own_rows)], n_growing


@hot_subroutine
def _settle_classes(
    visit: Record, sums: Floats, held_out: Ints, target: Target, is_pruned: bool, growth: Growth
) -> None:
    """Tally the class shares of all the node's rows, and count its errors on the held-out ones."""
    weight, everything = weight_of(sums, target.n_classes), growth.sums
    if is_pruned:
        visit["guess"], highest = growth.visits[visit["parent"]]["guess"], 0.0
        for label in range(len(sums)):
            if sums[label] / weight > highest:
                visit["guess"], highest = label, sums[label] / weight
        for row in held_out:
            visit["error"] += target.weights[row] * (target.labels[row] != visit["guess"])
    add_up(held_out, target, everything)
    for label in range(len(sums)):
        everything[label] += sums[label]
    weight = weight_of(everything, target.n_classes)
    for label in range(len(sums)):
        if weight > 0 and everything[label] != 0:
            _tally(label, everything[label] / weight, growth)
        elif weight <= 0 and not visit["depth"]:
            _tally(label, 1 / len(sums), growth)


@hot_subroutine
def _settle_mean(
    visit: Record,
    sums: Floats,
    is_empty: bool,
    held_out: Ints,
    target: Target,
    is_pruned: bool,
    growth: Growth,
) -> None:
    """Tally the mean of all the node's rows, and add up its errors on the held-out ones."""
    mean, held = sums[_MEAN] if np.isfinite(sums[_MEAN]) else 0.0, growth.sums
    visit["guess"] = growth.visits[visit["parent"]]["guess"] if is_empty else mean
    for row in held_out:
        miss = visit["guess"] - target.values[row]
        visit["error"] += miss * miss * target.weights[row]
    add_up(held_out, target, held)
    weight, only = sums[WEIGHT] + held[WEIGHT], np.int64(0)
    if is_pruned and weight > 0:
        _tally(only, (mean * sums[WEIGHT] + held[SUM]) / weight, growth)
    elif not is_empty:
        _tally(only, mean, growth)


@hot_subroutine
def _tally(label: Whole, output: float, growth: Growth) -> None:
    tally = growth.tallies[growth.sizes[TALLIES]]
    tally["label"], tally["output"] = label, output
    growth.sizes[TALLIES] += 1


@hot_subroutine
def _is_leaf(
    visit: Record,
    sums: Floats,
    rows: Ints,
    least_variance: float,
    target: Target,
    rules: Rules,
    scratch: Floats,
) -> bool:
    weight = weight_of(sums, target.n_classes)
    if not len(rows) or weight < 2 * rules.min_branch_weight or visit["depth"] >= rules.max_depth:
        return True
    if rules.is_pruned and visit["error"] == 0:
        return True  # No subtree can do better, so any would be pruned.
    if not target.n_classes:
        add_up(rows, target, scratch)
        return squared_error(scratch) / weight < least_variance
    largest = 0.0
    for label in range(len(sums)):
        largest = max(largest, sums[label])
    return weight - largest < EPSILON


@hot_subroutine
def _has_two_heavy_branches(table: Floats, n_classes: int, rules: Rules) -> bool:
    count = 0
    for branch in range(len(table)):
        count += weight_of(table[branch], n_classes) >= rules.min_branch_weight
    return count >= 2


@hot_subroutine
def _finish(visit: Record, is_pruned: bool, growth: Growth) -> None:
    """Take a node whose subtree is complete off the stack, as a leaf unless that errs more."""
    node, sizes, error = growth.nodes[visit["node"]], growth.sizes, visit["subtree_error"]
    if node["n_branches"] and is_pruned and error >= visit["error"]:
        # All that was added since this node's visit belongs to its subtree.
        sizes[NODES], sizes[TALLIES] = node["start"], visit["first_tally"] + visit["n_tallies"]
        node["n_branches"] = 0
    if not node["n_branches"]:
        node["start"], node["n_tallies"] = visit["first_tally"], visit["n_tallies"]
        node["column"], node["threshold"], error = 0, 0.0, visit["error"]
    growth.visits[visit["parent"]]["subtree_error"] += error
    sizes[VISITS] -= 1

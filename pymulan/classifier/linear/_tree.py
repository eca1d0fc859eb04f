"""A fitted tree of linear classifiers, and the search for a row's likely labels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._util import (
    SINGLE_LANES,
    Array,
    Floats,
    Ints,
    Whole,
    compiled,
    paced,
    prefetch,
    read_only,
    require,
    require_indices,
    require_offsets,
    require_shape,
    store,
    subroutine,
    uncounted,
)
from ._calibration import joint_probability, probability
from ._examples import ROWS_AHEAD, Examples, prefetch_row
from ._panels import every_lane, scores_of, zero_table

# Searching for a column takes as long as laying out this many weights.
_SEARCH_COST = 40


class Candidates(NamedTuple):
    """Nodes or labels with their probabilities. Row r has `starts[r]:starts[r + 1]` of them."""

    starts: Ints
    items: Ints
    probabilities: Floats


class _Visits(NamedTuple):
    """Pairs of a node and a row, node by node, and where the scores of each pair go."""

    nodes: Ints
    rows: Ints
    starts: Ints


class _Room(NamedTuple):
    """Working memory: a table of zeros, one line, and a position for each cell of a row."""

    table: Array
    line: Array
    positions: Ints


class _Classifiers(NamedTuple):
    """The arrays of a `LabelTree`, in a form that kernels take."""

    children: Ints
    labels: Ints
    panels: Ints
    starts: Ints
    places: Array
    weights: Array
    curves: Floats
    priors: Floats


@dataclass(frozen=True, eq=False)
class LabelTree:
    """Nodes are numbered level by level from the root. The last level has one for each label.

    Each node but the root has a classifier, for its probability given its parent. Siblings fill
    the lanes of one or more panels, which keep their weights that are not 0.

    Attributes
    ----------
    children : ndarray of shape (n_parents + 1,)
        The children of node i are the nodes `children[i]:children[i + 1]`.
    labels : ndarray of shape (n_labels,)
        The label of each node of the last level.
    panels : ndarray of shape (n_parents + 1,)
        Those children's panels are `panels[i]:panels[i + 1]`.
    starts : ndarray of shape (n_panels + 1,)
        Panel p has `weights[starts[p]:starts[p + 1]]`.
    places, weights : ndarray
        Each weight's place in its panel's table, ascending, and its value.
    curves : ndarray of shape (n_nodes, 3)
        What turns each classifier's score into a probability.
    priors : ndarray of shape (n_nodes,)
        The share of its parent's training rows that each node has.
    width : int
        The number of columns.
    """

    children: Ints
    labels: Ints
    panels: Ints
    starts: Ints
    places: Array
    weights: Array
    curves: Floats
    priors: Floats
    width: int

    def search(self, examples: Examples, beam: int) -> Candidates:
        """The labels beneath each row's `beam` likeliest nodes of every level."""
        require(examples.width == self.width, "columns")
        n_rows, n_parents = len(examples.starts) - 1, len(self.children) - 1
        nodes: Ints = np.zeros((n_rows, 1), np.int64)
        probabilities: Floats = np.ones((n_rows, 1))
        longest = np.diff(examples.starts).max(initial=0)
        room = _Room(zero_table(self.width), zero_table(1), np.empty(longest, np.int64))
        tree = _Classifiers(*(read_only(getattr(self, name)) for name in _Classifiers._fields))
        first_node = 0
        while True:
            found = _children_of(tree, nodes, probabilities, examples, room)
            first_node = self.children[first_node]
            if first_node == n_parents:
                return found
            # Above the leaves, every row finds as many nodes.
            nodes, probabilities = best(found, int(np.diff(found.starts).min(initial=beam)), 0)

    def most_candidates(self, beam: int) -> int:
        """A bound on what `search` holds for a row."""
        return min(beam * int(np.diff(self.children).max()), len(self.labels))

    def _check_state(self) -> None:
        n_parents, n_children = len(self.children) - 1, np.diff(self.children)
        require_offsets(self.children - 1, n_parents + len(self.labels) - 1)
        require(n_children > 0, "nodes")
        first_of_level = 0
        while first_of_level < n_parents:
            first_of_level = self.children[first_of_level]
        require(first_of_level == n_parents, "levels")
        require(np.array_equal(np.sort(self.labels), np.arange(len(self.labels))), "labels")
        require(np.array_equal(self.panels, panel_offsets(n_children)), "panels")
        require_shape(self.starts, self.panels[-1] + 1)
        require_offsets(self.starts, len(self.weights))
        require_shape(self.places, len(self.weights))
        require_indices(self.places, self.width * SINGLE_LANES)
        require_shape(self.curves, n_parents + len(self.labels), 3)
        require_shape(self.priors, len(self.curves))


def panel_offsets(n_children: Ints) -> Ints:
    return np.append(0, -(-n_children // SINGLE_LANES)).cumsum()


def _children_of(
    tree: _Classifiers, nodes: Ints, probabilities: Floats, examples: Examples, room: _Room
) -> Candidates:
    parents = nodes.ravel()
    starts = np.append(0, tree.children[parents + 1] - tree.children[parents]).cumsum()
    found = Candidates(starts, np.empty(starts[-1], np.int64), np.empty(starts[-1]))
    order = np.argsort(parents, kind="stable")
    visits = _Visits(parents[order], order // nodes.shape[1], starts[order])
    _score(tree, examples, visits, room, found.probabilities)
    _weigh(tree, parents, probabilities.ravel(), found)
    return found._replace(starts=np.ascontiguousarray(starts[:: nodes.shape[1]]))


@uncounted
def _score(
    tree: _Classifiers, examples: Examples, visits: _Visits, room: _Room, scores: Floats
) -> None:
    """Score the children of every visit, a panel at a time, so that its weights stay cached."""
    table, line, _ = room
    first, work, cells_per_row = 0, 0, len(examples.values) // len(examples.starts) + 1
    while first < len(visits.nodes):
        node, last = visits.nodes[first], first
        while last < len(visits.nodes) and visits.nodes[last] == node:
            last += 1
        for panel in range(tree.panels[node], tree.panels[node + 1]):
            places = tree.places[tree.starts[panel] : tree.starts[panel + 1]]
            weights = tree.weights[tree.starts[panel] : tree.starts[panel + 1]]
            skipped = (panel - tree.panels[node]) * SINGLE_LANES
            n_lanes = min(tree.children[node + 1] - tree.children[node] - skipped, SINGLE_LANES)
            is_laid_out = (last - first) * cells_per_row * _SEARCH_COST > len(places)
            if is_laid_out:
                for cell in range(len(places)):
                    table[places[cell]] = weights[cell]
            for visit in range(first, last):
                if visit + ROWS_AHEAD < last:
                    prefetch_row(examples, visits.rows[visit + ROWS_AHEAD])
                    prefetch(scores, visits.starts[visit + ROWS_AHEAD] + skipped)
                if is_laid_out:
                    store(line, 0, scores_of(examples, visits.rows[visit], table))
                else:
                    _search_scores(examples, visits.rows[visit], places, weights, room)
                for lane in range(n_lanes):
                    scores[visits.starts[visit] + skipped + lane] = line[lane]
            if is_laid_out:
                for place in places:
                    table[place] = 0
            work = paced(work + (last - first) * cells_per_row)
        first = last


@uncounted
def _weigh(tree: _Classifiers, parents: Ints, of_parents: Floats, found: Candidates) -> None:
    """Turn the children's scores into probabilities, and name each: a node, or else its label."""
    cell, n_parents = 0, len(tree.children) - 1
    for visit, parent in enumerate(parents):
        for child in range(tree.children[parent], tree.children[parent + 1]):
            given_parent = probability(tree.curves, child, found.probabilities[cell])
            joint = joint_probability(of_parents[visit], given_parent, tree.priors[child])
            found.items[cell] = child if child < n_parents else tree.labels[child - n_parents]
            found.probabilities[cell] = joint
            cell += 1


@subroutine
def _search_scores(
    examples: Examples, row: Whole, places: Array, weights: Array, room: _Room
) -> None:
    """`scores_of` to the last bit, without a table: the route for few rows."""
    cells = slice(examples.starts[row], examples.starts[row + 1])
    columns, values, found = examples.columns[cells], examples.values[cells], room.positions
    for cell in range(len(columns)):
        found[cell] = 0
    # All the columns are bisected in step, so that their waits for memory overlap.
    span = len(places) + 1
    while span > 1:
        half = span // 2
        for cell, column in enumerate(columns):
            found[cell] += half * (places[found[cell] + half - 1] < column * SINGLE_LANES)
        span -= half
    for cell in range(len(columns)):
        prefetch(weights, found[cell])
    store(room.line, 0, every_lane(0))
    for cell, column in enumerate(columns):
        at = found[cell]
        while at < len(places) and places[at] // SINGLE_LANES == column:
            room.line[places[at] % SINGLE_LANES] += values[cell] * weights[at]
            at += 1


@compiled
def best(found: Candidates, k: int, n_labels: int) -> tuple[Ints, Floats]:
    """Each row's k likeliest, the later first among equals. Labels not found count as 0."""
    n_rows = len(found.starts) - 1
    items, probabilities = np.zeros((n_rows, k), np.int64), np.zeros((n_rows, k))
    for row in range(n_rows):
        chosen, theirs = items[row], probabilities[row]
        for cell in range(found.starts[row], found.starts[row + 1]):
            item, chance, rank = found.items[cell], found.probabilities[cell], k
            while rank and (chance, item) > (theirs[rank - 1], chosen[rank - 1]):
                rank -= 1
                if rank + 1 < k:
                    chosen[rank + 1], theirs[rank + 1] = chosen[rank], theirs[rank]
            if rank < k:
                chosen[rank], theirs[rank] = item, chance
        n_found, label = found.starts[row + 1] - found.starts[row], n_labels - 1
        for rank in range(n_found, k):
            while label in chosen[:n_found]:
                label -= 1
            chosen[rank] = label
            label -= 1
    return items, probabilities

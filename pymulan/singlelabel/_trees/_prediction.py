"""Fitted trees, and their outputs."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._util import (
    Array,
    Floats,
    Ints,
    Whole,
    as_dense,
    hot_subroutine,
    paced,
    read_only,
    require,
    require_indices,
    subroutine,
    uncounted,
)
from ...data import Features
from .._rounding import sum_in_order

Record: TypeAlias = Any
"""One element of a structured array. It is a view: writing to a field changes the array."""

NODE = np.dtype(
    [
        ("n_branches", np.uint32),  # 0 in a leaf
        ("n_tallies", np.uint32),  # 0 in a fork
        ("start", np.uint32),  # a fork's first child, or a leaf's first tally
        ("column", np.uint32),
        ("threshold", np.float64),  # NaN if the column is nominal
        ("share", np.float64),  # of the parent's weight, among rows whose tested value is known
    ]
)

TALLY = np.dtype([("label", np.uint64), ("output", np.float64)])
"""A class with its probability, or 0 with a mean."""

# Rows go down a tree side by side, in blocks that stay in the processor's cache.
_MOST_ROWS_AT_ONCE = 1024
_MOST_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Grove:
    """One target's trees, end to end. Children are neighbours, and come after their parent."""

    nodes: Array
    tallies: Array
    roots: Ints

    @property
    def sizes(self) -> Ints:
        return np.diff(self.roots, append=len(self.nodes))

    def _check_against(self, n_values: Ints, n_outputs: int) -> None:
        nodes = self.nodes
        require(nodes.dtype == NODE and self.tallies.dtype == TALLY, "types")
        require(nodes.ndim == self.tallies.ndim == self.roots.ndim == 1, "shapes")
        require_indices(self.roots, len(nodes))
        require(len(self.roots) and self.roots[0] == 0 and self.sizes > 0, "offsets")
        require_indices(self.tallies["label"], n_outputs)
        require_indices(nodes["column"], max(len(n_values), 1))
        starts = nodes["start"].astype(np.int64)
        n_tallies = nodes["n_tallies"]
        require((n_tallies == 0) | (starts + n_tallies <= len(self.tallies)), "indices")

        places = np.flatnonzero(nodes["n_branches"])
        forks = nodes[places]
        declared = n_values[forks["column"]]
        require(np.isnan(forks["threshold"]) == (declared > 0), "tests")
        require(forks["n_branches"] == np.where(declared > 0, declared, 2), "tests")
        firsts, stops = starts[places], starts[places] + forks["n_branches"]
        tree_stops = np.repeat(self.roots + self.sizes, self.sizes)
        require((firsts > places) & (stops <= tree_stops[places]), "indices")
        require(np.sort(stops)[:-1] <= np.sort(firsts)[1:], "indices")


@dataclass(frozen=True)
class Groves:
    """The trees of each target. `n_classes` is 0 if the targets are numbers.

    Fractional weights leave rounding errors, so probabilities stay within 0 and 1 only if
    `is_clipped`.
    """

    groves: list[Grove]
    n_values: Ints
    n_classes: int
    is_ensemble: bool
    is_clipped: bool

    def _check_state(self) -> None:
        for grove in self.groves:
            grove._check_against(self.n_values, max(self.n_classes, 1))

    def distributions(self, features: Features) -> Floats:
        sums = self._summed_outputs(features)
        if self.is_ensemble:
            sums /= sum_in_order(sums, axis=2)[..., None]
        return sums.clip(0, 1, out=sums) if self.is_clipped else sums

    def values(self, features: Features) -> Floats:
        return self._summed_outputs(features)[..., 0] / [len(each.roots) for each in self.groves]

    def _summed_outputs(self, features: Features) -> Floats:
        features.check_for_kernels()
        require(np.array_equal(features.n_values, self.n_values), "columns")
        sums = np.zeros((len(features), len(self.groves), max(self.n_classes, 1)))
        step = min(_MOST_ROWS_AT_ONCE, 1 + _MOST_CELLS_AT_ONCE // (1 + len(self.n_values)))
        depth = max(each.sizes.max() for each in self.groves) if features.has_missing else 0
        scratch = _Scratch(
            np.empty(step, np.uint32),
            np.empty(step, np.uint32),
            np.empty(depth, np.uint32),
            np.empty(depth, np.uint32),
            np.empty((depth, sums.shape[2])),
        )
        for start in range(0, len(features), step):
            rows = slice(start, start + step)
            block = features.matrix if step >= len(features) else features.matrix[rows]
            cells, into = read_only(as_dense(block)), sums[rows]
            for target, each in enumerate(self.groves):
                nodes, tallies, roots = map(read_only, (each.nodes, each.tallies, each.roots))
                _add_outputs(nodes, tallies, roots, cells, scratch, into, target)
        return sums


class _Scratch(NamedTuple):
    """Where each row is, which rows still move, and a stack of the forks that miss a value."""

    places: Ints
    moving: Ints
    forks: Ints
    turns: Ints
    partial_sums: Floats


@hot_subroutine
def branch_for(cell: Any, threshold: Any) -> Whole:
    """The branch of a cell that is not missing."""
    return np.uint64(int(cell) if np.isnan(threshold) else int(cell >= threshold))


@uncounted
def _add_outputs(
    nodes: Array,
    tallies: Array,
    roots: Ints,
    cells: Floats,
    scratch: _Scratch,
    sums: Floats,
    target: int,
) -> None:
    work = 0
    for root in roots:
        work = paced(work + _send_down(nodes, root, cells, scratch.places, scratch.moving))
        for row in range(len(cells)):
            node, into = nodes[scratch.places[row]], sums[row, target]
            if node["n_branches"]:
                work = paced(
                    work + _blend(nodes, tallies, scratch.places[row], cells[row], scratch)
                )
                for label in range(len(into)):
                    into[label] += scratch.partial_sums[0, label]
            else:
                _add_leaf(node, tallies, into)


@hot_subroutine
def _send_down(nodes: Array, root: int, cells: Floats, places: Ints, moving: Ints) -> int:
    """Take each row to a leaf, or to a fork whose value it misses. Returns the work done.

    Going a level at a time spares the processor from guessing where each path ends.
    """
    for row in range(len(cells)):
        places[row], moving[row] = root, row
    n_moving, work = np.uint64(len(cells) if nodes[root]["n_branches"] else 0), len(cells)
    while n_moving:
        rows, n_moving = moving[:n_moving], np.uint64(0)
        work += 4 * len(rows)
        for row in rows:
            node: Record = nodes[places[row]]
            cell = cells[row, node["column"]]
            if not np.isnan(cell):
                child = node["start"] + branch_for(cell, node["threshold"])
                places[row], moving[n_moving] = child, row
                n_moving += np.uint64(nodes[child]["n_branches"] != 0)
    return work


@hot_subroutine
def _add_leaf(leaf: Record, tallies: Array, sums: Floats) -> None:
    for place in range(leaf["start"], leaf["start"] + leaf["n_tallies"]):
        sums[tallies[place]["label"]] += tallies[place]["output"]


@subroutine
def _blend(nodes: Array, tallies: Array, fork: int, cells: Floats, scratch: _Scratch) -> int:
    """Put a fork's output, that of its branches by their shares, first in the partial sums.

    Returns the work done.
    """
    forks, turns, sums = scratch.forks, scratch.turns, scratch.partial_sums
    depth = work = 0
    forks[0], turns[0], sums[0] = fork, 0, 0.0
    while True:
        node = nodes[forks[depth]]
        work += 16 + sums.shape[1]
        if turns[depth] < node["n_branches"]:
            below = _descend(nodes, node["start"] + turns[depth], cells)
            depth += 1
            forks[depth], turns[depth], sums[depth] = below, 0, 0.0
            continue
        _add_leaf(node, tallies, sums[depth])
        if depth == 0:
            return work
        depth -= 1
        share = nodes[nodes[forks[depth]]["start"] + turns[depth]]["share"]
        for label in range(sums.shape[1]):
            sums[depth, label] += share * sums[depth + 1, label]
        turns[depth] += 1


@hot_subroutine
def _descend(nodes: Array, place: Whole, cells: Floats) -> Whole:
    while nodes[place]["n_branches"] and not np.isnan(cells[nodes[place]["column"]]):
        node = nodes[place]
        place = node["start"] + branch_for(cells[node["column"]], node["threshold"])
    return place

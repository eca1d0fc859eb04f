"""Fitted machines, in the two forms in which they are kept, and their decision values."""

from dataclasses import dataclass

import numpy as np

from ..._util import (
    Bools,
    Floats,
    Ints,
    Matrix,
    Rows,
    as_rows,
    compiled,
    read_only,
    require,
    require_indices,
    require_offsets,
    require_shape,
    writable,
)
from ...data import DataError
from ._kernels import Kernel, Space, is_linear, kernel_matrix
from ._pairs import Pairs, Problem
from ._rows import dot, products, squared_lengths

_REFIT_CELLS = 1 << 18


@dataclass(frozen=True)
class Hyperplanes:
    """Linear machines as a weight for each column."""

    normals: Floats
    biases: Floats

    @property
    def cells_per_row(self) -> int:
        return len(self.biases)

    def check(self, n_machines: int, width: int) -> None:
        require_shape(self.normals, n_machines, width)
        require_shape(self.biases, n_machines)

    def decisions(self, matrix: Matrix) -> Floats:
        """Machines x rows."""
        return np.subtract(
            products(as_rows(matrix), as_rows(self.normals)).T, self.biases[:, None], order="C"
        )


@dataclass(frozen=True)
class SupportVectors:
    """Machines as multiples of training rows: for any kernel, and compact with many classes.

    Weka evaluates a linear machine from its hyperplane, which rounds differently. Where that
    could change a decision's sign, the machine is fitted again to recover the hyperplane.
    """

    training: Matrix
    squares: Floats
    kernel: tuple[bool, float, float, float]
    problem: Problem
    pairs: Pairs
    starts: Ints
    sources: Ints
    coefficients: Floats
    biases: Floats
    slacks: Floats

    @property
    def cells_per_row(self) -> int:
        return len(self.biases) + len(self.squares)

    def check(self, n_machines: int, width: int) -> None:
        n_rows, pairs = len(self.squares), self.pairs
        require_shape(self.training, n_rows, width)
        require_shape(self.problem.bounds, n_rows)
        for by_machine in (self.biases, self.slacks, self.starts[1:], pairs.seeds):
            require_shape(by_machine, n_machines)
        require(self.starts.itemsize == 8 and self.sources.itemsize == 4, "types")
        require_offsets(self.starts, len(self.sources))
        require_shape(self.coefficients, len(self.sources))
        require_indices(self.sources, n_rows)
        require_offsets(pairs.starts, len(pairs.members))
        require_indices(pairs.members, n_rows)
        require_shape(pairs.groups, n_machines, 2)
        require_indices(pairs.groups, len(pairs.starts) - 1)
        require(pairs.sizes.sum(axis=1) <= n_rows, "groups")

    def decisions(self, matrix: Matrix) -> Floats:
        """Machines x rows."""
        space = Space(as_rows(self.training), writable(self.squares), Kernel(*self.kernel))
        rows = as_rows(matrix)
        squares = squared_lengths(rows)
        similarities = kernel_matrix(space, rows, squares)
        multiples = Rows(
            writable(self.starts).view(np.uint64),
            writable(self.sources).view(np.uint32),
            read_only(self.coefficients),
            len(self.squares),
            is_dense=False,
            is_binary=False,
        )
        decisions = products(multiples, as_rows(similarities))
        decisions -= self.biases[:, None]
        if is_linear(space.kernel):
            self._settle_doubts(space, rows, np.sqrt(squares), decisions)
        return decisions

    def _settle_doubts(self, space: Space, rows: Rows, lengths: Floats, decisions: Floats) -> None:
        is_doubtful = np.zeros(len(decisions), dtype=bool)
        slacks, biases = read_only(self.slacks), read_only(self.biases)
        _find_doubts(decisions, slacks, lengths, is_doubtful)
        if not len(doubtful := np.flatnonzero(is_doubtful)):
            return
        pairs, size = self.pairs.take(doubtful), max(_REFIT_CELLS // rows.width, 1)
        for batch, normals in self.problem.normals(space, pairs, size):
            _redo_doubts(decisions, slacks, lengths, doubtful[batch], normals, biases, rows)


@compiled
def _find_doubts(decisions: Floats, slacks: Floats, lengths: Floats, is_doubtful: Bools) -> None:
    for machine, slack in enumerate(slacks):
        n_doubts = 0
        for row in range(len(lengths)):
            n_doubts += abs(decisions[machine, row]) < slack * lengths[row]
        is_doubtful[machine] = n_doubts > 0


@compiled
def _redo_doubts(
    decisions: Floats,
    slacks: Floats,
    lengths: Floats,
    machines: Ints,
    normals: Floats,
    biases: Floats,
    rows: Rows,
) -> None:
    for place, machine in enumerate(machines):
        for row in range(len(lengths)):
            if abs(decisions[machine, row]) < slacks[machine] * lengths[row]:
                decisions[machine, row] = dot(rows, row, normals[place]) - biases[machine]


def _are_hyperplanes_compact(n_rows: int, width: int, n_classes: int) -> bool:
    """Whether they take at most twice the room of a multiplier for each row of each pair."""
    return n_classes == 2 or n_classes * width <= 4 * n_rows


def fit_machines(
    training: Matrix, space: Space, problem: Problem, pairs: Pairs, n_classes: int
) -> Hyperplanes | SupportVectors:
    n_rows, width = training.shape
    as_normals = is_linear(space.kernel) and _are_hyperplanes_compact(n_rows, width, n_classes)
    found = problem.solve(space, pairs, as_normals)
    if not np.isfinite(found.biases).all():
        raise DataError("SMO found no finite solution; scale the features, or change the kernel")
    if as_normals:
        return Hyperplanes(found.normals, found.biases)
    is_radial, gamma, constant, exponent = space.kernel
    return SupportVectors(
        training,
        space.squares,
        (is_radial, gamma, constant, exponent),
        problem,
        pairs,
        found.starts,
        found.sources,
        found.coefficients,
        found.biases,
        found.slacks,
    )

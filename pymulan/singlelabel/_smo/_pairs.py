"""A machine for each pair of classes of each target, all fitted in one compiled call."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._util import (
    Floats,
    Ints,
    hot_subroutine,
    next_below,
    paced,
    seeded_state,
    shuffle,
    uncounted,
    writable,
)
from ._kernels import Space, is_linear
from ._solver import ROUNDING, Settings, Solver, make_solver, solve


@dataclass(frozen=True)
class Pairs:
    """What each machine trains on. The rows of one class of one target form a *group*.

    Attributes
    ----------
    members : ndarray
        The rows of each group in turn; `starts` says where each group begins.
    groups : ndarray
        For each machine, its negative and its positive group.
    seeds : ndarray
        For each machine, the generator's state before its rows are shuffled. With these, any
        machine can be fitted again on its own.
    """

    members: Ints
    starts: Ints
    groups: Ints
    seeds: Ints

    @property
    def sizes(self) -> Ints:
        """For each machine, its numbers of negative and positive rows."""
        return np.diff(self.starts)[self.groups]

    @property
    def n_rows_to_solve(self) -> Ints:
        """For each machine its number of rows, or 0 if one of its classes has none."""
        negative, positive = self.sizes.T
        return np.where((negative > 0) & (positive > 0), negative + positive, 0)

    def take(self, machines: Ints | slice) -> "Pairs":
        return Pairs(self.members, self.starts, self.groups[machines], self.seeds[machines])


def make_pairs(targets: Ints, n_classes: int, seed: int) -> Pairs:
    """The pairs (0, 1), (0, 2), ... (1, 2), ... of each row of `targets` in turn."""
    first_groups = np.arange(len(targets))[:, None] * n_classes
    sizes = np.bincount((targets + first_groups).ravel(), minlength=len(targets) * n_classes)
    members = np.argsort(targets.astype(np.min_scalar_type(n_classes)), axis=1, kind="stable")
    groups = (first_groups[:, None] + class_pairs(n_classes)).astype(np.int32)
    seeds = np.full(groups.shape[:2], seeded_state(seed)[0])
    if n_classes > 2:
        _advance_seeds(sizes[groups].sum(axis=2), seeded_state(seed), seeds)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return Pairs(members.astype(np.int32).ravel(), starts, groups.reshape(-1, 2), seeds.ravel())


def class_pairs(n_classes: int) -> Ints:
    classes = np.arange(n_classes)
    return np.column_stack(np.nonzero(classes[:, None] < classes))


@uncounted
def _advance_seeds(sizes: Ints, random: Ints, seeds: Ints) -> None:
    work = 0
    for target in range(len(sizes)):
        random[0] = seeds[target, 0]
        for pair in range(sizes.shape[1]):
            work = paced(work + 4 * sizes[target, pair])
            seeds[target, pair] = random[0]
            for bound in range(sizes[target, pair], 1, -1):
                next_below(random, bound)


class Solutions(NamedTuple):
    """The fitted machines, either as `normals` or as support rows; the other form is empty.

    Attributes
    ----------
    biases : ndarray
        Each machine's bias.
    slacks : ndarray
        For a linear kernel, how far rounding can part a machine's two forms, for a row of length 1.
    normals : ndarray
        Machines x columns.
    starts, sources, coefficients
        Machines x training rows, in compressed rows.
    """

    biases: Floats
    slacks: Floats
    normals: Floats
    starts: Ints
    sources: Ints
    coefficients: Floats


@dataclass(frozen=True)
class Problem:
    """What all machines share, apart from the rows: `bounds` has each row's greatest multiplier."""

    bounds: Floats
    tolerance: float
    epsilon: float
    most_cells: int

    def solve(self, space: Space, pairs: Pairs, as_normals: bool) -> Solutions:
        return self._solve_with(self._solver_for(space, pairs), pairs, as_normals)

    def normals(self, space: Space, pairs: Pairs, size: int) -> Iterator[tuple[slice, Floats]]:
        """`size` machines at a time, with their hyperplanes."""
        solver = self._solver_for(space, pairs)
        for start in range(0, len(pairs.seeds), size):
            batch = slice(start, start + size)
            yield batch, self._solve_with(solver, pairs.take(batch), as_normals=True).normals

    def _solver_for(self, space: Space, pairs: Pairs) -> Solver:
        longest = float(np.sqrt(space.squares.max()))
        settings = Settings(self.tolerance, self.epsilon, is_linear(space.kernel), longest)
        return make_solver(settings, space, int(pairs.n_rows_to_solve.max()), self.most_cells)

    def _solve_with(self, solver: Solver, pairs: Pairs, as_normals: bool) -> Solutions:
        n_machines, room = len(pairs.seeds), 0 if as_normals else int(pairs.n_rows_to_solve.sum())
        solutions = Solutions(
            biases=np.zeros(n_machines),
            slacks=np.zeros(n_machines),
            normals=np.zeros((n_machines if as_normals else 0, solver.space.rows.width)),
            starts=np.zeros(n_machines + 1, np.int64),
            sources=np.empty(room, np.int32),
            coefficients=np.empty(room),
        )
        members, starts = writable(pairs.members), writable(pairs.starts)
        work = _Work(members, starts, pairs.groups, writable(self.bounds), pairs.seeds.copy())
        _solve_all(solver, work, solutions)
        used = slice(solutions.starts[-1])
        return solutions._replace(
            sources=solutions.sources[used].copy(), coefficients=solutions.coefficients[used].copy()
        )


class _Work(NamedTuple):
    members: Ints
    starts: Ints
    groups: Ints
    bounds: Floats
    seeds: Ints


@uncounted
def _solve_all(solver: Solver, work: _Work, solutions: Solutions) -> None:
    for machine in range(len(work.seeds)):
        negative, positive = work.groups[machine, 0], work.groups[machine, 1]
        n_negative = work.starts[negative + 1] - work.starts[negative]
        n_positive = work.starts[positive + 1] - work.starts[positive]
        solutions.starts[machine + 1] = solutions.starts[machine]
        if n_negative == 0 or n_positive == 0:
            solutions.biases[machine] = -1.0 if n_positive else 1.0
            continue
        _deal_rows(solver, work, machine, n_negative, n_positive)
        solutions.biases[machine] = solve(solver, n_negative + n_positive)
        if len(solutions.normals):
            for column in range(solver.space.rows.width):
                solutions.normals[machine, column] = solver.normal.weights[column]
        else:
            _keep_support(solver, machine, solutions)


@hot_subroutine
def _deal_rows(solver: Solver, work: _Work, machine: int, n_negative: int, n_positive: int) -> None:
    """Give the solver the negative rows and then the positive ones, shuffled."""
    order = solver.support
    for place in range(n_negative + n_positive):
        order[place] = place
    shuffle(work.seeds[machine : machine + 1], order[: n_negative + n_positive])
    for index in range(n_negative + n_positive):
        row, is_positive = solver.rows[index], order[index] >= n_negative
        start = work.starts[work.groups[machine, int(is_positive)]]
        row.source = work.members[start + order[index] - is_positive * n_negative]
        row.sign, row.bound = 1.0 if is_positive else -1.0, work.bounds[row.source]


@hot_subroutine
def _keep_support(solver: Solver, machine: int, solutions: Solutions) -> None:
    """For other kernels than the linear, the newest support row comes first, as Weka sums them."""
    state, settings, end = solver.state[0], solver.settings, solutions.starts[machine]
    for place in range(state.n_rows if settings.is_linear else state.n_support):
        index = place if settings.is_linear else solver.support[state.n_support - 1 - place]
        row = solver.rows[index]
        if row.alpha > 0:
            solutions.sources[end], solutions.coefficients[end] = row.source, row.sign * row.alpha
            end += 1
    solutions.starts[machine + 1] = end
    n_terms = solver.space.rows.width + state.n_rows + 2
    solutions.slacks[machine] = ROUNDING * settings.longest * (state.drift + n_terms * state.mass)

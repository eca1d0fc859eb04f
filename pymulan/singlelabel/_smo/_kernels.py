"""Kernel values between rows: in bulk, and singly where no Gram matrix is kept."""

import math
from typing import NamedTuple

import numpy as np

from ..._util import (
    LANES,
    Array,
    Floats,
    Ints,
    Rows,
    Whole,
    cold_subroutine,
    hot_subroutine,
    next_chunk,
    paced,
    prefetch,
    uncounted,
)
from ._rows import PANEL, add_multiple, count_cells, dot, multiply_panel, products

NO_GRAM = np.empty((0, 0))
NO_OVERLAPS = np.empty((0, 0), np.uint16)


class Kernel(NamedTuple):
    """exp(-gamma |x - z|^2) if `is_radial`, else (x . z + constant) ^ exponent."""

    is_radial: bool
    gamma: float
    constant: float
    exponent: float


@hot_subroutine
def is_linear(kernel: Kernel) -> bool:
    return not kernel.is_radial and kernel.exponent == 1 and kernel.constant == 0


class Space(NamedTuple):
    """The training rows as the solver sees them.

    If their Gram matrix is kept, it is in `gram`, or else in `overlaps`, which takes a quarter of
    the room where kernel values are counts.
    """

    rows: Rows
    squares: Floats
    kernel: Kernel
    gram: Floats = NO_GRAM
    overlaps: Ints = NO_OVERLAPS


def counts_overlaps(space: Space) -> bool:
    """Whether each kernel value is a count of shared columns, and fits 16 bits."""
    fits = space.squares.max() <= np.iinfo(np.uint16).max
    return space.rows.is_binary and is_linear(space.kernel) and fits


@hot_subroutine
def has_gram(space: Space) -> bool:
    return len(space.gram) + len(space.overlaps) > 0


def with_gram(space: Space) -> Space:
    gram = kernel_matrix(space, space.rows, space.squares)
    if counts_overlaps(space):
        return space._replace(overlaps=gram.astype(np.uint16))
    return space._replace(gram=gram)


@hot_subroutine
def _from_product(kernel: Kernel, product: float, left: float, right: float) -> float:
    """The kernel value of two rows, from their dot product and their squared lengths."""
    if kernel.is_radial:
        return math.exp(-kernel.gamma * (left - 2 * product + right))
    base = product + kernel.constant
    if kernel.exponent == 1:
        return base
    return base * base if kernel.exponent == 2 else math.pow(base, kernel.exponent)


def kernel_matrix(space: Space, others: Rows, squares: Floats) -> Floats:
    """The kernel value of each of `others`, whose squared lengths are given, with each row."""
    matrix = products(others, space.rows)
    if not is_linear(space.kernel):
        _apply_kernel(space.kernel, squares, space.squares, others is space.rows, matrix)
    return matrix


@uncounted
def _apply_kernel(
    kernel: Kernel, left: Floats, right: Floats, symmetric: bool, matrix: Floats
) -> None:
    work = 0
    for row in range(len(left)):
        work = paced(work + 8 * len(right))
        for column in range(row + 1 if symmetric else len(right)):
            value = _from_product(kernel, matrix[row, column], left[row], right[column])
            matrix[row, column] = value
            if symmetric:
                matrix[column, row] = value


@hot_subroutine
def kernel_values(
    space: Space,
    source: Whole,
    upcoming: Whole,
    others: Ints,
    count: int,
    panels: Floats,
    probe: Floats,
    values: Floats,
) -> None:
    """Put the kernel values of one row with `count` of `others` at the start of `values`.

    Both arrays must have whole chunks, and the rest of `others` must be rows too.

    Reading a Gram matrix is mostly waiting for memory, so the values of the row that is likely to
    be next, `upcoming`, are sent for meanwhile.

    Without a Gram matrix they are computed: quickly for the leading rows of `others`, which
    `panels` hold, and for the rest by way of `probe`, a vector of zeros.
    """
    if len(space.gram):
        _look_up(space.gram, source, upcoming, others, count, values)
    elif len(space.overlaps):
        _look_up(space.overlaps, source, upcoming, others, count, values)
    else:
        _compute_values(space, source, others[:count], panels, probe, values)


@hot_subroutine
def _look_up(
    gram: Array, source: Whole, upcoming: Whole, others: Ints, count: int, values: Floats
) -> None:
    chunk = 0
    while chunk < count:
        for cell in range(LANES):
            other = others[np.uint64(chunk + cell)]
            prefetch(gram, upcoming * len(gram) + other)
            values[np.uint64(chunk + cell)] = gram[np.uint64(source), other]
        chunk = next_chunk(chunk)


@hot_subroutine
def work_of_values(space: Space, source: Whole, count: int) -> int:
    """What `count` kernel values of a row cost, as `paced` reckons it."""
    return count if has_gram(space) else count * (1 + count_cells(space.rows, source) // 8)


@cold_subroutine
def _compute_values(
    space: Space, source: Whole, others: Ints, panels: Floats, probe: Floats, values: Floats
) -> None:
    rows, squares = space.rows, space.squares
    n_held = min(len(others), len(panels) * PANEL)
    for first in range(0, n_held, PANEL):
        multiply_panel(rows, source, panels[first // PANEL], values[first:])
    if n_held < len(others):
        add_multiple(rows, source, 1.0, probe)
        for place in range(n_held, len(others)):
            values[place] = dot(rows, np.int64(others[place]), probe)
        add_multiple(rows, source, -1.0, probe)
    if not is_linear(space.kernel):
        for place in range(len(others)):
            # The later row comes first, as in the Gram matrix.
            later, earlier = max(source, others[place]), min(source, others[place])
            left, right = squares[later], squares[earlier]
            values[place] = _from_product(space.kernel, values[place], left, right)

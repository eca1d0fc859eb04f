"""The dot products of dense or sparse rows.

Weka's path depends on the last bit of each product, so sums run in ascending column order. Adding
a zero changes nothing, which is why both kinds of storage give the same bits.
"""

import numpy as np

from ..._util import (
    LANES,
    Floats,
    Ints,
    Rows,
    Whole,
    add,
    cold_subroutine,
    column_of,
    compiled,
    hot_subroutine,
    load,
    paced,
    spread,
    store,
    times,
    uncounted,
)

PANEL = 4 * LANES
"""A *panel* is this many rows, transposed: sums then run side by side, each in its own order."""


@hot_subroutine
def count_cells(rows: Rows, row: Whole) -> Whole:
    return np.int64(rows.starts[row + 1] - rows.starts[row])


@hot_subroutine
def dot(rows: Rows, row: Whole, vector: Floats) -> float:
    result = 0.0
    for cell in range(rows.starts[row], rows.starts[row + 1]):
        result += vector[column_of(rows, row, cell)] * rows.values[cell]
    return result


@hot_subroutine
def add_multiple(rows: Rows, row: Whole, factor: float, vector: Floats) -> None:
    """Add `factor` times a row to `vector`."""
    start, end = np.int64(rows.starts[row]), np.int64(rows.starts[row + 1])
    cell = start
    if rows.is_dense:
        while cell + LANES <= end:
            term = times(spread(factor), load(rows.values, cell))
            store(vector, cell - start, add(load(vector, cell - start), term))
            cell += LANES
    for last in range(np.uint64(cell), np.uint64(end)):
        vector[column_of(rows, row, last)] += factor * rows.values[last]


def squared_lengths(rows: Rows) -> Floats:
    result = np.zeros(len(rows.starts) - 1)
    _add_squares(rows, result)
    return result


@compiled
def _add_squares(rows: Rows, result: Floats) -> None:
    for row in range(len(result)):
        squares = 0.0
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            squares += rows.values[cell] * rows.values[cell]
        result[row] = squares


def products(left: Rows, right: Rows) -> Floats:
    """The dot product of each row of `left` with each row of `right`."""
    result = np.empty((len(left.starts) - 1, len(right.starts) - 1))
    _multiply(left, right, left is right, np.zeros(right.width * PANEL), np.empty(PANEL), result)
    return result


@uncounted
def _multiply(
    left: Rows, right: Rows, symmetric: bool, panel: Floats, sums: Floats, result: Floats
) -> None:
    n_left, n_right = result.shape
    work = 0
    for first in range(0, n_right, PANEL):
        count = min(PANEL, n_right - first)
        for lane in range(count):
            write_lane(right, first + lane, 1.0, panel, lane)
        for row in range(first + count if symmetric else n_left):
            work = paced(work + PANEL + 2 * count_cells(left, row))
            multiply_panel(left, row, panel, sums)
            for lane in range(count):
                result[row, np.uint64(first + lane)] = sums[np.uint64(lane)]
        if symmetric:
            _mirror(result, first, count)
        for lane in range(0 if right.is_dense else count):
            write_lane(right, first + lane, 0.0, panel, lane)


@hot_subroutine
def _mirror(matrix: Floats, first: int, count: int) -> None:
    """Copy some columns from above the diagonal to their rows, a tile at a time."""
    for tile in range(0, first, PANEL):
        for row in range(np.uint64(first), np.uint64(first + count)):
            for column in range(np.uint64(tile), np.uint64(tile + PANEL)):
                matrix[row, column] = matrix[column, row]


@cold_subroutine
def write_lane(rows: Rows, row: Whole, factor: float, panel: Floats, lane: int) -> None:
    """Write a row into one lane of a panel, or with a `factor` of 0 erase it."""
    for cell in range(rows.starts[row], rows.starts[row + 1]):
        place = np.int64(column_of(rows, row, cell)) * PANEL + lane
        panel[np.uint64(place)] = factor * rows.values[cell]


@hot_subroutine
def multiply_panel(rows: Rows, row: Whole, panel: Floats, sums: Floats) -> None:
    """Put the dot products of a row with each lane of a panel at the start of `sums`."""
    a = b = c = d = spread(0.0)
    for cell in range(rows.starts[row], rows.starts[row + 1]):
        value, line = spread(rows.values[cell]), np.int64(column_of(rows, row, cell)) * PANEL
        a = add(a, times(value, load(panel, line)))
        b = add(b, times(value, load(panel, line + LANES)))
        c = add(c, times(value, load(panel, line + 2 * LANES)))
        d = add(d, times(value, load(panel, line + 3 * LANES)))
    store(sums, 0, a)
    store(sums, LANES, b)
    store(sums, 2 * LANES, c)
    store(sums, 3 * LANES, d)


@cold_subroutine
def count_overlaps(rows: Rows, row: Whole, marks: Ints, overlaps: Ints, result: Floats) -> None:
    """The dot products of a binary row with the first `len(overlaps)` columns of `marks`."""
    n_others = np.uint64(len(overlaps))
    for other in range(n_others):
        overlaps[other] = 0
    columns = rows.columns[rows.starts[row] : rows.starts[row + 1]]
    n_in_fours = len(columns) // 4 * 4
    for cell in range(0, n_in_fours, 4):
        a, b = marks[columns[cell]], marks[columns[cell + 1]]
        c, d = marks[columns[cell + 2]], marks[columns[cell + 3]]
        for other in range(n_others):
            overlaps[other] += np.uint8(a[other] + b[other] + c[other] + d[other])
    for column in columns[n_in_fours:]:
        marked = marks[column]
        for other in range(n_others):
            overlaps[other] += marked[other]
    for other in range(n_others):
        result[other] = overlaps[other]

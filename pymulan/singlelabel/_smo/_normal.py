"""A linear machine's weight for each column, which every step changes by two rows."""

from typing import NamedTuple

import numpy as np

from ..._util import (
    LANES,
    Floats,
    Ints,
    Rows,
    Whole,
    add,
    hot_subroutine,
    load,
    spread,
    store,
    times,
    total,
)
from ._chunks import aligned_zeros, next_chunk
from ._rows import add_multiple, dot


class Normal(NamedTuple):
    """The `weights` of the columns, and then a chunk of spare cells.

    Binary rows are held again in `starts` and `columns`, filled up to whole chunks with the spare
    cells.
    """

    weights: Floats
    starts: Ints
    columns: Ints


def make_normal(rows: Rows) -> Normal:
    own_starts = rows.starts.astype(np.int64) if rows.is_binary else np.zeros(1, np.int64)
    lengths = np.diff(own_starts)
    starts = np.concatenate([[0], np.cumsum(lengths + -lengths % LANES)])
    columns = np.tile(np.arange(LANES, dtype=np.uint32) + rows.width, starts[-1] // LANES)
    cells = np.arange(own_starts[-1])
    columns[cells + np.repeat((starts - own_starts)[:-1], lengths)] = rows.columns[: len(cells)]
    return Normal(aligned_zeros(rows.width + LANES), starts, columns)


@hot_subroutine
def add_row(normal: Normal, rows: Rows, row: int, factor: float) -> None:
    if not rows.is_binary:
        add_multiple(rows, row, factor, normal.weights)
        return
    chunk, end = normal.starts[row], normal.starts[row + 1]
    while chunk < end:
        for cell in range(LANES):
            normal.weights[normal.columns[np.uint64(chunk + cell)]] += factor
        chunk = next_chunk(chunk)


@hot_subroutine
def exact_output(normal: Normal, rows: Rows, row: int) -> float:
    """The dot product with a row, in Weka's order."""
    if not rows.is_binary:
        return dot(rows, row, normal.weights)
    store(normal.weights, rows.width, spread(0.0))
    output, chunk = 0.0, normal.starts[row]
    while chunk < normal.starts[row + 1]:
        for cell in range(LANES):
            output += _weight_at(normal, chunk + cell)
        chunk = next_chunk(chunk)
    return output


@hot_subroutine
def quick_output(normal: Normal, rows: Rows, row: int) -> float:
    """The same to within rounding: the terms are added in whatever order is fastest."""
    if rows.is_dense:
        return _dense_output(normal.weights, rows, np.int64(rows.starts[row]))
    if not rows.is_binary:
        return dot(rows, row, normal.weights)
    store(normal.weights, rows.width, spread(0.0))
    even, odd, chunk = 0.0, 0.0, normal.starts[row]
    while chunk < normal.starts[row + 1]:
        for cell in range(0, LANES, 4):
            even += _weight_at(normal, chunk + cell) + _weight_at(normal, chunk + cell + 1)
            odd += _weight_at(normal, chunk + cell + 2) + _weight_at(normal, chunk + cell + 3)
        chunk = next_chunk(chunk)
    return even + odd


@hot_subroutine
def _dense_output(weights: Floats, rows: Rows, start: Whole) -> float:
    sums, column = spread(0.0), 0
    while column + LANES <= rows.width:
        sums = add(sums, times(load(weights, column), load(rows.values, start + column)))
        column = next_chunk(column)
    rest = 0.0
    for last in range(rows.width % LANES):
        rest += weights[np.uint64(column + last)] * rows.values[np.uint64(start + column + last)]
    return total(sums) + rest


@hot_subroutine
def _weight_at(normal: Normal, cell: int) -> float:
    return normal.weights[normal.columns[np.uint64(cell)]]

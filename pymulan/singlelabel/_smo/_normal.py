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
    aligned_zeros,
    hot_subroutine,
    load,
    next_chunk,
    spread,
    store,
    times,
    total,
)
from ._rows import add_multiple, dot

_LONG_SHARE = 0.2  # of the columns; a longer row is added sooner in lanes, zeros and all
_SHORT = -1


class Normal(NamedTuple):
    """The `weights` of the columns, then a chunk of spare cells; and binary rows in quick forms.

    Attributes
    ----------
    starts, columns
        Each row's columns, filled up to whole chunks with the spare cells.
    dense_starts, dense
        The long rows with their zeros; the others start at `_SHORT`.
    """

    weights: Floats
    starts: Ints
    columns: Ints
    dense_starts: Ints
    dense: Floats


def make_normal(rows: Rows) -> Normal:
    lengths = np.diff(rows.starts if rows.is_binary else rows.starts[:1]).astype(np.int64)
    columns = rows.columns[: lengths.sum()]
    return Normal(
        aligned_zeros(rows.width + LANES),
        *_in_chunks(lengths, columns, rows.width),
        *_long_rows(lengths, columns, rows.width),
    )


def _in_chunks(lengths: Ints, columns: Ints, width: int) -> tuple[Ints, Ints]:
    gaps = -lengths % LANES
    starts = np.concatenate([[0], np.cumsum(lengths + gaps)])
    filled = np.tile(np.arange(width, width + LANES, dtype=np.uint32), starts[-1] // LANES)
    filled[np.arange(len(columns)) + np.repeat(np.cumsum(gaps) - gaps, lengths)] = columns
    return starts, filled


def _long_rows(lengths: Ints, columns: Ints, width: int) -> tuple[Ints, Floats]:
    is_long, stride = lengths > _LONG_SHARE * width, width + -width % LANES
    starts = np.where(is_long, (np.cumsum(is_long) - 1) * stride, _SHORT)
    dense = aligned_zeros(int(is_long.sum()) * stride)
    dense[np.repeat(starts[is_long], lengths[is_long]) + columns[np.repeat(is_long, lengths)]] = 1
    return starts, dense


@hot_subroutine
def add_row(normal: Normal, rows: Rows, row: int, factor: float) -> None:
    weights = normal.weights
    if not rows.is_binary:
        add_multiple(rows, row, factor, weights)
    elif normal.dense_starts[row] == _SHORT:
        chunk, end = normal.starts[row], normal.starts[row + 1]
        while chunk < end:
            for cell in range(LANES):
                weights[normal.columns[np.uint64(chunk + cell)]] += factor
            chunk = next_chunk(chunk)
    else:
        start, chunk = normal.dense_starts[row], 0
        while chunk < rows.width:
            term = times(spread(factor), load(normal.dense, start + chunk))
            store(weights, chunk, add(load(weights, chunk), term))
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

"""Sparse rows of singles, the one form in which the linear learners' kernels read data."""

from typing import NamedTuple

import numpy as np

from ..._util import SINGLE_LANES, Array, Ints, Whole, compiled, hot_subroutine, prefetch

ROWS_AHEAD = 2
"""How early to ask for a row, where rows are not read in their order."""


class Examples(NamedTuple):
    """Row r is `values[starts[r]:starts[r + 1]]`. Unsigned indices spare numba a test of sign."""

    starts: Array  # uint64
    columns: Array  # uint32, in no special order
    values: Array  # float32
    width: int

    def block(self, first: int, last: int) -> "Examples":
        """A view of consecutive rows."""
        starts = self.starts[first : last + 1]
        cells = slice(starts[0], starts[-1])
        return Examples(starts - starts[0], self.columns[cells], self.values[cells], self.width)


class Extract(NamedTuple):
    """Some rows copied together, with only the columns that occur in them."""

    examples: Examples
    squares: Array  # each row's squared length
    columns: Array  # what each column is in the whole table, ascending


@compiled
def extract(examples: Examples, rows: Ints) -> Extract:
    starts = np.zeros(len(rows) + 1, np.uint64)
    for place, row in enumerate(rows):
        starts[place + 1] = starts[place] + examples.starts[row + 1] - examples.starts[row]
    columns, values = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)
    squares, numbers = np.empty(len(rows), np.float32), np.zeros(examples.width, np.uint32)
    for place, row in enumerate(rows):
        if place + ROWS_AHEAD < len(rows):
            prefetch_row(examples, rows[place + ROWS_AHEAD])
        end, square = starts[place], np.float32(0)
        for cell in range(examples.starts[row], examples.starts[row + 1]):
            column, value = examples.columns[cell], examples.values[cell]
            columns[end], values[end], numbers[column] = column, value, 1
            square += value * value
            end += np.uint64(1)
        squares[place] = square
    occurring, width = np.empty(examples.width, np.uint32), 0
    for column in range(examples.width):
        occurs = numbers[column]
        occurring[width], numbers[column] = column, width
        width += occurs
    for cell in range(len(columns)):
        columns[cell] = numbers[columns[cell]]
    return Extract(Examples(starts, columns, values, width), squares, occurring[:width])


@hot_subroutine
def prefetch_row(examples: Examples, row: Whole) -> None:
    for cell in range(examples.starts[row], examples.starts[row + 1], np.uint64(SINGLE_LANES)):
        prefetch(examples.columns, cell)
        prefetch(examples.values, cell)

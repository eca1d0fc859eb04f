"""Sparse rows of singles, the one form in which the linear learners' kernels read data."""

from typing import NamedTuple

import numpy as np

from ..._util import SINGLE_LANES, Array, Ints, Whole, compiled, hot_subroutine, prefetch

_CELLS_PER_COLUMN = 10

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
    """Some rows, copied together, with their columns numbered afresh."""

    examples: Examples
    columns: Array  # what each column is in the whole table, ascending
    squares: Array  # each row's squared length


def extract(examples: Examples, rows: Ints) -> Extract:
    """Ascending rows, without the columns that they lack. A well-filled whole is not copied."""
    is_whole = len(rows) == len(examples.starts) - 1
    if is_whole and len(examples.values) > _CELLS_PER_COLUMN * examples.width:
        part, columns = examples, np.arange(examples.width, dtype=np.uint32)
    else:
        part, columns = _copied(examples, rows)
    return Extract(part, columns, _squared_lengths(part))


@compiled
def _copied(examples: Examples, rows: Ints) -> tuple[Examples, Array]:
    starts = np.zeros(len(rows) + 1, np.uint64)
    for place, row in enumerate(rows):
        starts[place + 1] = starts[place] + examples.starts[row + 1] - examples.starts[row]
    columns, values = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)
    numbers, end = np.zeros(examples.width, np.uint32), np.uint64(0)
    for place, row in enumerate(rows):
        if place + ROWS_AHEAD < len(rows):
            prefetch_row(examples, rows[place + ROWS_AHEAD])
        for cell in range(examples.starts[row], examples.starts[row + 1]):
            column = examples.columns[cell]
            columns[end], values[end], numbers[column] = column, examples.values[cell], 1
            end += np.uint64(1)
    occurring, width = np.empty(examples.width, np.uint32), 0
    for column in range(examples.width):
        occurs = numbers[column]
        occurring[width], numbers[column] = column, width
        width += occurs
    for cell in range(len(columns)):
        columns[cell] = numbers[columns[cell]]
    return Examples(starts, columns, values, width), occurring[:width]


@compiled
def _squared_lengths(examples: Examples) -> Array:
    squares = np.empty(len(examples.starts) - 1, np.float32)
    for row in range(len(squares)):
        square = np.float32(0)
        for cell in range(examples.starts[row], examples.starts[row + 1]):
            square += examples.values[cell] * examples.values[cell]
        squares[row] = square
    return squares


@hot_subroutine
def prefetch_row(examples: Examples, row: Whole) -> None:
    for cell in range(examples.starts[row], examples.starts[row + 1], np.uint64(SINGLE_LANES)):
        prefetch(examples.columns, cell)
        prefetch(examples.values, cell)

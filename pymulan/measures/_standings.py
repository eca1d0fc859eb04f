"""Where a few cells of a table stand in their lines, found without ranking all the others.

NaN stands behind every number.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._util import Floats, Ints


class Standings(NamedTuple):
    """For each cell, how many in its line are less, are at most as much, and come before it.

    Those that come before it are less, or equal and earlier.
    """

    less: Ints
    at_most: Ints
    before: Ints


def standings(table: Floats, lines: Ints, places: Ints, values: Floats) -> Standings:
    """The standings of cells whose `values` are at `places` in `lines`, the rows of the table.

    The table may be a piece of a wider one, and a place left or right of it. The standings in all
    the pieces add up to those in the whole.
    """
    ascending = np.sort(table, axis=1)
    less = _bisected(ascending, lines, values, np.less)
    at_most = _bisected(ascending, lines, values, np.less_equal)
    before = np.where(places < table.shape[1], less, at_most)
    is_tied = (places >= 0) & (places < table.shape[1]) & (at_most - less > 1)
    if is_tied.any():
        before[is_tied] = _stable_places(table, lines[is_tied], places[is_tied])
    return Standings(less, at_most, before)


def _bisected(ascending: Floats, lines: Ints, values: Floats, compare: np.ufunc) -> Ints:
    """`np.searchsorted` of each value in its own line."""
    if len(ascending) == 1:
        return np.searchsorted(ascending[0], values, "left" if compare is np.less else "right")
    cells, starts = ascending.ravel(), lines * ascending.shape[1]
    found = starts.copy()
    for step in _halves(ascending.shape[1]):
        found += step * compare(cells[found + step], values)
    return found - starts + compare(cells[found], values)


def _halves(width: int) -> Iterator[int]:
    while width > 1:
        yield width // 2
        width -= width // 2


def _stable_places(table: Floats, lines: Ints, places: Ints) -> Ints:
    """A stable sort takes several times as long as a plain one, so only these lines get it."""
    needed, line_of_cell = np.unique(lines, return_inverse=True)
    order = np.argsort(table[needed], axis=1, kind="stable")
    sorted_places = np.empty_like(order)
    np.put_along_axis(sorted_places, order, np.arange(table.shape[1]), axis=1)
    return sorted_places[line_of_cell, places]

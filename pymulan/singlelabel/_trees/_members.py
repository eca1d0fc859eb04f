"""The stack of the rows that wait in nodes, and how a node deals its rows to its branches."""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, Whole, hot_subroutine, subroutine
from ._prediction import branch_for


class Members(NamedTuple):
    """Rows with their weights. Those of the node that is visited next are on top."""

    rows: Ints
    weights: Floats


@subroutine
def deal(
    rows: Ints,
    weights: Floats,
    cells: Floats,
    threshold: float,
    shares: Floats,
    members: Members,
    start: int,
    stops: Ints,
) -> bool:
    """Stack the rows of each branch from `start` on, the last branch first. False if out of room.

    Rows keep their order, and one that misses the value goes to every branch that has a share.
    `stops` is told where each branch ends.
    """
    stops[: len(shares)] = 0
    n_missing = 0
    for row in rows:
        if np.isnan(cells[row]):
            n_missing += 1
        else:
            stops[branch_for(cells[row], threshold)] += 1
    for branch in range(len(shares) - 1, -1, -1):
        size = stops[branch] + n_missing * (shares[branch] > 0)
        stops[branch], start = start, start + size
    if start > len(members.rows):
        return False

    for row in rows:
        if not np.isnan(cells[row]):
            _push(members, stops, branch_for(cells[row], threshold), row, weights[row])
            continue
        for branch in range(len(shares)):
            if shares[branch] > 0:
                _push(members, stops, np.uint64(branch), row, shares[branch] * weights[row])
    return True


@hot_subroutine
def deal_to_two(
    rows: Ints,
    weights: Floats,
    cells: Floats,
    threshold: float,
    members: Members,
    start: int,
    stops: Ints,
) -> None:
    """`deal` for two branches and no missing values, with no counter in memory."""
    least = 1.0 if np.isnan(threshold) else threshold
    first = second = np.uint64(start)
    for row in rows:
        first += np.uint64(cells[row] >= least)
    for row in rows:
        is_second = np.uint64(cells[row] >= least)
        place = first + is_second * (second - first)
        members.rows[place], members.weights[place] = row, weights[row]
        first, second = first + np.uint64(1) - is_second, second + is_second
    stops[0], stops[1] = first, second


@hot_subroutine
def _push(members: Members, stops: Ints, branch: Whole, row: Whole, weight: float) -> None:
    place = np.uint64(stops[branch])
    members.rows[place], members.weights[place] = row, weight
    stops[branch] += 1

"""The product of `_product.py`, bit for bit, by a quicker route for nominal columns alone.

The classes of several targets stand side by side in vector lanes, so that a cell costs nothing but
the multiplication by its line of factors. No factor exceeds 1, so scores only fall. Hence a stretch
of columns is multiplied unwatched, and done again only where it should have been rescaled.
"""

from typing import NamedTuple

import numpy as np

from ..._util import (
    LANES,
    Floats,
    Ints,
    aligned_zeros,
    greater,
    hot_subroutine,
    inlined,
    load,
    paced,
    read_only,
    spread,
    store,
    subroutine,
    uncounted,
)
from ._nominal import Slots
from ._panels import PANEL, load_panel, multiply_panels, store_panel, whole_panels
from ._product import BOOST, FLOOR

# Two rows by a panel of classes keep the multipliers busy, and a stretch of a panel's factors fits
# the processor's first cache.
_STRETCH = 64
_SCORES_IN_BLOCK = 1 << 16
_LEAST_ROWS = 128
_CLASSES_AT_ONCE = 256


class _Scratch(NamedTuple):
    """For a block of rows, and for one stretch of columns at a time.

    Attributes
    ----------
    factors : ndarray
        Lines x a panel's classes. The columns' first values come first, then a line of ones for
        missing cells, and then the other values that occur.
    sources : ndarray
        For each line its slot in the table of probabilities, or -1 for a missing cell.
    places : ndarray
        The stretch's slots x 2: each one's column, and its line or -1.
    lines : ndarray
        Rows x the stretch's columns: each cell's line.
    order : ndarray
        The rows; first those that are blank, in that they have only first values.
    next_cells : ndarray
        For each row its first cell that no stretch has taken.
    scores : ndarray
        2 x rows x the classes of all targets, in whole panels: before the stretch, and after it.
    leaders : ndarray
        Rows x targets: the class that was last seen to score highest.
    """

    factors: Floats
    sources: Ints
    places: Ints
    lines: Ints
    order: Ints
    next_cells: Ints
    scores: Floats
    leaders: Ints


def nominal_distributions(slots: Slots, priors: Floats, probabilities: Floats) -> Floats:
    """Rows x targets x classes."""
    n_rows, (n_targets, n_classes) = len(slots.starts) - 1, priors.shape
    group_size = min(max(_CLASSES_AT_ONCE // n_classes, 1), n_targets)
    width = whole_panels(group_size * n_classes)
    block_size = min(n_rows, max(_SCORES_IN_BLOCK // width, _LEAST_ROWS))
    n_lines = _STRETCH + np.diff(slots.bounds[::_STRETCH], append=slots.bounds[-1]).max()
    scratch = _Scratch(
        aligned_zeros(n_lines, PANEL),
        np.empty(n_lines, np.int64),
        np.empty((n_lines, 2), np.int64),
        np.empty((block_size, _STRETCH), np.uint32),
        np.empty(block_size, np.uint32),
        np.empty(block_size, np.int64),
        aligned_zeros(2, block_size, width),
        np.empty((block_size, group_size), np.int64),
    )
    distributions = np.empty((n_rows, n_targets, n_classes))
    if n_rows:
        # A model's arrays may be read-only, and one compilation should serve both kinds.
        tables = read_only(priors), read_only(probabilities)
        _fill_by_stretches(slots, *tables, scratch, distributions)
    return distributions


@uncounted
def _fill_by_stretches(
    slots: Slots, priors: Floats, probabilities: Floats, scratch: _Scratch, distributions: Floats
) -> None:
    block_size, group_size = scratch.leaders.shape
    n_classes, work = priors.shape[1], 0
    for first_target in range(0, len(priors), group_size):
        tables = probabilities[first_target : first_target + group_size]
        for first_row in range(0, len(distributions), block_size):
            starts = slots.starts[first_row : first_row + block_size + 1]
            n_rows, before, after = len(starts) - 1, scratch.scores[0], scratch.scores[1]
            for row in range(n_rows):
                scratch.next_cells[row] = starts[row]
                for target in range(len(tables)):
                    scratch.leaders[row, target] = 0
                    _copy(priors[first_target + target], before[row, target * n_classes :])
            for first_column in range(0, len(slots.bounds) - 1, _STRETCH):
                work = paced(work + after.size * _STRETCH // LANES)
                bounds = slots.bounds[first_column : first_column + _STRETCH + 1]
                n_lines, n_blank = _find_lines(bounds, starts, slots.cells, scratch)
                sources = scratch.sources[:n_lines]
                for lane in range(0, len(tables) * n_classes, PANEL):
                    _lay_out(tables, sources, lane, scratch.factors)
                    _multiply(scratch, n_rows, n_blank, len(bounds) - 1, lane, before, after)
                _watch_leaders(tables, scratch, n_rows, before, after)
                before, after = after, before
            for row in range(n_rows):
                for target in range(len(tables)):
                    scores = before[row, target * n_classes : (target + 1) * n_classes]
                    normalise(scores, distributions[first_row + row, first_target + target])


@subroutine
def _find_lines(bounds: Ints, starts: Ints, cells: Ints, scratch: _Scratch) -> tuple[int, int]:
    """Give a line to each of the rows' cells in a stretch. Counts the lines and the blank rows."""
    sources, places, n_rows = scratch.sources, scratch.places, len(starts) - 1
    n_lines, n_blank = _STRETCH + 1, 0
    for line in range(n_lines):
        sources[line] = bounds[line] if line < len(bounds) - 1 else -1
    for column in range(len(bounds) - 1):
        for slot in range(bounds[column], bounds[column + 1]):
            places[slot - bounds[0], 0] = column
            places[slot - bounds[0], 1] = _STRETCH if slot == bounds[column] else -1
    for row in range(n_rows):
        lines, cell = scratch.lines[row], scratch.next_cells[row]
        for column in range(_STRETCH):
            lines[column] = column
        while cell < starts[row + 1] and cells[cell] < bounds[-1]:
            place = places[cells[cell] - bounds[0]]
            if place[1] < 0:
                place[1], sources[n_lines] = n_lines, cells[cell]
                n_lines += 1
            lines[place[0]] = place[1]
            cell += 1
        is_blank = cell == scratch.next_cells[row]
        scratch.order[n_blank if is_blank else n_rows - 1 - (row - n_blank)] = row
        scratch.next_cells[row] = cell
        n_blank += is_blank
    return n_lines, n_blank


@subroutine
def _multiply(
    scratch: _Scratch,
    n_rows: int,
    n_blank: int,
    n_columns: int,
    lane: int,
    before: Floats,
    after: Floats,
) -> None:
    """Multiply one panel of every row's scores by its lines, two rows at a time."""
    factors, width = scratch.factors, before.shape[1]
    for place in range(0, n_rows, 2):
        one, other = scratch.order[place], scratch.order[min(place + 1, n_rows - 1)]
        upper = load_panel(before, one * width + lane)
        lower = load_panel(before, other * width + lane)
        if place + 1 < n_blank:
            # Loading factors takes longer than multiplying by them.
            for column in range(n_columns):
                shared = load_panel(factors, column * PANEL)
                upper, lower = multiply_panels(upper, shared), multiply_panels(lower, shared)
        else:
            upper_lines, lower_lines = scratch.lines[one], scratch.lines[other]
            for column in range(n_columns):
                upper = multiply_panels(upper, load_panel(factors, upper_lines[column] * PANEL))
                lower = multiply_panels(lower, load_panel(factors, lower_lines[column] * PANEL))
        store_panel(after, one * width + lane, upper)
        store_panel(after, other * width + lane, lower)


@inlined
def _watch_leaders(
    tables: Floats, scratch: _Scratch, n_rows: int, before: Floats, after: Floats
) -> None:
    """No rescaling was due in a row whose leader is still above the floor."""
    n_targets, _, n_classes = tables.shape
    for row in range(n_rows):
        for target in range(n_targets):
            if after[row, target * n_classes + scratch.leaders[row, target]] < FLOOR:
                own, lines = slice(target * n_classes, (target + 1) * n_classes), scratch.lines[row]
                scratch.leaders[row, target] = _rescale(
                    tables[target], scratch.sources, lines, before[row][own], after[row][own]
                )


@subroutine
def _lay_out(tables: Floats, sources: Ints, first_lane: int, factors: Floats) -> None:
    """Fill in the factors of the panel that begins at this one of all the targets' classes."""
    n_targets, _, n_classes = tables.shape
    lane = 0
    while lane < min(PANEL, n_targets * n_classes - first_lane):
        target, k = divmod(first_lane + lane, n_classes)
        width = min(n_classes - k, PANEL - lane)
        for line, slot in enumerate(sources):
            if slot >= 0:
                _copy(tables[target, slot][k : k + width], factors[line][lane:])
        lane += width
    for line, slot in enumerate(sources):
        for place in range(line * PANEL, (line + 1) * PANEL, LANES):
            floored = greater(load(factors, place), spread(FLOOR))
            store(factors, place, floored if slot >= 0 else spread(1.0))


@subroutine
def _rescale(table: Floats, sources: Ints, lines: Ints, before: Floats, after: Floats) -> int:
    """Find the new leader. If it too is under the floor, do the stretch again, column by column."""
    leader = _highest(after)
    if after[leader] >= FLOOR:
        return leader
    _copy(before, after)
    for line in lines:
        if sources[line] >= 0:
            factors = table[sources[line]]
            for k in range(len(after)):
                after[k] *= max(factors[k], FLOOR)
        if after[leader] < FLOOR:
            leader = _highest(after)
        if after[leader] < FLOOR:
            for k in range(len(after)):
                after[k] *= BOOST
    return leader


@subroutine
def _highest(scores: Floats) -> int:
    leader, highest = 0, scores[0]
    for k in range(len(scores)):
        if scores[k] > highest:
            leader, highest = k, scores[k]
    return leader


@subroutine
def normalise(scores: Floats, shares: Floats) -> None:
    total = 0.0
    for score in scores:
        total += score
    for k in range(len(scores)):
        shares[k] = scores[k] / total


@hot_subroutine
def _copy(source: Floats, destination: Floats) -> None:
    for place in range(len(source)):
        destination[place] = source[place]

"""The rows whose multipliers lie strictly within their bounds, packed into consecutive slots.

Nearly all of the solver's time goes to updating these rows' errors. So each has a *line* of kernel
values with the others, in slot order, and the update runs along contiguous memory.
"""

from typing import NamedTuple

import numpy as np

from ..._util import (
    LANES,
    Array,
    Floats,
    Ints,
    Whole,
    add,
    aligned_zeros,
    cold_subroutine,
    greater,
    greatest,
    hot_subroutine,
    least,
    lesser,
    load,
    next_chunk,
    spread,
    store,
    times,
    trailing_zeros,
    where_equal,
)
from ._kernels import Space, counts_overlaps, has_gram, kernel_values, work_of_values
from ._rows import PANEL, count_overlaps, write_lane

NO_SLOT = -1

_SIZES = np.dtype(
    [(name, np.int64) for name in ("count", "stride", "n_lines", "clock", "span", "work")]
)
# Two for slots beyond the kept lines, and room to run through those in whole chunks.
_SPARE_LINES = 2 + LANES
_FIRST_SLOTS = 256
# Counting a line afresh from the marks is quicker than keeping more cells than this up to date.
_MOST_CELLS_BESIDE_MARKS = 1 << 23


class FreeSet(NamedTuple):
    """Rows are numbered within their pair of classes; sources number them in the training set.

    Attributes
    ----------
    sizes : ndarray
        A record of the `count` of slots in use, the `stride` and number of the lines that are kept,
        and a `clock` that advances by `span`, a power of two, at each admission. It also counts
        the solver's `work`, for `paced`.
    slots : ndarray
        For each row its slot, or `NO_SLOT`.
    bits : ndarray
        For each row whether it has a slot.
    sources : ndarray
        For each slot its source.
    stamps : ndarray
        For each slot the clock at its admission plus its row, so the newest is greatest.
    errors : ndarray
        For each slot its row's error; NaN beyond the last.
    lines : ndarray
        The kept lines, then two spare ones for slots that are beyond them.
    panels : ndarray
        If there is no Gram matrix, the rows in the first slots, for `kernel_values`.
    marks : ndarray
        In place of panels where a kernel value is a count of shared columns: columns x slots, a
        byte each, with room for the counts in `overlaps`.
    probe : ndarray
        Zeros for `kernel_values`.
    """

    sizes: Array
    slots: Ints
    bits: Ints
    sources: Ints
    stamps: Floats
    errors: Floats
    lines: Floats
    panels: Floats
    marks: Ints
    overlaps: Ints
    probe: Floats


@hot_subroutine
def _stride(n_rows: int) -> int:
    """Whole panels, and one cache line more, so that a column spreads over the cache's sets."""
    return (n_rows + PANEL - 1) // PANEL * PANEL + LANES


def make_free_set(space: Space, n_rows: int, most_cells: int) -> FreeSet:
    """Room for `n_rows`, with about `most_cells` in the lines and as many in the panels."""
    stride, width = _stride(n_rows), space.rows.width
    has_marks = counts_overlaps(space) and not has_gram(space) and width * stride <= 8 * most_cells
    has_panels = not (has_marks or has_gram(space))
    n_panels = min(n_rows + PANEL, most_cells // width) // PANEL if has_panels else 0
    line_cells = min(most_cells, _MOST_CELLS_BESIDE_MARKS) if has_marks else most_cells
    return FreeSet(
        sizes=np.zeros(1, _SIZES),
        slots=np.empty(n_rows, np.int64),
        bits=np.empty(n_rows // 64 + 2, np.int64),
        sources=np.zeros(stride, np.uint32),
        stamps=aligned_zeros(stride),
        errors=aligned_zeros(stride),
        lines=aligned_zeros((min(n_rows, line_cells // stride) + _SPARE_LINES) * stride),
        panels=aligned_zeros(n_panels * width * PANEL).reshape(n_panels, width * PANEL),
        marks=np.zeros((width if has_marks else 0, stride), np.uint8),
        overlaps=np.empty(stride, np.uint16),
        probe=np.zeros(width),
    )


@hot_subroutine
def clear(free: FreeSet, space: Space, n_rows: int) -> None:
    sizes = free.sizes[0]
    for slot in range(sizes.count):
        _transpose(free, space, slot, 0.0)
    sizes.count, sizes.clock, sizes.span = 0, 0, 1
    while sizes.span < n_rows:
        sizes.span *= 2
    _set_stride(free, _stride(min(n_rows, _FIRST_SLOTS)))
    for row in range(n_rows):
        free.slots[row] = NO_SLOT
    for slot in range(_stride(n_rows)):
        free.errors[slot] = np.nan
    for word in range(n_rows // 64 + 2):
        free.bits[word] = 0


@hot_subroutine
def _set_stride(free: FreeSet, stride: int) -> None:
    free.sizes[0].stride, free.sizes[0].n_lines = stride, len(free.lines) // stride - _SPARE_LINES


@cold_subroutine
def _widen(free: FreeSet) -> None:
    """Make the lines a quarter longer, in place.

    Most rows are never free at once. Lines as long as all the rows would touch several times the
    memory, and the system takes longer to hand that out than the solver to use it.
    """
    sizes = free.sizes[0]
    narrow = sizes.stride
    _set_stride(free, min(_stride(narrow + narrow // 4), len(free.errors)))
    for line in range(min(sizes.count, sizes.n_lines) - 1, 0, -1):
        for chunk in range(narrow - LANES, -1, -LANES):
            store(free.lines, line * sizes.stride + chunk, load(free.lines, line * narrow + chunk))


@hot_subroutine
def next_free(free: FreeSet, row: int, n_rows: int) -> int:
    """The first free row from `row` on, or else a number no less than `n_rows`."""
    while row < n_rows:
        ahead = free.bits[np.uint64(row >> 6)] >> (row & 63)
        if ahead != 0:
            return row + trailing_zeros(ahead)
        row = (row | 63) + 1
    return row


@hot_subroutine
def _fill_line(free: FreeSet, space: Space, slot: int, start: int, upcoming: Whole) -> None:
    source, count, line = np.int64(free.sources[slot]), free.sizes[0].count, free.lines[start:]
    free.sizes[0].work += work_of_values(space, source, count)
    if len(free.marks):
        count_overlaps(space.rows, source, free.marks, free.overlaps[:count], line)
    else:
        kernel_values(space, source, upcoming, free.sources, count, free.panels, free.probe, line)


@cold_subroutine
def _refill_line(free: FreeSet, space: Space, slot: int, start: int) -> None:
    _fill_line(free, space, slot, start, np.int64(free.sources[slot]))


@hot_subroutine
def _transpose(free: FreeSet, space: Space, slot: int, factor: float) -> None:
    """Write a slot's row into the marks or the panels, or with a `factor` of 0 erase it."""
    rows, source = space.rows, np.int64(free.sources[slot])
    if len(free.marks):
        for cell in range(rows.starts[source], rows.starts[source + 1]):
            free.marks[rows.columns[cell], slot] = factor
    elif slot < len(free.panels) * PANEL:
        write_lane(rows, source, factor, free.panels[slot // PANEL], slot % PANEL)


@hot_subroutine
def line_of(free: FreeSet, space: Space, slot: int, spare: int) -> int:
    """Where a slot's line starts. One that is not kept is worked out in spare line 0 or 1."""
    sizes = free.sizes[0]
    if slot < sizes.n_lines:
        return slot * sizes.stride
    start = (sizes.n_lines + spare) * sizes.stride
    _refill_line(free, space, slot, start)
    return start


@hot_subroutine
def admit(free: FreeSet, space: Space, row: int, source: int, error: float, upcoming: int) -> None:
    sizes = free.sizes[0]
    slot = sizes.count
    if slot + LANES == sizes.stride:
        _widen(free)
    sizes.count += 1
    sizes.clock += sizes.span
    free.slots[row] = slot
    free.bits[row >> 6] ^= 1 << (row & 63)
    free.sources[slot], free.stamps[slot], free.errors[slot] = source, sizes.clock + row, error
    _transpose(free, space, slot, 1.0)
    stride, n_kept = sizes.stride, min(slot, sizes.n_lines)
    _fill_line(free, space, slot, n_kept * stride, upcoming)
    _set_column(free, slot, n_kept, n_kept * stride, 1)


@hot_subroutine
def release(free: FreeSet, space: Space, row: int) -> None:
    """Give up a row's slot, which the last slot's row takes over."""
    sizes = free.sizes[0]
    sizes.count -= 1
    hole, last, stride, lines = free.slots[row], sizes.count, sizes.stride, free.lines
    _transpose(free, space, hole, 0.0)
    if hole != last:
        _transpose(free, space, last, 0.0)
        free.slots[_row_of(free, free.stamps[last])] = hole
        free.sources[hole], free.stamps[hole] = free.sources[last], free.stamps[last]
        free.errors[hole] = free.errors[last]
        _transpose(free, space, hole, 1.0)
        _set_column(free, hole, min(last + 1, sizes.n_lines), last, stride)
        if last < sizes.n_lines:
            chunk = 0
            while chunk < last:
                store(lines, hole * stride + chunk, load(lines, last * stride + chunk))
                chunk = next_chunk(chunk)
        elif hole < sizes.n_lines:
            _refill_line(free, space, hole, hole * stride)
    free.errors[last] = np.nan
    free.slots[row] = NO_SLOT
    free.bits[row >> 6] ^= 1 << (row & 63)


@hot_subroutine
def _set_column(free: FreeSet, slot: int, n_lines: int, origin: int, step: int) -> None:
    """Give the first lines their values with a slot: those from `origin` on, `step` apart."""
    chunk, place, stride = 0, slot, free.sizes[0].stride
    while chunk < n_lines:
        for _ in range(LANES):
            free.lines[np.uint64(place)] = free.lines[np.uint64(origin)]
            place, origin = place + stride, origin + step
        chunk = next_chunk(chunk)


@hot_subroutine
def _row_of(free: FreeSet, stamp: float) -> int:
    return np.int64(stamp) & (free.sizes[0].span - 1)


@hot_subroutine
def shift_errors(
    free: FreeSet, line_p: int, change_p: float, line_q: int, change_q: float
) -> tuple[int, float, int, float]:
    """Add multiples of two lines to the errors.

    Returns the row with the lowest error, that error, and the same for the highest. Ties go to
    the newest row, and a NaN is passed over.
    """
    count = free.sizes[0].count
    lowest, highest = spread(np.inf), spread(-np.inf)
    slot = 0
    while slot < count:
        from_p = times(spread(change_p), load(free.lines, line_p + slot))
        from_q = times(spread(change_q), load(free.lines, line_q + slot))
        errors = add(load(free.errors, slot), add(from_p, from_q))
        store(free.errors, slot, errors)
        lowest, highest = lesser(errors, lowest), greater(errors, highest)
        slot = next_chunk(slot)
    low, high = least(lowest), greatest(highest)
    low_stamps = high_stamps = spread(0.0)
    slot = 0
    while slot < count:
        errors, stamps = load(free.errors, slot), load(free.stamps, slot)
        low_stamps = greater(where_equal(errors, spread(low), stamps), low_stamps)
        high_stamps = greater(where_equal(errors, spread(high), stamps), high_stamps)
        slot = next_chunk(slot)
    return _row_of(free, greatest(low_stamps)), low, _row_of(free, greatest(high_stamps)), high

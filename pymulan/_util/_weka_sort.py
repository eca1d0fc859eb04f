"""A median-of-three quicksort that leaves equal keys in the order in which Weka leaves them.

That order is the order of later sums, and so decides their last bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ._compiled import hot_subroutine, subroutine, uncounted
from ._lanes import trailing_zeros
from ._typing import Array, Ints

# The longer side of a partition waits, so the range at hand halves with each that is put off.
_MOST_WAITING_RANGES = 64
_WINDOW = 32


@uncounted
def sort_as_weka(keys: Array, rows: Array) -> None:
    """Sort `keys` in place, and move the equally many `rows` with them.

    No key may be NaN: give a missing value a key above all others.
    """
    sort_ties_as_weka(keys, rows, len(keys), None)


@subroutine
def sort_ties_as_weka(keys: Array, rows: Array, size: int, tied_before: Ints | None) -> None:
    """The same for the first `size` keys, if only the places of equal keys need to be right.

    `tied_before[i]` counts the first i of the sorted keys that equal some other key. A range
    without any such is left unsorted.
    """
    waiting, n_waiting = _room_for_ranges(), 0
    first, last = 0, size - 1
    while True:
        if tied_before is not None:  # noqa: SIM102 (numba drops only a branch that stands alone)
            if tied_before[last + 1] == tied_before[first]:
                last = first
        if last - first <= 2:
            if last > first:
                _order_three(keys, rows, first, (first + last) >> 1, last)
        elif _are_equal(keys, first, last):
            _shuffle_equals(rows, first, last)
        else:
            place = _partition(keys, rows, first, last)
            is_lower_shorter = place - first < last - place
            waiting[2 * n_waiting] = place + 1 if is_lower_shorter else first
            waiting[2 * n_waiting + 1] = last if is_lower_shorter else place - 1
            first, last = (first, place - 1) if is_lower_shorter else (place + 1, last)
            n_waiting += 1
            continue
        if n_waiting == 0:
            return
        n_waiting -= 1
        first, last = waiting[2 * n_waiting], waiting[2 * n_waiting + 1]


@hot_subroutine
def _partition(keys: Array, rows: Array, first: int, last: int) -> int:
    """Divide a range around the median of its ends and middle, and say where that comes to lie.

    Two scans run inwards, stop at keys on the wrong side or equal to the median, and swap them.
    Their stops are found a window at a time, as bits, since a branch for each key is unpredictable.
    """
    middle, parked = (first + last) >> 1, last - 1
    _order_three(keys, rows, first, middle, last)
    _swap(keys, rows, middle, parked)
    median, swapped = keys[parked], parked
    low, high = first + 1, parked - 1
    left_stops, right_stops = (
        _stops_upwards(keys, low, median),
        _stops_downwards(keys, high, median),
    )
    while True:
        while left_stops == 0:
            low += _WINDOW
            left_stops = _stops_upwards(keys, low, median)
        while right_stops == 0:
            high -= _WINDOW
            right_stops = _stops_downwards(keys, high, median)
        left, right = low + trailing_zeros(left_stops), high - trailing_zeros(right_stops)
        if left >= right:
            break
        _swap(keys, rows, left, right)
        left_stops, right_stops = left_stops & (left_stops - 1), right_stops & (right_stops - 1)
        swapped = right
    place = min(left, swapped)  # The bits may be older than the last swap.
    _swap(keys, rows, place, parked)
    return place


@hot_subroutine
def _are_equal(keys: Array, first: int, last: int) -> bool:
    place = last
    while place > first and keys[np.uint64(place)] == keys[np.uint64(first)]:
        place -= 1
    return place == first


@subroutine
def _shuffle_equals(rows: Array, first: int, last: int) -> None:
    """What the sort does to four or more equal keys, where both scans stop at every step."""
    waiting, n_waiting = _room_for_ranges(), 0
    while True:
        middle, parked = (first + last) >> 1, last - 1
        _swap_one(rows, middle, parked)
        for offset in range(1, middle - first):
            _swap_one(rows, first + offset, parked - offset)
        _swap_one(rows, middle, parked)
        waiting[2 * n_waiting], waiting[2 * n_waiting + 1] = middle + 1, last
        n_waiting += last - middle > 3
        if middle - first > 3:
            last = middle - 1
        elif n_waiting:
            n_waiting -= 1
            first, last = waiting[2 * n_waiting], waiting[2 * n_waiting + 1]
        else:
            return


@hot_subroutine
def _stops_upwards(keys: Array, start: int, median: Any) -> int:
    """Bit i says whether `keys[start + i]` is at least the median."""
    if len(keys) >= _WINDOW:
        inside = min(start, len(keys) - _WINDOW)
        return _window_at_least(keys, inside, median) >> (start - inside)
    stops = 0
    for offset in range(len(keys) - start):
        stops |= int(not keys[start + offset] < median) << offset
    return stops


@hot_subroutine
def _stops_downwards(keys: Array, start: int, median: Any) -> int:
    """Bit i says whether `keys[start - i]` is at most the median."""
    if len(keys) >= _WINDOW:
        inside = max(start, _WINDOW - 1)
        return _reversed_window_at_most(keys, inside + 1 - _WINDOW, median) >> (inside - start)
    stops = 0
    for offset in range(start + 1):
        stops |= int(not keys[start - offset] > median) << offset
    return stops


@hot_subroutine
def _order_three(keys: Array, rows: Array, first: int, middle: int, last: int) -> None:
    _order_two(keys, rows, first, middle)
    _order_two(keys, rows, first, last)
    _order_two(keys, rows, middle, last)


@hot_subroutine
def _order_two(keys: Array, rows: Array, left: int, right: int) -> None:
    """Without a branch: a pair that is in order swaps its first with itself."""
    _swap(
        keys, rows, left, left + (right - left) * (keys[np.uint64(left)] > keys[np.uint64(right)])
    )


@hot_subroutine
def _swap(keys: Array, rows: Array, left: int, right: int) -> None:
    _swap_one(keys, left, right)
    _swap_one(rows, left, right)


@hot_subroutine
def _swap_one(array: Array, left: int, right: int) -> None:
    one, other = np.uint64(left), np.uint64(right)
    array[one], array[other] = array[other], array[one]


def _window_comparison(comparison: str, lanes: range) -> Any:
    """Compares a window of a contiguous array with a key; bit i of the result is for `lanes[i]`."""

    def compare(_: Any, keys: Any, start: Any, key: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector = ir.VectorType(values[2].type, _WINDOW)
            places = ir.VectorType(ir.IntType(32), _WINDOW)
            first = context.make_array(keys)(context, builder, values[0]).data
            address = builder.bitcast(builder.gep(first, [values[1]]), vector.as_pointer())
            window = builder.load(address, align=1)
            one = builder.insert_element(vector(None), values[2], ir.IntType(32)(0))
            everywhere = builder.shuffle_vector(one, one, places(None))
            if isinstance(keys.dtype, types.Float):
                holds = builder.fcmp_unordered(comparison, window, everywhere)
            else:
                test = builder.icmp_signed if keys.dtype.signed else builder.icmp_unsigned
                holds = test(comparison, window, everywhere)
            in_order = builder.shuffle_vector(holds, holds, places(list(lanes)))
            return builder.zext(builder.bitcast(in_order, ir.IntType(_WINDOW)), ir.IntType(64))

        return (types.int64(keys, types.int64, keys.dtype), emit) if keys.layout == "C" else None

    return intrinsic(compare)


_window_at_least = _window_comparison(">=", range(_WINDOW))
_reversed_window_at_most = _window_comparison("<=", range(_WINDOW - 1, -1, -1))


@intrinsic
def _room_for_ranges(_: Any) -> Any:
    """Pairs of integers on the machine's stack, since an `uncounted` kernel cannot allocate."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integer = context.get_value_type(types.int64)
        return cgutils.alloca_once(builder, integer, size=2 * _MOST_WAITING_RANGES)

    return types.CPointer(types.int64)(), emit

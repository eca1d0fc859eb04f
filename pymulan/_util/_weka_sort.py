"""A median-of-three quicksort that leaves equal keys in the order in which Weka leaves them.

That order is the order of later sums, and so decides their last bits.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ._compiled import hot_subroutine, uncounted
from ._typing import Array

# The longer side of a partition waits, so the range at hand halves with each that is put off.
_MOST_WAITING_RANGES = 64


@uncounted
def sort_as_weka(keys: Array, rows: Array) -> None:
    """Sort `keys` in place, and move the equally many `rows` with them.

    No key may be NaN: give a missing value a key above all others.
    """
    waiting, n_waiting = _room_for_ranges(), 0
    first, last = 0, len(keys) - 1
    while True:
        if last - first > 2:
            place = _partition(keys, rows, first, last)
            if place - first < last - place:
                waiting[2 * n_waiting], waiting[2 * n_waiting + 1] = place + 1, last
                last = place - 1
            else:
                waiting[2 * n_waiting], waiting[2 * n_waiting + 1] = first, place - 1
                first = place + 1
            n_waiting += 1
            continue
        if last - first == 2:
            _order_three(keys, rows, first, first + 1, last)
        elif last - first == 1:
            _order_two(keys, rows, first, last)
        if n_waiting == 0:
            return
        n_waiting -= 1
        first, last = waiting[2 * n_waiting], waiting[2 * n_waiting + 1]


@hot_subroutine
def _partition(keys: Array, rows: Array, first: int, last: int) -> int:
    """Divide a range around the median of its ends and middle, and say where that comes to lie."""
    middle, parked = (first + last) >> 1, last - 1
    _order_three(keys, rows, first, middle, last)
    _swap(keys, rows, middle, parked)
    median = keys[parked]
    left, right = first + 1, parked - 1
    while True:
        while keys[left] < median:
            left += 1
        while keys[right] > median:
            right -= 1
        if left >= right:
            break
        _swap(keys, rows, left, right)
        left, right = left + 1, right - 1
    _swap(keys, rows, left, parked)
    return left


@hot_subroutine
def _order_three(keys: Array, rows: Array, first: int, middle: int, last: int) -> None:
    _order_two(keys, rows, first, middle)
    _order_two(keys, rows, first, last)
    _order_two(keys, rows, middle, last)


@hot_subroutine
def _order_two(keys: Array, rows: Array, left: int, right: int) -> None:
    if keys[left] > keys[right]:
        _swap(keys, rows, left, right)


@hot_subroutine
def _swap(keys: Array, rows: Array, left: int, right: int) -> None:
    keys[left], keys[right] = keys[right], keys[left]
    rows[left], rows[right] = rows[right], rows[left]


@intrinsic
def _room_for_ranges(_: Any) -> Any:
    """Pairs of integers on the machine's stack, since an `uncounted` kernel cannot allocate."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integer = context.get_value_type(types.int64)
        return cgutils.alloca_once(builder, integer, size=2 * _MOST_WAITING_RANGES)

    return types.CPointer(types.int64)(), emit

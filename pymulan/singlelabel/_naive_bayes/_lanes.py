"""What these kernels need beyond the lanes of `_util`."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..._util import LANES, Floats, add, hot_subroutine, load, store, times

PANEL = 4 * LANES
"""So many classes are worked on side by side."""
WORD = 64


def aligned_zeros(*shape: int) -> Floats:
    """An array in which no vector straddles two lines of the cache."""
    spacious = np.zeros(math.prod(shape) + LANES)
    start = -spacious.ctypes.data // spacious.itemsize % LANES
    return spacious[start : start - LANES].reshape(shape)


def whole_panels(count: int) -> int:
    return math.ceil(count / PANEL) * PANEL


@hot_subroutine
def load_panel(array: Floats, start: int) -> Any:
    return (
        load(array, start),
        load(array, start + LANES),
        load(array, start + 2 * LANES),
        load(array, start + 3 * LANES),
    )


@hot_subroutine
def store_panel(array: Floats, start: int, panel: Any) -> None:
    store(array, start, panel[0])
    store(array, start + LANES, panel[1])
    store(array, start + 2 * LANES, panel[2])
    store(array, start + 3 * LANES, panel[3])


@hot_subroutine
def multiply_panels(left: Any, right: Any) -> Any:
    return (
        times(left[0], right[0]),
        times(left[1], right[1]),
        times(left[2], right[2]),
        times(left[3], right[3]),
    )


@hot_subroutine
def add_panels(left: Any, right: Any) -> Any:
    return (
        add(left[0], right[0]),
        add(left[1], right[1]),
        add(left[2], right[2]),
        add(left[3], right[3]),
    )


@intrinsic
def as_bits(_: Any, flags: Any, start: Any) -> Any:
    """A number with a bit for each of the `WORD` contiguous flags from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(flags)(context, builder, values[0]).data
        word = ir.VectorType(ir.IntType(8), WORD)
        address = builder.bitcast(builder.gep(first, [values[1]]), word.as_pointer())
        are_set = builder.icmp_unsigned("!=", builder.load(address, align=1), word(None))
        return builder.bitcast(are_set, ir.IntType(WORD))

    return types.int64(flags, types.int64), emit

"""Short loops that run in whole chunks of `LANES` cells, over arrays with room for that.

The solver's loops have a few dozen cells, and the processor guesses the end of most wrongly. LLVM
would unroll each and add a loop for the remainder, which is a second wrong guess.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..._util import LANES, Floats


@intrinsic
def next_chunk(_: Any, start: Any) -> Any:
    """`start + LANES`, hidden from LLVM so that it leaves the loop as it is written."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        following = builder.add(values[0], values[0].type(LANES))
        unchanged = ir.FunctionType(following.type, [following.type])
        return builder.asm(unchanged, "", "=r,0", [following], side_effect=False)

    return types.int64(types.int64), emit


def aligned_zeros(size: int) -> Floats:
    """Zeros that start at a cache line, so that no chunk spans two."""
    room = np.zeros(size + LANES)
    return room[-room.ctypes.data // room.itemsize % LANES :][:size]

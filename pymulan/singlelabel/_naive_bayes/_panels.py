"""Four vectors of lanes as one, which keeps the processor's multipliers busy."""

import math
from typing import Any

from ..._util import LANES, Floats, add, hot_subroutine, load, store, times

PANEL = 4 * LANES
"""So many classes are worked on side by side."""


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

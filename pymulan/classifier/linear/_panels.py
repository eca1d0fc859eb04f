"""Sixteen linear classifiers side by side, so that one pass over a row serves them all.

A panel's table holds the weight of column c and lane l at `c * SINGLE_LANES + l`.
"""

from typing import Any

import numpy as np

from ..._util import (
    SINGLE_LANES,
    Array,
    Whole,
    add,
    aligned_zeros,
    hot_subroutine,
    load,
    spread,
    store,
    times,
)
from ._examples import Examples


def zero_table(n_lines: int) -> Array:
    return aligned_zeros(n_lines * SINGLE_LANES, dtype=np.float32)


@hot_subroutine
def every_lane(number: Any) -> Any:
    return spread(np.float32(number))


@hot_subroutine
def scores_of(examples: Examples, row: Whole, table: Array) -> Any:
    """A row's score in each lane."""
    scores = every_lane(0)
    for cell in range(examples.starts[row], examples.starts[row + 1]):
        weights = load(table, examples.columns[cell] * SINGLE_LANES)
        scores = add(scores, times(spread(examples.values[cell]), weights))
    return scores


@hot_subroutine
def add_row(examples: Examples, row: Whole, factors: Any, table: Array) -> None:
    """Add to each lane's weights its own multiple of a row."""
    for cell in range(examples.starts[row], examples.starts[row + 1]):
        place = examples.columns[cell] * SINGLE_LANES
        store(table, place, add(load(table, place), times(spread(examples.values[cell]), factors)))

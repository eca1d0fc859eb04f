"""Where measures get scores from: a table, each row's top labels, or a learner."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np

from .._util import Floats, Ints, Matrix
from ._inputs import as_floats

CELLS_IN_BLOCK = 1 << 21

Top: TypeAlias = tuple[Ints, Floats]


@dataclass(frozen=True)
class ScoreSource:
    """Rows x labels of scores, which need never be in memory at once.

    Attributes
    ----------
    blocks : callable or None
        Gives all the rows in consecutive blocks, at each call.
    top : callable or None
        Given k, gives the best ranked labels of each row, as `predict_top` does.
    is_costly : bool
        Whether the blocks are worked out at each call, so that few calls should be made.
    """

    blocks: Callable[[], Iterable[Floats]] | None = None
    top: Callable[[int], Top] | None = None
    is_costly: bool = False

    @classmethod
    def of_table(cls, table: Matrix) -> Self:
        step = 1 + CELLS_IN_BLOCK // max(table.shape[1], 1)

        def blocks() -> Iterator[Floats]:
            return (as_floats(table[at : at + step]) for at in range(0, table.shape[0], step))

        return cls(blocks)

    @classmethod
    def of_top(cls, top: tuple[Any, Any], n_rows: int, n_labels: int) -> Self:
        """A user's pair of labels and confidences, checked."""
        labels, confidences = np.asarray(top[0]), np.asarray(top[1], dtype=np.float64)
        if len(labels) != n_rows or labels.shape != confidences.shape:
            raise ValueError(
                f"the top labels and their confidences must both be {n_rows} rows x k, but their "
                f"shapes are {labels.shape} and {confidences.shape}"
            )
        if labels.dtype.kind not in "iu" or ((labels < 0) | (labels >= n_labels)).any():
            raise ValueError(f"the top labels must be positions from 0 to {n_labels - 1}")
        if (np.diff(np.sort(labels, axis=1), axis=1) == 0).any():
            raise ValueError("a row has the same top label twice")
        return cls(top=lambda k: (labels.astype(np.int64), confidences))


def is_top(scores: Any) -> bool:
    """Whether it is the pair that `predict_top` gives, and not a table of two rows."""
    return isinstance(scores, tuple) and len(scores) == 2 and np.ndim(scores[0]) == 2


def joined_up_to(blocks: Iterable[Floats], n_cells: int) -> Iterator[Floats]:
    """The same rows, in blocks that but for the last have at least so many cells."""
    waiting: list[Floats] = []
    for block in blocks:
        waiting.append(block)
        if sum(part.size for part in waiting) >= n_cells:
            block, waiting = np.concatenate(waiting) if len(waiting) > 1 else block, []
            yield block
    if waiting:
        yield np.concatenate(waiting)

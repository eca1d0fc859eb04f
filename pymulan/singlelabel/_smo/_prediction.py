"""Class distributions from the machines' decisions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._util import Bools, Floats, Ints, Matrix, compiled, read_only, require, require_shape
from ...data import Features
from .._preparation import Preparation
from ._calibration import Calibration
from ._machines import Hyperplanes, SupportVectors
from ._pairs import class_pairs
from ._rows import PANEL

_BATCH_CELLS = 1 << 23


@dataclass(frozen=True)
class PairwiseModels:
    """The machines of several targets that train on the same rows.

    Attributes
    ----------
    has_rows : ndarray
        Targets x classes.
    calibration : Calibration or None
        How decisions become probabilities, or None to count votes.
    """

    preparation: Preparation
    machines: Hyperplanes | SupportVectors
    has_rows: Bools
    calibration: Calibration | None

    @property
    def n_targets(self) -> int:
        return len(self.has_rows)

    def _check_state(self) -> None:
        n_targets, n_classes = self.has_rows.shape
        n_pairs, width = math.comb(n_classes, 2), len(self.preparation.offset)
        require_shape(self.preparation.scale, width)
        self.machines.check(n_targets * n_pairs, width)
        for curves in vars(self.calibration).values() if self.calibration else ():
            require_shape(curves, n_targets, n_pairs)

    def distributions(self, features: Features) -> Floats:
        pairs, matrix = class_pairs(self.has_rows.shape[1]), self.preparation.transform(features)
        require(matrix.shape[1] == len(self.preparation.offset), "columns")
        result = np.empty((len(features), *self.has_rows.shape))
        for rows, decisions in batches(self.machines, matrix):
            by_target = decisions.reshape(len(self.has_rows), len(pairs), -1)
            if self.calibration is not None:
                result[rows] = self.calibration.distributions(by_target, self.has_rows.shape[1])
                continue
            votes = np.zeros((*self.has_rows.shape, decisions.shape[1]))
            _count_votes(by_target, pairs, read_only(self.has_rows), votes)
            result[rows] = (votes / votes.sum(axis=1, keepdims=True)).transpose(2, 0, 1)
        return result


def batches(
    machines: Hyperplanes | SupportVectors, matrix: Matrix
) -> Iterator[tuple[slice, Floats]]:
    """Some rows at a time, with their decisions (machines x rows)."""
    n_rows, size = matrix.shape[0], max(_BATCH_CELLS // machines.cells_per_row // PANEL, 1) * PANEL
    for start in range(0, n_rows, size):
        rows = slice(start, start + size)
        yield rows, machines.decisions(matrix if n_rows <= size else matrix[rows])


@compiled
def _count_votes(decisions: Floats, pairs: Ints, has_rows: Bools, votes: Floats) -> None:
    for target in range(len(decisions)):
        for pair in range(len(pairs)):
            first, second = pairs[pair, 0], pairs[pair, 1]
            if has_rows[target, first] or has_rows[target, second]:
                for row in range(decisions.shape[2]):
                    is_second = decisions[target, pair, row] > 0
                    votes[target, first, row] += not is_second
                    votes[target, second, row] += is_second

"""Fitted stumps."""

from dataclasses import dataclass

import numpy as np

from ..._util import Floats, Ints
from ...data import Features
from .._rounding import sum_in_order
from ._losses import FAILING, MISSING, PASSING


@dataclass(frozen=True)
class Split:
    """Sends a row to branch 0 if it passes, 1 if it fails and 2 if the value is missing.

    Attributes
    ----------
    column : int
        The feature that it tests.
    value : float
        What a nominal column must equal, or a numeric one not exceed.
    """

    column: int
    value: float

    @classmethod
    def between(cls, column: int, below: float, above: float) -> "Split":
        """Midway between two numbers, unless that rounds to the upper one."""
        middle = (float(below) + float(above)) / 2
        return cls(column, middle if below <= middle < above else float(below))

    def branches(self, features: Features) -> Ints:
        cells = features.column(self.column)
        passes = cells == self.value if features.n_values[self.column] else cells <= self.value
        return np.where(np.isnan(cells), MISSING, np.where(passes, PASSING, FAILING))


NO_SPLIT = Split(0, np.inf)
"""Stands in where no column can be tested."""


@dataclass(frozen=True)
class Stumps:
    """For each target a split, and `leaves`: targets x branches, and perhaps x classes."""

    splits: list[Split]
    leaves: Floats

    def distributions(self, features: Features) -> Floats:
        features.check_for_kernels()
        stumps = zip(self.splits, self.leaves, strict=True)
        return np.stack([leaves[split.branches(features)] for split, leaves in stumps], axis=1)

    def values(self, features: Features) -> Floats:
        return self.distributions(features)


def class_shares(sums: Floats) -> Floats:
    """Branches x classes. A branch without weight predicts as all of them together."""
    sums = np.where(sums.sum(axis=1, keepdims=True) == 0, sums.sum(axis=0), sums)
    return sums / sum_in_order(sums, axis=1)[:, None]

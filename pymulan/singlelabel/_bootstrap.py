"""Bagging's draws: the rows that each member gets, and its seed.

They depend on the weights and the seed alone, so all the targets of a call share them.
"""

import numpy as np

from .._util import Floats, Ints, JavaRandom, compiled
from ..data import DataError


class WeightedRows:
    """Draws rows with replacement and in proportion to their weights, by Walker's alias method.

    Each row owns a stretch of length 1. A light row keeps only the start of its stretch, and
    leaves the rest to a heavy one.

    >>> WeightedRows(np.array([1.0, 0.0, 3.0])).draw(JavaRandom(1), 6).tolist()
    [2, 2, 0, 2, 2, 0]
    """

    def __init__(self, weights: Floats) -> None:
        if not weights.any():
            raise DataError("rows cannot be drawn by weight, since none has a positive weight")
        n_rows = len(weights)
        kept = n_rows * (weights / np.cumsum(weights)[-1])
        light, heavy = np.flatnonzero(kept < 1), np.flatnonzero(kept >= 1)
        self._stand_ins = np.zeros(n_rows, dtype=np.int64)
        if len(light):
            _fill_stretches(np.concatenate([light, heavy[::-1]]), len(light), kept, self._stand_ins)
        self._kept_until = kept + np.arange(n_rows)

    def draw(self, random: JavaRandom, count: int) -> Ints:
        """The rows in the order drawn."""
        points = len(self._stand_ins) * random.reals(count)
        owners = points.astype(np.int64)
        return np.where(points < self._kept_until[owners], owners, self._stand_ins[owners])


@compiled
def _fill_stretches(queue: Ints, first_heavy: int, kept: Floats, stand_ins: Ints) -> None:
    """Light rows queue before heavy ones. A heavy row that has given too much has become light."""
    for row in queue[:-1]:
        if first_heavy == len(queue):
            return
        donor = queue[first_heavy]
        stand_ins[row] = donor
        kept[donor] += kept[row] - 1
        if kept[donor] < 1:
            first_heavy += 1


def bootstrap_samples(weights: Floats, seed: int, n_members: int, percent: int = 100) -> Ints:
    """Members x draws: each member's rows in the order drawn. Each draw then weighs 1.

    Rows whose class is missing are drawn like any other.
    """
    rows = WeightedRows(weights)
    size = int(len(weights) * (percent / 100))
    seeds = (_as_java_int(seed + member) for member in range(n_members))
    return np.array([rows.draw(JavaRandom(own_seed), size) for own_seed in seeds])


def member_seeds(seed: int, n_members: int) -> list[int]:
    """The seeds that an ensemble gives to members that draw at random."""
    random = JavaRandom(seed)
    return [random.signed_int() for _ in range(n_members)]


def _as_java_int(number: int) -> int:
    return (int(number) + (1 << 31)) % (1 << 32) - (1 << 31)

"""The last steps of a search, as limited-memory BFGS (Nocedal, 1980) learns from them."""

import numpy as np

from ..._util import Floats, compiled
from ._hessians import Solve

_MOST_STEPS = 32


class Memory:
    """Corrects a rough inverse of the Hessian by how the gradient turned in each move."""

    def __init__(self, size: int) -> None:
        self._moves, self._turns = np.empty((2, _MOST_STEPS, size))
        self._bends, self._shares = np.empty((2, _MOST_STEPS))
        self._count = 0

    def clear(self) -> None:
        self._count = 0

    def add(self, move: Floats, turn: Floats) -> None:
        if (bend := move @ turn) > 0:
            place = self._count % _MOST_STEPS
            self._moves[place], self._turns[place], self._bends[place] = move, turn, bend
            self._count += 1

    def solve(self, gradient: Floats, rough: Solve | None) -> Floats:
        """The gradient times the corrected inverse. None starts from a multiple of the identity."""
        steps = self._moves, self._turns, self._bends, self._shares, self._count
        vector = gradient.copy()
        _take_out(vector, *steps)
        if rough is not None:
            vector = rough(vector)
        elif self._count:
            last = (self._count - 1) % _MOST_STEPS
            vector *= self._bends[last] / (self._turns[last] @ self._turns[last])
        _put_back(vector, *steps)
        return vector


@compiled
def _take_out(
    vector: Floats, moves: Floats, turns: Floats, bends: Floats, shares: Floats, count: int
) -> None:
    for age in range(min(count, _MOST_STEPS)):
        step = (count - 1 - age) % _MOST_STEPS
        share = shares[step] = np.dot(moves[step], vector) / bends[step]
        for place in range(len(vector)):
            vector[place] -= share * turns[step, place]


@compiled
def _put_back(
    vector: Floats, moves: Floats, turns: Floats, bends: Floats, shares: Floats, count: int
) -> None:
    for number in range(max(count - _MOST_STEPS, 0), count):
        step = number % _MOST_STEPS
        share = shares[step] - np.dot(turns[step], vector) / bends[step]
        for place in range(len(vector)):
            vector[place] += share * moves[step, place]

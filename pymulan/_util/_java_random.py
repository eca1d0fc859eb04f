"""The generator of `java.util.Random`, on which Mulan's folds and draws depend.

Compiled code uses the functions, on a state from `seeded_state`; other code uses `JavaRandom`.
"""

import numpy as np

from ._compiled import compiled, hot_subroutine
from ._typing import Floats, Ints

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1


def seeded_state(seed: int) -> Ints:
    """The state of `new Random(seed)`: one int64, which every draw advances in place."""
    return np.array([(int(seed) ^ _MULTIPLIER) & _MASK], dtype=np.int64)


@hot_subroutine
def next_bits(state: Ints, bits: int) -> int:
    state[0] = (state[0] * _MULTIPLIER + 11) & _MASK
    return state[0] >> (48 - bits)


@compiled
def next_below(state: Ints, bound: int) -> int:
    """A whole number from 0 to `bound` - 1."""
    draw = next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * draw) >> 31
    while draw - draw % bound + bound - 1 >= 1 << 31:
        draw = next_bits(state, 31)
    return draw % bound


@compiled
def next_real(state: Ints) -> float:
    """A number in [0, 1)."""
    high = next_bits(state, 26)
    return ((high << 27) + next_bits(state, 27)) / float(1 << 53)


@compiled
def shuffle(state: Ints, items: Ints) -> None:
    """Shuffle in place, as Weka shuffles rows."""
    for last in range(len(items) - 1, 0, -1):
        other = next_below(state, last + 1)
        items[last], items[other] = items[other], items[last]


@compiled
def _next_word(state: Ints) -> int:
    return next_bits(state, 32)


@compiled
def _fill_below(state: Ints, bounds: Ints, draws: Ints) -> None:
    for place in range(len(bounds)):
        draws[place] = next_below(state, bounds[place])


@compiled
def _fill_reals(state: Ints, draws: Floats) -> None:
    for place in range(len(draws)):
        draws[place] = next_real(state)


class JavaRandom:
    """Java's `Random(seed)`, drawing singly or a whole array at a time.

    >>> JavaRandom(1).permutation(10).tolist()
    [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]
    """

    def __init__(self, seed: int) -> None:
        self.state = seeded_state(seed)

    def below(self, bound: int) -> int:
        """`nextInt(bound)`."""
        return int(self.each_below(np.array([bound]))[0])

    def each_below(self, bounds: Ints) -> Ints:
        """`nextInt(bound)` for each bound in turn."""
        bounds = np.array(bounds, dtype=np.int64)
        if (bounds < 1).any():
            raise ValueError("a draw needs a bound of at least 1")
        draws = np.empty_like(bounds)
        _fill_below(self.state, bounds, draws)
        return draws

    def signed_int(self) -> int:
        """`nextInt()`."""
        bits = _next_word(self.state)
        return bits - (1 << 32) if bits >= 1 << 31 else bits

    def reals(self, count: int) -> Floats:
        """`nextDouble()`, `count` times."""
        draws = np.empty(count)
        _fill_reals(self.state, draws)
        return draws

    def permutation(self, count: int) -> Ints:
        """The order in which Weka's shuffle leaves `count` rows."""
        order = np.arange(count, dtype=np.int64)
        shuffle(self.state, order)
        return order

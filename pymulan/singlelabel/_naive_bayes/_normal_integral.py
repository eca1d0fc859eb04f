"""The normal distribution's mass over an interval, by subtraction as in Weka."""

import math

import numpy as np
from numpy.polynomial import hermite_e

from ..._util import Floats, hot_subroutine, subroutine

_SQRT_HALF = math.sqrt(0.5)
_TABLE_START, _TABLE_STOP = 3, 9
_NODES_PER_UNIT = 64
_DEGREE = 7
_TABLE_ERROR = 5e-14


def _taylor_table() -> Floats:
    """Nodes x powers: the series of the upper tail around each node."""
    nodes = np.arange(_TABLE_START * _NODES_PER_UNIT, _TABLE_STOP * _NODES_PER_UNIT + 1)
    z, powers = nodes / _NODES_PER_UNIT, np.arange(1, _DEGREE + 1)
    density = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    derivatives = (-1) ** powers * hermite_e.hermevander(z, _DEGREE - 1) * density[:, None]
    tails = [0.5 * math.erfc(node * _SQRT_HALF) for node in z]
    return np.ascontiguousarray(np.column_stack([tails, derivatives / powers.cumprod()]))


_TABLE = _taylor_table()


@hot_subroutine
def normal_mass(offset: float, width: float, deviation: float) -> float:
    """The mass within half the width of `offset` from the mean."""
    upper = normal_below((offset + width / 2) / deviation)
    return upper - normal_below((offset - width / 2) / deviation)


@subroutine
def normal_below(z: float) -> float:
    if z >= _TABLE_STOP:
        return 1.0
    if z >= _TABLE_START:
        # Taken from 1, a small tail keeps so few digits that the table mostly settles them all.
        estimate = _tabulated_tail(z)
        below = 1 - estimate * (1 + _TABLE_ERROR)
        if below == 1 - estimate * (1 - _TABLE_ERROR):
            return below
    tail = 0.5 * math.erfc(abs(z) * _SQRT_HALF)
    return 1 - tail if z > 0 else tail


@hot_subroutine
def _tabulated_tail(z: float) -> float:
    node = int(z * _NODES_PER_UNIT + 0.5)
    step, tail = z - node / _NODES_PER_UNIT, 0.0
    for power in range(_DEGREE, -1, -1):
        tail = tail * step + _TABLE[node - _TABLE_START * _NODES_PER_UNIT, power]
    return tail

"""The threshold at which predictions have as many labels as the training rows have."""

import numpy as np

from .._util import Floats


def cardinality_threshold(scores: Floats, cardinality: float) -> float:
    """The t for which `scores > t` has, per row, the nearest to `cardinality` labels.

    It lies midway between two distinct scores; of two equally good ones, it is the lower.

    >>> cardinality_threshold(np.array([[0.75, 0.25, 0.0], [0.5, 0.25, 0.25]]), 1.0)
    0.375
    """
    distinct, counts = np.unique(scores, return_counts=True)
    below_all = np.nextafter(distinct[0], -np.inf)
    candidates = np.concatenate([[below_all], (distinct[:-1] + distinct[1:]) / 2, distinct[-1:]])
    above = scores.size - np.concatenate([[0], np.cumsum(counts)])
    return float(candidates[np.abs(above - cardinality * len(scores)).argmin()])

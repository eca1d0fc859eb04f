"""From scores to decisions: a threshold by cardinality, and the settling of exact ties."""

import numpy as np

from .._util import Array, Floats, Ints, JavaRandom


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


def commonest_first(frequencies: Array, seed: int) -> Ints:
    """Positions by descending frequency; equal ones in an order that is drawn once."""
    drawn = JavaRandom(seed).permutation(len(frequencies))
    return drawn[np.argsort(-frequencies[drawn], kind="stable")]


def highest_by_precedence(scores: Floats, precedence: Ints) -> Ints:
    """Each row's highest column. Of equal ones, the first in `precedence` wins."""
    return precedence[scores[:, precedence].argmax(axis=1)]


def highest_with_drawn_ties(scores: Floats, random: JavaRandom) -> Ints:
    """Each row's highest column. Rows in which several tie draw one, in row order."""
    winners = scores.argmax(axis=1)
    is_highest = scores == np.take_along_axis(scores, winners[:, None], axis=1)
    if np.count_nonzero(is_highest) == len(scores):
        return winners
    n_tied = is_highest.sum(axis=1)
    tied = n_tied > 1
    draws = random.each_below(n_tied[tied])
    winners[tied] = (is_highest[tied].cumsum(axis=1) > draws[:, None]).argmax(axis=1)
    return winners

"""Settling exact ties: by how common the rivals were in training, or by Mulan's draws."""

import numpy as np

from .._util import Array, Floats, Ints, JavaRandom


def commonest_first(frequencies: Array, seed: int) -> Ints:
    """Positions by descending frequency; equal ones in an order that is drawn once."""
    drawn = JavaRandom(seed).permutation(len(frequencies))
    return drawn[np.argsort(-frequencies[drawn], kind="stable")]


def highest_by_precedence(scores: Floats, precedence: Ints) -> Ints:
    """Each row's highest column. Of equal ones, the first in `precedence` wins."""
    return precedence[scores[:, precedence].argmax(axis=1)]


def highest_with_drawn_ties(scores: Floats, random: JavaRandom) -> Ints:
    """Each row's highest column. Rows in which several tie draw one, in row order."""
    is_highest = scores == scores.max(axis=1, keepdims=True)
    n_tied = is_highest.sum(axis=1)
    winners = is_highest.argmax(axis=1)
    tied = n_tied > 1
    draws = random.each_below(n_tied[tied])
    winners[tied] = (is_highest[tied].cumsum(axis=1) > draws[:, None]).argmax(axis=1)
    return winners

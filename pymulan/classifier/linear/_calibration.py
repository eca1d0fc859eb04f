"""From scores to probabilities, by a curve for each classifier that is fitted on held-out rows.

A curve gives the log odds as two straight lines that meet at a fixed score: with squared hinge
loss, the odds climb much faster just above -1 than later. Most classifiers have few held-out
positives, so each curve is drawn toward the one of its whole level, and that toward a usual one.
"""

import numpy as np
from scipy.special import expit

from ..._util import SINGLE_LANES, Array, Floats, Ints, hot_subroutine, store, subroutine
from ._examples import Examples
from ._panels import scores_of

N_BINS = 32
_REACH = 2.0
_KNEE = -0.5
_PAST_KNEE = (np.arange(N_BINS) + 0.5) * 2 * _REACH / N_BINS - _REACH - _KNEE
_TERMS = np.column_stack([np.minimum(_PAST_KNEE, 0), np.maximum(_PAST_KNEE, 0), np.ones(N_BINS)])
_TERM_PAIRS = (_TERMS[:, :, None] * _TERMS[:, None, :]).reshape(N_BINS, -1)

# No product of probabilities along a path comes to 0.
_LEAST_LOG_ODDS = -100.0
# No classifier counts as surer than this.
_DOUBT = 0.001

# A curve is its slope below the knee, its slope above, and its height at the knee.
NEVER = np.array([0, 0, _LEAST_LOG_ODDS])
ALWAYS = -NEVER
_USUAL = np.array([4.0, 3.0, -1.5])
_LEVEL_DEVIATIONS = np.array([2.0, 2.0, 1.0])
_OWN_DEVIATIONS = np.array([0.7, 0.4, 0.12])
_LEAST_SLOPE = 0.1
_MOST_STEPS = 30
_SETTLED = 0.01


@hot_subroutine
def probability(curves: Floats, node: int, score: float) -> float:
    past_knee = score - _KNEE
    log_odds = curves[node, int(past_knee > 0)] * past_knee + curves[node, 2]
    return 1 / (1 + np.exp(-max(log_odds, _LEAST_LOG_ODDS)))


@hot_subroutine
def joint_probability(of_parent: float, given_parent: float, prior: float) -> float:
    """A node's probability, from its parent's and from its own given the parent.

    A node that is likelier than its prior speaks for its parent too, so the plain product is too
    low at the top of a ranking. That evidence counts by half, as both read the same features.
    """
    against_parent = np.sqrt((1 + _DOUBT - given_parent) / (1 + _DOUBT - prior))
    return given_parent * of_parent / (of_parent + (1 - of_parent) * against_parent)


@subroutine
def tally(
    examples: Examples, rows: Ints, weights: Array, targets: Array, scores: Array, counts: Array
) -> None:
    """Score some rows, and add them to `counts`: lanes x (negative, positive) x bins of scores.

    `scores` is room for one line.
    """
    for row in rows:
        store(scores, 0, scores_of(examples, row, weights))
        for lane in range(SINGLE_LANES):
            place = max(0.0, min((scores[lane] + _REACH) * (N_BINS / (2 * _REACH)), N_BINS - 1))
            target = targets[row * SINGLE_LANES + lane]
            counts[lane, int(target > 0), int(place)] += abs(target)


def fit_curves(counts: Array) -> Floats:
    """A curve for each classifier of a level."""
    (shared,) = _most_likely(counts.sum(axis=0, keepdims=True), _USUAL, _LEVEL_DEVIATIONS)
    return _most_likely(counts, shared, _OWN_DEVIATIONS)


def _most_likely(counts: Array, centre: Floats, deviations: Floats) -> Floats:
    """Newton's method, given a normal prior."""
    curves, unsettled = np.tile(centre, (len(counts), 1)), np.arange(len(counts))
    for _ in range(_MOST_STEPS):
        old, negatives, positives = curves[unsettled], *counts[unsettled].swapaxes(0, 1)
        chances = expit(old @ _TERMS.T)
        expected = (negatives + positives) * chances
        gradients = (expected - positives) @ _TERMS + (old - centre) / deviations**2
        hessians = ((expected * (1 - chances)) @ _TERM_PAIRS).reshape(-1, 3, 3)
        moves = np.linalg.solve(hessians + np.diag(deviations**-2), gradients[..., None])[..., 0]
        # Far from the optimum a whole step can overshoot.
        new = old - moves / np.maximum(np.abs(moves).max(axis=1, keepdims=True), 1)
        # A curve must rise, to keep the order of its classifier's scores.
        new[:, :2] = np.maximum(new[:, :2], _LEAST_SLOPE)
        curves[unsettled] = new
        unsettled = unsettled[np.abs(new - old).max(axis=1) > _SETTLED]
        if not len(unsettled):
            break
    return curves

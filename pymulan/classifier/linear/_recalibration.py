"""A last correction of a tree's probabilities, for training rows that lack many labels.

A node learns from the rows with a known true label beneath its parent. A row whose true labels
there are all missing is left out, though it would have been a negative, so the probabilities run
high. How far depends on which cells are missing, so the correction is fitted on held-out rows.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ..._util import Bools, Floats

# A line is the slope and the intercept that turn old log odds into new ones.
_UNCHANGED = np.array([1.0, 0.0])
_DEVIATIONS = np.array([0.5, 2.0])
_LEAST_SLOPE = 0.25
# Log odds beyond this come from a label that was constant in training, not from a classifier.
_SUREST = 30


def fit_line(probabilities: Floats, is_true: Bools, weights: Floats) -> Floats:
    """The likeliest rising line for some cells, given a normal prior about no change."""
    log_odds = logit(probabilities)
    counts = np.abs(log_odds) < _SUREST
    log_odds, is_true, weights = log_odds[counts], is_true[counts], weights[counts]

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        new, strayed = line[0] * log_odds + line[1], (line - _UNCHANGED) / _DEVIATIONS
        loss = (weights * (np.logaddexp(0, new) - is_true * new)).sum() + (strayed**2).sum() / 2
        errors = weights * (expit(new) - is_true)
        return loss, np.array([(errors * log_odds).sum(), errors.sum()]) + strayed / _DEVIATIONS

    bounds = [(_LEAST_SLOPE, None), (None, None)]
    return minimize(loss_and_gradient, _UNCHANGED, jac=True, bounds=bounds).x


def recalibrated(probabilities: Floats, line: Floats) -> Floats:
    return expit(line[0] * logit(probabilities) + line[1])

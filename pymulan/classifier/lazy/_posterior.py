"""The two ends of Bayes' rule that MLkNN and DMLkNN share."""

import numpy as np

from ..._util import Floats, Ints


def class_weights(labels: Ints, weights: Floats | None) -> Floats:
    """2 x rows x labels: a row's weight where the label is absent, and where it is present."""
    by_row = np.ones(len(labels)) if weights is None else weights
    return np.stack([labels == 0, labels == 1]) * by_row[:, None]


def label_priors(totals: Floats, smoothing: float) -> Floats:
    """2 x labels: the smoothed probabilities that each label is absent, and present."""
    present = (smoothing + totals[1]) / (2 * smoothing + totals.sum(axis=0))
    return np.stack([1 - present, present])


def label_posterior(absent: Floats, present: Floats) -> Floats:
    """The share of `present` in the sum of both; 0 where both vanish."""
    total = present + absent
    return present / np.where(total > 0, total, 1)

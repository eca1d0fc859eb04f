"""The linear output layer of MIML-kNN and MIMLRBF."""

import numpy as np

from .._util import Array, Floats
from ..data import MISSING_LABEL
from ._svm import signs


def least_squares(inputs: Floats, Y: Array, weights: Floats) -> Floats:
    """Inputs x labels: the shortest best map to ±1, each label from the rows where it is known."""
    coefficients = np.zeros((inputs.shape[1], Y.shape[1]))
    patterns, pattern_of = np.unique(Y.T != MISSING_LABEL, axis=0, return_inverse=True)
    for index, known in enumerate(patterns):
        roots, labels = np.sqrt(weights * known)[:, None], pattern_of.ravel() == index
        coefficients[:, labels] = np.linalg.lstsq(roots * inputs, roots * signs(Y[:, labels]))[0]
    return coefficients

"""Logistic regression on the labels of the nearest neighbours."""

import numpy as np
from scipy import linalg, special

from ..._util import FLAG, Bools, Floats, integer, parameter, with_parameters
from ...data import Features, MultiLabelInstances
from .._blocks import in_blocks
from .._output import MultiLabelOutput
from ._base import NeighbourLearner

_RIDGE = 1e-8
_MOST_STEPS = 100
_TOLERANCE = 1e-10


@with_parameters
class IBLR_ML(NeighbourLearner):
    """Predicts each label by logistic regression on every label's share among the neighbours.

    As in Weka's `Logistic`, the inputs are standardised and the ridge is 1e-8. A confidence of
    one half predicts the label. From Cheng and Hüllermeier, "Combining instance-based learning and
    logistic regression for multilabel classification" (2009).

    Mulan's version fails on Weka 3.9.7. Each label learns from its known cells.

    Parameters
    ----------
    k : int, default=10
        The number of neighbours.
    add_features : bool, default=False
        Give the regressions the features too (IBLR-ML+), as a dense table with nominal values as
        codes and missing ones as the mean.
    corrected : bool, default=True
        Use the row weights, which Mulan ignores: in the neighbours' votes, and in all that is
        learnt from them.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_inputs)
        Each label's coefficients, for inputs less their training means. The inputs are the
        features, if added, and then the labels' shares.
    intercept_ : ndarray of shape (n_labels,)
        Each label's log odds at those means.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.IBLR_ML().build(pm.load("outings")).coef_.shape
    (5, 5)
    """

    k: int = parameter(integer(1), default=10)
    add_features: bool = parameter(FLAG, default=False)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = self._keep(data)
        inputs = self._inputs(data.features, is_training=True)
        n_known = np.maximum((~np.isnan(inputs)).sum(axis=0), 1)
        self.means_ = np.nansum(inputs, axis=0) / n_known
        varies = np.fmax.reduce(inputs) > np.fmin.reduce(inputs)
        centred = np.nan_to_num(inputs - self.means_)[:, varies]
        deviations = centred.std(axis=0, ddof=1)
        design = np.column_stack([np.ones(len(data)), centred / deviations])

        by_label = zip(data.Y.T == 1, data.known.T * data.weights, strict=True)
        fitted = np.array([_fit_logistic(design, label, weights) for label, weights in by_label])
        self.intercept_ = fitted[:, 0]
        self.coef_ = np.zeros((data.n_labels, inputs.shape[1]))
        self.coef_[:, varies] = fitted[:, 1:] / deviations

    def _predict(self, features: Features) -> MultiLabelOutput:
        return in_blocks(self._predict_block, features, len(self.means_))

    def _predict_block(self, features: Features) -> MultiLabelOutput:
        inputs = self._inputs(features)
        centred = np.nan_to_num(inputs - self.means_)
        confidences = special.expit(centred @ self.coef_.T + self.intercept_)
        return MultiLabelOutput(confidences >= 0.5, confidences)

    def _inputs(self, features: Features, is_training: bool = False) -> Floats:
        queries = None if is_training else features
        shares = self.search_.label_shares(queries, self.k, self.labels_, self._weights)
        return np.hstack([features.dense(), shares]) if self.add_features else shares


def _fit_logistic(design: Floats, label: Bools, weights: Floats) -> Floats:
    """The coefficients for a design whose first column, all ones, is not penalised.

    With so slight a ridge, rare labels are often separable. Newton's method with step halving
    converges on them; scikit-learn's solvers stop early or warn.
    """
    coefficients = np.zeros(design.shape[1])
    coefficients[0] = special.logit(np.average(label, weights=weights))
    if np.isinf(coefficients[0]):
        return coefficients
    signs = 2.0 * label - 1
    ridge = np.where(np.arange(len(coefficients)) > 0, _RIDGE, 0)

    def loss(trial: Floats) -> float:
        likelihoods = weights * special.log_expit(signs * (design @ trial))
        return float(ridge @ trial**2 - likelihoods.sum())

    current = loss(coefficients)
    for _ in range(_MOST_STEPS):
        errors = special.expit(-signs * (design @ coefficients))
        gradient = 2 * ridge * coefficients - design.T @ (weights * signs * errors)
        weighted = design * np.sqrt(weights * errors * (1 - errors))[:, None]
        hessian = weighted.T @ weighted
        # The margin keeps the matrix positive definite in spite of rounding.
        hessian += np.diag(2 * _RIDGE + 1e-12 * hessian.diagonal())
        step = linalg.cho_solve(linalg.cho_factor(hessian), gradient)
        if gradient @ step < _TOLERANCE * current:
            return coefficients - step
        while (trial := loss(coefficients - step)) > current:
            step /= 2
        coefficients, current = coefficients - step, trial
    return coefficients

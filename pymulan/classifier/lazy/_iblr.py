"""Logistic regression on the labels of the nearest neighbours."""

import numpy as np
from scipy import special

from ..._util import FLAG, Floats, Ints, integer, parameter, with_parameters
from ...data import MISSING_LABEL, Features, MultiLabelInstances
from ...singlelabel import Design, fit_log_odds
from .._blocks import in_blocks
from .._output import MultiLabelOutput
from ._base import NeighbourLearner

_RIDGE = 1e-8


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
        learnt from them. Also count dates in the distance.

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
        standardised = centred / deviations

        fitted = np.array([_fit_logistic(standardised, label, data.weights) for label in data.Y.T])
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


def _fit_logistic(inputs: Floats, label: Ints, weights: Floats) -> Floats:
    """The intercept of a label's log odds, and then the inputs' coefficients."""
    rows = (label != MISSING_LABEL) & (weights > 0)
    present, absent = fit_log_odds(Design(inputs[rows]), 1 - label[rows], 2, weights[rows], _RIDGE)
    return present - absent

"""Fitted logistic models, and the columns that they learn from."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse, special

from ..._util import (
    Floats,
    Ints,
    Matrix,
    as_rows,
    column_ranges,
    one_native_thread,
    require,
    require_shape,
)
from ...data import Features
from .._preparation import Preparation, prepare
from .._smo import products
from ._design import Design
from ._solver import fit_log_odds

# A nominal column with more different values than this share of the rows only names them.
_MOST_DISTINCT = 0.99


@dataclass(frozen=True)
class LogisticModels:
    """The models of several targets that train on the same rows.

    Attributes
    ----------
    columns : ndarray
        The features that are used.
    coefficients : ndarray
        Targets x all classes but the last x prepared columns.
    intercepts : ndarray
        Targets x classes; -inf for a class without rows.
    """

    columns: Ints
    preparation: Preparation
    coefficients: Floats
    intercepts: Floats

    @property
    def n_targets(self) -> int:
        return len(self.intercepts)

    def _check_state(self) -> None:
        n_targets, n_classes = self.intercepts.shape
        width = len(self.preparation.offset)
        require_shape(self.preparation.scale, width)
        require_shape(self.coefficients, n_targets, n_classes - 1, width)

    def distributions(self, features: Features) -> Floats:
        scores = np.tile(self.intercepts, (len(features), 1, 1))
        if self.coefficients.size:
            matrix = self.preparation.transform(_selected(features, self.columns))
            require(matrix.shape[1] == self.coefficients.shape[2], "columns")
            normals = as_rows(self.coefficients.reshape(-1, matrix.shape[1]))
            scores[..., :-1] += products(as_rows(matrix), normals).reshape(scores[..., :-1].shape)
        return special.softmax(scores, axis=2)


def fit_models(
    features: Features, targets: Ints, n_classes: int, weights: Floats, ridge: float
) -> LogisticModels:
    """A model for each row of `targets`, in which no class is missing."""
    columns = _useful_columns(features, weights)
    if not (has_weight := weights > 0).all():
        features = features.take(has_weight)
        targets, weights = targets[:, has_weight], weights[has_weight]
    preparation, matrix = _standardised(_selected(features, columns), weights)
    varies = np.isfinite(preparation.scale)
    design = Design(matrix if varies.all() else matrix[:, varies])
    coefficients = np.zeros((len(targets), n_classes - 1, len(varies)))
    intercepts = np.empty((len(targets), n_classes))
    with one_native_thread():
        for index, classes in enumerate(targets):
            fitted = fit_log_odds(design, classes, n_classes, weights, ridge)
            intercepts[index], coefficients[index][:, varies] = fitted[:, 0], fitted[:-1, 1:]
    return LogisticModels(columns, preparation, coefficients, intercepts)


def _selected(features: Features, columns: Ints) -> Features:
    return features if len(columns) == len(features.n_values) else features.select(columns)


def _useful_columns(features: Features, weights: Floats) -> Ints:
    """Those that vary, but for nominal ones that give nearly every row a value of its own."""
    matrix, most = features.matrix, _MOST_DISTINCT * len(features)
    lows, highs = column_ranges(matrix if weights.all() else matrix[weights > 0])
    is_useful = lows < highs
    suspects = np.flatnonzero(is_useful & (features.n_values > 0))
    for column in suspects[(matrix[:, suspects] != 0).sum(axis=0) + 1 > most]:
        cells = features.column(column)
        is_useful[column] = len(np.unique(cells[~np.isnan(cells)])) <= most
    return np.flatnonzero(is_useful)


def _standardised(features: Features, weights: Floats) -> tuple[Preparation, Matrix]:
    """Columns with a deviation of 1, or an infinite scale if they are constant.

    The intercept is free, so centring changes no prediction. It is left out where it would fill
    in a sparse column.
    """
    if not len(features.n_values):
        return Preparation(*np.empty((3, 0))), np.empty((len(features), 0))
    preparation, matrix = prepare(features, weights, "none")
    lows, highs = column_ranges(matrix)
    spans, total = np.where(highs > lows, highs - lows, np.inf), weights.sum()
    offset = weights @ matrix / total
    if sparse.issparse(matrix):
        offset[2 * (weights @ (matrix != 0)) < total] = 0
    # Within a span of 1, no square overflows.
    shifted = replace(preparation, offset=offset, scale=spans).scaled(matrix)
    squares = weights @ (shifted * shifted) - (weights @ shifted) ** 2 / total
    variances = squares / (total - 1 if total > 1 else total)
    scale = spans * np.sqrt(np.where(variances > 0, variances, np.inf))
    preparation = replace(preparation, offset=offset, scale=scale)
    return preparation, preparation.scaled(matrix)

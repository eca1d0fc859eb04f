"""How much a feature says about a class, as Weka's attribute evaluators work it out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from .._util import Floats, Ints, as_dense
from ..data import Features
from ..singlelabel import CutRule, PlainEncoding, mdl_cuts, one_hot_widths

# What rounding leaves of a class's weight does not make it present.
_RULE = CutRule(among_values=True, least_share=1e-12)


def _information(counts: Floats) -> Floats:
    """The entropy in bits along the last axis, times the total count."""
    total = counts.sum(axis=-1)
    return (xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)) / np.log(2)


def _information_gain(tables: Floats) -> Floats:
    gained = _information(tables.sum(axis=1)) - _information(tables).sum(axis=1)
    return _quotient(np.maximum(gained, 0), tables.sum(axis=(1, 2)))


def _gain_ratio(tables: Floats) -> Floats:
    split = _quotient(_information(tables.sum(axis=2)), tables.sum(axis=(1, 2)))
    return _quotient(_information_gain(tables), split)


def _chi_squared(tables: Floats) -> Floats:
    margins = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True)
    expected = _quotient(margins, tables.sum(axis=(1, 2), keepdims=True))
    return _quotient((tables - expected) ** 2, expected).sum(axis=(1, 2))


def _quotient(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(
        numerator, denominator, out=np.zeros(numerator.shape), where=denominator > 1e-12
    )


MERITS: dict[str, Callable[[Floats], Floats]] = {
    "information-gain": _information_gain,
    "gain-ratio": _gain_ratio,
    "chi-squared": _chi_squared,
}
"""Each takes tables of features x values x classes."""


def merits(merit: Any, features: Features, classes: Ints, weights: Floats) -> Floats:
    """Each feature's merit for one target. Rows whose class is -1 are left out."""
    known = classes >= 0
    if not known.all():
        features, classes, weights = features.take(known), classes[known], weights[known]
    if len(np.unique(classes)) < 2:
        return np.zeros(len(features.attributes))
    if callable(merit):
        return _scikit_merits(merit, features, classes)
    by_class = sparse.csr_array((weights, (np.arange(len(classes)), classes)))
    result = np.empty(len(features.attributes))
    is_binary = (features.n_values == 2) & (not features.has_missing)
    if is_binary.any():
        ones = as_dense((by_class.T @ features.matrix).T[is_binary])
        zeros = np.maximum(by_class.sum(axis=0) - ones, 0)
        result[is_binary] = MERITS[merit](np.stack([zeros, ones], axis=1))
    for index in np.flatnonzero(~is_binary).tolist():
        cells = features.column(index)
        if features.n_values[index] == 0:
            cells = _intervals(cells, classes, weights)
        result[index] = MERITS[merit](_table(cells, by_class)[None])[0]
    return result


def _scikit_merits(function: Callable[..., Any], features: Features, classes: Ints) -> Floats:
    """A nominal feature's merit is the best of its indicators'."""
    scores = function(PlainEncoding.imputing(features).transform(features), classes)
    scores = np.nan_to_num(scores[0] if isinstance(scores, tuple) else scores, posinf=1e300)
    widths = one_hot_widths(features.attributes)
    return np.maximum.reduceat(scores, np.cumsum(widths) - widths)


def _intervals(cells: Floats, classes: Ints, weights: Floats) -> Floats:
    """Each cell's interval, as Fayyad and Irani's rule cuts the column."""
    rows = cells.argsort(kind="stable")[: np.count_nonzero(~np.isnan(cells))]
    _, cuts = mdl_cuts(cells[rows], classes[None, rows], weights[rows], classes.max() + 1, _RULE)
    return np.where(np.isnan(cells), np.nan, np.searchsorted(cuts, cells))


def _table(cells: Floats, by_class: Any) -> Floats:
    """Values x classes. Missing cells are shared out as the known ones are."""
    known = ~np.isnan(cells)
    values, positions = np.unique(cells[known], return_inverse=True)
    if len(values) < 2:
        return np.zeros((1, by_class.shape[1]))
    shape = (len(values), len(cells))
    by_value = sparse.csr_array((np.ones(len(positions)), (positions, known.nonzero()[0])), shape)
    table = (by_value @ by_class).toarray()
    shares = _quotient(table.sum(axis=1, keepdims=True), np.full((1, 1), table.sum()))
    return table + shares * (by_class.T @ ~known)

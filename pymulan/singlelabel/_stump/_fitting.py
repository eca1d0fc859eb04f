"""The stump of one target, on the rows where that is known."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, check_interrupt
from ...data import Features
from .._rounding import sum_in_order, weighted_mean
from ._losses import MISSING, SQUARES, TOTAL, WEIGHT, Loss, losses_of
from ._models import NO_SPLIT, Split, class_shares
from ._search import SplitSearch, nearly_least
from ._weka_order import RowOrders, nominal_branches, numeric_branches

# Losses and weights closer than this share of their scale may differ by rounding alone.
_ROUNDING = 1e-11
# Beyond this ratio of mean to deviation, Σwy² − (Σwy)²/Σw loses six digits.
_GREATEST_SAFE_OFFSET = 1e3


class _Choice(NamedTuple):
    """A split, its sums by branch, and the order in which its column met the rows."""

    split: Split
    sums: Floats
    order: Ints


def fit_class_stump(
    features: Features, target: Ints, n_classes: int, weights: Floats, corrected: bool
) -> tuple[Split, Floats]:
    """The split of least entropy, and each branch's distribution."""
    terms = np.zeros((len(target), n_classes))
    terms[np.arange(len(target)), target] = weights
    totals = terms.sum(axis=0)
    if np.count_nonzero(totals) < 2:
        return NO_SPLIT, class_shares(np.tile(totals if totals.any() else totals + 1, (3, 1)))
    best = _best_split(features, Loss.ENTROPY, terms, _ROUNDING, corrected)
    if best is None and corrected:
        return NO_SPLIT, class_shares(np.tile(totals, (3, 1)))
    split, sums, _ = best or _cut_at_zero(features, terms)
    if corrected:
        sums[sums < _ROUNDING * totals] = 0
    sums[sums.sum(axis=1) == 0] = sums[MISSING]
    return split, class_shares(sums)


def fit_value_stump(
    features: Features, target: Floats, weights: Floats, corrected: bool
) -> tuple[Split, Floats]:
    """The split of least squared error, and each branch's mean."""
    mean = weighted_mean(target, weights)
    deviation = np.sqrt(weighted_mean((target - mean) ** 2, weights))
    offset = mean if corrected and abs(mean) > _GREATEST_SAFE_OFFSET * deviation else 0.0
    shifted = target - offset
    terms = np.column_stack([weights, shifted * weights, shifted * shifted * weights])
    tolerance = _ROUNDING * terms[:, SQUARES].sum()
    best = _best_split(features, Loss.SQUARED_ERROR, terms, tolerance, corrected)
    if best is None:
        return NO_SPLIT, np.full(3, mean if corrected or features.n_values.any() else 0.0)
    split, sums, order = best
    leaves = np.full(3, weighted_mean(target[order], weights[order]))
    has_rows = sums[:, WEIGHT] > (_ROUNDING * weights.sum() if corrected else 0)
    leaves[has_rows] = offset + sums[has_rows, TOTAL] / sums[has_rows, WEIGHT]
    return split, leaves


def _best_split(
    features: Features, loss: Loss, terms: Floats, tolerance: float, corrected: bool
) -> _Choice | None:
    """Weka's choice, if any column varies. Only those that may win are summed in its order."""
    search = SplitSearch.of(features)
    columns = np.unique(search.columns_at(nearly_least(search.losses(loss, terms), tolerance)))
    best, least = None, np.inf
    for column, order in _with_orders(features, columns, terms):
        cells, n_values = features.column(column), features.n_values[column]
        if n_values:
            branches = nominal_branches(cells, n_values, terms, order)
        else:
            values, branches = numeric_branches(cells, terms, order)
        losses = losses_of(loss, branches)
        place = int(losses.argmin())
        if losses[place] >= least:
            continue
        if n_values:
            split = Split(column, float(place))
        elif corrected:
            split = Split.between(column, values[place], values[place + 1])
        else:
            split = Split(column, float(values[place] + values[place + 1]) / 2)
        best, least = _Choice(split, branches[place], order), losses[place]
    return best


def _with_orders(features: Features, columns: Ints, terms: Floats) -> Iterator[tuple[int, Ints]]:
    """Each column, with the order in which Weka meets the rows. Whole numbers add up in any."""
    is_whole = not (terms % 1).any() and np.abs(terms).sum() < 2**53
    for column in columns.tolist():
        check_interrupt()
        if is_whole:
            yield column, np.arange(len(features), dtype=np.int32)
        else:
            yield column, RowOrders.of(features).on_reaching(features, column)


def _cut_at_zero(features: Features, terms: Floats) -> _Choice:
    """What Weka leaves when no column varies: values up to 0 are predicted as missing ones are."""
    is_missing = np.isnan(features.column(0))
    known, missing = sum_in_order(terms[~is_missing]), sum_in_order(terms[is_missing])
    sums = np.array([np.zeros_like(known), known, missing])
    return _Choice(Split(0, 0.0), sums, np.arange(len(features)))

"""Formulas on counts of true and false positives and negatives, with Mulan's rule for 0 / 0.

A value for `undefined` takes the place of that rule.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .._util import Array, Floats, Matrix
from ..data import MISSING_LABEL
from ._inputs import ratio

Formula: TypeAlias = Callable[..., Floats]


def count_outcomes(truth: Matrix, decisions: Matrix, axis: int | None) -> Array:
    """tp, fp, fn and tn along an axis, stacked. Either table may be sparse; -1 is not counted."""
    present, missing = truth == 1, truth == MISSING_LABEL
    n_cells = math.prod(truth.shape) if axis is None else truth.shape[axis]
    tp = (present * decisions).sum(axis)
    fp = decisions.sum(axis) - tp - (missing * decisions).sum(axis)
    fn = present.sum(axis) - tp
    return np.array([tp, fp, fn, n_cells - missing.sum(axis) - tp - fp - fn])


def error_rate(tp: Any, fp: Any, fn: Any, tn: Any) -> Floats:
    return ratio(fp + fn, tp + fp + fn + tn, 0)


def exact_match(tp: Any, fp: Any, fn: Any, tn: Any) -> Floats:
    return 1.0 * (fp + fn == 0)


def jaccard(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return ratio(tp, tp + fp + fn, 1 if undefined is None else undefined)


def precision(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return ratio(tp, tp + fp, fn == 0 if undefined is None else undefined)


def recall(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return ratio(tp, tp + fn, fp == 0 if undefined is None else undefined)


def specificity(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return ratio(tn, tn + fp, fn == 0 if undefined is None else undefined)


def f_measure(
    tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None, beta: float = 1.0
) -> Floats:
    hits = (1 + beta**2) * tp
    return ratio(hits, hits + beta**2 * fn + fp, 1 if undefined is None else undefined)


def g_mean(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return np.sqrt(recall(tp, fp, fn, tn, undefined) * specificity(tp, fp, fn, tn, undefined))


def balanced_accuracy(tp: Any, fp: Any, fn: Any, tn: Any, undefined: float | None = None) -> Floats:
    return (recall(tp, fp, fn, tn, undefined) + specificity(tp, fp, fn, tn, undefined)) / 2

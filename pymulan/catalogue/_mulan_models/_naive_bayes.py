"""Weka's NaiveBayes: its estimator for each column and class, as tables."""

from typing import Any

import numpy as np

from ..._util import Floats, Ints, require, require_shape
from ...singlelabel import ClassModels, DensityTables, IntervalTables, NaiveBayes, Tables
from ._records import Record
from ._tables import Header

_COUNTS = "weka.estimators.DiscreteEstimator"
_NORMAL = "weka.estimators.NormalEstimator"
_KERNELS = "weka.estimators.KernelEstimator"
_DISCRETIZE = "weka.filters.supervised.attribute.Discretize"


def naive_bayes_estimator(saved: Record) -> NaiveBayes:
    return NaiveBayes(
        kernel_density=saved.flag("m_UseKernelEstimator"),
        discretize=saved.flag("m_UseDiscretization"),
    )


def naive_bayes_model(saved: Record, header: Header) -> ClassModels:
    estimator, n_values = naive_bayes_estimator(saved), header.features.n_values
    n_classes, columns = len(header.classes), saved.items("m_Distributions")
    require([len(by_class) for by_class in columns] == [n_classes] * len(n_values), "shapes")
    priors = _shares(saved.record("m_ClassDistribution", _COUNTS), n_classes)[None]
    nominal = [columns[place] for place in np.flatnonzero(n_values)]
    probabilities = _stacked_shares(nominal, n_values[n_values > 0], n_classes)[None]

    places = np.flatnonzero(n_values == 0)
    numeric = [columns[place] for place in places]
    if numeric and estimator.kernel_density:
        return DensityTables(priors, probabilities, *_densities(numeric, n_classes))
    if numeric and estimator.discretize:
        all_cuts = saved.record("m_Disc", _DISCRETIZE).ragged("m_CutPoints")
        del all_cuts[header.class_place]
        cuts = [all_cuts[place] for place in places]
        return IntervalTables(priors, probabilities, *_intervals(numeric, cuts, n_classes))
    return Tables(priors, probabilities, *_normals(numeric, n_classes))


def _shares(counted: Record, n_values: int) -> Floats:
    shares = counted.floats("m_Counts") / counted.number("m_SumOfCounts")
    require_shape(shares, n_values)
    require((shares > 0) & (shares <= 1), "counts")
    return shares


def _stacked_shares(columns: list[Any], sizes: Ints, n_classes: int) -> Floats:
    """The values of all the columns x classes."""
    tables = [
        np.column_stack([_shares(Record(item, _COUNTS), size) for item in by_class])
        for by_class, size in zip(columns, sizes, strict=True)
    ]
    return np.vstack([np.empty((0, n_classes)), *tables])


def _normals(columns: list[Any], n_classes: int) -> tuple[Floats, Floats, Floats]:
    normals = [Record(item, _NORMAL) for by_class in columns for item in by_class]
    precisions, means, deviations = (
        np.reshape([normal.number(field) for normal in normals], (1, -1, n_classes))
        for field in ("m_Precision", "m_Mean", "m_StandardDev")
    )
    require(np.isfinite([precisions, means, deviations]), "normal distributions")
    require((precisions > 0) & (deviations > 0), "normal distributions")
    return precisions[..., 0].copy(), means, deviations


def _densities(columns: list[Any], n_classes: int) -> tuple[Floats, Ints, Floats, Floats]:
    precisions, steps, weights = [], [], []
    for kernels in (Record(item, _KERNELS) for by_class in columns for item in by_class):
        used = slice(kernels.integer("m_NumValues"))
        precisions.append(kernels.number("m_Precision"))
        steps.append(np.rint(kernels.floats("m_Values")[used] / precisions[-1]))
        weights.append(kernels.floats("m_Weights")[used])
        require(precisions[-1] > 0 and np.isfinite([steps[-1], weights[-1]]), "densities")
        require(np.diff(steps[-1]) >= 0, "densities")
        require(weights[-1] > 0, "densities")
    starts = np.cumsum([0, *map(len, steps)])
    return np.array([precisions[::n_classes]]), starts, np.hstack(steps), np.hstack(weights)


def _intervals(
    columns: list[Any], cuts: list[Floats], n_classes: int
) -> tuple[Ints, Floats, Floats]:
    n_cuts = np.array(list(map(len, cuts)))
    return np.cumsum([0, *n_cuts]), np.hstack(cuts), _stacked_shares(columns, n_cuts + 1, n_classes)

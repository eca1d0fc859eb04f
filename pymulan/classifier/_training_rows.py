"""Training rows for learners that cannot take missing labels or row weights as they come."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from .._util import Floats, Ints
from ..data import MultiLabelInstances
from ._learner import Learner, with_unknown_labels_absent
from ._output import MultiLabelOutput

FitOneLabel: TypeAlias = Callable[[MultiLabelInstances], Learner]
"""Fits a learner on data that has one label, and no missing cell in it."""


def weighed(data: MultiLabelInstances, corrected: bool) -> MultiLabelInstances:
    """The rows that have weight or, as Mulan sees them, every row with a weight of 1."""
    if corrected:
        return data.without_weightless_rows()
    return replace(data, weights=np.ones(len(data)))


def labelled_rows(data: MultiLabelInstances) -> MultiLabelInstances:
    """The rows that have a known label. A label that no row knows is taken to be absent."""
    is_labelled = data.targets.n_known(1) > 0
    data = with_unknown_labels_absent(data)
    return data if is_labelled.all() else data.take(is_labelled)


def with_gaps_filled(data: MultiLabelInstances, fit: FitOneLabel) -> MultiLabelInstances:
    """`labelled_rows`, with each missing cell decided by a model of that label's known cells."""
    data = labelled_rows(data)
    Y = data.Y.copy()
    for rows, label, output in _estimates(data, fit):
        Y[rows, label] = np.asarray(output.bipartition)[:, 0]
    return data.with_labels(Y)


def expected_labels(data: MultiLabelInstances, fit: FitOneLabel) -> Floats:
    """The labels of `labelled_rows`, with a confidence in place of each missing cell."""
    expected = data.Y.astype(np.float64)
    for rows, label, output in _estimates(data, fit):
        expected[rows, label] = np.asarray(output.confidences)[:, 0]
    return expected


def _estimates(
    data: MultiLabelInstances, fit: FitOneLabel
) -> Iterator[tuple[Ints, int, MultiLabelOutput]]:
    known = data.known
    for label in np.flatnonzero(~known.all(axis=0)).tolist():
        rows = np.flatnonzero(~known[:, label])
        part = data.select_labels([label]).take(known[:, label] & (data.weights > 0))
        if part.Y.min() == part.Y.max():
            constant = np.full((len(rows), 1), float(part.Y[0, 0]))
            yield rows, label, MultiLabelOutput(constant == 1, constant)
        else:
            yield rows, label, fit(part).make_prediction(data.features.take(rows))

"""Joining rows: the two parts of a data set, or instances into bags."""

from dataclasses import replace

import numpy as np

from .._util import Array, Ints, stacked
from ._attribute import Attribute
from ._errors import DataError
from ._features import Features
from ._instances import MultiLabelInstances
from ._schema import Schema


def concatenate(first: MultiLabelInstances, second: MultiLabelInstances) -> MultiLabelInstances:
    """One part's rows followed by the other's. Nominal values are matched by their text."""
    if first.column_names != second.column_names or first.feature_names != second.feature_names:
        raise DataError("the training and test files have different columns")
    if first.task != second.task:
        raise DataError("one part has labels and the other numeric targets; pass task=")
    attributes = Schema.of(map(_merged, first.features.attributes, second.features.attributes))
    later = second.features
    if later.attributes != attributes:
        from ._conform import Conformer

        later = Conformer(attributes).conform(later)
    offsets = first.features.offsets
    if offsets is not None:
        offsets = np.concatenate([offsets[:-1], offsets[-1] + np.asarray(later.offsets)])
    extras = zip(first.extras.items(), second.extras.items(), strict=True)
    return replace(
        first,
        features=Features(stacked([first.features.matrix, later.matrix]), attributes, offsets),
        targets=replace(first.targets, cells=stacked([first.targets.cells, second.targets.cells])),
        weights=np.concatenate([first.weights, second.weights]),
        extras={_merged(a, b): np.concatenate([above, below]) for (a, above), (b, below) in extras},
    )


def _merged(first: Attribute, second: Attribute) -> Attribute:
    """The first part's values keep their codes, and any new ones follow."""
    if first.kind != second.kind:
        raise DataError(
            f"{first.name!r} is {first.kind} in one part but {second.kind} in the other"
        )
    return replace(first, values=tuple(dict.fromkeys(first.values + second.values)))


def gather_bags(instances: Features, Y: Array, bag_of_row: Ints) -> tuple[Features, Array]:
    """Rows gathered into bags, and the bags' labels: each has those of any of its rows."""
    order = np.argsort(bag_of_row, kind="stable")
    offsets = np.cumsum([0, *np.bincount(bag_of_row)])
    bags = Features(instances.matrix[order], instances.attributes, offsets)
    return bags, np.fmax.reduceat(Y[order], offsets[:-1])

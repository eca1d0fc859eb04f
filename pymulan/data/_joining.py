"""Two parts of one data set, joined."""

from dataclasses import replace

import numpy as np

from ._attribute import Attribute
from ._errors import DataError
from ._features import Features, stacked
from ._instances import MultiLabelInstances


def concatenate(first: MultiLabelInstances, second: MultiLabelInstances) -> MultiLabelInstances:
    """One part's rows followed by the other's. Nominal values are matched by their text."""
    if first.column_names != second.column_names or first.feature_names != second.feature_names:
        raise DataError("the training and test files have different columns")
    if first.task != second.task:
        raise DataError("one part has labels and the other numeric targets; pass task=")
    attributes = tuple(map(_merged, first.features.attributes, second.features.attributes))
    later = second.features
    if later.attributes != attributes:
        from ._conform import conform

        later = conform(later, attributes)
    offsets = first.features.offsets
    if offsets is not None:
        offsets = np.concatenate([offsets[:-1], offsets[-1] + np.asarray(later.offsets)])
    extras = zip(first.extras.items(), second.extras.items(), strict=True)
    return replace(
        first,
        features=Features(stacked([first.features.matrix, later.matrix]), attributes, offsets),
        Y=np.concatenate([first.Y, second.Y]),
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

"""An ARFF file's identifiers as Mulan has them: among the features."""

from dataclasses import replace

import numpy as np

from ._attribute import Attribute
from ._instances import MultiLabelInstances


def arff_identifiers(data: MultiLabelInstances) -> list[Attribute]:
    """The columns that the file declares numeric, and that only name its rows."""
    return [] if data.is_bags else [extra for extra in data.extras if extra.kind == "numeric"]


def with_identifiers_as_features(data: MultiLabelInstances) -> MultiLabelInstances:
    if not (identifiers := arff_identifiers(data)):
        return data
    columns = np.column_stack([data.extras[identifier] for identifier in identifiers])
    features = data.features.extended(columns.astype(np.float64), identifiers)
    place = {name: position for position, name in enumerate(data.column_names)}
    return replace(
        data,
        features=features.select(np.argsort([place[name] for name in features.names])),
        extras={extra: cells for extra, cells in data.extras.items() if extra not in identifiers},
    )

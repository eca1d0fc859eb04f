"""A data set as pandas frames that keep its schema."""

from typing import Any

import numpy as np
import pandas as pd

from ._conform import decoded_column
from ._features import Features
from ._instances import MultiLabelInstances

_SPARSE = pd.SparseDtype(np.float64, fill_value=0.0)


def features_frame(features: Features) -> Any:
    """A frame with categoricals for nominal columns; for bags, an object array of such frames."""
    columns = {}
    for index, attribute in enumerate(features.attributes):
        column = decoded_column(features, index)
        stays_sparse = features.is_sparse and not attribute.values
        columns[attribute.name] = column.astype(_SPARSE) if stays_sparse else column
    frame = pd.DataFrame(columns)
    if features.offsets is None:
        return frame
    bags = np.empty(len(features), dtype=object)
    for index in range(len(features)):
        bags[index] = frame.iloc[features.offsets[index] : features.offsets[index + 1]]
    return bags


def labels_frame(data: MultiLabelInstances) -> pd.DataFrame:
    """A column for each label, with NaN where it is missing.

    What a frame has no place for (task, hierarchy, column order, `{1,0}` declarations) travels in
    its `attrs`, which survive row selection and so reach each fold's `fit`.
    """
    cells = data.Y if data.known.all() else np.where(data.known, data.Y, np.nan)
    frame = pd.DataFrame(cells, columns=data.label_names, copy=True)
    frame.attrs["pymulan"] = {
        "task": data.task,
        "hierarchy": data.hierarchy,
        "column_order": list(data.column_order),
        "label_values": {label.name: list(label.values) for label in data.labels},
    }
    return frame

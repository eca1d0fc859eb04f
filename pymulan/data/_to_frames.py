"""A data set as pandas frames that keep its schema."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._features import Features, cut_into_bags
from ._frame_notes import add_notes, note_labels
from ._schema import Schema
from ._targets import Targets

_SPARSE = pd.SparseDtype(np.float64, fill_value=0.0)


def features_frame(features: Features) -> Any:
    """A frame with categoricals for nominal columns; for bags, an object array of such frames.

    What the dtypes do not say of a column's kind travels in its `attrs`.
    """
    columns = {}
    for index, attribute in enumerate(features.attributes):
        column = decoded_column(features, index)
        stays_sparse = features.is_sparse and not attribute.values
        columns[attribute.name] = column.astype(_SPARSE) if stays_sparse else column
    frame = pd.DataFrame(columns)
    if any((notes := _notes(features.attributes)).values()):
        add_notes(frame, **notes)
    return frame if features.offsets is None else cut_into_bags(frame, features.offsets)


def _notes(schema: Schema) -> dict[str, Any]:
    dates = schema.select(np.flatnonzero(schema.each(lambda a: a.kind == "date")))
    is_declared_text = schema.each(lambda a: a.kind == "string" and not a.is_guessed)
    is_guessed_nominal = schema.each(lambda a: a.is_nominal and a.is_guessed)
    return {
        "text": schema.names[is_declared_text].tolist(),
        "guessed": schema.names[is_guessed_nominal].tolist(),
        "dates": {a.name: {"date_format": a.date_format, "time_zone": a.time_zone} for a in dates},
    }


def decoded_column(features: Features, index: int) -> pd.Series:
    """One column as pandas holds it: a categorical if it is nominal. A missing text is empty."""
    cells, attribute = features.column(index), features.attributes[index]
    if attribute.kind == "string":
        return pd.Series(np.array(attribute.values, dtype=object)[np.nan_to_num(cells).astype(int)])
    if not attribute.is_nominal:
        return pd.Series(cells)
    codes = np.nan_to_num(cells, nan=-1).astype(np.int64)
    values = pd.to_numeric(list(attribute.values)) if attribute.from_numbers else attribute.values
    return pd.Series(pd.Categorical.from_codes(codes, categories=list(values)))


def labels_frame(targets: Targets, column_order: Sequence[str]) -> pd.DataFrame:
    """A column for each label, with NaN where it is missing, and notes on all else."""
    cells = targets.dense if targets.known.all() else np.where(targets.known, targets.dense, np.nan)
    frame = pd.DataFrame(cells, columns=targets.names, copy=True)
    note_labels(frame, targets, column_order)
    return frame

"""The values by which rows are grouped or ordered: given outright, or in a named column."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._util import unknown
from ._attribute import Attribute
from ._date_patterns import read_dates
from ._errors import DataError
from ._frame_columns import value_text
from ._frames import as_pandas
from ._instances import MultiLabelInstances
from ._ordered_folds import time_ranks
from ._to_frames import decoded_column


def row_values(data: MultiLabelInstances, given: Any, option: str) -> pd.Series:
    """A value for every row, from the column of that name if `given` is a string."""
    if not isinstance(given, str):
        return one_for_each_row(given, len(data), option)
    values = _column(data, given)
    if (names := data.row_names) is not None:
        values = values.set_axis(names)
    return one_for_each_row(values, len(data), f"column {given!r}")


def one_for_each_row(given: Any, n_rows: int, source: str) -> pd.Series:
    """The values as a series without gaps. Its name is `source`, for use in messages."""
    if np.shape(given) != (n_rows,):
        raise DataError(f"{n_rows} rows need {n_rows} values in {source}, not {np.shape(given)}")
    values = pd.Series(as_pandas(given), name=source)
    if (lacking := np.flatnonzero(values.isna())).size:
        row, key = lacking[0], values.index.name
        named = f" ({key} {values.index[row]})" if key and pd.notna(values.index[row]) else ""
        more = f", nor have {len(lacking) - 1} more" if len(lacking) > 1 else ""
        raise DataError(
            f"row {row}{named} has no value in {source}{more}; every row needs one to find its fold"
        )
    return values


def set_aside(
    data: MultiLabelInstances, groups: Any = None, order: Any = None
) -> MultiLabelInstances:
    """The data with its `fold_keys`, and with a column that they came from as no feature."""
    if groups is not None and order is not None:
        raise ValueError("the rows can be divided by groups or by an order, but not by both")
    if groups is not None:
        codes, _ = pd.factorize(row_values(data, groups, "groups"))
        data = replace(data, fold_keys={"groups": codes})
    elif order is not None:
        data = replace(data, fold_keys={"order": time_ranks(row_values(data, order, "order"))})
    column = order if groups is None else groups
    if not (isinstance(column, str) and column in data.feature_names):
        return data
    texts = row_values(data, column, column).map(value_text).to_numpy(object)
    kept = [j for j, name in enumerate(data.feature_names) if name != column]
    # The rows keep the names that they had, even if a new extra could tell them apart.
    index = data.row_names
    return replace(
        data,
        features=data.features.select(kept),
        extras={**data.extras, Attribute(column, "string"): texts},
        index=pd.RangeIndex(len(data)) if index is None else index,
    )


def _column(data: MultiLabelInstances, name: str) -> pd.Series:
    if name in data.feature_names:
        return _feature(data, data.feature_names.index(name))
    for extra, texts in data.extras.items():
        if extra.name == name and extra.kind == "date":
            dates = read_dates([text or "" for text in texts], extra.date_format)
            if not np.isnan(dates).any():
                return pd.Series(pd.to_datetime(dates, unit="ms"))
        if extra.name == name:
            return pd.Series(texts)
    levels = [] if data.index is None else [level for level in data.index.names if level]
    if name in levels:
        return pd.Series(pd.Index(data.index).get_level_values(name))
    if name in data.label_names:
        raise DataError(f"{name!r} is a label, so it cannot group or order the rows")
    known = [*map(str, levels), *(extra.name for extra in data.extras), *data.feature_names]
    raise DataError(unknown("column", name, dict.fromkeys(known)))


def _feature(data: MultiLabelInstances, position: int) -> pd.Series:
    """For bags, the value that all of a bag's instances share."""
    features = data.features
    attribute, cells = features.attributes[position], features.column(position)
    if attribute.kind == "date":
        values = pd.Series(pd.to_datetime(cells, unit="ms"))
    else:
        values = decoded_column(features, position).mask(np.isnan(cells))
    if features.offsets is None:
        return values
    by_bag = values.groupby(np.repeat(np.arange(len(data)), np.diff(features.offsets)))
    if (mixed := by_bag.nunique() > 1).any():
        raise DataError(
            f"column {attribute.name!r} differs within bag {mixed.idxmax()}, so it cannot group or "
            "order the bags; give a value for each bag instead"
        )
    return by_bag.first().reindex(range(len(data)))

"""Bringing new rows into the schema that a model was fitted on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._util import Floats, Matrix, nearest
from ._attribute import Attribute
from ._date_spellings import dates_as_trained
from ._errors import DataError
from ._features import Features
from ._from_arrays import (
    as_table,
    compact,
    is_numeric,
    join_columns,
    numeric_cells,
    numeric_matrix,
    text_column,
    value_text,
)
from ._instances import MultiLabelInstances


def conform(
    X: Any, attributes: tuple[Attribute, ...], owner: str = "the model", new_values: bool = False
) -> Features:
    """The features in X, with these attributes.

    Data sets and frames are matched by column name and nominal value, and other columns are
    ignored. A plain array is taken by position. Whatever does not match is a DataError. Free text
    may be new, and so with `new_values` may nominal values; the attributes then list them.
    """
    if isinstance(X, MultiLabelInstances):
        X = X.features
    if isinstance(X, Features):
        if X.attributes == attributes:
            return X
        if X.names == _unnamed(len(X.attributes)) != tuple(a.name for a in attributes):
            return conform(X.bags() if X.is_bags else X.matrix, attributes, owner)
        return _by_name(X.names, lambda j: decoded_column(X, j), attributes, X.offsets, new_values)
    table, offsets = as_table(X)
    if isinstance(table, pd.DataFrame):
        names = [str(name) for name in table.columns]
        if _is_positional(names, attributes):
            _check_width(len(names), attributes, owner)
            names = [attribute.name for attribute in attributes]
        return _by_name(names, lambda j: table.iloc[:, j], attributes, offsets, new_values)
    matrix = numeric_matrix(table)
    _check_width(matrix.shape[1], attributes, owner)
    refuse_bare_codes(attributes)
    features = Features(matrix, attributes, offsets)
    if not features.n_values.any():
        return features
    columns = (compact(_array_cells(features.column(j), a)) for j, a in enumerate(attributes))
    return Features(join_columns(columns), attributes, offsets)


def refuse_bare_codes(attributes: Sequence[Attribute]) -> None:
    """Raise if numbers alone cannot say what one of the columns holds."""
    for attribute in attributes:
        if attribute.needs_values or attribute.kind == "string":
            raise DataError(
                f"column {attribute.name!r} held text in training, and bare codes may stand for "
                "other values in another table; give a frame or a data set instead"
            )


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


def _unnamed(count: int) -> tuple[str, ...]:
    return tuple(f"x{j}" for j in range(count))


def _is_positional(names: Sequence[str], attributes: Sequence[Attribute]) -> bool:
    """Whether one side has no real column names, so that only position can match them."""
    wanted = tuple(attribute.name for attribute in attributes)
    if set(wanted) <= set(names):
        return False
    numbered = list(names) == [str(j) for j in range(len(names))]
    return numbered or (wanted == _unnamed(len(wanted)) and not set(wanted) & set(names))


def _check_width(width: int, attributes: Sequence[Attribute], owner: str) -> None:
    if width != len(attributes):
        raise DataError(
            f"X has {width} features, but {owner} is expecting {len(attributes)} features as input"
        )


def _by_name(
    names: Sequence[str],
    column_at: Callable[[int], pd.Series],
    attributes: tuple[Attribute, ...],
    offsets: Any,
    new_values: bool,
) -> Features:
    place = {name: position for position, name in enumerate(names)}
    wanted = {attribute.name for attribute in attributes}
    for position, name in enumerate(names):
        if name in wanted and place[name] != position:
            raise DataError(f"two columns are named {name!r}; rename one")
    if absent := [attribute.name for attribute in attributes if attribute.name not in place]:
        message = f"the data lacks column {absent[0]!r}, which the model was fitted on"
        if len(absent) > 1:
            message += f", and {len(absent) - 1} more"
        if match := nearest(absent[0], place.keys() - wanted):
            message += f"; is it {match!r}?"
        raise DataError(message)
    made = [_column(column_at(place[a.name]), a, new_values) for a in attributes]
    return Features(join_columns(cells for _, cells in made), [a for a, _ in made], offsets)


def _column(column: pd.Series, attribute: Attribute, new_values: bool) -> tuple[Attribute, Matrix]:
    if attribute.kind == "string":
        return text_column(attribute.name, column)
    if attribute.is_nominal and new_values:
        known = set(attribute.values)
        new = (value_text(value) for value in column.dropna().unique() if str(value) not in known)
        attribute = replace(attribute, values=tuple(dict.fromkeys([*attribute.values, *new])))
    return attribute, compact(_cells(column, attribute))


def _cells(column: pd.Series, attribute: Attribute) -> Floats:
    if attribute.is_nominal:
        return _codes(column, attribute)
    if column.isna().all():
        return np.full(len(column), np.nan)
    if attribute.kind == "date" and column.dtype.kind != "f":
        return _dates(column, attribute)
    if not (is_numeric(column) or column.dtype == bool):
        raise DataError(
            f"column {attribute.name!r} was numeric in training, but here it is not "
            f"(it holds {column.dropna().iloc[0]!r})"
        )
    return numeric_cells(attribute.name, column)


def _dates(column: pd.Series, attribute: Attribute) -> Floats:
    positions, present = pd.factorize(column)
    texts = [str(value).strip() for value in present]
    try:
        dates = dates_as_trained(texts, attribute.date_format)
    except DataError as error:
        raise DataError(f"column {attribute.name!r} {error.cause}") from None
    if np.isnan(dates).any():
        text = texts[np.isnan(dates).argmax()]
        raise DataError(f"column {attribute.name!r} held dates in training, but here {text!r}")
    return np.append(dates, np.nan)[positions]


def _codes(column: pd.Series, attribute: Attribute) -> Floats:
    positions, present = pd.factorize(column)
    code_of = {value: code for code, value in enumerate(attribute.values)}
    codes = []
    for value in present:
        spellings = [text for text in (value_text(value), str(value)) if text in code_of]
        if not spellings:
            shown = ", ".join(attribute.values[:10]) + (", ..." * (len(attribute.values) > 10))
            raise DataError(
                f"column {attribute.name!r} holds {value_text(value)!r}, which is none of the "
                f"values it had in training ({shown}); declare it there, or make it missing here"
            )
        codes.append(code_of[spellings[0]])
    # A missing cell has position -1, which picks the NaN at the end.
    return np.array([*codes, np.nan])[positions]


def _array_cells(cells: Floats, attribute: Attribute) -> Floats:
    if attribute.from_numbers:
        return _codes(pd.Series(cells), attribute)
    if attribute.is_nominal:
        is_code = (cells >= 0) & (cells < len(attribute.values)) & (cells == np.floor(cells))
        if (stray := cells[~is_code & ~np.isnan(cells)]).size:
            raise DataError(
                f"column {attribute.name!r} holds {stray[0]:g}, but in a plain array it takes the "
                f"codes 0 to {len(attribute.values) - 1}; a data frame is matched by value"
            )
    return cells

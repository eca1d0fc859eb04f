"""A frame's columns as declarations and cells."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .._util import Array, Floats, first_cell
from ._attribute import Attribute
from ._column_kinds import coded_text, is_free_text
from ._date_spellings import pattern_of
from ._errors import DataError
from ._object_columns import (
    check_cells,
    check_no_measurements,
    column_dates,
    is_dated,
    is_numeric,
    time_zone_of,
)


def value_text(value: Any) -> str:
    """A nominal value as text. 1 and 1.0 are the same value.

    Half a surrogate pair, which no file, page or pandas string can hold, is spelled out.
    """
    if type(value) is str:
        return value if value.isascii() else value.encode(errors="backslashreplace").decode()
    if isinstance(value, Real) and not isinstance(value, bool | Integral):
        return str(int(float(value))) if float(value).is_integer() else repr(float(value))
    return str(value)


def numeric_cells(frame: pd.DataFrame) -> Floats:
    """Numeric columns as float64, with NaN for missing."""
    cells = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    if infinite := first_cell(cells, np.isinf):
        name = frame.columns[infinite[1]]
        raise DataError(f"column {name!r} holds infinity; use NaN for a missing value")
    return cells


def numeric_column(name: str, column: pd.Series) -> Floats:
    """As `numeric_cells`, for one column, whose numbers may be objects."""
    cells = pd.Series(with_nan(column.to_numpy())) if column.dtype == object else column
    return numeric_cells(cells.to_frame(name))[:, 0]


def noted_column(
    name: str, column: pd.Series, notes: Mapping[str, Any]
) -> tuple[Attribute, Floats]:
    """A column, with what `features_frame` or `as_text_table` noted beyond its dtype."""
    if name in notes.get("text", ()):
        return text_column(name, column)
    attribute, cells = frame_column(name, column, nominal=False)
    if attribute.kind == "numeric" and name in notes.get("dates", ()):
        return Attribute(name, "date", **notes["dates"][name]), cells
    if attribute.is_nominal and name in notes.get("guessed", ()):
        return replace(attribute, is_guessed=True), cells
    return attribute, cells


def frame_column(name: str, column: pd.Series, nominal: bool) -> tuple[Attribute, Floats]:
    if not nominal and is_numeric(column):
        return Attribute(name), numeric_column(name, column)
    if not nominal and is_dated(column):
        dates = column_dates(column)
        pattern, zone = pattern_of(dates, None), time_zone_of(column)
        return Attribute(name, "date", date_format=pattern, time_zone=zone), dates
    if not nominal and column.dtype == object and _are_sentences(column):
        return text_column(name, column, is_guessed=True)
    check_cells(name, column, nominal)
    is_declared = nominal or isinstance(column.dtype, pd.CategoricalDtype)
    is_flag = pd.api.types.infer_dtype(column, skipna=True) == "boolean"
    categorical = pd.Categorical(column, categories=[False, True] if is_flag else None)
    values = tuple(map(value_text, categorical.categories))
    if not values:
        raise DataError(f"nominal column {name!r} has no values")
    if len(set(values)) < len(values):
        raise DataError(f"column {name!r} holds the same value both as text and as a number")
    if not is_declared:
        if is_free_text(values, column.count()):
            return text_column(name, column, is_guessed=True)
        check_no_measurements(name, values, column.count())
    from_numbers = pd.api.types.is_any_real_numeric_dtype(categorical.categories)
    codes = np.where(categorical.codes < 0, np.nan, categorical.codes.astype(np.float64))
    attribute = Attribute(
        name,
        "nominal",
        values,
        from_numbers=from_numbers,
        is_inferred=not is_flag,
        is_guessed=not (is_declared or is_flag),
    )
    return attribute, codes


def _are_sentences(objects: pd.Series) -> bool:
    """Whether it is free text, even if a spreadsheet has made a number of some text like "42"."""
    return is_free_text({cell for cell in objects if isinstance(cell, str)}, objects.count())


def text_column(name: str, column: pd.Series, is_guessed: bool = False) -> tuple[Attribute, Floats]:
    """A frame's column as a feature of free text."""
    return coded_text(name, value_texts(column), is_guessed)


def value_texts(table: pd.Series | pd.DataFrame) -> Array:
    """Each cell as text, or None if it is missing."""
    cells = table.to_numpy(object)
    texts = np.frompyfunc(value_text, 1, 1)(cells)
    texts[pd.isna(cells)] = None
    return texts


def with_nan(objects: Array) -> Array:
    """NaN in place of `pd.NA` and the like, which numpy cannot make a float of."""
    return np.where(pd.isna(objects), np.nan, objects)

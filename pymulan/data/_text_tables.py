"""Texts that come without a frame around them."""

from collections.abc import Iterable
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from .._util import Array
from ._attribute import default_feature_names
from ._errors import DataError
from ._frame_notes import add_notes, notes_on
from ._frames import as_pandas, index_of


def as_text_table(X: Any, text: Iterable[str] = ()) -> Any:
    """A list or series of texts, or a table of objects with some, as a frame; all else as it is.

    A frame's `attrs` note the columns that are text whatever they look like: `text`, or the list.
    """
    if isinstance(X, str):
        raise DataError("X is one text, but must be several rows; put it in a list")
    cells = _objects(X)
    if cells is None or not _may_be_texts(cells):
        table = as_pandas(X)
    elif cells.ndim == 2:
        table = pd.DataFrame(cells, columns=default_feature_names(cells.shape[1]), dtype=object)
    else:
        name = getattr(X, "name", None)
        text = [name if isinstance(name, str) and name else "text"]
        table = pd.DataFrame({text[0]: cells}, index=index_of(X), dtype=object)
    if text and isinstance(table, pd.DataFrame):
        table = table.copy(deep=False)
        add_notes(table, text=[*notes_on(table).get("text", ()), *text])
    return table


def _may_be_texts(cells: Array) -> bool:
    """Cells that are all missing count too, lest a row's answer depend on its batch."""
    return any(isinstance(cell, str) for cell in cells.flat) or bool(pd.isna(cells).all())


def _objects(X: Any) -> Array | None:
    """X as one or two dimensions of objects, if it may hold texts and is no frame."""
    if isinstance(series := nw.from_native(X, series_only=True, pass_through=True), nw.Series):
        X = series.to_list()
    elif isinstance(X, pd.Index | pd.api.extensions.ExtensionArray):
        X = list(X)
    if isinstance(X, list | tuple):
        first = X[0] if X and isinstance(X[0], list | tuple) else X[:1]
        is_flat = all(map(pd.api.types.is_scalar, first))
        return np.array(X, dtype=object) if is_flat else None
    may_be_text = isinstance(X, np.ndarray) and X.dtype.kind in "OUT" and X.ndim in (1, 2)
    return X if may_be_text else None

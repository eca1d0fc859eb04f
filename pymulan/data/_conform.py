"""Bringing new rows into the schema that a model was fitted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from .._util import Array, Bools, Floats, Ints, Matrix, as_dense, nearest
from ._attribute import Attribute, default_feature_names
from ._carriers import carried
from ._date_spellings import dates_as_trained
from ._errors import DataError
from ._features import Features
from ._frame_columns import numeric_cells, numeric_column, text_column, value_text, value_texts
from ._frames import as_pandas
from ._from_arrays import as_table, compact, join_columns, numeric_matrix
from ._instances import MultiLabelInstances
from ._object_columns import column_dates, is_dated, is_numeric
from ._schema import Schema
from ._text_tables import as_text_table
from ._to_frames import features_frame

_CELLS_AT_ONCE = 1 << 20
_VALUES_SHOWN = 10


@dataclass(frozen=True)
class Conformer:
    """Turns later input into features of a schema, with columns of one type read together.

    Data sets and frames are matched by column name and nominal value, and other columns are
    ignored. A plain array is taken by position. Whatever does not match is a DataError. Free text
    may be new, and so may the values of an open nominal column; the result's schema lists them.
    """

    schema: Schema
    owner: str = "the model"

    def conform(self, X: Any) -> Features:
        if isinstance(X, MultiLabelInstances):
            X = X.features
        if (features := X if isinstance(X, Features) else self._carried(X)) is not None:
            return self._from_features(features)
        table, offsets = as_table(self._with_texts_named(X) if self._open_columns.any() else X)
        if isinstance(table, pd.DataFrame):
            return self._from_frame(table, offsets)
        return self._from_array(numeric_matrix(table, offsets is not None), offsets)

    def _carried(self, X: Any) -> Features | None:
        """What an encoder's matrix stands for, unless the model learnt from the plain numbers."""
        features = carried(X)
        if features is None or features.attributes is self.schema:
            return features
        return features if np.array_equal(features.attributes.names, self.schema.names) else None

    def _with_texts_named(self, X: Any) -> Any:
        """Texts that come without a frame are matched by position."""
        X = as_pandas(X)
        table = as_text_table(X)
        if isinstance(X, pd.DataFrame) or not isinstance(table, pd.DataFrame):
            return table
        self._check_width(table.shape[1])
        return table.set_axis(self.schema.names, axis=1)

    @property
    def _open_columns(self) -> Bools:
        return self.schema.each(lambda declared: declared.is_open or declared.kind == "string")

    def _from_features(self, features: Features) -> Features:
        if features.attributes == self.schema:
            return features
        names = list(features.names)
        if _are_default(names) and names != self.schema.names.tolist():
            return self._from_array(features.matrix, features.offsets)
        chosen = features.select(self._positions(names))
        if chosen.attributes == self.schema:
            return Features(chosen.matrix, self.schema, features.offsets)
        return self._recoded(chosen)

    def _recoded(self, features: Features) -> Features:
        """Columns in the schema's order. Only those that are declared otherwise are read anew."""
        ours, theirs = self.schema, features.attributes
        pairs, pair_ids = np.unique([ours.type_ids, theirs.type_ids], axis=1, return_inverse=True)
        fits = np.array([_fits(theirs.types[t], ours.types[o]) for o, t in pairs.T])[pair_ids]
        extended = np.flatnonzero(fits & self._open_columns).tolist()
        schema = ours.with_attributes(
            {j: replace(ours[j], values=theirs[j].values) for j in extended}
        )
        fitting = Features(features.matrix, schema, features.offsets)
        if fits.all():
            return fitting
        others = np.flatnonzero(~fits)
        frame = features_frame(Features(features.matrix[:, others], theirs.select(others)))
        read = replace(self, schema=ours.select(others))._from_frame(frame, None)
        order = np.where(fits, np.arange(len(ours)), len(ours) + np.cumsum(~fits) - 1)
        cells = read.matrix if features.is_sparse else read.dense()
        return fitting.extended(cells, read.attributes).select(order)

    def _from_array(self, matrix: Matrix, offsets: Ints | None) -> Features:
        self._check_width(matrix.shape[1])
        if name := self.schema.column_needing_values:
            raise DataError(
                f"column {name!r} held text in training, and bare codes may stand for other "
                "values in another table; give a frame or a data set instead"
            )

        def read(columns: Ints, declared: Attribute) -> Floats:
            cells, names = as_dense(matrix[:, columns]), self.schema.names[columns]
            return _codes(cells, declared, names) if _holds_values(declared) else cells

        schema, holds_values = self.schema, self.schema.each(_holds_values)
        if holds_values.any():
            may_be_new = np.flatnonzero(holds_values & self._open_columns).tolist()
            found = {j: pd.Series(as_dense(matrix[:, [j]])[:, 0]) for j in may_be_new}
            schema = schema.with_attributes({j: _extended(schema[j], found[j]) for j in found})
            matrix = _read_in_groups(schema, schema.type_ids, matrix.shape[0], read)
        features = Features(matrix, schema, offsets)
        features.check_codes()
        return features

    def _from_frame(self, frame: pd.DataFrame, offsets: Ints | None) -> Features:
        names = [str(name) for name in frame.columns.tolist()]
        if self._is_positional(names):
            self._check_width(len(names))
            positions: Ints = np.arange(len(names))
        else:
            positions = self._positions(names)
        schema = self._with_new_values(frame, positions)

        def read(columns: Ints, declared: Attribute) -> Floats:
            return _cells(frame.iloc[:, positions[columns]], declared, schema.names[columns])

        dtype_ids, dtypes = pd.factorize(np.array([dtype.type for dtype in frame.dtypes]))
        groups = schema.type_ids * len(dtypes) + dtype_ids[positions]
        return Features(_read_in_groups(schema, groups, len(frame), read), schema, offsets)

    def _with_new_values(self, frame: pd.DataFrame, positions: Ints) -> Schema:
        columns = np.flatnonzero(self._open_columns).tolist()
        extended = {j: _extended(self.schema[j], frame.iloc[:, positions[j]]) for j in columns}
        return self.schema.with_attributes(extended)

    def _is_positional(self, names: list[str]) -> bool:
        """Whether one side has no real column names, so that only position can match them."""
        wanted = self.schema.names.tolist()
        if set(wanted) <= set(names):
            return False
        is_numbered = names == [str(j) for j in range(len(names))]
        return is_numbered or (_are_default(wanted) and set(wanted).isdisjoint(names))

    def _check_width(self, width: int) -> None:
        if width != len(self.schema):
            raise DataError(
                f"X has {width} features, but {self.owner} is expecting {len(self.schema)} "
                "features as input"
            )

    def _positions(self, names: Sequence[str]) -> Ints:
        """Where each of the schema's columns stands among these."""
        place, wanted = {name: j for j, name in enumerate(names)}, set(self.schema.names)
        for position, name in enumerate(names):
            if name in wanted and place[name] != position:
                raise DataError(f"two columns are named {name!r}; rename one")
        if absent := [name for name in self.schema.names if name not in place]:
            message = f"the data lacks column {absent[0]!r}, which the model was fitted on"
            if len(absent) > 1:
                message += f", and {len(absent) - 1} more"
            if match := nearest(absent[0], place.keys() - wanted):
                message += f"; is it {match!r}?"
            raise DataError(message)
        return np.array([place[name] for name in self.schema.names], dtype=np.intp)


def _are_default(names: list[str]) -> bool:
    return names == default_feature_names(len(names))


def _fits(given: Attribute, wanted: Attribute) -> bool:
    """Whether cells that are declared so mean the same in the wanted column."""
    if given.kind != wanted.kind or not wanted.is_nominal:
        return given.kind == wanted.kind
    return wanted.values == (given.values[: len(wanted.values)] if wanted.is_open else given.values)


def _holds_values(declared: Attribute) -> bool:
    """Whether a plain array holds the column's values, rather than their codes."""
    return declared.is_nominal and declared.from_numbers


def _extended(declared: Attribute, column: pd.Series) -> Attribute:
    """A declaration of text or an open one, with the column's new values."""
    if declared.kind == "string":
        return text_column(declared.name, column)[0]
    known = set(declared.values)
    new = (value_text(value) for value in column.dropna().unique() if str(value) not in known)
    return replace(declared, values=tuple(dict.fromkeys([*declared.values, *new])))


def _read_in_groups(
    schema: Schema, groups: Ints, n_rows: int, read: Callable[[Ints, Attribute], Floats]
) -> Matrix:
    """All the columns. `read` gets some that are in one group, and their type."""
    order = np.argsort(groups, kind="stable")
    step = 1 + _CELLS_AT_ONCE // max(n_rows, 1)
    blocks = [
        compact(read(columns[start : start + step], schema[columns[0]]))
        for columns in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        for start in range(0, len(columns), step)
    ]
    return join_columns(blocks)[:, np.argsort(order)]


def _cells(part: pd.DataFrame, declared: Attribute, names: Array) -> Floats:
    """Columns of one dtype, which are all declared alike."""
    dtype = part.dtypes.iloc[0]
    if declared.kind == "string":
        return _codes(value_texts(part), declared, names)
    if declared.is_nominal:
        return _codes(part.to_numpy(None if dtype.kind == "f" else object), declared, names)
    part = part.set_axis(names, axis=1)
    if declared.kind == "numeric" and pd.api.types.is_any_real_numeric_dtype(dtype):
        return numeric_cells(part)
    return np.column_stack([_column_cells(column, declared) for _, column in part.items()])


def _column_cells(column: pd.Series, declared: Attribute) -> Floats:
    if column.isna().all():
        return np.full(len(column), np.nan)
    if declared.kind == "date" and is_dated(column):
        return column_dates(column, declared.time_zone)
    if declared.kind == "date" and (column.dtype.kind != "f" or declared.from_numbers):
        return _dates(column, declared)
    if not (is_numeric(column) or column.dtype == bool):
        raise DataError(
            f"column {column.name!r} was numeric in training, but here it is not "
            f"(it holds {column.dropna().iloc[0]!r})"
        )
    return numeric_column(str(column.name), column)


def _dates(column: pd.Series, declared: Attribute) -> Floats:
    positions, present = pd.factorize(column)
    texts = [value_text(value).strip() for value in present]
    try:
        dates = dates_as_trained(texts, declared)
    except DataError as error:
        raise DataError(f"column {column.name!r} {error.cause}") from None
    if unread := [text for text in compress(texts, np.isnan(dates)) if text]:
        raise DataError(
            f"column {column.name!r} held dates in training, but here {unread[0]!r}; correct it, "
            "or make it missing"
        )
    return np.append(dates, np.nan)[positions]


def _codes(cells: Array, declared: Attribute, names: Array) -> Floats:
    positions, present = pd.factorize(cells.ravel())
    code_of = {value: code for code, value in enumerate(declared.values)}
    codes = [code_of.get(value_text(value), code_of.get(str(value))) for value in present]
    if None in codes:
        stray = codes.index(None)
        name = names[np.argmax(positions == stray) % len(names)]
        more = ", ..." if len(declared.values) > _VALUES_SHOWN else ""
        raise DataError(
            f"column {name!r} holds {value_text(present[stray])!r}, which is none of the values it "
            f"had in training ({', '.join(declared.values[:_VALUES_SHOWN])}{more}); declare it "
            "there, or make it missing here, as make_prediction does with unseen='missing'"
        )
    # A missing cell has position -1, which picks the NaN at the end.
    return np.array([*codes, np.nan])[positions].reshape(cells.shape)

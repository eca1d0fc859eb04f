"""Users' arrays, sparse matrices, frames and lists of bags, copied into our own structures."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from .._util import Array, Floats, Ints, Matrix, unknown
from ._attribute import Attribute, binary_attribute
from ._column_kinds import coded_text, is_free_text
from ._errors import DataError
from ._features import Features
from ._frames import as_pandas
from ._instances import MISSING_LABEL, Task

_SPARSE_BELOW_DENSITY = 0.1


def make_features(
    X: Any, categorical_features: Any = None, names: Sequence[str] | None = None
) -> Features:
    """Features from a table or a list of bags, with the nominal columns' values fixed here."""
    table, offsets = as_table(X)
    if isinstance(table, pd.DataFrame):
        if table.shape[1] == 0 or (len(table) == 0 and offsets is None):
            raise DataError(f"X is empty: its shape is {table.shape}")
        names = _names(table.columns if names is None else names, table.shape[1], "feature")
        nominal = _positions(categorical_features, names)
        made = [_frame_column(name, table.iloc[:, j], j in nominal) for j, name in enumerate(names)]
        matrix = join_columns([cells for _, cells in made])
        return Features(matrix, [attribute for attribute, _ in made], offsets)
    matrix = numeric_matrix(table)
    width = matrix.shape[1]
    names = _names((f"x{j}" for j in range(width)) if names is None else names, width, "feature")
    features = Features(matrix, [Attribute(name) for name in names], offsets)
    nominal = _positions(categorical_features, names)
    if not nominal:
        return features
    made = [
        _frame_column(name, pd.Series(features.column(j)), j in nominal)
        for j, name in enumerate(names)
    ]
    matrix = join_columns([cells for _, cells in made])
    return Features(matrix, [attribute for attribute, _ in made], offsets)


def as_table(X: Any) -> tuple[Any, Ints | None]:
    """X as one array or pandas frame and, if it holds bags, the offsets at which they start."""
    return _stack_bags(X) if _holds_bags(X) else (as_pandas(X), None)


def _holds_bags(X: Any) -> bool:
    """Whether X is a sequence of matrices rather than one matrix."""
    if isinstance(X, pd.Series):
        X = X.to_numpy()
    if isinstance(X, np.ndarray) and (X.dtype != object or X.ndim != 1):
        return X.ndim == 3
    is_sequence = isinstance(X, list | tuple | np.ndarray)
    return is_sequence and any(np.ndim(as_pandas(bag)) == 2 for bag in X[:100])


def _stack_bags(X: Any) -> tuple[Any, Ints]:
    """All the bags' instances as one table, and the offsets at which the bags start."""
    bags = [as_pandas(bag) for bag in X]
    filled = [(index, bag) for index, bag in enumerate(bags) if np.shape(bag)[:1] != (0,)]
    if not filled:
        raise DataError("every bag is empty")
    first_index, first = filled[0]
    for index, bag in filled:
        if np.ndim(bag) != 2:
            raise DataError(f"bag {index} is not a table of instances x features")
        if np.shape(bag)[1] != np.shape(first)[1]:
            raise DataError(
                f"bag {index} has {np.shape(bag)[1]} features "
                f"but bag {first_index} has {np.shape(first)[1]}"
            )
    offsets = np.cumsum([0, *(np.shape(bag)[0] for bag in bags)])
    tables = [bag for _, bag in filled]
    if all(isinstance(table, pd.DataFrame) for table in tables):
        for index, bag in filled:
            if set(bag.columns) != set(first.columns):
                raise DataError(f"bags {first_index} and {index} have different column names")
        return pd.concat(tables, ignore_index=True), offsets
    if any(sparse.issparse(table) for table in tables):
        return sparse.vstack([sparse.csr_array(table) for table in tables], format="csr"), offsets
    return np.concatenate(tables), offsets


def numeric_matrix(X: Any) -> Matrix:
    """A float64 copy, dense or CSR, in which NaN is allowed and infinity is not."""
    try:
        return check_array(
            X,
            accept_sparse="csr",
            dtype=np.float64,
            order="C",
            copy=True,
            ensure_all_finite="allow-nan",
            input_name="X",
        )
    except ValueError as error:
        advice = "; pass text columns in a data frame" if "to float" in str(error) else ""
        raise DataError(f"{error}{advice}") from error


def join_columns(columns: Iterable[Matrix]) -> Matrix:
    """One matrix from columns made by `compact`; sparse if they all are."""
    columns = list(columns)
    if all(sparse.issparse(column) for column in columns):
        return sparse.vstack(columns, format="csr").T.tocsr()
    stored = sum(column.size for column in columns)
    if stored < 2 * _SPARSE_BELOW_DENSITY * len(columns) * columns[0].shape[1]:
        return join_columns(sparse.csr_array(column) for column in columns)
    return np.vstack([c.toarray() if sparse.issparse(c) else c for c in columns]).T


def compact(cells: Floats) -> Matrix:
    """A column as a one-row matrix, sparse if it is mostly 0, so that wide data is never dense."""
    stored = np.flatnonzero(cells)
    if len(stored) >= _SPARSE_BELOW_DENSITY * len(cells):
        return cells[None, :]
    return sparse.csr_array((cells[stored], stored, [0, len(stored)]), shape=(1, len(cells)))


def value_text(value: Any) -> str:
    """A nominal value as text. 1 and 1.0 are the same value."""
    if isinstance(value, Real) and not isinstance(value, bool | Integral):
        return str(int(float(value))) if float(value).is_integer() else repr(float(value))
    return str(value)


def numeric_cells(name: str, column: pd.Series) -> Floats:
    """A frame's numeric column as float64, with NaN for missing."""
    cells = column.to_numpy(dtype=np.float64, na_value=np.nan)
    if np.isinf(cells).any():
        raise DataError(f"column {name!r} holds infinity; use NaN for a missing value")
    return cells


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_any_real_numeric_dtype(column.infer_objects())


def _frame_column(name: str, column: pd.Series, nominal: bool) -> tuple[Attribute, Matrix]:
    if column.dtype.kind in "mMc":
        raise DataError(f"column {name!r} is of type {column.dtype}; drop it or make it numeric")
    if not nominal and (is_numeric(column) or (column.dtype == object and column.isna().all())):
        return Attribute(name), compact(numeric_cells(name, column))
    is_declared = isinstance(column.dtype, pd.CategoricalDtype)
    is_flag = pd.api.types.is_bool_dtype(column) and not is_declared
    if is_flag:
        categorical = pd.Categorical(column, categories=[False, True])
    else:
        categorical = pd.Categorical(column)
    values = tuple(map(value_text, categorical.categories))
    if not values:
        raise DataError(f"nominal column {name!r} has no values")
    if len(set(values)) < len(values):
        raise DataError(f"column {name!r} holds the same value both as text and as a number")
    if not (nominal or is_declared) and is_free_text(values, column.count()):
        return text_column(name, column)
    from_numbers = pd.api.types.is_any_real_numeric_dtype(categorical.categories)
    codes = np.where(categorical.codes < 0, np.nan, categorical.codes.astype(np.float64))
    attribute = Attribute(
        name, "nominal", values, from_numbers=from_numbers, is_inferred=not is_flag
    )
    return attribute, compact(codes)


def text_column(name: str, column: pd.Series) -> tuple[Attribute, Matrix]:
    """A frame's column as a feature of free text."""
    texts = column.astype(object).map(str, na_action="ignore").to_numpy(object, na_value=None)
    attribute, codes = coded_text(name, texts)
    return attribute, compact(codes)


def _names(names: Iterable[Any], count: int, kind: str) -> list[str]:
    texts = [str(name) for name in names]
    if len(texts) != count:
        raise DataError(f"there are {count} {kind} columns but {len(texts)} {kind} names")
    return texts


def _positions(columns: Any, names: Sequence[str]) -> set[int]:
    """Column positions, from positions, names or a mask."""
    if columns is None:
        return set()
    columns = [columns] if isinstance(columns, str | Integral) else list(columns)
    if columns and all(isinstance(column, bool | np.bool_) for column in columns):
        if len(columns) != len(names):
            raise DataError(
                f"the categorical_features mask has {len(columns)} entries for {len(names)} columns"
            )
        return set(np.flatnonzero(columns).tolist())
    positions = set()
    for column in columns:
        if isinstance(column, Integral) and -len(names) <= int(column) < len(names):
            positions.add(int(column) % len(names))
        elif column in names:
            positions.add(names.index(column))
        else:
            raise DataError(f"categorical_features: {unknown('column', str(column), names)}")
    return positions


def label_columns(frame: pd.DataFrame, labels: Sequence[str] | int) -> list[Any]:
    """A frame's label columns, in its own order, from their names or their trailing count."""
    if isinstance(labels, int | np.integer):
        if not 0 < labels < frame.shape[1]:
            raise DataError(f"{frame.shape[1]} columns cannot hold features and {labels} labels")
        return list(frame.columns[-labels:])
    for name in labels:
        if name not in frame.columns:
            raise DataError(unknown("label column", str(name), map(str, frame.columns)))
    return [name for name in frame.columns if name in labels]


def make_targets(
    Y: Any, task: Task | None = None, names: Sequence[str] | None = None
) -> tuple[Array, tuple[Attribute, ...]]:
    """Labels as int8 or regression targets as float64, with their declarations."""
    if task not in (None, "classification", "regression"):
        raise ValueError(unknown("task", str(task), ["classification", "regression"]))
    if Y is None:
        raise DataError("fitting requires y to be passed, but the target y is None")
    Y = as_pandas(Y)
    if names is None and isinstance(Y, pd.DataFrame) and Y.columns.inferred_type == "string":
        names = list(Y.columns)
    try:
        if isinstance(Y, pd.DataFrame):
            cells = Y.astype("Float64").to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
        else:
            cells = np.array(Y.toarray() if sparse.issparse(Y) else Y, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"Y must be a table of numbers, rows x labels: {error}") from error
    if cells.ndim != 2 or cells.shape[1] == 0:
        raise DataError(f"Y must have a column for each label, but its shape is {cells.shape}")
    width = cells.shape[1]
    names = _names((f"y{j}" for j in range(width)) if names is None else names, width, "label")
    if np.isinf(cells).any():
        raise DataError("Y holds infinity; use NaN for a missing value")
    is_label = np.isin(cells, (0, 1, MISSING_LABEL)) | np.isnan(cells)
    if task == "regression" or (task is None and not is_label.all()):
        return cells, tuple(map(Attribute, names))
    if not is_label.all():
        row, label = np.argwhere(~is_label)[0]
        raise DataError(
            f"label {names[label]!r} is {cells[row, label]:g} in row {row}, but a label is 0 or 1 "
            "(NaN or -1 if missing); continuous targets need a regressor"
        )
    if (cells == MISSING_LABEL).any() and not (cells == 0).any():
        raise DataError("Y holds -1 but no 0. Here -1 means missing: write an absent label as 0")
    labels = np.nan_to_num(cells, nan=MISSING_LABEL).astype(np.int8)
    return labels, tuple(map(binary_attribute, names))

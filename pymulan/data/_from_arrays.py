"""Users' arrays, sparse matrices, frames and lists of bags, copied into our own structures."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from .._util import (
    Floats,
    Ints,
    Matrix,
    as_dense,
    check_sparse,
    first_cell,
    stacked,
    stored_cells,
    unknown,
)
from ._attribute import Attribute, binary_attribute, default_feature_names, default_label_names
from ._carriers import carried
from ._errors import DataError
from ._features import Features
from ._frame_columns import frame_column, noted_column, with_nan
from ._frame_notes import notes_on
from ._frames import as_pandas
from ._labels import as_labels, as_numbers, is_stray
from ._signed import check_not_signed
from ._targets import Targets, Task

_SPARSE_BELOW_DENSITY = 0.1
_FROM_LISTS = "If each row lists its labels, scikit-learn's MultiLabelBinarizer makes the table"


def make_features(
    X: Any, categorical_features: Any = None, names: Sequence[str] | None = None
) -> Features:
    """Features from a table or a list of bags, with the nominal columns' values fixed here."""
    if (features := carried(X)) is not None and categorical_features is None and names is None:
        return features
    table, offsets = as_table(X)
    is_frame = isinstance(table, pd.DataFrame)
    if not is_frame:
        table = numeric_matrix(table, offsets is not None)
    elif table.shape[1] == 0 or (len(table) == 0 and offsets is None):
        raise DataError(f"X is empty: its shape is {table.shape}")
    if names is None:
        names = table.columns if is_frame else default_feature_names(table.shape[1])
    names = _names(names, table.shape[1], "feature")
    nominal = _positions(categorical_features, names)
    if not is_frame:
        numbers = Features(table, list(map(Attribute, names)), offsets)
        if not nominal:
            return numbers

    if notes := notes_on(table):
        table = pd.DataFrame(table)  # pandas would copy the notes for each column that is taken.
    attributes, blocks = [], []
    for j, name in enumerate(names):
        column = table.iloc[:, j] if is_frame else pd.Series(numbers.column(j))
        if j in nominal:
            attribute, cells = frame_column(name, column, nominal=True)
        else:
            attribute, cells = noted_column(name, column, notes)
        attributes.append(attribute)
        blocks.append(compact(cells[:, None]))
    return Features(join_columns(blocks), attributes, offsets)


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
    # If all are empty, one must still say what the columns are.
    filled = filled or [(index, bag) for index, bag in enumerate(bags) if np.ndim(bag) == 2][:1]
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
    return stacked(tables), offsets


def numeric_matrix(X: Any, holds_bags: bool) -> Matrix:
    """A float64 copy, dense or CSR, in which NaN is allowed and infinity is not."""
    if isinstance(X, np.ndarray) and X.dtype == object:
        X = with_nan(X)
    try:
        check_sparse(X)
        # scikit-learn's checks take longer than most learners need for a row.
        if _is_sound(X):
            return X.astype(np.float64) if sparse.issparse(X) else X.astype(np.float64, order="C")
        return check_array(
            X,
            accept_sparse="csr",
            dtype=np.float64,
            order="C",
            copy=True,
            ensure_all_finite="allow-nan",
            ensure_min_samples=0 if holds_bags else 1,
            input_name="X",
        )
    except ValueError as error:
        advice = "; pass text columns in a data frame" if "to float" in str(error) else ""
        raise DataError(f"{error}{advice}") from error


def _is_sound(X: Any) -> bool:
    """Whether it is a plain or CSR matrix of floats that has cells, and no infinite one."""
    if type(X) not in (np.ndarray, sparse.csr_array, sparse.csr_matrix):
        return False
    is_table = X.ndim == 2 and all(X.shape) and X.dtype in (np.float64, np.float32)
    return bool(is_table and not np.isinf(stored_cells(X)).any())


def compact(cells: Floats) -> Matrix:
    """A block of columns, sparse if it is mostly 0, so that wide data is never dense."""
    is_thin = np.count_nonzero(cells) < _SPARSE_BELOW_DENSITY * cells.size
    return sparse.csc_array(cells) if is_thin else cells


def join_columns(blocks: Sequence[Matrix]) -> Matrix:
    """One matrix from blocks made by `compact`; sparse if they store few of the cells."""
    n_cells = sum(block.shape[0] * block.shape[1] for block in blocks)
    if sum(block.size for block in blocks) < 2 * _SPARSE_BELOW_DENSITY * n_cells:
        return sparse.hstack([sparse.csc_array(block) for block in blocks], format="csc")
    return np.hstack([as_dense(block) for block in blocks])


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
    if isinstance(labels, str):
        labels = [labels]
    for name in labels:
        if name not in frame.columns:
            raise DataError(unknown("label column", str(name), map(str, frame.columns)))
    return [name for name in frame.columns if name in labels]


def make_targets(Y: Any, task: Task | None = None, names: Sequence[str] | None = None) -> Targets:
    """A copy of labels, which stay sparse if they are, or of regression targets."""
    if task not in (None, "classification", "regression"):
        raise ValueError(unknown("task", str(task), ["classification", "regression"]))
    if Y is None:
        raise DataError("fitting requires y to be passed, but the target y is None")
    Y = as_pandas(Y)
    if names is None and isinstance(Y, pd.DataFrame) and Y.columns.inferred_type == "string":
        names = list(Y.columns)
    try:
        cells = as_numbers(Y)
    except (TypeError, ValueError) as error:
        raise DataError(
            f"Y must be a table of numbers, rows x labels: {error}. {_FROM_LISTS}"
        ) from error
    if cells.ndim != 2 or cells.shape[1] == 0:
        raise DataError(f"Y must have a column for each label, but its shape is {cells.shape}")
    width = cells.shape[1]
    names = _names(default_label_names(width) if names is None else names, width, "label")
    if first_cell(cells, np.isinf):
        raise DataError("Y holds infinity; use NaN for a missing value")

    stray = first_cell(cells, is_stray)
    if task == "regression" or (task is None and stray):
        return Targets(np.array(as_dense(cells), dtype=np.float64), tuple(map(Attribute, names)))
    if stray:
        raise DataError(
            f"label {names[stray[1]]!r} is {cells[stray]:g} in row {stray[0]}, but a label is 0 "
            f"or 1 (NaN or -1 if missing); continuous targets need a regressor. {_FROM_LISTS}"
        )
    check_not_signed(cells, "Y")
    return Targets(as_labels(cells), tuple(map(binary_attribute, names)))

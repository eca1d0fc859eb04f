"""MATLAB files, in the layouts of multi-label research code."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._util import Floats, Matrix, as_dense, side_by_side, stacked, stored_cells
from ..data import (
    Attribute,
    DataError,
    Features,
    default_feature_names,
    default_label_names,
    unused_name,
)
from . import _limits
from ._binary import read_by_library
from ._matlab_process import load_variables
from ._request import Request
from ._table import Table
from ._text import read_bytes
from ._words import numbers_among

_INPUTS = ("data", "bags")
_TARGETS = ("target", "targets")
_LAYOUTS = "data or bags with target or targets, or the same after train_ and perhaps test_"


def read_matlab(request: Request) -> Table:
    path = request.path
    parts = _parts(request)
    are_bags = {inputs.dtype == object for _, inputs, _ in parts}
    if len(are_bags) > 1:
        raise DataError("only one of its training and test parts holds bags", path)
    offsets = None
    if are_bags == {True}:
        bags = [bag for name, cells, _ in parts for bag in _bags(name, cells, path)]
        X, offsets = _stacked(bags, path), np.cumsum([0, *(bag.shape[0] for bag in bags)])
        counts = [cells.size for _, cells, _ in parts]
    else:
        X = _stacked([_numbers(name, matrix, path) for name, matrix, _ in parts], path)
        counts = [matrix.shape[0] for _, matrix, _ in parts]
    Y = np.empty((sum(counts), 0))
    if not request.is_unlabelled:
        fitted = [_turned(part[2], n, part[0], path) for part, n in zip(parts, counts, strict=True)]
        Y = _stacked(fitted, path)
        missing = numbers_among(request.options.missing)
        if 0 in missing or offsets is not None or not sparse.issparse(X):
            Y = _dense_targets(Y, path)
        cells = stored_cells(Y)
        cells[np.isin(cells, missing)] = np.nan
    return _table(X, offsets, Y, request)


def _parts(request: Request) -> list[tuple[str, Any, Any]]:
    """For each part that is asked for: the name of its inputs, those, and its targets."""
    path, content = request.path, read_bytes(request.path)
    if content.startswith(b"MATLAB 7.3"):
        raise DataError("this is MATLAB's version 7.3; save it there with -v7", path)
    prefixes = [f"{request.split}_"] if request.split else ["", "train_", "test_"]
    wanted = [prefix + ending for prefix in prefixes for ending in _INPUTS + _TARGETS]
    with read_by_library("a MATLAB file", path):
        variables = load_variables(content, wanted, _limits.MAX_CELLS)
    chosen = _chosen(list(variables), request)
    return [(name, variables[name], targets and variables[targets]) for name, targets in chosen]


def _chosen(names: Sequence[str], request: Request) -> list[tuple[str, str | None]]:
    """The names of each part's inputs and targets."""
    spelt = {name.lower(): name for name in names}

    def find(prefix: str, endings: Sequence[str]) -> str | None:
        return next((spelt[prefix + end] for end in endings if prefix + end in spelt), None)

    if request.split:
        prefixes = [f"{request.split}_"]
    elif find("", _INPUTS):
        prefixes = [""]
    else:
        prefixes = [prefix for prefix in ("train_", "test_") if find(prefix, _INPUTS)] or [""]
    chosen = []
    for prefix in prefixes:
        inputs = find(prefix, _INPUTS)
        targets = None if request.is_unlabelled else find(prefix, _TARGETS)
        if inputs is None or (targets is None and not request.is_unlabelled):
            lacking = prefix + ("data" if inputs is None else "target")
            held = ", ".join(map(repr, names)) or "no variable"
            raise DataError(f"it holds {held} but no {lacking}; save {_LAYOUTS}", request.path)
        chosen.append((inputs, targets))
    return chosen


def _numbers(name: str, matrix: Any, path: Path) -> Matrix:
    if getattr(matrix, "ndim", 0) != 2 or matrix.dtype.kind not in "biuf":
        raise DataError(f"{name} is not a matrix of real numbers", path)
    if sparse.issparse(matrix):
        with read_by_library("a MATLAB file", path):
            matrix = matrix.tocsc()
            matrix.check_format()
        matrix = sparse.csr_array(matrix)
    if np.isinf(stored_cells(matrix)).any():
        raise DataError(f"{name} holds an infinite number; write NaN for a missing one", path)
    return matrix.astype(np.float64)


def _bags(name: str, cells: Any, path: Path) -> list[Floats]:
    if cells.ndim != 2 or 1 not in cells.shape:
        raise DataError(f"{name} must be one row or column of cells, with a bag in each", path)
    return [_numbers(f"{name}{{{n}}}", bag, path) for n, bag in enumerate(cells.flat, start=1)]


def _stacked(matrices: Sequence[Matrix], path: Path) -> Matrix:
    """Rows below each other. An empty bag is [], which has no width."""
    filled = [matrix for matrix in matrices if matrix.shape[0]]
    widths = sorted({matrix.shape[1] for matrix in filled})
    if not widths or not 0 < widths[-1] <= _limits.MAX_ATTRIBUTES:
        raise DataError(f"it needs rows, and 1 to {_limits.MAX_ATTRIBUTES:,} columns", path)
    if len(widths) > 1:
        cause = f"its parts or bags have {widths[0]} and {widths[1]} columns"
        raise DataError(f"{cause}; each must be rows x features, with the same labels", path)
    return stacked(filled)


def _turned(targets: Any, n_rows: int, inputs: str, path: Path) -> Matrix:
    """The targets as rows x labels. They are labels x rows unless only the other way fits."""
    matrix = _numbers(f"the target of {inputs}", targets, path)
    if n_rows not in matrix.shape:
        cause = (
            f"{inputs} has {n_rows} rows, but its target is {matrix.shape[0]} x {matrix.shape[1]}"
        )
        raise DataError(f"{cause}; data must be rows x features", path)
    return matrix.T if matrix.shape[1] == n_rows else matrix


def _dense_targets(Y: Matrix, path: Path) -> Floats:
    if math.prod(Y.shape) > _limits.MAX_CELLS:
        raise DataError(f"its rows times its labels exceed {_limits.MAX_CELLS:,}", path)
    return as_dense(Y)


def _table(X: Matrix, offsets: Any, Y: Matrix, request: Request) -> Table:
    """Columns are named as those of arrays are, unless the labels' names are known."""
    asked, (n_rows, n_labels) = request.labels, Y.shape
    names = default_label_names(n_labels)
    if asked and not request.is_unlabelled:
        if (n_asked := len(asked.names or ()) or asked.count) != n_labels:
            cause = f"it holds {n_labels} labels, but {asked.asker} has {n_asked}"
            raise DataError(cause, request.path)
        names = list(asked.names or names)
    if request.trained_on and len(request.trained_on) != X.shape[1]:
        cause = f"it has {X.shape[1]} features, but the training data has {len(request.trained_on)}"
        raise DataError(cause, request.path)
    inputs = list(map(Attribute, default_feature_names(X.shape[1])))
    if clashes := {attribute.name for attribute in inputs}.intersection(names):
        raise DataError(f"{min(clashes)!r} names both a label and a feature", request.path)
    bags = None
    if offsets is not None:
        bags, X = Features(X, inputs, offsets), np.zeros((n_rows, 1))
        inputs = [Attribute(unused_name("bag", names), "string")]
    return Table(
        (*inputs, *map(Attribute, names)),
        side_by_side([X, Y]),
        np.ones(n_rows),
        bags=bags,
        bag_column=None if bags is None else 0,
        relation=request.relation,
        path=request.path,
        label_columns=range(len(inputs), len(inputs) + n_labels),
        hierarchy=asked.hierarchy if asked and n_labels else {},
    )

"""The table that every reader gives."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._util import Array, Floats, Ints, Matrix, as_dense, nearest
from ..data import Attribute, DataError, DataWarning, Features, Targets, Task
from ._words import number_texts


@dataclass(frozen=True, eq=False)
class Table:
    """Every column of a file, in file order.

    Attributes
    ----------
    cells : ndarray or sparse array
        Rows x attributes, dense or CSR: numbers, nominal codes, NaN for missing.
    texts : dict
        By position, the columns that are held as text. They are no features, and their `cells` mean
        nothing.
    bags : Features or None
        The instances of the relational attribute, which stands at `bag_column`.
    lines : ndarray or None
        Each row's line in the file at `path`, for error messages.
    listed : Targets or None
        The labels, if the file lists them for each row. `label_columns` is then the column that
        does so, if there is one.
    task : {"classification", "regression"} or None
        What the reader can tell of it, if anything.
    declares_types : bool
        Whether the columns' roles are still to be told from their declared types.
    unused : list of int
        The columns that are neither labels nor features. They only name the rows.
    """

    attributes: tuple[Attribute, ...]
    cells: Matrix
    weights: Floats
    texts: Mapping[int, Array] = field(default_factory=dict)
    bags: Features | None = None
    bag_column: int | None = None
    relation: str = "data"
    path: Path | None = None
    lines: Ints | None = None
    label_columns: Sequence[int] = ()
    hierarchy: Mapping[str, Any] = field(default_factory=dict)
    listed: Targets | None = None
    task: Task | None = None
    declares_types: bool = False
    unused: Collection[int] = ()
    encoding: str | None = None

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def error(self, cause: str, row: int | None = None) -> DataError:
        """An error that names this file, and the line of a row."""
        return row_error(cause, self.path, self.lines, row)

    def warn(self, cause: str) -> None:
        warnings.warn(str(self.error(cause)), DataWarning, stacklevel=2)

    def input_columns(self) -> list[int]:
        """The columns that are neither labels nor the bags."""
        others = {*self.label_columns, self.bag_column}
        return [j for j in range(len(self.attributes)) if j not in others]

    def dense(self, columns: Sequence[int]) -> Floats:
        """A copy of some columns."""
        return as_dense(self.cells[:, np.asarray(columns, dtype=np.intp)])

    def column_text(self, column: int) -> Array:
        """Any column as an object array of text, with None for missing."""
        if column in self.texts:
            return self.texts[column]
        cells, attribute = self.dense([column])[:, 0], self.attributes[column]
        if attribute.is_nominal:
            codes = np.nan_to_num(cells, nan=-1).astype(np.intp)
            return np.array([*attribute.values, None], dtype=object)[codes]
        return np.where(np.isnan(cells), None, number_texts(cells))  # type: ignore[call-overload]


def row_error(cause: str, path: Path | None, lines: Ints | None, row: int | None) -> DataError:
    """An error at a row's line, or at its number where a file has no lines."""
    if row is None:
        return DataError(cause, path)
    if lines is None:
        return DataError(f"row {row}: {cause}", path)
    return DataError(cause, path, int(lines[row]))


def find_columns(
    wanted: Sequence[str], names: Sequence[str], asker: str, path: Path | None
) -> list[int]:
    """The positions of named columns, in file order. `asker` is whatever named them."""
    place = {name: position for position, name in enumerate(names)}
    if absent := [name for name in wanted if name not in place]:
        cause = f"the file lacks column {absent[0]!r}, which {asker} names"
        if match := nearest(absent[0], place.keys() - set(wanted), cutoff=0.4):
            cause += f"; the nearest is {match!r}"
        if len(absent) > 1:
            others = ", ".join(map(repr, absent[1:4]))
            cause += f". It also lacks {others}"
        if len(absent) > 4:
            cause += f" and {len(absent) - 4} more"
        raise DataError(cause, path)
    return sorted({place[name] for name in wanted})

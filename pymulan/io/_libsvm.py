"""Multi-label LibSVM text, whose rows look like `0,3 1:0.5 7:2`.

The file does not say whether its numbering starts at 0 or 1. So columns are named after their
numbers as written (`feature7`, `label3`), and a second file is matched by those.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Floats, Ints, Matrix, first_cell, side_by_side
from ..data import (
    Attribute,
    DataError,
    MultiLabelInstances,
    Schema,
    Targets,
    binary_attribute,
    parents_of,
)
from . import _limits
from ._layout import Wording
from ._libsvm_rows import Rows, read_rows
from ._options import WriteOptions
from ._request import Request
from ._table import Table

# Above the number of any feature or label.
_BOUND = 10**9
_ANY_ROW = re.compile(
    r"(?:^|\r)[-+.\d]*+(?>(?:, *[-+.\d]++)*)(?>(?:[ \t]++\d++:[-+.\w]++)+)[ \t]*+(?:[\r#]|$)",
    re.MULTILINE,
)
# A header would have them, as in a table whose last column holds times such as 12:30.
_FIRST_WORD = re.compile(r"\s*\"?[^\W\d].*[,;|\t]")


def is_libsvm(request: Request) -> bool:
    text = request.text.start
    return bool(_ANY_ROW.search(text)) and not _FIRST_WORD.match(text)


def read_libsvm(request: Request) -> Table:
    path, options, trained_on = request.path, request.options, request.trained_on or Schema.of([])
    if name := trained_on.column_needing_values:
        raise DataError(f"column {name!r} held text in training, which LibSVM lacks", path)
    with request.text.open() as stream:
        rows, n_features, n_labels = read_rows(stream, path)
    first_index, first_label = options.first_index, options.first_label
    if n_features is not None:
        first_index, first_label = first_index or 0, first_label or 0
    axis = _Axis("feature", "first_index", rows.n_pairs, rows.indices, rows.lines, path)
    names, cells = axis.columns(rows.values, trained_on.names.tolist() or n_features, first_index)
    table = Table(
        tuple(trained_on or map(Attribute, names)),
        cells,
        np.ones(len(rows.lines)),
        relation=request.relation,
        path=path,
        lines=rows.lines,
        hierarchy=request.labels.hierarchy if request.labels else {},
    )
    if not request.is_unlabelled:
        labels = (request.labels.names or request.labels.count) if request.labels else n_labels
        if request.task == "regression":
            table = _with_numeric_targets(table, rows, labels)
        else:
            axis = _Axis("label", "first_label", rows.n_labels, rows.labels, rows.lines, path)
            ones = np.ones(len(rows.labels), dtype=np.int8)
            table = _with_labels(table, *axis.columns(ones, labels, first_label))
    _check_cells(table)
    return table


def _with_labels(table: Table, names: list[str], Y: Matrix) -> Table:
    _check_no_clash(table, names)
    labels = tuple(map(binary_attribute, names))
    return replace(table, listed=Targets(Y, labels, parents_of(names, table.hierarchy)))


def _with_numeric_targets(table: Table, rows: Rows, names: Sequence[str] | int | None) -> Table:
    counts, width = rows.n_labels, len(table.attributes)
    if names is None or isinstance(names, int):
        names = [f"target{j}" for j in range(min(names or counts[0] or 1, counts.max() + 1))]
    if (odd := np.flatnonzero(counts != len(names))).size:
        cause = f"the row starts with {counts[odd[0]]} numeric targets, not {len(names)}"
        raise table.error(f"{cause}; write nan for a missing one", odd[0])
    _check_no_clash(table, names)
    return replace(
        table,
        attributes=(*table.attributes, *map(Attribute, names)),
        cells=side_by_side([table.cells, rows.labels.reshape(len(counts), len(names))]),
        label_columns=range(width, width + len(names)),
    )


def _check_no_clash(table: Table, label_names: Sequence[str]) -> None:
    if clashes := set(table.names).intersection(label_names):
        raise table.error(f"{min(clashes)!r} names both a label and a feature")


def _check_cells(table: Table) -> None:
    """Nominal features, known from the training data, must be given as their codes."""
    sizes = np.array([len(attribute.values) for attribute in table.attributes])

    def is_wrong(cells: Floats) -> Bools:
        if not sizes.any():
            return np.isinf(cells)
        n_codes = sizes[table.cells.indices]
        is_not_code = (cells < 0) | (cells >= n_codes) | (np.floor(cells) < cells)
        return np.isinf(cells) | (is_not_code & (n_codes > 0))

    if wrong := first_cell(table.cells, is_wrong):
        row, column = wrong
        wanted = f"a code from 0 to {sizes[column] - 1}" if sizes[column] else "a finite number"
        raise table.error(f"{table.names[column]!r} is {table.cells[wrong]:g}, not {wanted}", row)


class _Axis:
    """The feature or label numbers that a file uses, `counts` of them in each row.

    To save memory, it takes over the arrays that it is given and changes them.
    """

    def __init__(
        self, kind: str, option: str, counts: Ints, numbers: Array, lines: Ints, path: Path
    ) -> None:
        self.kind, self.option, self.lines, self.path = kind, option, lines, path
        self.starts = np.concatenate([[0], counts.cumsum()])
        if numbers.dtype.kind == "f":
            is_index = (numbers >= 0) & (numbers < _BOUND) & (np.floor(numbers) == numbers)
            if (odd := np.flatnonzero(~is_index)).size:
                cause = f"{numbers[odd[0]]:g} is no {kind}'s number; for numeric targets pass"
                raise DataError(f"{cause} task=regression", path, self._line(odd[0]))
        index_type = sparse.get_index_dtype(maxval=len(numbers))
        self.starts = self.starts.astype(index_type)
        self.numbers = numbers.astype(index_type, copy=False)

    def columns(
        self, cells: Array, names: Sequence[str] | int | None, first: int | None
    ) -> tuple[list[str], Matrix]:
        """The columns' names and cells, given their names, their count or neither."""
        matrix = sparse.csr_array((cells, self.numbers, self.starts), (len(self.lines), _BOUND))
        matrix.sort_indices()
        self.numbers = matrix.indices
        if not matrix.has_canonical_format:
            repeats = np.flatnonzero(np.diff(self.numbers) == 0) + 1
            raise self._error(repeats[~np.isin(repeats, self.starts)][0], "is given twice")
        if names is None or isinstance(names, int):
            first, count = self._range(names, first)
            names = [f"{self.kind}{number}" for number in range(first, first + count)]
        elif first is None and names[0] in (f"{self.kind}0", f"{self.kind}1"):
            first = int(names[0][-1])
        elif first is None:
            first = self._evident_first(len(names))
        outside = (self.numbers < first) | (self.numbers >= first + len(names))
        # Features that training never saw were 0 throughout it, so they can be left out.
        if outside.any() and not (self.kind == "feature" and names[0] == f"feature{first}"):
            cause = f"is outside {first} to {first + len(names) - 1}"
            raise self._error(int(np.argmax(outside)), f"{cause}; check labels= and {self.option}=")
        matrix.data[outside] = 0
        matrix.eliminate_zeros()
        matrix.indices -= first
        entries = matrix.data, matrix.indices, matrix.indptr
        return list(names), sparse.csr_array(entries, (len(self.lines), len(names)))

    def _range(self, count: int | None, first: int | None) -> tuple[int, int]:
        if count is None:
            if not len(self.numbers):
                raise DataError(f"no row has a {self.kind}", self.path)
            first = min(int(self.numbers.min()), 1) if first is None else first
            count = int(self.numbers.max()) + 1 - first
        elif first is None:
            first = self._evident_first(count)
        if not 0 < count <= _limits.MAX_ATTRIBUTES:
            cause = f"it has {count:,} {self.kind}s, not 1 to {_limits.MAX_ATTRIBUTES:,}"
            raise DataError(cause, self.path)
        if (outside := (self.numbers < first) | (self.numbers >= first + count)).any():
            raise self._error(int(np.argmax(outside)), f"is outside {first} to {first + count - 1}")
        return first, count

    def _evident_first(self, count: int) -> int:
        if not len(self.numbers) or self.numbers.min() == 0:
            return 0
        if self.numbers.max() >= count:
            return 1
        raise DataError(
            f"its {self.kind}s may be numbered from 0 or from 1; "
            f"pass {self.option}=0 or {self.option}=1",
            self.path,
        )

    def _line(self, entry: int) -> int:
        return int(self.lines[np.searchsorted(self.starts, entry, "right") - 1])

    def _error(self, entry: int, cause: str) -> DataError:
        return DataError(f"{self.kind} {self.numbers[entry]} {cause}", self.path, self._line(entry))


def libsvm_lines(data: MultiLabelInstances, options: WriteOptions) -> Iterator[str]:
    """Labels are numbered from 0, and features from 1."""
    obstacles = {
        "bags": data.is_bags,
        "numeric targets": data.task == "regression",
        "missing labels": data.targets.has_missing,
    }
    if found := [obstacle for obstacle, is_present in obstacles.items() if is_present]:
        raise DataError(f"LibSVM cannot hold {found[0]}; write ARFF or CSV")
    last = data.n_features - 1
    wording = Wording([Attribute("")] * data.n_features, str, "nan")
    rows = zip(data.targets.true_labels(), wording.sparse_rows(data.features.matrix), strict=True)
    for row, (true_labels, entries) in enumerate(rows):
        words = dict(entries)
        # The last feature shows readers the width, and keeps a row from being a blank line.
        if row == 0 or not words:
            words.setdefault(last, "0")
        labels = ",".join(map(str, true_labels))
        yield " ".join([labels, *(f"{j + 1}:{word}" for j, word in words.items())]) + "\n"

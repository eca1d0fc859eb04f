"""Multi-label LibSVM text, whose rows look like `0,3 1:0.5 7:2`.

The file does not say whether its numbering starts at 0 or 1. So columns are named after their
numbers as written (`feature7`, `label3`), and a second file is matched by those.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from .._util import Floats, Ints, Matrix, side_by_side
from ..data import Attribute, DataError, MultiLabelInstances, Schema, binary_attribute
from . import _limits
from ._layout import Wording
from ._options import WriteOptions
from ._request import Request
from ._table import Table
from ._text import split_lines
from ._words import shown

# Atomic groups, because before Python 3.11.5 a possessive group keeps a half-matched repeat.
_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan)"
_ROW = re.compile(
    rf"(?P<labels>{_NUMBER}(?>(?:, *{_NUMBER})*)(?=\s|$))?"
    rf"(?P<pairs>(?>(?:(?:^|\s++)\d{{1,9}}:{_NUMBER}(?=\s|$))*))",
    re.ASCII | re.IGNORECASE,
)
_ANY_ROW = re.compile(
    r"(?:^|\r)[-+.\d]*+(?>(?:, *[-+.\d]++)*)(?>(?:[ \t]++\d++:[-+.\w]++)+)[ \t]*+(?:[\r#]|$)",
    re.MULTILINE,
)
# A header would have them, as in a table whose last column holds times such as 12:30.
_FIRST_WORD = re.compile(r"\s*\"?[^\W\d].*[,;|\t]")
_CHARACTERS_INSPECTED = 1 << 20
# The extreme classification repository starts its files with: rows, features, labels.
_SIZES = re.compile(r"(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})", re.ASCII)


def is_libsvm(request: Request) -> bool:
    text = request.text.content
    return bool(_ANY_ROW.search(text, 0, _CHARACTERS_INSPECTED)) and not _FIRST_WORD.match(text)


def read_libsvm(request: Request) -> Table:
    path, options, trained_on = request.path, request.options, request.trained_on or Schema.of([])
    if name := trained_on.column_needing_values:
        raise DataError(f"column {name!r} held text in training, which LibSVM lacks", path)
    labels = (request.labels.names or request.labels.count) if request.labels else None
    rows = _rows(request.text.content)
    features: Sequence[str] | int | None = trained_on.names.tolist() or None
    first_index, first_label = options.first_index, options.first_label
    if rows and (sizes := _SIZES.fullmatch(rows[0][1])):
        line, _ = rows.pop(0)
        if int(sizes[1]) != len(rows):
            raise DataError(f"it announces {sizes[1]} rows but has {len(rows)}", path, line)
        features, labels = features or int(sizes[2]), int(sizes[3]) if labels is None else labels
        first_index, first_label = first_index or 0, first_label or 0
    if not rows:
        raise DataError("there are no rows", path)
    label_lists, pair_lists = zip(*(_split(line, path, n) for n, line in rows), strict=True)
    lines = np.array([number for number, _ in rows])
    pairs = _numbers(pair_lists, ":").reshape(-1, 2)
    pair_rows = np.repeat(np.arange(len(rows)), [pairs.count(":") for pairs in pair_lists])
    counts = [listed.count(",") + 1 if listed else 0 for listed in label_lists]

    feature_axis = _Axis("feature", "first_index", pairs[:, 0], pair_rows, lines, path)
    names, cells = feature_axis.columns(pairs[:, 1], features, first_index)
    attributes = list(trained_on or map(Attribute, names))
    if not request.is_unlabelled:
        numbers = _numbers(label_lists, ",")
        if request.task == "regression":
            label_names, Y = _numeric_targets(numbers, counts, labels, lines, path)
        else:
            label_rows = np.repeat(np.arange(len(rows)), counts)
            label_axis = _Axis("label", "first_label", numbers, label_rows, lines, path)
            label_names, Y = label_axis.columns(np.ones(len(label_rows)), labels, first_label)
        if clashes := set(names).intersection(label_names):
            raise DataError(f"{min(clashes)!r} names both a label and a feature", path)
        attributes += map(
            Attribute if request.task == "regression" else binary_attribute, label_names
        )
        cells = side_by_side([cells, Y])
    table = Table(
        tuple(attributes),
        cells,
        np.ones(len(rows)),
        relation=request.relation,
        path=path,
        lines=lines,
        label_columns=range(len(names), len(attributes)),
        hierarchy=request.labels.hierarchy if request.labels else {},
    )
    _check_cells(table)
    return table


def _rows(text: str) -> list[tuple[int, str]]:
    """Each row with its line. One without labels or features is the space between those."""
    *ended, last = split_lines(text)
    lines = enumerate([*ended, last.strip()], start=1)
    return [(n, row) for n, line in lines if (row := line.partition("#")[0].strip()) or line == " "]


def _numeric_targets(
    numbers: Floats, counts: list[int], names: Sequence[str] | int | None, lines: Ints, path: Path
) -> tuple[list[str], Floats]:
    if names is None or isinstance(names, int):
        names = [f"target{place}" for place in range(min(names or counts[0] or 1, max(counts) + 1))]
    if (odd := np.flatnonzero(np.array(counts) != len(names))).size:
        cause = f"the row starts with {counts[odd[0]]} numeric targets, not {len(names)}"
        raise DataError(f"{cause}; write nan for a missing one", path, int(lines[odd[0]]))
    return list(names), numbers.reshape(len(lines), len(names))


def _split(line: str, path: Path, number: int) -> tuple[str, str]:
    row = _ROW.match(line)
    assert row is not None, "the pattern matches the empty text"
    if row.end() < len(line):
        raise DataError(
            f"cannot read {shown(line[row.end() :].strip())}; a row has the form "
            "'0,3 1:0.5 7:2': label numbers from 0 or 1, then index:value pairs",
            path,
            number,
        )
    return row["labels"] or "", row["pairs"]


def _numbers(texts: Sequence[str], separator: str) -> Floats:
    return np.fromiter(map(float, " ".join(texts).replace(separator, " ").split()), np.float64)


def _check_cells(table: Table) -> None:
    """Nominal features, known from the training data, must be given as their codes."""
    entries = table.cells.tocoo()
    sizes = np.array([len(attribute.values) for attribute in table.attributes])[entries.col]
    cells = entries.data
    is_not_code = (cells < 0) | (cells >= sizes) | (np.floor(cells) < cells)
    if (wrong := np.flatnonzero(np.isinf(cells) | (is_not_code & (sizes > 0)))).size:
        first = wrong[0]
        wanted = f"a code from 0 to {sizes[first] - 1}" if sizes[first] else "a finite number"
        cause = f"{table.names[entries.col[first]]!r} is {cells[first]:g}, not {wanted}"
        raise table.error(cause, entries.row[first])


class _Axis:
    """The feature or label numbers that a file uses, and the rows that they stand in."""

    def __init__(
        self, kind: str, option: str, numbers: Floats, rows: Ints, lines: Ints, path: Path
    ) -> None:
        self.kind, self.option, self.path = kind, option, path
        is_index = (numbers >= 0) & (numbers < 1e9) & (np.floor(numbers) == numbers)
        if (odd := np.flatnonzero(~is_index)).size:
            cause = f"{numbers[odd[0]]:g} is no {kind}'s number; for numeric targets pass"
            raise DataError(f"{cause} task=regression", path, int(lines[rows[odd[0]]]))
        self.numbers, self.rows, self.lines = numbers.astype(np.int64), rows, lines

    def columns(
        self, cells: Floats, names: Sequence[str] | int | None, first: int | None
    ) -> tuple[list[str], Matrix]:
        """The columns' names and cells, given their names, their count or neither."""
        self._check_repeats()
        if names is None or isinstance(names, int):
            first, count = self._range(names, first)
            names = [f"{self.kind}{number}" for number in range(first, first + count)]
        elif first is None and names[0] in (f"{self.kind}0", f"{self.kind}1"):
            first = int(names[0][-1])
        elif first is None:
            first = self._evident_first(len(names))
        columns = self.numbers - first
        within = (columns >= 0) & (columns < len(names))
        # Features that training never saw were 0 throughout it, so they can be left out.
        if not within.all() and not (self.kind == "feature" and names[0] == f"feature{first}"):
            cause = f"is outside {first} to {first + len(names) - 1}"
            raise self._error(int(np.argmin(within)), f"{cause}; check labels= and {self.option}=")
        entries = cells[within], (self.rows[within], columns[within])
        return list(names), sparse.csr_array(entries, shape=(len(self.lines), len(names)))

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

    def _check_repeats(self) -> None:
        order = np.lexsort((self.numbers, self.rows))
        repeats = (np.diff(self.numbers[order]) == 0) & (np.diff(self.rows[order]) == 0)
        if repeats.any():
            raise self._error(int(order[np.argmax(repeats)]), "is given twice")

    def _error(self, entry: int, cause: str) -> DataError:
        line = int(self.lines[self.rows[entry]])
        return DataError(f"{self.kind} {self.numbers[entry]} {cause}", self.path, line)


def libsvm_lines(data: MultiLabelInstances, options: WriteOptions) -> Iterator[str]:
    """Labels are numbered from 0, and features from 1."""
    obstacles = {
        "bags": data.is_bags,
        "numeric targets": data.task == "regression",
        "missing labels": not data.known.all(),
    }
    if found := [obstacle for obstacle, is_present in obstacles.items() if is_present]:
        raise DataError(f"LibSVM cannot hold {found[0]}; write ARFF or CSV")
    last = data.n_features - 1
    wording = Wording([Attribute("")] * data.n_features, str, "nan")
    for row, entries in enumerate(wording.sparse_rows(data.features.matrix)):
        words = dict(entries)
        # The last feature shows readers the width, and keeps a row from being a blank line.
        if row == 0 or not words:
            words.setdefault(last, "0")
        labels = ",".join(map(str, np.flatnonzero(data.Y[row])))
        yield " ".join([labels, *(f"{j + 1}:{word}" for j, word in words.items())]) + "\n"

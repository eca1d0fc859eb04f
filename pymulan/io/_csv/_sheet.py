"""A CSV file as named columns of text: its delimiter, its header and its rows."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from clevercsv.detect_pattern import pattern_score
from clevercsv.dialect import SimpleDialect

from ..._util import Array, Ints, unguarded
from ...data import DataError, DataWarning
from .. import _limits
from .._options import ReadOptions
from .._words import shown

ROW_NAMES = "row"

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CHARACTERS_SNIFFED = 1 << 16
_ROWS_INSPECTED = 100
_PANDAS_INDEX = "Unnamed: 0"

_Record = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows x columns of text. `has_index` says that the first column had no name."""

    names: list[str]
    cells: Array
    lines: Ints
    header_line: int
    has_index: bool
    delimiter: str
    path: Path

    def error(self, cause: str, row: int | None = None) -> DataError:
        return DataError(cause, self.path, None if row is None else int(self.lines[row]))

    def warn(self, cause: str) -> None:
        warnings.warn(str(self.error(cause)), DataWarning, stacklevel=2)


def read_sheet(text: str, path: Path, options: ReadOptions) -> Sheet:
    delimiter = options.delimiter
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = delimiter or hint[1], text[hint.end() :]
    delimiter = delimiter or _likeliest_delimiter(text)
    records = list(_records(text, delimiter, path))
    if not records:
        raise DataError("every cell is empty", path)
    if options.header == 0:
        width = max(_used_width(cells) for _, cells in records)
        header_line, header = 0, [f"column{j + 1}" for j in range(width)]
    else:
        start = _header_place(records, options.header, path)
        (header_line, header), records = records[start], records[start + 1 :]
    if not records:
        raise DataError("there are no rows below the header", path, header_line)
    if len(header) > _limits.MAX_ATTRIBUTES:
        raise DataError(f"it has more than {_limits.MAX_ATTRIBUTES:,} columns", path)
    names = [unguarded(name.strip()) for name in header[: _used_width(header)]]
    cells = _rectangle(records, len(names), delimiter, path)
    kept = [j for j, name in enumerate(names) if name or "".join(cells[:, j]).strip()]
    names = [names[j] for j in kept]
    if has_index := names[0] in ("", _PANDAS_INDEX) and ROW_NAMES not in names:
        names[0] = ROW_NAMES
    _check_names(names, path, header_line)
    lines = np.array([line for line, _ in records])
    return Sheet(names, cells[:, kept], lines, header_line, has_index, delimiter, path)


def _likeliest_delimiter(text: str) -> str:
    # clevercsv's Sniffer also scores the cells' types, and so splits at the marks between tags.
    lines = io.StringIO(text, newline="").readlines(_CHARACTERS_SNIFFED)
    sample = "".join(line for line in lines if not set(_DELIMITERS).isdisjoint(line))
    return max(_DELIMITERS, key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")))


def _records(text: str, delimiter: str, path: Path) -> Iterator[_Record]:
    """Each row that is not empty, with the line on which it starts."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quote is misplaced or not closed ({error}); within quotes, double each quote"
        raise DataError(cause, path, line) from None


def _used_width(cells: list[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next(j + 1 for j in reversed(range(len(cells))) if cells[j].strip())


def _header_place(records: list[_Record], line: int | None, path: Path) -> int:
    """The row on the line given, or else the first that is too full to be a title or a note."""
    if line is not None:
        for place, (start, _) in enumerate(records):
            if start == line:
                return place
        raise DataError(f"header={line}, but no row starts on that line", path)
    first = [cells for _, cells in records[:_ROWS_INSPECTED]]
    filled = [sum(map(bool, map(str.strip, cells))) for cells in first]
    typical = sorted(filled)[len(filled) * 3 // 4]
    for place, cells in enumerate(first):
        is_comment = cells[0].startswith("#") and filled[place] < typical
        if filled[place] > typical // 2 and not is_comment:
            return place
    return 0


def _rectangle(records: list[_Record], width: int, delimiter: str, path: Path) -> Array:
    for line, cells in records:
        if len(cells) < width or (len(cells) > width and _used_width(cells) > width):
            remedy = "is the row cut short, or a note that should be removed?"
            if len(cells) > width:
                remedy = f"quote any cell that holds {delimiter!r}, and name every column."
            raise DataError(
                f"the row has {len(cells)} cells but the header has {width}; {remedy} "
                "If the file is misread, pass delimiter= or header=LINE",
                path,
                line,
            )
    return np.array([cells[:width] for _, cells in records], dtype=object)


def _check_names(names: list[str], path: Path, line: int) -> None:
    remedy = "If this line is not the header, pass header=LINE or header=none"
    if "" in names:
        raise DataError(f"column {names.index('') + 1} needs a name. {remedy}", path, line)
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise DataError(f"two columns are named {shown(name)}; rename one. {remedy}", path, line)

"""Reading CSV: its delimiter, its quotes and its rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clevercsv.detect_pattern import pattern_score
from clevercsv.dialect import SimpleDialect

from ...data import DataError
from .._arff import unquoted
from .._request import Request
from .._table import Table
from .._words import parse_number
from ._sheet import Record, Sheet, header_and_rows, holds_something, sheet_of_rows, used_width
from ._to_table import table_of

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|dataset\s)")
_CHARACTERS_SNIFFED = 1 << 16


def read_csv(request: Request) -> Table:
    return table_of(csv_sheet(request), request)


def csv_sheet(request: Request) -> Sheet:
    text, path, delimiter = request.text.content, request.path, request.options.delimiter
    if _XML_START.match(text):
        raise DataError("this is XML or HTML; if it is Weka's XRFF, save it there as ARFF", path)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = delimiter or hint[1], text[hint.end() :]
    delimiter = delimiter or _likeliest_delimiter(text, request.may_have_one_column)
    records = list(_records(_without_weka_quotes(text, delimiter), delimiter, path))
    (line, names), rows = header_and_rows(records, request.options.header, path)
    if _have_names_in_front(rows, len(names), delimiter):
        names = ["", *names]
    _check_widths(rows, len(names), delimiter, path)
    return replace(sheet_of_rows((line, names), rows, path), delimiter=delimiter)


def _likeliest_delimiter(text: str, may_have_one_column: bool) -> str:
    # clevercsv's Sniffer also scores the cells' types, and so splits at the marks between tags.
    lines = list(filter(str.strip, io.StringIO(text, newline="").readlines(_CHARACTERS_SNIFFED)))
    marked = [line for line in lines if not set(_DELIMITERS).isdisjoint(line)]
    if not may_have_one_column and (2 * len(marked) < len(lines) or _are_spaced_alike(lines)):
        return " "
    sample = "".join(marked)
    return max(_DELIMITERS, key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")))


def _are_spaced_alike(lines: list[str]) -> bool:
    """Whether the marks stand only within cells, as decimal commas and those between tags do."""
    if not lines or not set(_DELIMITERS).isdisjoint(lines[0]):
        return False
    width = len(lines[0].split())
    has_mark_at_edge = re.search(f"[{_DELIMITERS}] | [{_DELIMITERS}]", "".join(lines))
    return width > 1 and not has_mark_at_edge and all(len(row.split()) == width for row in lines)


def _without_weka_quotes(text: str, delimiter: str) -> str:
    """The text in the usual quotes, if it has single ones throughout, as Weka writes them."""
    if "'" not in text:
        return text
    inside = f"[^{re.escape(delimiter)}\r\n]"
    quoted = re.compile(rf"'(?<!{inside}')(?:[^'\\\r\n]|\\.)*+'(?!{inside})")
    if re.search(f"['\"](?<!{inside}.)", quoted.sub("", text)):
        return text
    return quoted.sub(lambda cell: '"' + unquoted(cell[0]).replace('"', '""') + '"', text)


def _records(text: str, delimiter: str, path: Path) -> Iterator[Record]:
    """Each row that is not empty, with the line on which it starts."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if holds_something(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quote is misplaced or not closed ({error}); within quotes, double each quote"
        if "field limit" in str(error):
            cause = (
                f"a cell is longer than {csv.field_size_limit():,} characters; close its quote, "
                "or save texts this long as JSON Lines or Parquet"
            )
        raise DataError(cause, path, line) from None


def _have_names_in_front(rows: list[Record], width: int, delimiter: str) -> bool:
    """Whether the header is one name short because each row starts with its own, as R has it."""
    # Between commas, the further cell is more likely the rest of a number or a sentence.
    if delimiter == "," or any(len(cells) <= width for _, cells in rows):
        return False
    firsts = {cells[0].strip() for _, cells in rows}
    are_names = all(name.isdigit() or parse_number(name) is None for name in firsts)
    widest = max(used_width(cells) for _, cells in rows)
    return are_names and len(firsts) == len(rows) and widest == width + 1


def _check_widths(rows: list[Record], width: int, delimiter: str, path: Path) -> None:
    for line, cells in rows:
        if len(cells) < width or (len(cells) > width and used_width(cells) > width):
            remedy = "is the row cut short, or a note that should be removed?"
            if len(cells) > width:
                remedy = f"quote any cell that holds {delimiter!r}, and name every column."
            raise DataError(
                f"the row has {len(cells)} cells but the header has {width}; {remedy} "
                "If the file is misread, pass delimiter= or header=LINE",
                path,
                line,
            )

"""Reading a sheet of an .xlsx workbook, through openpyxl."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ..._util import unknown
from ...data import DataError
from .. import _limits
from .._binary import needing_extra, read_by_library
from .._request import Request
from .._table import Table
from .._text import read_bytes
from ._sheet import (
    Record,
    Sheet,
    cell_text,
    header_and_rows,
    holds_something,
    sheet_of_rows,
    used_width,
)
from ._to_table import table_of


def read_workbook(request: Request) -> Table:
    return table_of(workbook_sheet(request), request)


def workbook_sheet(request: Request) -> Sheet:
    path, options = request.path, request.options
    content, decimal = read_bytes(path), options.decimal or "."
    with read_by_library("an .xlsx workbook", path), warnings.catch_warnings():
        # They are about styles and extensions that saving would lose, and nothing is saved.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        _check_size(content, path)
        records = _records(content, options.sheet, decimal, path)
    (line, names), rows = header_and_rows(records, options.header, path)
    # A sheet stores no empty cell at the end of a row.
    width = max(len(cells) for _, cells in [(line, names), *rows])
    if width * len(rows) > _limits.MAX_CELLS:
        raise DataError(f"its rows times its columns exceed {_limits.MAX_CELLS:,}", path)
    header, *rows = [(n, row + [""] * (width - len(row))) for n, row in [(line, names), *rows]]
    return sheet_of_rows(header, rows, path)


def _check_size(content: bytes, path: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > _limits.MAX_DECOMPRESSED_BYTES:
        cause = f"it decompresses to more than {_limits.MAX_DECOMPRESSED_BYTES:,} bytes"
        raise DataError(f"{cause}, the limit for a workbook; save the sheet as CSV", path)


def _records(content: bytes, name: str | None, decimal: str, path: Path) -> list[Record]:
    """The rows that are not empty. A formula gives the result that was saved with it."""
    values: dict[int, list[Any]] = {}
    formulas: dict[int, list[int]] = {}
    for line, cells in _rows(content, name, path, results=False):
        values[line] = [cell.value for cell in cells]
        if columns := [j for j, cell in enumerate(cells) if cell.data_type == "f"]:
            formulas[line] = columns
    for line, cells in _rows(content, name, path, results=True) if formulas else ():
        for j in formulas.get(line, ()):
            if cells[j].value is None and cells[j].data_type == "n":
                cause = f"the formula in {cells[j].coordinate} has no saved result"
                raise DataError(f"{cause}; open the workbook in a spreadsheet and save it", path)
            values[line][j] = cells[j].value
    texts = {line: [cell_text(value, decimal) for value in row] for line, row in values.items()}
    return [(line, row[: used_width(row)]) for line, row in texts.items() if holds_something(row)]


def _rows(content: bytes, name: str | None, path: Path, results: bool) -> Iterator[tuple[int, Any]]:
    with needing_extra("excel", path):
        from openpyxl import load_workbook

    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=results)) as workbook:
        sheets = {sheet.title: sheet for sheet in workbook.worksheets}
        for sheet in sheets.values():
            # Some programs declare too few rows, and openpyxl would stop there.
            sheet.reset_dimensions()
        chosen = _only_sheet(sheets, path) if name is None else name
        if chosen not in sheets:
            raise DataError(unknown("sheet", chosen, sheets), path)
        for line, cells in enumerate(sheets[chosen].iter_rows(), start=1):
            if line > _limits.MAX_WORKBOOK_ROWS:
                raise DataError(f"a sheet has at most {_limits.MAX_WORKBOOK_ROWS:,} rows", path)
            if cells:
                yield line, cells


def _only_sheet(sheets: dict[str, Any], path: Path) -> str:
    filled = [
        name
        for name, sheet in sheets.items()
        if sheet.sheet_state == "visible"
        and any(value is not None for row in sheet.values for value in row)
    ]
    if len(filled) > 1:
        listing = ", ".join(map(repr, filled))
        raise DataError(f"it has the sheets {listing}; choose one with sheet=", path)
    if not filled:
        raise DataError("every cell is empty", path)
    return filled[0]

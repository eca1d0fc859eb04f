"""Reading JSON Lines and Parquet, whose cells have types of their own."""

import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..._util import Array
from ...data import DataError, unused_name
from .. import _limits
from .._binary import needing_extra, read_by_library
from .._request import Request
from .._table import Table
from .._text import read_bytes, split_lines
from .._words import MISSING, shown
from ._sheet import ROW_NAMES, Sheet, cell_text, fault_in_names
from ._to_table import table_of

_NUMBERS = ("integer", "floating", "mixed-integer-float")


def read_json_lines(request: Request) -> Table:
    path, lines = request.path, enumerate(split_lines(request.text.content), start=1)
    rows = {number: _json_object(line, path, number) for number, line in lines if line.strip()}
    first_lines: dict[str, int] = {}
    for number, row in rows.items():
        for key in row.keys() - first_lines.keys():
            first_lines[key] = number
    _check_size(len(rows), len(first_lines), path)
    _check_spellings(first_lines, path)
    frame = pd.DataFrame(list(rows.values()), dtype=object)
    sheet = _sheet_of(frame, request)
    return table_of(replace(sheet, lines=np.array(list(rows))), request)


def _json_object(line: str, path: Path, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line)
        if "\\ud" in line.lower():
            json.dumps(row, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply, or holds a broken text or number")
    else:
        if isinstance(row, dict):
            return row
        cause = "it is no object"
    raise DataError(
        f"cannot read {shown(line.strip())} ({cause}); in JSON Lines each line is one whole "
        'object, such as {"size": 1.5, "tags": ["oak"]}, with no title, brackets or commas around',
        path,
        number,
    )


def _check_spellings(first_lines: dict[str, int], path: Path) -> None:
    """A key that a later line spells otherwise would become a second column, full of gaps."""
    seen: dict[str, str] = {}
    for key, line in first_lines.items():
        other = seen.setdefault(key.strip().casefold(), key)
        if first_lines[other] != line:
            cause = f"the key {shown(key)} is {shown(other)} in line {first_lines[other]}"
            raise DataError(f"{cause}; spell it one way", path, line)


def read_parquet(request: Request) -> Table:
    path = request.path
    with needing_extra("parquet", path):
        from pyarrow.parquet import ParquetFile
    content = read_bytes(path)
    with read_by_library("Parquet", path):
        file = ParquetFile(io.BytesIO(content))
        _check_size(file.metadata.num_rows, len(file.schema_arrow), path)
        table = file.read(use_threads=False)
        table.validate(full=True)
        frame = table.to_pandas(integer_object_nulls=True, use_threads=False)
        # pandas makes an array of each list, in which a null turns whole numbers into floats.
        for field in table.schema:
            if field.type.num_fields:
                frame[field.name] = pd.Series(table[field.name].to_pylist(), frame.index, object)
        frame, has_index = _with_index_in_front(frame)
    return table_of(replace(_sheet_of(frame, request), has_index=has_index), request)


def _with_index_in_front(frame: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The frame with its index as columns, and whether that is one column that names the rows."""
    if frame.index.names == [None]:
        if isinstance(frame.index, pd.RangeIndex):
            return frame, False
        frame = frame.rename_axis(unused_name(ROW_NAMES, frame.columns))
    return frame.reset_index(), frame.index.nlevels == 1


def _check_size(n_rows: int, n_columns: int, path: Path) -> None:
    if not n_rows or not n_columns:
        raise DataError(f"it has {n_rows} rows and {n_columns} columns", path)
    if n_rows * n_columns > _limits.MAX_CELLS:
        raise DataError(f"its rows times its columns exceed {_limits.MAX_CELLS:,}", path)


def _sheet_of(frame: pd.DataFrame, request: Request) -> Sheet:
    names = [str(name).strip() for name in frame.columns]
    if fault := fault_in_names(names):
        raise DataError(fault, request.path)
    columns = dict(zip(names, (cells for _, cells in frame.items()), strict=True))
    # An empty text lists no tags, whereas null leaves them unknown.
    blanks = {request.options.tags: MISSING}
    decimal = request.options.decimal or "."
    return Sheet(
        names,
        [_cells(cells, blanks.get(name, ""), decimal) for name, cells in columns.items()],
        request.path,
        categories=[name for name, cells in columns.items() if cells.dtype == "category"],
        nested=[name for name, cells in columns.items() if _is_nested(cells)],
        quoted=[name for name, cells in columns.items() if infer_dtype(cells) == "string"],
    )


def _cells(column: pd.Series, blank: str, decimal: str) -> Array:
    """The column's numbers if that is all it holds and no digit is lost, or else its texts."""
    is_numeric = column.dtype != "category" and infer_dtype(column) in _NUMBERS
    is_exact = is_numeric and (column.dtype.kind == "f" or column.dropna().abs().max() < 2**53)
    if is_exact and not blank:
        return column.to_numpy(np.float64, na_value=np.nan)
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    texts = [blank if is_null else cell_text(cell, decimal) for cell, is_null in cells]
    return np.array(texts, dtype=object)


def _is_nested(column: pd.Series) -> bool:
    return column.dtype == object and not {list, dict, bytes}.isdisjoint(map(type, column))

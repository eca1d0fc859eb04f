"""CSV in which text stays text, even where a spreadsheet would run it as a formula.

Such text gets an apostrophe in front, which `unguarded` takes off again.
"""

import re
from numbers import Number
from typing import Any

import pandas as pd

# Apostrophes already there are guarded too, so that taking one off is always right.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^\s|\s$|^\'.*\'$')


def text_cell(text: str) -> str:
    """Text as one cell, for any of the usual delimiters.

    >>> text_cell("=SUM(A1,A2)")
    '"\\'=SUM(A1,A2)"'
    """
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    """The text that a cell was written for, given the cell as any CSV reader returns it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_text(frame: pd.DataFrame, delimiter: str = ",") -> str:
    """A frame as CSV without its index. Numbers are exact, and missing cells are empty."""
    columns = [[text_cell(str(name)), *_cells(column)] for name, column in frame.items()]
    # A row of one empty cell must not look like a blank line.
    return "".join((delimiter.join(row) or '""') + "\n" for row in zip(*columns, strict=True))


def _cells(column: pd.Series) -> list[str]:
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if is_missing else _cell(value) for value, is_missing in cells]


def _cell(value: Any) -> str:
    return str(value) if isinstance(value, Number) else text_cell(str(value))

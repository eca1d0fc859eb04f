"""Labels in a sheet that gives each a column."""

from typing import NoReturn

import numpy as np

from ..._util import Floats
from ...data import Task, is_stray, truths_of
from .._label_source import no_labels
from .._labelling import is_stray_in_file
from .._words import shown
from ._columns import Column, column_of
from ._sheet import Sheet
from ._tags import looks_like_tags


def label_cells(column: Column, blank_labels: str | None, decimal: str) -> Floats:
    """1, 0 and NaN; or any numbers, which may be targets for regression."""
    option = f"tags={column.name}"
    as_tags = f"if the column lists each row's labels pass {option} (--read {option}) instead"
    truths = _truths(column)
    if None in truths.values():
        if column.holds_numbers:
            remedy = f"correct it, leave it empty if it is missing, or {as_tags}"
            cells = column.numbers(decimal, remedy)
            if blank_labels == "absent" and not is_stray(cells).any():
                cells[(np.array(column.texts) == "")[column.text_of_row]] = 0
            return cells
        text = next(text for text, truth in truths.items() if truth is None)
        remedy = f"write labels as 1/0, yes/no or true/false, or {as_tags}"
        raise column.error(f"is a label but holds {shown(text)}; {remedy}", text)
    if "" in column.texts and blank_labels is None and set(truths.values()) == {1}:
        raise column.error(
            "is a label with empty cells but no 0 or 'no'; say what an empty cell means with "
            "blank_labels=absent or blank_labels=missing",
            "",
        )
    if blank_labels == "absent":
        truths[""] = 0
    return np.array([truths.get(text, np.nan) for text in column.texts], float)[column.text_of_row]


def _truths(column: Column) -> dict[str, int | None]:
    return dict(zip(column.present, truths_of(column.present, column.name), strict=True))


def evident_task(cells: Floats) -> Task | None:
    """Classification if the targets are nearly labels, so that the odd ones are reported.

    A row of totals, a slip, or one column too many must not turn labels into numeric targets.
    """
    stray = is_stray_in_file(cells)
    has_label = (~stray.any(axis=0) & (cells == 1).any(axis=0)).any()
    is_one_slip = stray.any(axis=1).sum() == 1 and len(cells) > 2
    return "classification" if has_label or is_one_slip else None


def refuse_unlabelled(sheet: Sheet) -> NoReturn:
    """Say how to name the labels, and which columns look like them."""
    columns = [column_of(sheet, j) for j in reversed(range(len(sheet.names)))]
    count = 0
    while count < len(columns) - 1 and {*_truths(columns[count]).values()} <= {0, 1}:
        count += 1
    advice = "or for one column that lists each row's labels tags=COLUMN (--read tags=COLUMN)"
    if count:
        advice += f". The last {count} columns, from {sheet.names[-count]!r}, look like labels"
    if tags := next(filter(looks_like_tags, columns), None):
        advice += f". Column {tags.name!r} looks like tags"
    raise no_labels(sheet.path, advice)

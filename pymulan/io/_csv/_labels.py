"""Labels in a CSV file: a column for each, or one column of tags."""

import re
from collections.abc import Sequence

import numpy as np

from ..._util import Floats, unguarded, unknown
from ...data import Task, truth_of
from .. import _limits
from .._labelling import is_stray_in_file
from .._words import MISSING, shown
from ._columns import Column, composed

_TAG_SEPARATORS = "|;,"
# How pandas saves a column of lists.
_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*"|[\w.-]+)\s*(?:,\s*|(?=\]))?)*+\]""")
_LIST_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([\w.-]+)""")


def holds_truths(column: Column) -> bool:
    return all(truth_of(text) is not None for text in column.present)


def label_cells(column: Column, blank_labels: str | None, decimal: str) -> Floats:
    """1, 0 and NaN; or any numbers, which may be targets for regression."""
    if not holds_truths(column):
        if column.holds_numbers:
            return column.numbers(decimal, "correct it, or leave it empty if it is missing")
        text = next(text for text in column.present if truth_of(text) is None)
        raise column.error(
            f"is a label but holds {shown(text)}; write labels as 1/0, yes/no or true/false, "
            f"or if the column lists each row's labels pass tags={column.name} instead",
            text,
        )
    truths = {text: truth_of(text) for text in column.present}
    if "" in column.texts and blank_labels is None and set(truths.values()) == {1}:
        raise column.error(
            "is a label with empty cells but no 0 or 'no'; say what an empty cell means with "
            "blank_labels=absent or blank_labels=missing",
            "",
        )
    if blank_labels == "absent":
        truths[""] = 0
    return np.array([truths.get(text, np.nan) for text in column.texts], float)[column.text_of_row]


def evident_task(cells: Floats) -> Task | None:
    """Classification if the targets are nearly labels, so that the odd ones are reported.

    A row of totals, a slip, or one column too many must not turn labels into numeric targets.
    """
    stray = is_stray_in_file(cells)
    has_label = (~stray.any(axis=0) & (cells == 1).any(axis=0)).any()
    is_one_slip = stray.any(axis=1).sum() == 1 and len(cells) > 2
    return "classification" if has_label or is_one_slip else None


def tag_cells(
    column: Column, separator: str | None, names: Sequence[str] | None
) -> tuple[list[str], Floats]:
    """The labels' names, sorted unless they are given, and their cells. "?" is all missing."""
    if separator is None and all(map(_LIST.fullmatch, set(column.texts) - {"", MISSING})):
        lists = [["".join(parts) for parts in _LIST_ITEM.findall(text)] for text in column.texts]
    else:
        separator = separator or _tag_separator(column, names or ())
        lists = [unguarded(text).split(separator) for text in column.texts]
    tag_sets = [{tag.strip() for tag in tags} - {"", MISSING} for tags in lists]
    found = sorted(set().union(*tag_sets))
    column.warn_of_lookalikes(found)
    names = found if names is None else names
    place = {composed(name): position for position, name in enumerate(names)}
    if not place:
        raise column.sheet.error(f"column {column.name!r} holds no tags")
    if len(place) * len(column.text_of_row) > _limits.MAX_LABEL_CELLS:
        raise column.sheet.error(f"its rows times its labels exceed {_limits.MAX_LABEL_CELLS:,}")
    if others := [tag for tag in found if tag not in place]:
        cause = f"tags that are not labels are left out ({len(others)} in all): "
        column.sheet.warn(cause + unknown("tag", others[0], place))
    cells = np.zeros((len(tag_sets), len(names)), dtype=np.float32)
    for row, (text, tags) in enumerate(zip(column.texts, tag_sets, strict=True)):
        cells[row, [place[tag] for tag in tags if tag in place]] = 1
        if text == MISSING:
            cells[row] = np.nan
    return list(names), cells[column.text_of_row]


def _tag_separator(column: Column, names: Sequence[str]) -> str:
    single = set(names)
    lists = [text for text in column.texts if text not in single]
    used = {mark: text for text in reversed(lists) for mark in _TAG_SEPARATORS if mark in text}
    remedy = "say what separates the tags with tag_separator="
    if len(used) > 1:
        marks = " and ".join(map(repr, used))
        raise column.error(f"holds both {marks}; {remedy}", max(used.values(), key=lists.index))
    if not used and (spaced := next((text for text in lists if " " in text), None)):
        cause = f"holds {shown(spaced)}, which may be one tag or several; {remedy}space or |"
        raise column.error(cause, spaced)
    return next(iter(used), _TAG_SEPARATORS[0])

"""The numbers in the lines of a LibSVM file, read a block of lines at a time."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from .._util import Array, Floats, Ints
from ..data import DataError
from . import _plain_words as plain
from ._words import shown

# Atomic groups, because before Python 3.11.5 a possessive group keeps a half-matched repeat.
_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan)"
_ROW = re.compile(
    rf"(?P<labels>{_NUMBER}(?>(?:, *{_NUMBER})*)(?=\s|$))?"
    rf"(?P<pairs>(?>(?:(?:^|\s++)\d{{1,9}}:{_NUMBER}(?=\s|$))*))",
    re.ASCII | re.IGNORECASE,
)
# The extreme classification repository starts its files with: rows, features, labels.
_SIZES = re.compile(r"(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})", re.ASCII)
# Working memory follows this, not the size of the file.
_BLOCK_CHARACTERS = 1 << 18
_NEWLINE, _SPACE, _COMMA, _COLON = b"\n ,:"
_TYPE_CODES = "qqdqid"


class Rows(NamedTuple):
    """Each row's line and counts, and all the rows' labels and pairs one after another."""

    lines: Ints
    n_labels: Ints
    labels: Floats
    n_pairs: Ints
    indices: Ints
    values: Floats


def read_rows(stream: TextIO, path: Path) -> tuple[Rows, int | None, int | None]:
    """The rows, and the numbers of features and labels if a first line gives them."""
    number, first = next(_numbered_rows(stream, 1), (0, None))
    if first is None:
        raise DataError("there are no rows", path)
    sizes = _SIZES.fullmatch(first)
    # These grow in place, where joining the blocks at the end would hold everything twice.
    columns = [array(code) for code in _TYPE_CODES]

    def keep(block: Rows) -> None:
        for column, part in zip(columns, block, strict=True):
            column.frombytes(part.astype(column.typecode).tobytes())

    if not sizes:
        keep(_careful_rows([(number, first)], path))
    next_number = number + 1
    while lines := stream.readlines(_BLOCK_CHARACTERS):
        try:
            block = _plain_rows(lines, next_number)
        except ValueError:
            block = _careful_rows(list(_numbered_rows(lines, next_number)), path)
        keep(block)
        next_number += len(lines)
    rows = Rows(*map(np.asarray, columns))
    if sizes and int(sizes[1]) != len(rows.lines):
        raise DataError(f"it announces {sizes[1]} rows but has {len(rows.lines)}", path, number)
    if not len(rows.lines):
        raise DataError("there are no rows", path)
    return (rows, int(sizes[2]), int(sizes[3])) if sizes else (rows, None, None)


def _numbered_rows(lines: Iterable[str], first_number: int) -> Iterator[tuple[int, str]]:
    """Each row with its line. One without labels or features is the space between those."""
    for number, line in enumerate(lines, first_number):
        if (row := line.partition("#")[0].strip()) or line == " \n":
            yield number, row


def _plain_rows(lines: list[str], first_number: int) -> Rows:
    """Rows with one space between their parts, and no comment. Any other is a ValueError."""
    joined = "".join(lines)
    text = plain.as_bytes(joined)
    body = text[: len(joined)]
    ends = np.flatnonzero((body <= _SPACE) | (body == _COMMA) | (body == _COLON))
    plain.require(joined.isascii() and joined.endswith("\n"))
    starts, after = plain.starts_of(ends), text[ends]
    before, lengths = np.roll(after, 1), ends - starts
    starts_row, ends_row = before == _NEWLINE, after == _NEWLINE
    ends_part = ends_row | (after == _SPACE)
    is_margin = (starts_row & (after == _SPACE)) | ((before == _SPACE) & ends_row)
    is_margin &= lengths == 0
    is_label = (starts_row | (before == _COMMA)) & (ends_part | (after == _COMMA)) & ~is_margin
    is_index = (starts_row | (before == _SPACE)) & (after == _COLON)
    is_value = (before == _COLON) & ends_part
    plain.require((is_margin | is_label | is_index | is_value).all())
    labels, pairs, row_ends = map(np.flatnonzero, (is_label, is_index, ends_row))

    def in_each_row(words: Array) -> Ints:
        return np.diff(np.searchsorted(words, row_ends, "right"), prepend=0)

    return Rows(
        first_number + np.arange(len(lines)),
        in_each_row(labels),
        plain.numbers(text, starts[labels], lengths[labels]),
        in_each_row(pairs),
        plain.indices(text, starts[pairs], ends[pairs]),
        plain.numbers(text, starts[pairs + 1], lengths[pairs + 1]),
    )


def _careful_rows(rows: Sequence[tuple[int, str]], path: Path) -> Rows:
    """Rows of any kind, or an error that says what is wrong with one."""
    matches = [_matched(row, path, number) for number, row in rows]
    label_lists = [match["labels"] or "" for match in matches]
    pair_lists = [match["pairs"] for match in matches]
    pairs = _numbers(pair_lists, ":").reshape(-1, 2)
    return Rows(
        np.array([number for number, _ in rows]),
        np.array([listed.count(",") + 1 if listed else 0 for listed in label_lists]),
        _numbers(label_lists, ","),
        np.array([listed.count(":") for listed in pair_lists]),
        pairs[:, 0].astype(np.int64),
        pairs[:, 1],
    )


def _matched(line: str, path: Path, number: int) -> re.Match[str]:
    row = _ROW.match(line)
    assert row is not None, "the pattern matches the empty text"
    if row.end() < len(line):
        raise DataError(
            f"cannot read {shown(line[row.end() :].strip())}; a row has the form "
            "'0,3 1:0.5 7:2': label numbers from 0 or 1, then index:value pairs",
            path,
            number,
        )
    return row


def _numbers(texts: Sequence[str], separator: str) -> Floats:
    return np.fromiter(map(float, " ".join(texts).replace(separator, " ").split()), np.float64)

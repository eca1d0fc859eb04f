"""The rows below an ARFF file's @data line."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._util import Floats, Ints, Matrix, nearest, stacked
from ...data import Attribute, DataError
from .._table import Table
from .._words import MISSING, listed, parse_number, shown
from ._plain import PlainRows
from ._syntax import PUNCTUATION, tokens_of, unquoted

# Working memory follows this, not the size of the file.
_BLOCK_CHARACTERS = 1 << 18
_BLANKS = "".join(map(chr, range(0x21)))


class _Row(NamedTuple):
    columns: Sequence[int]
    cells: list[float]
    texts: dict[int, str]
    weight: float
    is_sparse: bool


def content_lines(lines: list[str], first_number: int = 1) -> tuple[list[str], Ints]:
    """The lines that are neither blank nor comments, stripped, with their numbers."""
    stripped = [line.strip(_BLANKS) for line in lines]
    kept = [place for place, line in enumerate(stripped) if line and line[0] != "%"]
    return [stripped[place] for place in kept], np.array(kept, dtype=np.int64) + first_number


def read_rows(
    lines: list[str], numbers: Ints, attributes: Sequence[Attribute], path: Path
) -> Table:
    """A table of content lines, which is sparse if any of them is."""
    careful = _RowReader(attributes)
    plain = None if careful.text_columns else PlainRows(attributes)
    texts = {column: np.full(len(lines), None) for column in careful.text_columns}
    weights = np.ones(len(lines))
    blocks = [np.empty((0, len(attributes)))]
    for start, stop in _blocks(lines):
        if plain:
            with suppress(ValueError):
                blocks.append(plain.read(lines[start:stop]))
                continue
        rows = []
        for place in range(start, stop):
            try:
                rows.append(row := careful.read(lines[place]))
            except DataError as error:
                raise DataError(error.cause, path, int(numbers[place])) from None
            weights[place] = row.weight
            for column, text in row.texts.items():
                texts[column][place] = text
        blocks.append(_matrix_of(rows, len(attributes)))
    return Table(tuple(attributes), stacked(blocks), weights, texts, path=path, lines=numbers)


def _blocks(lines: list[str]) -> Iterator[tuple[int, int]]:
    block_of_line = np.cumsum([len(line) for line in lines]) // _BLOCK_CHARACTERS
    starts = np.flatnonzero(np.diff(block_of_line, prepend=-1))
    return pairwise([*starts.tolist(), len(lines)])


def _matrix_of(rows: list[_Row], width: int) -> Matrix:
    cells: Floats = np.fromiter(chain.from_iterable(row.cells for row in rows), np.float64)
    if not any(row.is_sparse for row in rows):
        return cells.reshape(len(rows), width)
    columns = np.fromiter(chain.from_iterable(row.columns for row in rows), np.int32)
    row_ends = np.cumsum([0, *(len(row.cells) for row in rows)])
    return sparse.csr_array((cells, columns, row_ends), shape=(len(rows), width))


class _RowReader:
    """Reads one row of any kind, or says what is wrong with it."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self.attributes = attributes
        self.text_columns = {j for j, a in enumerate(attributes) if a.kind in ("string", "date")}

    @cached_property
    def _converters(self) -> list[Callable[[str], float]]:
        return [_converter(attribute) for attribute in self.attributes]

    def read(self, line: str) -> _Row:
        tokens, weight = _without_weight(tokens_of(line))
        is_sparse = tokens[0] == "{"
        columns, values = self._sparse_values(tokens) if is_sparse else self._dense_values(tokens)
        converters = self._converters
        cells = [converters[j](value) for j, value in zip(columns, values, strict=True)]
        texts = {}
        if self.text_columns:
            pairs = zip(columns, values, strict=True)
            texts = {j: unquoted(v) for j, v in pairs if j in self.text_columns and v != MISSING}
        return _Row(columns, cells, texts, weight, is_sparse)

    def _dense_values(self, tokens: list[str]) -> tuple[Sequence[int], list[str]]:
        if "{" in tokens or "}" in tokens:
            raise DataError("a brace stands among the values; quote a value that holds one")
        values, width = _without_commas(tokens), len(self.attributes)
        if len(values) == width:
            return range(width), values
        remedy = "write ? for a missing value, and see that the row is not cut short"
        if len(values) > width:
            remedy = "write decimals with a point, and quote values that hold spaces or commas"
        raise DataError(f"the row has {len(values)} values for {width} attributes; {remedy}")

    def _sparse_values(self, tokens: list[str]) -> tuple[Sequence[int], list[str]]:
        entries = _without_commas(tokens[1:-1])
        if tokens[-1] != "}" or len(entries) % 2 or not PUNCTUATION.isdisjoint(entries):
            raise DataError("a sparse row must have the form {index value, index value, ...}")
        columns = [self._column(index) for index in entries[::2]]
        for before, after in pairwise(columns):
            if after <= before:
                raise DataError(f"index {after} follows {before}; put sparse indices in order")
        return columns, entries[1::2]

    def _column(self, index: str) -> int:
        width = len(self.attributes)
        if index.isascii() and index.isdigit() and len(index) < 20 and int(index) < width:
            return int(index)
        raise DataError(f"sparse indices run from 0 to {width - 1}, but one is {shown(index)}")


def _without_weight(tokens: list[str]) -> tuple[list[str], float]:
    while len(tokens) > 1 and tokens[-1] == ",":
        tokens.pop()
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        weight = parse_number(tokens[-2])
        if weight is None or not weight >= 0:
            raise DataError(f"the row's weight {shown(tokens[-2])} is not a number of at least 0")
        return tokens[: -4 if len(tokens) > 4 and tokens[-4] == "," else -3], weight
    return tokens, 1.0


def _without_commas(tokens: list[str]) -> list[str]:
    if (",", ",") in pairwise([",", *tokens]):
        raise DataError("a value is empty; write ? for a missing value")
    return [token for token in tokens if token != ","]


def _converter(attribute: Attribute) -> Callable[[str], float]:
    if attribute.is_nominal:
        codes = {value: float(code) for code, value in enumerate(attribute.values)}
        return partial(_nominal_cell, attribute, {MISSING: math.nan} | codes)
    return partial(_numeric_cell, attribute) if attribute.kind == "numeric" else lambda token: 0.0


def _numeric_cell(attribute: Attribute, token: str) -> float:
    text = unquoted(token)
    number = math.nan if text == MISSING else parse_number(text)
    if number is None:
        raise DataError(
            f"attribute {attribute.name!r} is numeric, but {shown(text)} is not a finite number; "
            "write ? for a missing value"
        )
    return number


def _nominal_cell(attribute: Attribute, codes: dict[str, float], token: str) -> float:
    text = unquoted(token)
    code = math.nan if token == MISSING else codes.get(text)
    if code is None:
        match = nearest(text, attribute.values)
        raise DataError(
            f"attribute {attribute.name!r} is declared {listed(attribute.values)}, without "
            f"{shown(text)}; " + (f"did you mean {match!r}?" if match else "add it there")
        )
    return code

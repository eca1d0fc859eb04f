"""Seeds that Weka takes from the text of a row."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal
from functools import cache

import numpy as np

from .._util import Array, Ints, compiled, next_below, seeded_state
from ..data import Attribute, DataError, Features, written_dates
from ._base import ClassColumn

_ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\x1e": r"\u001E"} | {c: "\\" + c for c in "\\'\"%"}
)
_NEEDS_QUOTES = re.compile(r"[\\{}, ]|^\??$")
# From here on, neighbouring doubles are more than a sixth decimal apart.
_COARSE = 2.0**33


def table_seed(table: Features, seed: int) -> int:
    """The seed of the generator that Weka derives from `seed` and a table's rows."""
    row = _first_draw(seed, len(table))
    places, texts = _RowWriter(table, table.is_sparse).write(row)
    return seed + _hash_row(places, texts, table.is_sparse)


class RowSeeds:
    """As `table_seed`, with a target as one more column. It writes no row twice."""

    def __init__(self, features: Features, column: ClassColumn) -> None:
        self._class_names = column.values
        self._place = len(features.attributes) if column.place is None else column.place
        self._is_sparse = features.is_sparse if column.is_sparse is None else column.is_sparse
        self._write = cache(_RowWriter(features, self._is_sparse).write)
        self._hashes: dict[tuple[int, float], int] = {}

    def draw(self, target: Array, rows: Ints, seed: int) -> int:
        """The seed that a table of just these rows gives."""
        if not len(rows):
            return seed
        row = rows.item(_first_draw(seed, len(rows)))
        key = row, target.item(row)
        if key not in self._hashes:
            self._hashes[key] = self._hash(*key)
        return seed + self._hashes[key]

    def _hash(self, row: int, own: float) -> int:
        places, texts = self._write(row)
        cut = bisect_left(places, self._place)
        places, texts = places[:cut] + [place + 1 for place in places[cut:]], texts.copy()
        if own != 0 or not self._is_sparse:
            is_named = self._class_names and isinstance(own, int)
            places.insert(cut, self._place)
            texts.insert(cut, _quoted(self._class_names[int(own)]) if is_named else _number(own))
        return _hash_row(places, texts, self._is_sparse)


class _RowWriter:
    def __init__(self, features: Features, omits_zeros: bool) -> None:
        self._features, self._omits_zeros = features, omits_zeros
        self._writers = [_writer_for(declared) for declared in features.attributes.types]

    def write(self, row: int) -> tuple[list[int], list[str]]:
        """The columns that Weka prints, and the text of each."""
        cells = self._cells(row)
        places = np.flatnonzero(cells) if self._omits_zeros else np.arange(len(cells))
        type_ids = self._features.attributes.type_ids[places]
        return places.tolist(), [
            "?" if math.isnan(cell) else self._writers[type_id](cell)
            for type_id, cell in zip(type_ids.tolist(), cells[places].tolist(), strict=True)
        ]

    def _cells(self, row: int) -> Array:
        matrix = self._features.matrix
        if not self._features.is_sparse:
            return matrix[row]
        cells, stored = np.zeros(matrix.shape[1]), slice(*matrix.indptr[row : row + 2])
        cells[matrix.indices[stored]] = matrix.data[stored]
        return cells


def _first_draw(seed: int, n_rows: int) -> int:
    if n_rows < 1:
        raise DataError("a seed cannot be drawn from a table without rows")
    return next_below(seeded_state(seed), n_rows)


def _writer_for(attribute: Attribute) -> Callable[[float], str]:
    if attribute.kind == "date":
        return lambda cell: _quoted(written_dates(np.array([cell]), attribute.date_format)[0])
    if attribute.is_nominal:
        return cache(lambda cell: _quoted(attribute.values[int(cell)]))
    return _number


def _number(number: float) -> str:
    """With at most six decimals. A number that is exactly halfway is rounded away from zero."""
    if abs(number) >= _COARSE:
        return f"{Decimal(repr(number)).normalize():f}"
    # Only odd multiples of 1/128 are exactly halfway, but Java takes 5e-7 to be so too.
    if number * 128 % 2 == 1 or abs(number) == 5e-7:
        number += math.copysign(5e-7, number)
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _quoted(text: str) -> str:
    escaped = text.translate(_ESCAPES)
    return f"'{escaped}'" if _NEEDS_QUOTES.search(escaped) else escaped


def _hash_row(places: list[int], texts: list[str], is_sparse: bool) -> int:
    if is_sparse:
        text = "{" + ",".join(map("{} {}".format, places, texts)) + "}"
    else:
        text = ",".join(texts)
    return _java_hash(np.frombuffer(text.encode("utf-16-le"), "<u2"))


@compiled
def _java_hash(units: Ints) -> int:
    code = 0
    for unit in units:
        code = (31 * code + unit) & 0xFFFFFFFF
    return code - (code >> 31 << 32)

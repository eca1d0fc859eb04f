"""Seeds that Weka takes from the text of a row."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from .._util import Array, JavaRandom, as_dense
from ..data import Attribute, Features, written_dates
from ._base import MISSING_CLASS, ClassColumn

_SIX_DECIMALS = Decimal("1e-6")
_ANY_DOUBLE = Context(prec=320, rounding=ROUND_HALF_UP)
_ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\x1e": r"\u001E"} | {c: "\\" + c for c in "\\'\"%"}
)
_NEEDS_QUOTES = re.compile(r"[\\{}, ]|^\??$")


def row_seed(features: Features, target: Array, column: ClassColumn, seed: int) -> int:
    """The seed of the generator that Weka derives from `seed` and the rows that have a target.

    `target` holds classes, with -1 for a missing one, or floats with NaN.
    """
    is_numeric = target.dtype.kind == "f"
    known = np.flatnonzero(~np.isnan(target) if is_numeric else target != MISSING_CLASS)
    if not len(known):
        return seed
    row = known[JavaRandom(seed).below(len(known))]
    cells = as_dense(features.matrix[[row]])[0].tolist()
    texts = list(map(_cell_text, cells, features.attributes))
    own = target[row].item()
    place = len(cells) if column.place is None else column.place
    cells.insert(place, own)
    is_named = column.values and not is_numeric
    texts.insert(place, _quoted(column.values[own]) if is_named else _number_text(own))
    if features.is_sparse if column.is_sparse is None else column.is_sparse:
        stored = (f"{j} {text}" for j, text in enumerate(texts) if cells[j] != 0)
        return seed + _java_hash("{" + ",".join(stored) + "}")
    return seed + _java_hash(",".join(texts))


def _cell_text(cell: float, attribute: Attribute) -> str:
    if np.isnan(cell):
        return "?"
    if attribute.kind == "date":
        return _quoted(written_dates(np.array([cell]), attribute.date_format)[0])
    return _quoted(attribute.values[int(cell)]) if attribute.is_nominal else _number_text(cell)


def _number_text(number: float) -> str:
    rounded = Decimal(repr(number)).quantize(_SIX_DECIMALS, context=_ANY_DOUBLE)
    return f"{rounded:f}".rstrip("0").rstrip(".")


def _quoted(text: str) -> str:
    escaped = text.translate(_ESCAPES)
    return f"'{escaped}'" if _NEEDS_QUOTES.search(escaped) else escaped


def _java_hash(text: str) -> int:
    units = np.frombuffer(text.encode("utf-16-le"), "<u2").astype(np.uint32)
    powers = np.uint32(31) ** np.arange(len(units), dtype=np.uint32)[::-1]
    return int((units * powers).sum(dtype=np.uint32).astype(np.int32))

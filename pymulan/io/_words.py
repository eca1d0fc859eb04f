"""Cells as the words of a file, and words as messages show them."""

import math
import unicodedata
from collections.abc import Iterable

import numpy as np

from .._util import Array, Floats

MISSING = "?"


def parse_number(text: str) -> float | None:
    """A finite number or NaN, or None if the text is neither."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if text.isascii() and "_" not in text and not math.isinf(number) else None


def numbers_among(texts: Iterable[str]) -> list[float]:
    return [number for text in texts if (number := parse_number(text)) is not None]


def number_texts(cells: Floats) -> Array:
    """Each number as the shortest text that reads back to it exactly."""
    distinct, inverse = np.unique(np.ascontiguousarray(cells).view(np.int64), return_inverse=True)
    texts = [repr(number).removesuffix(".0") for number in distinct.view(np.float64).tolist()]
    return np.array(texts, dtype=object)[inverse].reshape(cells.shape)


def composed(text: str) -> str:
    """One spelling for an accented letter, which some systems store as two characters."""
    return unicodedata.normalize("NFC", text)


def likeness(text: str) -> str:
    """What spellings such as "Red" and "red." have in common."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def shown(text: str) -> str:
    """Text from a file as a message shows it: in quotes, and not too long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(values: tuple[str, ...]) -> str:
    """A nominal column's values as a message shows them."""
    return "{" + ",".join(values[:8]) + (",...}" if len(values) > 8 else "}")

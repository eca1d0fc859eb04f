"""Reading many words at once from an array of bytes.

Whatever is not plain, right or wrong, raises ValueError. It is left to a reader that knows the
whole syntax of its format, and words the errors.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .._util import Array, Bools, Floats, Ints

LONGEST_WORD = 64
_LONGEST_INDEX = 9
# A whole number of this many digits is exact in float64, as is each of these powers. One
# division of exact numbers is correctly rounded, so it gives what `float` gives.
_EXACT_DIGITS = 15
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(_EXACT_DIGITS + 1)])


def require(condition: object) -> None:
    if not condition:
        raise ValueError("these rows are not plain")


def as_bytes(text: str) -> Array:
    """Padded, so that a window of any word's length fits at every start."""
    return np.frombuffer(text.encode() + bytes(LONGEST_WORD + 1), np.uint8)


def starts_of(ends: Ints) -> Ints:
    return np.concatenate([[0], ends[:-1] + 1])


def words(text: Array, starts: Ints, lengths: Ints) -> Array:
    _require_lengths(lengths, LONGEST_WORD)
    width = int(lengths.max())
    letters = sliding_window_view(text, width)[starts] * (np.arange(width) < lengths[:, None])
    return letters.view(f"S{width}")[:, 0]


def indices(text: Array, starts: Ints, ends: Ints) -> Ints:
    lengths = ends - starts
    _require_lengths(lengths, _LONGEST_INDEX)
    values = np.zeros(len(starts), dtype=np.int32)
    for place in range(lengths.max(initial=0)):
        digits = (text[ends - (place + 1)] - np.uint8(ord("0"))) * (lengths > place)
        require(digits.max() <= 9)
        values += digits * np.int32(10**place)
    return values


def numbers(text: Array, starts: Ints, lengths: Ints, missing: str = "nan") -> Floats:
    _require_lengths(lengths, LONGEST_WORD)
    is_negative = text[starts] == ord("-")
    values, is_read = _short_decimals(text, starts + is_negative, lengths - is_negative)
    values *= 1.0 - 2.0 * is_negative
    if (others := np.flatnonzero(~is_read)).size:
        unread = words(text, starts[others], lengths[others])
        require(b"_" not in unread.tobytes())  # Python would read 1_0 as ten.
        unread = np.where(unread == missing.encode(), np.bytes_("nan"), unread)
        values[others] = np.fromiter(map(float, unread.tolist()), np.float64)
        require(not np.isinf(values).any())
    return values


def _require_lengths(lengths: Ints, longest: int) -> None:
    require(lengths.min(initial=1) > 0 and lengths.max(initial=1) <= longest)


def _short_decimals(text: Array, starts: Ints, lengths: Ints) -> tuple[Floats, Bools]:
    """The values of words such as 12.345, and which of the words are of that kind."""
    lengths = lengths.astype(np.uint8)
    whole = np.zeros(len(starts))
    n_digits, n_points, n_decimals = np.zeros((3, len(starts)), dtype=np.uint8)
    for place in range(min(lengths.max(initial=0), _EXACT_DIGITS + 1)):
        letters = text[place:].take(starts) * (lengths > place)
        digits = letters - np.uint8(ord("0"))
        is_digit = digits <= 9
        whole *= is_digit * np.uint8(9) + np.uint8(1)
        whole += is_digit * digits
        n_digits += is_digit
        n_decimals += is_digit * n_points
        n_points += letters == ord(".")
    is_read = (n_digits + n_points == lengths) & (n_points <= 1)
    is_read &= (n_digits > 0) & (n_digits <= _EXACT_DIGITS)
    return whole / _POWERS_OF_TEN.take(n_decimals, mode="clip"), is_read

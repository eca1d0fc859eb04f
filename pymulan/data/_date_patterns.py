"""Dates in the patterns of Java's SimpleDateFormat, as Weka's numbers: milliseconds since 1970.

A date without a time zone is in UTC, so that no result depends on the machine.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import numpy as np

from .._util import Floats
from ._errors import DataError

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_PART = re.compile(r"''|'(?:[^']|'')*'|([A-Za-z])\1*|.", re.DOTALL)
# For each letter, the directive when it stands once, twice, three times, or more often.
_DIRECTIVES = {
    "y": "YyYY",
    "M": "mmbB",
    "E": "aaaA",
    **{letter: 4 * directive for letter, directive in zip("dDHhmsSa", "djHIMSfp", strict=True)},
    **dict.fromkeys("zZX", "zzzz"),
}
_NAMED_UTC = re.compile(r"(?:GMT|UTC)(?=[-+])|(GMT|UTC)")


def read_dates(texts: Iterable[str], pattern: str | None) -> Floats:
    """NaN for a text that does not fit the pattern.

    >>> read_dates(["02/01/1970", "tomorrow"], "dd/MM/yyyy").tolist()
    [86400000.0, nan]
    """
    directives = "".join(map(_directive, _parts(pattern)))
    # Java's default year is 1970, and Python's 1900.
    year = "" if "%y" in directives.lower() else "1970 "
    directives = ("%Y " if year else "") + directives
    return np.array([_read(year + text, directives) for text in texts], dtype=np.float64)


def written_dates(milliseconds: Floats, pattern: str | None) -> list[str]:
    parts = _parts(pattern)
    moments = (_EPOCH + number * _MILLISECOND for number in milliseconds.tolist())
    return ["".join(_written(part, moment) for part in parts) for moment in moments]


def _parts(pattern: str | None) -> list[str]:
    return [match[0] for match in _PART.finditer(pattern or ISO_PATTERN)]


def _directive(part: str) -> str:
    if part[0] in _DIRECTIVES:
        return "%" + _DIRECTIVES[part[0]][min(len(part), 4) - 1]
    if part.isascii() and part.isalpha():
        raise DataError(f"has {part!r} in its date pattern, which pymulan does not read")
    literal = part[1:-1] if len(part) > 2 else part
    return literal.replace("''", "'").replace("%", "%%")


def _read(text: str, directives: str) -> float:
    if "%z" in directives:
        text = _NAMED_UTC.sub(lambda match: "Z" if match[1] else "", text)
    try:
        moment = datetime.strptime(text, directives)
    except (ValueError, re.error):
        return np.nan
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND


def _written(part: str, moment: datetime) -> str:
    directive = _directive(part)
    if directive == "%f":
        return f"{moment.microsecond // 1000:03}"
    if directive == "%Y":
        return f"{moment.year:04}"
    return "Z" if part[0] == "X" else moment.strftime(directive)

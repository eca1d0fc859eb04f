"""Dates as people and spreadsheets write them, with no pattern declared."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd

from .._util import Floats
from ._date_patterns import read_dates
from ._errors import DataError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d\d(?:\d\d)?)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_TIME = r"(?:(?:,? +|T)(?P<time>\d\d?:.*))?"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling + _TIME, re.IGNORECASE | re.ASCII)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"{_DAY}[-/ ]{_NAME},?[-/ ]{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}",
    )
]
# As in POSIX, 68 is 2068 and 69 is 1969.
_LAST_SHORT_YEAR = 68


def looks_like_date(text: str) -> bool:
    return _fields(text) is not None


def is_day_first(texts: Sequence[str], presumed: bool | None = None) -> bool | None:
    """Whether the day stands before the month in 01/02/2024, or None if no date has that form.

    A number above 12 tells. Failing that the answer is `presumed`, and failing that a DataError.
    """
    numbered = {text: f for text in texts if (f := _fields(text)) and "first" in f}
    pairs = {text: (int(f["first"]), int(f["second"])) for text, f in numbered.items()}
    for text, fields in numbered.items():
        if presumed is None and fields["mark"] == "-" and len(fields["year"]) == 2:
            raise DataError(f"holds {text!r}, in which the year may be first or last")
    for first, second in pairs.values():
        if max(first, second) > 12:
            return first > 12
    doubtful = [text for text, (first, second) in pairs.items() if first != second]
    if doubtful and presumed is None:
        raise DataError(f"holds {doubtful[0]!r}, in which the day may be first or second")
    return presumed


def spelled_dates(texts: Sequence[str], day_first: bool | None) -> Floats:
    """Milliseconds since 1970, in UTC unless a text names its offset; NaN for what is no date.

    >>> spelled_dates(["2.1.1970", "Jan 2, 1970", "1970-01-02 01:00+01:00"], True).tolist()
    [86400000.0, 86400000.0, 86400000.0]
    """
    standard = pd.Series([_in_iso_order(text, day_first) for text in texts], dtype=object)
    moments = pd.to_datetime(standard, format="mixed", utc=True, errors="coerce").dt.as_unit("ms")
    return np.where(moments.isna(), np.nan, moments.array.asi8)


def pattern_of(dates: Floats, day_first: bool | None) -> str:
    """A pattern that holds these dates whole, and keeps the order in which they were written."""
    pattern = {None: "yyyy-MM-dd", True: "dd/MM/yyyy", False: "MM/dd/yyyy"}[day_first]
    known = dates[~np.isnan(dates)]
    if (known % 1000).any():
        return f"{pattern} HH:mm:ss.SSS"
    return f"{pattern} HH:mm:ss" if (known % 86_400_000).any() else pattern


def dates_as_trained(texts: Sequence[str], pattern: str | None) -> Floats:
    """Later dates of a column that had a pattern. They may follow it, or be spelt otherwise."""
    dates = read_dates(texts, pattern)
    if not np.isnan(dates).any():
        return dates
    presumed = {"d": True, "M": False}.get((pattern or "y")[0])
    spelled = spelled_dates(texts, is_day_first(texts, presumed))
    return dates if np.isnan(spelled).sum() > np.isnan(dates).sum() else spelled


def _fields(text: str) -> dict[str, str] | None:
    matches = (spelling.fullmatch(text) for spelling in _SPELLINGS)
    return next((match.groupdict("") for match in matches if match), None)


def _in_iso_order(text: str, day_first: bool | None) -> str | None:
    if (fields := _fields(text)) is None:
        return None
    if "first" in fields:
        day, month = ("first", "second") if day_first else ("second", "first")
        fields |= {"day": fields[day], "month": fields[month]}
    if "name" in fields:
        fields["month"] = str(_MONTHS.index(fields["name"].lower()) + 1)
    year = int(fields["year"])
    if len(fields["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    with suppress(ValueError):
        return f"{date(year, int(fields['month']), int(fields['day']))} {fields['time']}".strip()
    return None

"""What to tell a user who has misspelt a name."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name most like `name`, ignoring case, or None if none is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for an unknown name that offers the nearest one, or else lists a few.

    >>> unknown("learner", "j84", ["J48", "SMO"])
    "unknown learner 'j84'; did you mean 'J48'?"
    """
    names = list(known)
    message = f"unknown {kind} {name!r}"
    if match := nearest(name, names):
        return f"{message}; did you mean {match!r}?"
    if 0 < len(names) <= _MOST_LISTED:
        return f"{message}; choose from {', '.join(names)}"
    return message

"""Users' text in a form that a terminal shows and does not obey."""

import re

# Control characters but for tab and line feed, those that reverse the direction of what follows,
# and the surrogates that stand for undecodable bytes in file names.
_OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    r"""The text with its control characters spelled out. Its tabs and lines stay.

    >>> print(visible("\x1b[31mfailed\r"))
    \x1b[31mfailed\r
    """
    return _OBEYED.sub(lambda found: ascii(found[0])[1:-1], text)

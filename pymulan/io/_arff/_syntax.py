"""ARFF's words, quotes and escapes, for reading and for writing."""

import re

from ...data import DataError
from .._words import MISSING

QUOTES = ("'", '"')
PUNCTUATION = frozenset("{},")

# A quote inside a word is an ordinary character, as in the delicious data's TAG_m\'usica.
_TOKEN = re.compile(
    r"""
      [^\x00-\x20,{}%'"] [^\x00-\x20,{}%]*
    | [{},]
    | ' [^'\\]*+ (?: \\. [^'\\]*+ )*+ '
    | " [^"\\]*+ (?: \\. [^"\\]*+ )*+ "
    | %.*
    | ['"]
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,{}%'"\\]""")
_WRITTEN_ESCAPES = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(0x20)}
    | {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%"}
)


def tokens_of(line: str) -> list[str]:
    """A line's words, quoted texts (still in their quotes), braces and commas."""
    tokens: list[str] = _TOKEN.findall(line)
    if tokens and tokens[-1].startswith("%"):
        tokens.pop()
    if "'" in tokens or '"' in tokens:
        raise DataError("a quote is not closed; write a quote within quoted text as \\'")
    return tokens


def unquoted(token: str) -> str:
    """The text that a token stands for."""
    if not token.startswith(QUOTES):
        return token
    return _ESCAPE.sub(_unescaped, token[1:-1]) if "\\" in token else token[1:-1]


def _unescaped(match: re.Match[str]) -> str:
    escape = match[1]
    return chr(int(escape, 8)) if escape[0] in "01234567" else _CONTROLS.get(escape, escape)


def quoted(text: str) -> str:
    """Text as one token, in quotes only where it needs them."""
    if text and text != MISSING and not _NEEDS_QUOTES.search(text):
        return text
    return f"'{text.translate(_WRITTEN_ESCAPES)}'"

"""fastText's lines: `__label__oak __label__elm two old trees`."""

import re

import numpy as np

from ..data import DataError, Targets, coded_text, unused_name
from ._listed import listed_targets
from ._request import Request
from ._table import Table
from ._text import split_lines

_LABEL = re.compile(r"(?<!\S)__label__(\S*)\s*", re.IGNORECASE)
_LABEL_FIRST = re.compile(r"(?:^|\r)[ \t]*__label__", re.IGNORECASE | re.MULTILINE)
_CHARACTERS_INSPECTED = 1 << 16


def is_fasttext(request: Request) -> bool:
    """Labels in the first line or in front of another; or bare lines for a model of one text."""
    start = request.text.start[:_CHARACTERS_INSPECTED]
    first_line = split_lines(start.lstrip())[0]
    if _LABEL.search(first_line) or _LABEL_FIRST.search(start):
        return True
    name = _trained_text(request)
    if name is None or not request.is_unlabelled:
        return False
    return name not in (cell.strip(' "') for cell in re.split("[,;|\t]", first_line))


def _trained_text(request: Request) -> str | None:
    schema = request.trained_on
    return schema[0].name if schema and len(schema) == 1 and schema[0].kind == "string" else None


def read_fasttext(request: Request) -> Table:
    numbered = enumerate(split_lines(request.text.content), start=1)
    lines = {number: line for number, line in numbered if line.strip()}
    targets = None if request.is_unlabelled else _targets(lines, request)
    name = _trained_text(request) or unused_name("text", targets.names if targets else ())
    texts = np.array([_LABEL.sub("", line).strip() for line in lines.values()], dtype=object)
    attribute, codes = coded_text(name, texts)
    return Table(
        (attribute,),
        codes[:, None],
        np.ones(len(lines)),
        relation=request.relation,
        path=request.path,
        lines=np.array(list(lines)),
        listed=targets,
    )


def _targets(lines: dict[int, str], request: Request) -> Targets:
    lists: list[list[str]] = []
    for number, line in lines.items():
        # Some programs end each label with a comma.
        names = [name.rstrip(",;") for name in _LABEL.findall(line)]
        if not all(names) or any("__label__" in name.lower() for name in names):
            cause = "in fastText each __label__ has a name, and a space on either side of both"
            raise DataError(cause, request.path, number)
        if not names and not lists:
            cause = "the first line has no __label__; remove a title or header"
            raise DataError(f"{cause}, or move a row without labels down", request.path, number)
        lists.append(names)
    return listed_targets(lists, np.arange(len(lists)), request.label_names("fastText"), request)

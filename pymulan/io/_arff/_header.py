"""The declarations above an ARFF file's @data line."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...data import Attribute, DataError
from .. import _limits
from .._words import parse_number, shown
from ._syntax import PUNCTUATION, QUOTES, tokens_of, unquoted

# Old files and KEEL's give a range after the type, which Weka ignores too.
_NUMERIC_TYPE = re.compile(r"(?:numeric|real|integer)(?: ?[\[(].*)?")
_ROLES = {"@input": "@inputs", "@inputs": "@inputs", "@output": "@outputs", "@outputs": "@outputs"}


@dataclass
class Header:
    """What a header declares. A relational or hierarchical attribute stands there as a string.

    `classes` has those of Clus's hierarchical attribute, and `roles` KEEL's @inputs and @outputs.
    """

    relation: str = ""
    relation_line: int | None = None
    attributes: dict[str, Attribute] = field(default_factory=dict)
    bag_name: str | None = None
    bag_attributes: dict[str, Attribute] = field(default_factory=dict)
    bag_is_open: bool = False
    classes: tuple[str, list[str]] | None = None
    roles: dict[str, list[str]] = field(default_factory=dict)
    data_line: int = 0


def read_header(lines: list[str], path: Path) -> Header:
    _check_attribute_count(lines, path)
    header = Header()
    for number, line in enumerate(lines, start=1):
        try:
            if tokens := tokens_of(line):
                _declare(header, tokens, number)
        except DataError as error:
            raise DataError(error.cause, path, number) from None
        if header.data_line:
            return header
    raise DataError("the file ends before its @data line; is it cut short?", path)


def _check_attribute_count(lines: list[str], path: Path) -> None:
    """Counting first refuses a huge header in a fraction of the time that reading it takes."""
    if len(lines) <= _limits.MAX_ATTRIBUTES:
        return
    declarations = (line for line in lines if line.lstrip()[:2] in ("@a", "@A"))
    if next(islice(declarations, _limits.MAX_ATTRIBUTES, None), None):
        raise DataError(f"it declares more than {_limits.MAX_ATTRIBUTES:,} attributes", path)


def _declare(header: Header, tokens: list[str], line: int) -> None:
    keyword, rest = tokens[0].lower(), tokens[1:]
    if keyword == "@attribute":
        _add_attribute(header, rest)
    elif keyword == "@relation" and header.relation_line is None:
        header.relation, header.relation_line = " ".join(map(unquoted, rest)), line
    elif keyword == "@end" and header.bag_is_open:
        if not header.bag_attributes:
            raise DataError(f"the bag {header.bag_name!r} declares no attributes")
        header.bag_is_open = False
    elif keyword in _ROLES:
        header.roles.setdefault(_ROLES[keyword], []).extend(_listed_names(rest))
    elif keyword == "@data":
        if header.bag_is_open:
            raise DataError(f"the bag {header.bag_name!r} lacks its @end line")
        if not header.attributes:
            raise DataError("no @attribute line comes before @data")
        header.data_line = line
    else:
        expected = "@attribute or @data" if header.relation_line else "ARFF's @relation"
        raise DataError(f"expected {expected}, but found {shown(tokens[0])}; comments start with %")


def _add_attribute(header: Header, tokens: list[str]) -> None:
    if len(tokens) < 2 or tokens[0] in PUNCTUATION:
        raise DataError("@attribute needs a name and a type")
    name = unquoted(tokens[0])
    siblings = header.bag_attributes if header.bag_is_open else header.attributes
    if name in siblings:
        raise DataError(f"attribute {name!r} is declared twice; rename one")
    if tokens[1].lower() == "relational":
        if header.bag_name is not None:
            raise DataError(f"{name!r} is a second relational attribute; a file may have only one")
        siblings[name] = Attribute(name, "string")
        header.bag_name, header.bag_is_open = name, True
        return
    if tokens[1].lower() == "hierarchical" and not header.bag_is_open:
        if header.classes is not None:
            raise DataError(
                f"{name!r} is a second hierarchical attribute; a file may have only one"
            )
        siblings[name] = Attribute(name, "string")
        header.classes = name, _listed_names(tokens[2:])
        return
    siblings[name] = _attribute(name, _without_weight(name, tokens[1:]))
    if header.bag_is_open and siblings[name].kind in ("string", "date"):
        raise DataError(f"attribute {name!r} is in a bag, so it must be numeric or nominal")


def _listed_names(tokens: list[str]) -> list[str]:
    return [unquoted(token) for token in tokens if token not in PUNCTUATION]


def _without_weight(name: str, declaration: list[str]) -> list[str]:
    """Some of Weka's learners use the weight after a type, so only a weight of 1 can be dropped."""
    if len(declaration) < 4 or declaration[-3::2] != ["{", "}"]:
        return declaration
    if (weight := parse_number(declaration[-2])) not in (None, 1):
        raise DataError(
            f"attribute {name!r} has the weight {weight:g}, but no learner here weighs "
            "attributes; remove the weight after its type"
        )
    return declaration if weight is None else declaration[:-3]


def _attribute(name: str, declaration: list[str]) -> Attribute:
    kind, rest = declaration[0].lower(), [token for token in declaration[1:] if token != ","]
    if kind == "{":
        try:
            return Attribute(name, "nominal", _nominal_values(tuple(rest)))
        except DataError as error:
            raise DataError(f"attribute {name!r} {error.cause}") from None
    if _NUMERIC_TYPE.fullmatch(" ".join([kind, *rest])):
        return Attribute(name)
    if kind == "string" and not rest:
        return Attribute(name, "string")
    if kind == "date" and (len(rest) < 2 or not rest[0].startswith(QUOTES)) and "{" not in rest:
        return Attribute(name, "date", date_format=" ".join(map(unquoted, rest)) or None)
    raise DataError(
        f"attribute {name!r} has the unknown type {shown(' '.join(declaration))}; use numeric, "
        "string, date or {a,b,...}, and quote a name that holds spaces"
    )


@lru_cache(maxsize=16)
def _nominal_values(tokens: tuple[str, ...]) -> tuple[str, ...]:
    """Cached, because wide files declare the same values thousands of times."""
    if tokens[-1:] != ("}",) or not PUNCTUATION.isdisjoint(tokens[:-1]):
        raise DataError("must list its values between one { and one } on one line")
    values = tuple(map(unquoted, tokens[:-1]))
    if not values:
        raise DataError("lists no values")
    value, count = Counter(values).most_common(1)[0]
    if count > 1:
        raise DataError(f"lists {shown(value)} twice; quote values that hold spaces")
    return values

"""Mulan's XML file, which names the labels and nests them in their hierarchy."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from ..data import DataError
from . import _limits
from ._text import decode, read_bytes

_NAMESPACE = "http://mulan.sourceforge.net/labels"
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)["']""")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _LabelCollector:
    """Receives the parser's elements one by one, so that no tree is built."""

    def __init__(self) -> None:
        self.parents: dict[str, str | None] = {}
        self._open: list[str | None] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        expected, found = "label" if self._open else "labels", tag.rpartition("}")[2]
        if found != expected:
            raise DataError(f"expected <{expected}> as in Mulan's label files, not <{found}>")
        if len(self._open) > _limits.MAX_XML_DEPTH:
            raise DataError(f"labels are nested more than {_limits.MAX_XML_DEPTH} deep")
        name = attributes.get("name") if self._open else None
        if self._open:
            if name is None:
                raise DataError('a <label> lacks its name="..."')
            if name in self.parents:
                raise DataError(f"label {name!r} is listed twice")
            self.parents[name] = self._open[-1]
        self._open.append(name)

    def end(self, tag: str) -> None:
        self._open.pop()


def read_label_xml(path: Path) -> tuple[list[str], dict[str, str]]:
    """The labels' names, and each child's parent."""
    collector = _LabelCollector()
    parser = DefusedXMLParser(target=collector)
    expat, text = parser.parser, _xml_text(path)
    content = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(content))
    try:
        parser.feed(content)
        parser.close()
    except (DataError, DefusedXmlException, ParseError) as error:
        raise DataError(_cause(error), path, expat.CurrentLineNumber + skipped) from None
    if not collector.parents:
        raise DataError('it lists no labels; add a <label name="..."/> for each', path)
    hierarchy = {child: up for child, up in collector.parents.items() if up is not None}
    return list(collector.parents), hierarchy


def _cause(error: Exception) -> str:
    if isinstance(error, DataError):
        return error.cause
    if isinstance(error, DefusedXmlException):
        return "XML entities are refused; write the names out, and remove the <!DOCTYPE>"
    return (
        f"the XML is not well formed ({str(error).partition(':')[0]}); "
        "close every tag, and write & in a name as &amp;"
    )


def _xml_text(path: Path) -> str:
    """Editors change a file's encoding but not its declaration, so that is only a fallback."""
    content = read_bytes(path)
    declared = _DECLARED_ENCODING.match(content)
    if declared and not declared[1].lower().startswith(b"utf"):
        try:
            content.decode("utf-8")
        except UnicodeDecodeError:
            try:
                return decode(content, path, declared[1].decode())
            except ValueError:
                raise DataError("it is not in the encoding that it declares", path, 1) from None
    return decode(content, path)


def label_xml(names: Sequence[str], hierarchy: Mapping[str, str]) -> str:
    """The text of a label file."""
    children: dict[str | None, list[str]] = defaultdict(list)
    for name in names:
        if _NOT_IN_XML.search(name):
            raise DataError(f"XML cannot hold the control character in label {name!r}; rename it")
        children[hierarchy.get(name)].append(name)

    def elements(parent: str | None, depth: int) -> Iterator[str]:
        if depth > _limits.MAX_XML_DEPTH:
            raise DataError(f"labels are nested more than {_limits.MAX_XML_DEPTH} deep")
        for name in children[parent]:
            opening = f'{"  " * depth}<label name="{escape(name, _ESCAPES)}"'
            if name in children:
                yield from (f"{opening}>", *elements(name, depth + 1), f"{'  ' * depth}</label>")
            else:
                yield f"{opening}/>"

    head = ['<?xml version="1.0" encoding="utf-8"?>', f'<labels xmlns="{_NAMESPACE}">']
    return "\n".join([*head, *elements(None, 1), "</labels>", ""])

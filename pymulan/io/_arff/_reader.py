"""Reading an ARFF file, dense, sparse or relational, also as MEKA, Clus and KEEL write it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...data import DataError, Features
from .._label_source import LabelSource, meka_labels
from .._request import Request
from .._table import Table, find_columns
from .._text import split_lines
from .._words import MISSING
from ._clus import with_classes
from ._header import Header, read_header
from ._rows import content_lines, read_rows

_DATA_KEYWORD = re.compile(r".*?@data[\s,]*", re.IGNORECASE)


def read_arff(request: Request) -> Table:
    path, lines = request.path, split_lines(request.text.content)
    header = read_header(lines, path)
    # The first row may stand on the @data line.
    body = [_DATA_KEYWORD.sub("", lines[header.data_line - 1], count=1), *lines[header.data_line :]]
    if header.roles:
        body = [line.replace("<null>", MISSING) for line in body]
    rows, numbers = content_lines(body, header.data_line)
    if not rows:
        raise DataError("there are no rows after @data", path, header.data_line)
    table = read_rows(rows, numbers, list(header.attributes.values()), path)
    table = table if header.bag_name is None else _with_bags(table, header, path)
    table = replace(table, relation=header.relation or request.relation, declares_types=True)
    if header.classes is not None:
        return with_classes(table, *header.classes, request)
    columns, hierarchy = request.find_labels(table.names, lambda: _declared_labels(header, path))
    if request.labels:
        request.labels.check_against(lambda: _declared_labels(header, path), table.names, path)
    table = replace(table, label_columns=columns, hierarchy=hierarchy)
    if "@inputs" not in header.roles:
        return table
    inputs = find_columns(header.roles["@inputs"], table.names, "@inputs", path)
    return replace(table, unused=set(table.input_columns()).difference(inputs))


def _declared_labels(header: Header, path: Path) -> LabelSource:
    if outputs := header.roles.get("@outputs"):
        return LabelSource("@outputs", outputs)
    return meka_labels(header.relation, path, header.relation_line)


def _with_bags(table: Table, header: Header, path: Path) -> Table:
    """Read the relational column's text as rows of their own. A missing bag is an empty one."""
    column = table.names.index(str(header.bag_name))
    bags = [content_lines(split_lines(text or ""))[0] for text in table.texts[column]]
    sizes = [len(bag) for bag in bags]
    rows = [row for bag in bags for row in bag]
    numbers = np.repeat(np.asarray(table.lines), sizes)
    try:
        instances = read_rows(rows, numbers, list(header.bag_attributes.values()), path)
    except DataError as error:
        raise DataError(f"in the bag, {error.cause}", path, error.line) from None
    if (weighted := np.flatnonzero(instances.weights != 1)).size:
        raise instances.error("only whole bags can have weights, not their rows", weighted[0])
    return replace(
        table,
        texts={other: cells for other, cells in table.texts.items() if other != column},
        bags=Features(instances.cells, instances.attributes, np.cumsum([0, *sizes])),
        bag_column=column,
    )

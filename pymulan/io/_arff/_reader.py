"""Reading an ARFF file, dense, sparse or relational."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...data import DataError, Features
from .._label_source import meka_labels
from .._request import Request
from .._table import Table
from .._text import split_lines
from ._header import Header, read_header
from ._rows import content_lines, read_rows


def read_arff(request: Request) -> Table:
    path, lines = request.path, split_lines(request.text.content)
    header = read_header(lines, path)
    rows, numbers = content_lines(lines[header.data_line :], header.data_line + 1)
    if not rows:
        raise DataError("there are no rows after @data", path, header.data_line)
    table = read_rows(rows, numbers, list(header.attributes.values()), path)
    table = table if header.bag_name is None else _with_bags(table, header, path)
    columns, hierarchy = request.find_labels(
        table.names, lambda: meka_labels(header.relation, path, header.relation_line)
    )
    return replace(
        table,
        relation=header.relation or request.relation,
        label_columns=columns,
        hierarchy=hierarchy,
        declares_types=True,
    )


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

"""Writing ARFF that Weka reads too."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..._util import Array
from ...data import Attribute, DataError, Features, MultiLabelInstances, unused_name
from .._label_source import with_true_count
from .._layout import (
    Wording,
    bag_identifiers,
    declared_extras,
    in_file_order,
    label_features,
    text_features,
    with_dates_as_text,
)
from .._options import WriteOptions
from .._words import MISSING, number_texts
from ._syntax import quoted


def arff_lines(data: MultiLabelInstances, options: WriteOptions) -> Iterator[str]:
    """The file's lines. For bags, it is the rows within them that may be sparse."""
    is_sparse = data.features.is_sparse if options.sparse is None else options.sparse
    bag_name = None
    if data.is_bags:
        if texts := data.features.text_names:
            raise DataError(f"ARFF's bags cannot hold the free text of {texts[0]!r}; write CSV")
        bag_name = unused_name(data.bag_name, [*data.label_names, *(e.name for e in data.extras)])
        bags = {Attribute(bag_name, "string"): _bag_texts(data.features, is_sparse)}
        identifiers = bag_identifiers(data)
        inputs = text_features({**identifiers, **bags})
        order = data.column_order if data.extras else ()
    else:
        inputs = [*text_features(declared_extras(data)), with_dates_as_text(data.features)]
        order = data.column_order
    columns = in_file_order([*inputs, label_features(data)], order)

    relation = with_true_count(data.relation, columns.names, data.label_names)
    yield f"@relation {quoted(relation)}\n\n"
    for attribute in columns.attributes:
        if attribute.name == bag_name:
            yield f"@attribute {quoted(attribute.name)} relational\n"
            yield from (f"  {_declaration(inner)}" for inner in _bag_attributes(data.features))
            yield f"@end {quoted(attribute.name)}\n"
        else:
            yield _declaration(attribute)
    yield "\n@data\n"
    rows = _rows(columns, is_sparse and not data.is_bags)
    for row, weight in zip(rows, number_texts(data.weights), strict=True):
        yield f"{row}\n" if weight == "1" else f"{row},{{{weight}}}\n"


def _declaration(attribute: Attribute) -> str:
    kind: str = attribute.kind
    if attribute.is_nominal:
        kind = "{" + ",".join(map(quoted, attribute.values)) + "}"
    elif attribute.date_format:
        kind = f"date {quoted(attribute.date_format)}"
    return f"@attribute {quoted(attribute.name)} {kind}\n"


def _rows(columns: Features, is_sparse: bool) -> Iterator[str]:
    wording = Wording(columns.attributes, quoted, MISSING)
    if not is_sparse:
        return map(",".join, wording.dense_rows(columns.matrix))
    return (
        "{" + ",".join(f"{column} {word}" for column, word in row) + "}"
        for row in wording.sparse_rows(columns.matrix)
    )


def _bag_attributes(features: Features) -> list[Attribute]:
    """Within a bag a date is written as its number."""
    return [a if a.is_nominal else Attribute(a.name) for a in features.attributes]


def _bag_texts(features: Features, is_sparse: bool) -> Array:
    """Each bag's rows as one text; None, which is written as missing, for an empty bag."""
    rows = _rows(features, is_sparse)
    sizes = np.diff(np.asarray(features.offsets))
    return np.array(["\n".join(islice(rows, size)) or None for size in sizes], dtype=object)

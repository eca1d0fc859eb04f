"""Writing a data set as CSV: labels as columns or as tags, and bags as a long table."""

from collections.abc import Iterator

import numpy as np

from ..._util import Array, Floats, text_cell
from ...data import Attribute, DataError, Features, MultiLabelInstances, pattern_of
from .._layout import (
    Wording,
    bag_identifiers,
    in_file_order,
    label_features,
    text_features,
    with_dates_as_text,
)
from .._options import WriteOptions
from .._words import MISSING, number_texts


def csv_lines(data: MultiLabelInstances, options: WriteOptions) -> Iterator[str]:
    decimal = options.decimal or "."
    delimiter = options.delimiter or (";" if decimal == "," else ",")
    if delimiter not in ",;|\t" or delimiter == decimal:
        raise ValueError("the delimiter must be , ; | or tab, and differ from the decimal mark")
    labels = label_features(data) if options.tags is None else _tags(data, options)
    if data.is_bags:
        columns = in_file_order(_long_table(data, labels))
    else:
        parts = [*text_features(data.extras), _with_iso_dates(data.features), labels]
        columns = in_file_order(parts, data.column_order)

    def numbers(cells: Floats) -> Array:
        texts = number_texts(cells)
        return texts if decimal == "." else np.array([t.replace(".", ",") for t in texts], object)

    # An empty label cell could be taken for "no".
    label_names = set(labels.names)
    missing = [MISSING if name in label_names else "" for name in columns.names]
    wording = Wording(columns.attributes, text_cell, missing, numbers)
    yield delimiter.join(map(text_cell, columns.names)) + "\n"
    for row in wording.dense_rows(columns.matrix):
        if not any(row):
            row[0] = MISSING  # A row of empty cells would be skipped on reading.
        yield delimiter.join(row) + "\n"


def _with_iso_dates(features: Features) -> Features:
    """CSV declares no pattern, so the year goes first, which leaves nothing in doubt."""
    columns = [j for j, attribute in enumerate(features.attributes) if attribute.kind == "date"]
    return with_dates_as_text(features, pattern_of(features.select(columns).dense(), None))


def _tags(data: MultiLabelInstances, options: WriteOptions) -> Features:
    separator, names = options.tag_separator or "|", data.label_names
    if data.task == "regression":
        raise DataError("numeric targets cannot be written as tags")
    if options.tags in {*data.feature_names, *(extra.name for extra in data.extras)}:
        raise DataError(f"a column is already named {options.tags!r}; choose another for tags=")
    if holder := next((name for name in names if separator in name), None):
        raise DataError(f"label {holder!r} holds {separator!r}; choose another tag_separator=")
    n_known = data.targets.n_known(1)
    if (partly := np.flatnonzero((n_known > 0) & (n_known < len(names)))).size:
        raise DataError(f"row {partly[0]} has some labels missing, which tags cannot show")
    texts = [separator.join(names[j] for j in row) for row in data.targets.true_labels()]
    lists = np.where(n_known > 0, np.array(texts, dtype=object), np.array(None))
    return text_features({Attribute(str(options.tags), "string"): lists})[0]


def _long_table(data: MultiLabelInstances, labels: Features) -> list[Features]:
    """A row for each instance, which repeats its bag's identifier and labels."""
    sizes = np.diff(np.asarray(data.features.offsets))
    if not sizes.all():
        raise DataError(f"bag {np.argmin(sizes)} is empty, which CSV cannot show; write ARFF")
    identifiers = bag_identifiers(data)
    name, cells = next(iter(identifiers.items()))
    if len(set(cells) - {None}) < len(data):
        raise DataError(f"column {name.name!r} does not tell every bag from the others; write ARFF")
    bag_of_row = np.repeat(np.arange(len(data)), sizes)
    instances = _with_iso_dates(Features(data.features.matrix, data.features.attributes))
    named = [part.take(bag_of_row) for part in text_features(identifiers)]
    return [*named, instances, labels.take(bag_of_row)]

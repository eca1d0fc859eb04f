"""Data sets to and from the dictionaries of the liac-arff package."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..._util import PathLike
from ...data import Attribute, DataError, MultiLabelInstances, Task
from .._label_source import given_labels, meka_labels, with_true_count
from .._labelling import labelled
from .._layout import Wording, declared_extras, in_file_order, label_features, text_features
from .._options import names_in
from .._roles import with_roles
from .._words import MISSING
from ._rows import read_rows
from ._syntax import quoted


def from_arff_dict(
    dictionary: Mapping[str, Any],
    xml: PathLike | None = None,
    labels: int | Sequence[str] | None = None,
    task: Task | None = None,
    *,
    encode_nominal: bool = False,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> MultiLabelInstances:
    """A data set from what `arff.load` returns, in its dense, LOD or COO form.

    Parameters
    ----------
    dictionary : dict
        With the keys `attributes` and `data`, and perhaps `relation`.
    xml : str or path-like or None, default=None
        Mulan's label file. With neither `xml` nor `labels`, MEKA's `-C n` in the relation's
        name says which columns are labels.
    labels : int, list of str or None, default=None
        The number of label columns at the end, or their names.
    task : {"classification", "regression"} or None, default=None
        By default, numeric targets that hold only 0 and 1 are labels.
    encode_nominal : bool, default=False
        Must be what `arff.load` was given: it says that nominal cells hold positions, not
        values.
    ignore : list of str, default=()
        Columns that are not to be features.
    keep : list of str, default=()
        Columns that are to be features although they look like identifiers.

    Returns
    -------
    MultiLabelInstances
        The data set.

    Examples
    --------
    >>> declared = [("size", "NUMERIC"), ("red", ["0", "1"]), ("ripe", ["1", "0"])]
    >>> from_arff_dict({"attributes": declared, "data": [[2.5, "0", "1"]]}, labels=2).Y.tolist()
    [[0, 1]]
    """
    if absent := {"attributes", "data"} - dictionary.keys():
        raise DataError(f"the dictionary lacks its {min(absent)!r}")
    attributes = [_attribute(name, kind) for name, kind in dictionary["attributes"]]
    if len({attribute.name for attribute in attributes}) < len(attributes):
        raise DataError("two attributes have the same name; rename one")
    relation = str(dictionary.get("relation", "data"))
    source = given_labels(xml, labels) or meka_labels(relation)
    lines = [_line(row, attributes, encode_nominal) for row in _rows(dictionary["data"])]
    if not lines:
        raise DataError("the dictionary has no rows")
    try:
        table = read_rows(lines, np.arange(len(lines)), attributes, Path())
    except DataError as error:
        raise DataError(f"row {error.line}: {error.cause}") from None
    source.check_against(lambda: meka_labels(relation), table.names, None)
    table = replace(
        table,
        relation=relation,
        path=None,
        lines=None,
        label_columns=source.columns(table.names, None),
        hierarchy=source.hierarchy,
        declares_types=True,
    )
    return labelled(with_roles(table, names_in(ignore), names_in(keep)), task)


def to_arff_dict(data: MultiLabelInstances) -> dict[str, Any]:
    """A data set as `arff.dump` takes it; sparse rows are dictionaries, and dates are numbers.

    Parameters
    ----------
    data : MultiLabelInstances
        A data set without bags or row weights, which liac-arff cannot hold.

    Returns
    -------
    dict
        With the keys `description`, `relation`, `attributes` and `data`.

    Examples
    --------
    >>> data = MultiLabelInstances.from_arrays([[2.5]], [[0, 1]])
    >>> to_arff_dict(data)["data"]
    [[2.5, '0', '1']]
    """
    if data.is_bags or data.is_weighted:
        raise DataError("liac-arff has neither bags nor row weights; save the data as ARFF instead")
    parts = [*text_features(declared_extras(data)), data.features, label_features(data)]
    columns = in_file_order(parts, data.column_order)
    wording = Wording(columns.attributes, str, None, lambda cells: cells.astype(object))
    rows: list[Any]
    if data.features.is_sparse:
        rows = [dict(row) for row in wording.sparse_rows(columns.matrix)]
    else:
        rows = list(wording.dense_rows(columns.matrix))
    return {
        "description": "",
        "relation": with_true_count(data.relation, columns.names, data.label_names),
        "attributes": [(attribute.name, _declared(attribute)) for attribute in columns.attributes],
        "data": rows,
    }


def _declared(attribute: Attribute) -> str | list[str]:
    """A date that is no feature is held as text."""
    if attribute.is_nominal:
        return list(attribute.values)
    is_text = attribute.kind == "string" or (attribute.kind == "date" and attribute.values)
    return "STRING" if is_text else "NUMERIC"


def _attribute(name: str, kind: str | Sequence[str]) -> Attribute:
    if not isinstance(kind, str):
        return Attribute(str(name), "nominal", tuple(map(str, kind)))
    if kind.upper() not in ("NUMERIC", "REAL", "INTEGER", "STRING"):
        raise DataError(f"attribute {name!r} has the unknown type {kind!r}")
    return Attribute(str(name), "string" if kind.upper() == "STRING" else "numeric")


def _rows(data: Any) -> Iterator[Any]:
    """Rows as lists or dictionaries."""
    if sparse.issparse(data):
        entries = data.tocoo()
        data, n_rows = (entries.data, entries.row, entries.col), data.shape[0]
    elif isinstance(data, tuple) and len(data) == 3:
        n_rows = max(data[1], default=-1) + 1
    else:
        return iter(data)
    rows: list[dict[int, Any]] = [{} for _ in range(n_rows)]
    for cell, row, column in zip(*data, strict=True):
        rows[row][column] = cell
    return iter(rows)


def _line(row: Any, attributes: Sequence[Attribute], encode_nominal: bool) -> str:
    """A row as ARFF text, so that the file reader's checks apply to it."""
    is_sparse = isinstance(row, Mapping)
    cells = sorted(row.items()) if is_sparse else list(enumerate(row))
    if not all(0 <= column < len(attributes) for column, _ in cells) or not (cells or is_sparse):
        raise DataError(f"a row does not fit the {len(attributes)} attributes")
    words = {j: _word(cell, attributes[j], encode_nominal) for j, cell in cells}
    if is_sparse:
        return "{" + ",".join(f"{column} {word}" for column, word in words.items()) + "}"
    return ",".join(words.values())


def _word(cell: Any, attribute: Attribute, encode_nominal: bool) -> str:
    is_number = isinstance(cell, Real)
    if cell is None or (is_number and cell != cell):
        return MISSING
    if not (is_number and attribute.is_nominal):
        return quoted(str(cell))
    coded = attribute.values[int(cell)] if cell in range(len(attribute.values)) else None
    if coded is None or not (encode_nominal or coded == str(int(cell))):
        raise DataError(
            f"nominal attribute {attribute.name!r} holds the number {cell}; give its values as "
            "text, or pass encode_nominal=True if they are positions"
        )
    return quoted(coded)

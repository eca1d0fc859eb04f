"""Weka's tables: the declarations of their columns, and their rows."""

import gzip
import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, Self

import numpy as np
from javaobj.v2.beans import JavaString
from scipy import sparse

from ..._util import Bools, Floats, Ints, Matrix, require, require_indices, require_shape
from ...data import ISO_PATTERN, Attribute, Schema
from ._records import Record, Unsupported
from ._stream import parse

INSTANCES = "weka.core.Instances"

_DENSE, _SPARSE = "weka.core.DenseInstance", "weka.core.SparseInstance"
_NUMERIC, _NOMINAL, _DATE = 0, 1, 3
_UTC = re.compile(r"(Etc/)?(UTC|UCT|GMT|Greenwich|Universal|Zulu)([+-]?0+(:00)?)?")
_MOST_BYTES_IN_VALUE = 1 << 20


@dataclass(frozen=True)
class Header:
    """The table on which a base learner was trained. Weka's column numbers count the class."""

    features: Schema
    classes: tuple[str, ...]
    class_place: int

    @classmethod
    def of(cls, table: Record) -> Self:
        columns, place = columns_of(table), table.integer("m_ClassIndex")
        require(0 <= place < len(columns) and columns[place].is_nominal, "classes")
        features = columns.select(np.delete(np.arange(len(columns)), place))
        return cls(features, columns[place].values, place)

    def feature_at(self, column: int) -> int:
        require(column != self.class_place and 0 <= column <= len(self.features), "columns")
        return column - (column > self.class_place)


def columns_of(table: Record) -> Schema:
    columns = Schema.of(map(_attribute, table.records("m_Attributes", "weka.core.Attribute")))
    require(len(set(columns.names)) == len(columns), "column names")
    return columns


def split_places(learner: Record, columns: Schema) -> tuple[Ints, Ints]:
    """Where the features and the labels stand among all the columns of a learner's data."""
    labels = learner.ints("labelIndices")
    require_indices(labels, len(columns))
    require(columns.names[labels].tolist() == learner.texts("labelNames"), "labels")
    require([sorted(label.values) == ["0", "1"] for label in columns.select(labels)], "labels")
    return np.delete(np.arange(len(columns)), labels), labels


def are_reversed(labels: Schema) -> Bools:
    return labels.each(lambda label: label.values == ("1", "0"))


def rows_of(table: Record) -> list[Record]:
    return table.records("m_Instances", (_DENSE, _SPARSE))


def matrix_of(rows: Sequence[Record], width: int) -> Matrix:
    """The rows' cells, which are sparse unless every row is dense."""
    if all(row.java_class == _DENSE for row in rows):
        return np.array([row.floats("m_AttValues") for row in rows]).reshape(len(rows), width)
    columns = [
        np.arange(width) if row.java_class == _DENSE else row.ints("m_Indices") for row in rows
    ]
    return sparse_rows(columns, [row.floats("m_AttValues") for row in rows], width)


def sparse_rows(columns: Sequence[Ints], values: Sequence[Floats], width: int) -> Matrix:
    """A CSR matrix from each row's ascending columns, and their values."""
    sizes = list(map(len, columns))
    require(sizes == list(map(len, values)), "shapes")
    cells, indices = np.concatenate(values), np.concatenate(columns)
    require_shape(cells, len(indices))
    require_indices(indices, width)
    matrix = sparse.csr_array((cells, indices, np.cumsum([0, *sizes])), shape=(len(sizes), width))
    require(matrix.has_canonical_format, "indices")
    return matrix


def _attribute(column: Record) -> Attribute:
    name, kind = column.text("m_Name"), column.integer("m_Type")
    if column.number("m_Weight") != 1:
        raise Unsupported(f"a weight for column {name!r}")
    if kind == _NUMERIC:
        return Attribute(name)
    if kind == _NOMINAL:
        declared = column.record("m_AttributeInfo", "weka.core.NominalAttributeInfo")
        values = tuple(map(_value, declared.items("m_Values")))
        require(0 < len(set(values)) == len(values), "nominal values")
        return Attribute(name, "nominal", values)
    if kind == _DATE:
        declared = column.record("m_AttributeInfo", "weka.core.DateAttributeInfo")
        return _date(name, declared.record("m_DateFormat", "java.text.SimpleDateFormat"))
    raise Unsupported(f"column {name!r}, of strings or bags")


def _value(item: Any) -> str:
    """Weka packs a value of over 200 characters, such as a labelset, in a stream of its own."""
    if not isinstance(item, JavaString):
        packed = Record(item, "weka.core.SerializedObject").array("m_storedObjectArray")
        with gzip.open(BytesIO(packed.tobytes())) as stream:
            [item] = parse(stream.read(_MOST_BYTES_IN_VALUE))
    return item.value


def _date(name: str, date_format: Record) -> Attribute:
    pattern = date_format.text("pattern")
    calendar = date_format.record("calendar", "java.util.GregorianCalendar")
    zone = calendar.record("zone", "java.util.SimpleTimeZone").text("ID")
    gives_zone = re.search("[zZX]", re.sub("'[^']*'", "", pattern))
    if not (gives_zone or _UTC.fullmatch(zone)):
        raise Unsupported(
            f"column {name!r}, whose dates Java read in the time zone {zone}, not in UTC "
            "(java -Duser.timezone=UTC)"
        )
    return Attribute(name, "date", date_format=None if pattern == ISO_PATTERN else pattern)

"""Matrices to and from Weka's `Instances`, with every double unchanged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from pymulan._util import Floats, Matrix, as_dense, side_by_side
from pymulan.data import ISO_PATTERN, Attribute, Features, unused_name

from ._bulk import each, java_array, method
from ._jvm import java_class

ATTRIBUTE, INSTANCE, INSTANCES = "weka.core.Attribute", "weka.core.Instance", "weka.core.Instances"


def java_attribute(attribute: Attribute) -> Any:
    """A column's declaration."""
    declare = java_class(ATTRIBUTE)
    if attribute.is_nominal:
        return declare(attribute.name, java_class("java.util.ArrayList")(list(attribute.values)))
    if attribute.kind == "date":
        return declare(attribute.name, attribute.date_format or ISO_PATTERN)
    return declare(attribute.name, attribute.kind == "string")


def empty_table(relation: str, attributes: Sequence[Any]) -> Any:
    """`Instances` without rows, from Java attributes."""
    return java_class(INSTANCES)(relation, java_class("java.util.ArrayList")(list(attributes)), 0)


def class_header(
    attributes: Sequence[Attribute], class_values: Sequence[str], place: int | None = None
) -> Any:
    """`Instances` without rows, whose class stands at `place` or last: numeric without values."""
    place = len(attributes) if place is None else place
    target = Attribute("class", "nominal" if class_values else "numeric", tuple(class_values))
    # Weka wants distinct names, and a chain's label may have that of a feature.
    columns: dict[str, Attribute] = {}
    for attribute in (*attributes, target):
        name = unused_name(attribute.name, columns)
        columns[name] = replace(attribute, name=name)
    declared = [java_attribute(column) for column in columns.values()]
    declared.insert(place, declared.pop())
    header = empty_table("data", declared)
    header.setClassIndex(place)
    return header


def with_class(
    header: Any, features: Features, target: Floats, weights: Floats, is_sparse: bool | None = None
) -> Any:
    """The rows of `features`, each with its class (NaN if missing), as `Instances`."""
    cells, place = features.matrix, header.classIndex()
    matrix = side_by_side([cells[:, :place], target[:, None], cells[:, place:]])
    if is_sparse is not None:
        matrix = sparse.csr_array(matrix) if is_sparse else as_dense(matrix)
    return filled(header, matrix, weights)


def filled(header: Any, matrix: Matrix, weights: Floats) -> Any:
    """A copy of `header` that holds the matrix's rows; sparse ones stay sparse."""
    if sparse.issparse(matrix):
        rows = _sparse_rows(matrix.sorted_indices(), weights)
    else:
        make_row = method("weka.core.DenseInstance", "new", "double", "double[]")
        rows = each(make_row, java_array(weights), java_array(matrix))
    table = java_class(INSTANCES)(header, len(weights))
    table.addAll(java_class("java.util.Arrays").asList(rows))
    return table


def _sparse_rows(matrix: Matrix, weights: Floats) -> Any:
    bounds = java_array(matrix.indptr[:-1]), java_array(matrix.indptr[1:])
    values, indices = (
        each(
            method("java.util.Arrays", "copyOfRange", kind, "int", "int").bindTo(java_array(cells)),
            *bounds,
        )
        for kind, cells in (("double[]", matrix.data), ("int[]", matrix.indices))
    )
    make_row = method("weka.core.SparseInstance", "new", "double", "double[]", "int[]", "int")
    widths = np.full(len(weights), matrix.shape[1])
    return each(make_row, java_array(weights), values, indices, java_array(widths))


def cells_of(table: Any) -> Matrix:
    """All the values of `Instances`; a sparse matrix if any row is sparse."""
    rows, shape = table.toArray(), (table.numInstances(), table.numAttributes())
    if not len(rows):
        return np.empty(shape)
    counts = np.array(each(method(INSTANCE, "numValues"), rows))
    if (counts == shape[1]).all():
        return np.array(each(method(INSTANCE, "toDoubleArray"), rows))
    offsets = np.concatenate([[0], np.cumsum(counts)])
    owners = np.repeat(np.arange(len(rows)), counts)
    row_at = method(INSTANCES, "instance", "int").bindTo(table)
    stored = each(row_at, java_array(owners)), java_array(np.arange(len(owners)) - offsets[owners])
    values = np.array(each(method(INSTANCE, "valueSparse", "int"), *stored), dtype=np.float64)
    indices = np.array(each(method(INSTANCE, "index", "int"), *stored), dtype=np.int32)
    return sparse.csr_array((values, indices, offsets), shape=shape)


def weights_of(table: Any) -> Floats:
    return np.array(each(method(INSTANCE, "weight"), table.toArray()), dtype=np.float64)

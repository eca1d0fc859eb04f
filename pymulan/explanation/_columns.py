"""The columns that a model's weights are for, followed through the steps that make them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.pipeline import Pipeline

from .._util import Array, Estimator, is_estimator
from ..data import Features, Schema, default_feature_name, default_feature_names
from ..singlelabel import SchemaEstimator, one_hot, one_hot_names


@dataclass(frozen=True)
class NamedRows:
    """The rows to explain, as some part of a model gets them.

    Attributes
    ----------
    names : ndarray or None
        The columns' names, if known.
    rows : anything that the part takes, or None
        None if only the weights are asked for.
    """

    names: Array | None
    rows: Any

    def map(self, change: Callable[[Any], Any], names: Array | None) -> "NamedRows":
        return NamedRows(names, None if self.rows is None else change(self.rows))

    def through(self, pipeline: Pipeline) -> "NamedRows":
        """What reaches the last step."""
        table = self
        for _, step in pipeline.steps[:-1]:
            if isinstance(step, Pipeline):
                table, step = table.through(step), step[-1]
            if is_estimator(step):
                table = table.map(step.transform, _names_out(step, table.names))
        return table

    def schema_of(self, learner: SchemaEstimator) -> Schema:
        """A learner's columns. If it was fitted on a bare array, they get this table's names."""
        schema = learner.attributes_
        if self.names is None or schema.names.tolist() != default_feature_names(len(self.names)):
            return schema
        return Schema(self.names, schema.types, schema.type_ids)


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns that weights are for, which several labels may share.

    Attributes
    ----------
    shown : NamedRows
        Their names and cells, as a reader knows them.
    scaled : matrix or None
        The cells that the weights multiply.
    """

    shown: NamedRows
    scaled: Any

    @classmethod
    def of(
        cls, schema: Schema, features: Features | None, scale: Callable[[Any], Any]
    ) -> "Columns":
        """The one-hot columns of some features, which a model scales in its own way."""
        table = NamedRows(None, features)
        return cls(table.map(one_hot, one_hot_names(schema)), table.map(scale, None).rows)

    @cached_property
    def values(self) -> sparse.csr_array:
        return sparse.csr_array(self.shown.rows, dtype=np.float64)

    @cached_property
    def factors(self) -> sparse.csr_array:
        return sparse.csr_array(self.scaled, dtype=np.float64)

    def names(self, chosen: Array) -> Array:
        if self.shown.names is None:
            return np.array([default_feature_name(column) for column in chosen], dtype=object)
        return self.shown.names[chosen]


def _names_out(step: Estimator, names: Array | None) -> Array | None:
    if not hasattr(step, "get_feature_names_out"):
        return None
    given = None if hasattr(step, "feature_names_in_") else names
    return np.asarray(step.get_feature_names_out(given), dtype=object)

"""Mulan's MLkNN: its training rows, its distance and its probabilities."""

import numpy as np

from ..._util import Ints, as_dense, column_ranges, require, require_shape
from ...classifier import MLkNN
from ...data import Features, Schema
from ...singlelabel import NeighbourSearch
from ._records import Record, Unsupported
from ._tables import INSTANCES, are_reversed, columns_of, matrix_of, rows_of, split_places

_DISTANCE = "weka.core.EuclideanDistance"


def mlknn(saved: Record) -> MLkNN:
    if saved.record("dfunc", _DISTANCE).flag("m_DontNormalize"):
        raise Unsupported("an MLkNN whose EuclideanDistance does not normalise")
    return MLkNN(k=saved.integer("numOfNeighbors"), smoothing=saved.number("smooth"))


def restore_mlknn(learner: MLkNN, saved: Record) -> Schema:
    table = saved.record("train", INSTANCES)
    columns = columns_of(table)
    feature_places, label_places = split_places(saved, columns)
    if (class_place := table.integer("m_ClassIndex")) in feature_places:
        raise Unsupported(f"an MLkNN that takes feature {columns[class_place].name!r} for a class")
    matrix = matrix_of(rows_of(table), len(columns))
    features = Features(matrix[:, feature_places], columns.select(feature_places))
    features.check_codes()
    require(len(features) >= learner.k, "rows")
    _check_ranges(saved, features, feature_places)
    learner.search_ = NeighbourSearch.over(features, skips_dates=True)

    # Mulan reads a missing label as its first declared value.
    is_second = as_dense(matrix[:, label_places]) == 1
    learner.labels_ = (is_second != are_reversed(columns.select(label_places))).astype(np.int8)
    learner.weights_ = np.ones(len(features))

    priors = np.stack([saved.floats(f"Prior{kind}Probabilities") for kind in ("N", "")])
    likelihoods = np.stack([saved.floats(f"Cond{kind}Probabilities") for kind in ("N", "")])
    require_shape(likelihoods, 2, len(label_places), learner.k + 1)
    joint = priors[:, :, None] * np.nan_to_num(likelihoods)
    require((joint >= 0) & (joint <= 1), "probabilities")
    learner._tabulate(*joint)
    return features.attributes


def _check_ranges(saved: Record, features: Features, places: Ints) -> None:
    """A distance that the Java program also used on other rows has their ranges."""
    lows, highs, _ = saved.record("dfunc", _DISTANCE).floats("m_Ranges")[places].T
    is_scaled = (features.n_values == 0) & (lows <= highs)
    is_equal = np.equal(column_ranges(features.matrix), (lows, highs))
    if not is_equal[:, is_scaled].all():
        raise Unsupported("an MLkNN whose distance is scaled to other rows than its own")

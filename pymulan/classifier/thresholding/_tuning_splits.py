"""Inner folds that hold out what the model will meet: new rows, new groups or later times."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._util import Bools, Constraint, Ints, integer
from ...data import (
    DataWarning,
    MultiLabelInstances,
    Split,
    inner_folds,
    make_folds,
    ordered_folds,
)
from ...singlelabel import is_one_of

_SPLITTER = Constraint(
    lambda value: hasattr(value, "get_n_splits") and not isinstance(value, type),
    "a splitter such as TimeSeriesSplit()",
)
_SEED = 1

FOLDS_OR_SPLITTER = integer(2) | _SPLITTER


def tuning_rows(data: MultiLabelInstances) -> Bools:
    """Those that have weight and a known label."""
    return (data.targets.n_known(1) > 0) & (data.weights > 0)


def testing_only(rows: Bools, splits: list[Split]) -> list[Split]:
    """The splits with no other test rows, and without those that are then left with none."""
    return [(training, tested[rows[tested]]) for training, tested in splits if rows[tested].any()]


def tuning_splits(data: MultiLabelInstances, folds: Any) -> list[Split]:
    """A splitter's folds, or a number of them; fewer if the groups or times are too few."""
    groups, order = data.fold_keys.get("groups"), data.fold_keys.get("order")
    if _SPLITTER.accepts(folds):
        return _splits_by(folds, data, groups, order)
    keys = order if groups is None else groups
    n_distinct = 0 if keys is None else len(np.unique(keys))
    if n_distinct == 1:
        shared = "time" if groups is None else "group"
        message = f"TunedCut: all its training rows have one {shared}, so its folds are shuffled"
        warnings.warn(message, DataWarning, stacklevel=2)
    if order is None or n_distinct == 1:
        return inner_folds(data, folds)
    # A threshold needs no score for the earliest rows, so these folds learn only from the past.
    if n_distinct == 2:
        return [(np.flatnonzero(order < order.max()), np.flatnonzero(order == order.max()))]
    return ordered_folds(pd.Series(order), min(folds, n_distinct - 1))


def _splits_by(
    splitter: Any, data: MultiLabelInstances, groups: Ints | None, order: Ints | None
) -> list[Split]:
    """The splitter gets the groups, or the rows from the earliest on."""
    if "bags" in data.fold_keys:
        return _splits_of_bags(splitter, data)
    if groups is None and is_one_of(splitter, ["GroupsConsumerMixin"]):
        raise ValueError(
            f"TunedCut: {type(splitter).__name__} needs groups; pass groups= to build or to "
            "cross_validate"
        )
    if order is None:
        return make_folds(data, splitter, _SEED, groups)
    rows = np.argsort(order, kind="stable")
    splits = make_folds(data.take(rows), splitter, _SEED)
    return [(rows[training], rows[tested]) for training, tested in splits]


def _splits_of_bags(splitter: Any, instances: MultiLabelInstances) -> list[Split]:
    """The splitter sees the first instance of each bag, and the others follow it."""
    keys = dict(instances.fold_keys)
    _, firsts, owners = np.unique(keys.pop("bags"), return_index=True, return_inverse=True)
    splits = tuning_splits(replace(instances, fold_keys=keys).take(firsts), splitter)
    return [
        (np.flatnonzero(np.isin(owners, training)), np.flatnonzero(np.isin(owners, tested)))
        for training, tested in splits
    ]

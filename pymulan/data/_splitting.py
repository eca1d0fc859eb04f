"""A data set's folds or holdout splits, of whichever kind the user asks for."""

from collections.abc import Sequence
from copy import copy
from numbers import Integral
from typing import Any

import numpy as np

from .._util import NONE, check_value, one_of
from ._folds import REPEATS, Split, holdout_splits, shuffled_folds, training_size
from ._from_arrays import make_targets
from ._grouped_folds import (
    group_codes,
    grouped_folds,
    grouped_holdout,
    warn_of_large_group,
    warn_of_missed_share,
)
from ._instances import MultiLabelInstances
from ._ordered_folds import ordered_folds, ordered_holdout
from ._signed import unambiguous
from ._split_columns import row_values
from ._stratified_split import label_strata, labelset_strata, stratified_parts

STRATIFIERS = {"iterative": "IterativeStratification", "powerset": "LabelPowersetStratification"}


def make_folds(
    data: MultiLabelInstances,
    folds: Any,
    seed: int,
    groups: Any = None,
    repeats: int = 1,
    order: Any = None,
) -> list[Split]:
    """Folds by their number or from a splitter. `groups` and `order` may name a column."""
    check_value("cross-validation", "repeats", repeats, REPEATS)
    is_splitter = hasattr(folds, "get_n_splits")
    if not (is_splitter or isinstance(folds, Integral)):
        raise ValueError(f"folds must be a whole number or a splitter, not {folds!r}")
    if order is not None:
        check_ordered("order", _given(groups, repeats) + ["a splitter"] * is_splitter)
        return ordered_folds(row_values(data, order, "order"), int(folds))
    if groups is not None:
        groups = row_values(data, groups, "groups")
    if is_splitter:
        splitters = _each_repeat(folds, repeats)
        splits = [split for splitter in splitters for split in _splits_by(splitter, data, groups)]
    elif groups is None:
        splits = shuffled_folds(len(data), int(folds), seed, repeats)
    else:
        splits = grouped_folds(groups, int(folds), seed, repeats)
    if groups is not None:
        warn_of_large_group(groups, splits)
    return splits


def make_holdout(
    data: MultiLabelInstances,
    test_share: float,
    seed: int,
    groups: Any = None,
    repeats: int = 1,
    order: Any = None,
    stratify: str | None = None,
) -> list[Split]:
    """Splits that test a share of the rows: random or stratified ones, groups or the latest."""
    check_value("holdout", "repeats", repeats, REPEATS)
    check_value("holdout", "stratify", stratify, one_of(*STRATIFIERS) | NONE)
    if order is not None:
        check_ordered("order", _given(groups, repeats) + ["stratify"] * (stratify is not None))
        return [ordered_holdout(row_values(data, order, "order"), test_share)]
    if stratify is not None:
        return _stratified_holdout(data, test_share, range(seed, seed + repeats), groups, stratify)
    if groups is not None:
        return grouped_holdout(row_values(data, groups, "groups"), test_share, repeats, seed)
    return holdout_splits(len(data), test_share, repeats, seed)


def _stratified_holdout(
    data: MultiLabelInstances, test_share: float, seeds: range, groups: Any, stratify: str
) -> list[Split]:
    n_test = len(data) - training_size(len(data), test_share)
    Y = make_targets(unambiguous(data.targets.cells), "classification").cells
    shares = np.array([1 - test_share, test_share])
    strata = label_strata(Y, 1) if stratify == "iterative" else labelset_strata(Y, shares.min())
    groups = None if groups is None else row_values(data, groups, "groups")
    codes = None if groups is None else group_codes(groups, len(data), 2)
    parts = (stratified_parts(strata, shares, codes, seed) for seed in seeds)
    splits = [(train, test) for train, test in parts]
    if groups is not None:
        warn_of_missed_share(groups, splits, n_test)
    return splits


def check_ordered(order: str, others: Sequence[str]) -> None:
    """Refuse the options that would move rows between folds. All are named as the user does."""
    if others:
        raise ValueError(
            f"{order} and {others[0]} cannot be combined: time alone decides the folds, so that no "
            "later row is trained on"
        )


def _given(groups: Any, repeats: int) -> list[str]:
    return ["groups"] * (groups is not None) + ["repeats"] * (repeats > 1)


def _each_repeat(splitter: Any, repeats: int) -> list[Any]:
    """Repeat r adds r to the splitter's seed."""
    if repeats > 1 and not isinstance(getattr(splitter, "random_state", None), Integral):
        raise ValueError(
            f"repeats need a splitter whose random_state is a whole number, not {splitter!r}"
        )
    splitters = [copy(splitter) for _ in range(1, repeats)]
    for repeat, later in enumerate(splitters, start=1):
        later.random_state += repeat
    return [splitter, *splitters]


def _splits_by(splitter: Any, data: MultiLabelInstances, groups: Any) -> list[Split]:
    # Few of scikit-learn's splitters take sparse labels.
    Y = unambiguous(data.targets.cells if getattr(splitter, "_takes_sparse", False) else data.Y)
    if groups is None:
        return list(splitter.split(data.X, Y))
    codes = group_codes(groups, len(data), 2)
    splits = list(splitter.split(data.X, Y, groups.to_numpy()))
    if any(np.isin(codes[test], codes[train]).any() for train, test in splits):
        raise ValueError(
            f"{type(splitter).__name__} does not keep groups whole; use a number of folds, "
            "IterativeStratification or GroupKFold"
        )
    return splits

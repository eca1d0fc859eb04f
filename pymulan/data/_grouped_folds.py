"""Folds and holdout splits that keep each group of rows whole."""

import heapq
import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._util import Ints, JavaRandom
from ._errors import DataError, DataWarning
from ._folds import Split, check_fold_count, each_held_out, nearest_cut, training_size
from ._frame_columns import value_text
from ._split_columns import one_for_each_row

# Groups of nearly one size, each with its own fold, are even enough to need no warning.
_TOLERATED_EXCESS = 1.1


def group_codes(groups: Any, n_rows: int, folds: int, kind: str = "folds") -> Ints:
    """Each row's group, numbered from 0 in order of appearance."""
    codes, distinct = pd.factorize(one_for_each_row(groups, n_rows, "groups"))
    if len(distinct) < folds:
        raise DataError(
            f"{folds} {kind} need at least {folds} groups, not {len(distinct)}; "
            f"ask for fewer {kind}"
            if len(distinct) > 1
            else "all the rows are in one group, so none is left to test on"
        )
    return codes


def grouped_folds(groups: pd.Series, folds: int, seed: int, repeats: int) -> list[Split]:
    """Shuffled groups, each dealt to the fold that has the fewest rows so far."""
    codes = group_codes(groups, len(groups), folds)
    check_fold_count(len(groups), folds)
    sizes, random, splits = np.bincount(codes), JavaRandom(seed), []
    # Large groups go first, so that small ones can even out the folds. Rounding their sizes to
    # powers of 2 leaves the shuffle something to decide.
    turns = -np.log2(sizes).astype(np.int64)
    for _ in range(repeats):
        shuffled = random.permutation(len(sizes))
        order = shuffled[np.argsort(turns[shuffled], kind="stable")]
        fold_of_row = _dealt(order, sizes, folds)[codes]
        splits += each_held_out([np.flatnonzero(fold_of_row == fold) for fold in range(folds)])
    return splits


def _dealt(order: Ints, sizes: Ints, folds: int) -> Ints:
    """Each group's fold."""
    fold_of_group, loads = np.empty(len(sizes), np.int64), [(0, fold) for fold in range(folds)]
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        n_rows, fold = loads[0]
        fold_of_group[group] = fold
        heapq.heapreplace(loads, (n_rows + size, fold))
    return fold_of_group


def grouped_holdout(groups: pd.Series, test_share: float, repeats: int, seed: int) -> list[Split]:
    """Repeat r shuffles the groups with `seed` + r, and tests the last ones."""
    n_train = training_size(len(groups), test_share)
    codes = group_codes(groups, len(groups), 2)
    sizes, n_test = np.bincount(codes), len(groups) - n_train
    fits = sizes <= _TOLERATED_EXCESS * n_test
    if not fits.all():
        outcome = "it is only trained on" if fits.any() else "so has every other group"
        _warn(groups, f"the {n_test:,} to be held out; {outcome}")
    # The groups that do not fit come first, and the cut falls after them.
    first = max(int(np.sum(~fits)) - 1, 0) if fits.any() else 0
    splits: list[Split] = []
    for repeat in range(repeats):
        shuffled = JavaRandom(seed + repeat).permutation(len(sizes))
        order = shuffled[np.argsort(fits[shuffled], kind="stable")]
        last_trained = first + nearest_cut(np.cumsum(sizes[order])[first:-1], n_train)
        is_tested = np.isin(codes, order[last_trained + 1 :])
        splits.append((np.flatnonzero(~is_tested), np.flatnonzero(is_tested)))
    return splits


def warn_of_missed_share(groups: pd.Series, splits: Sequence[Split], n_test: int) -> None:
    """Say so if a group is too large for a holdout, which was free to put it on either side."""
    if groups.value_counts().max() > _TOLERATED_EXCESS * n_test:
        sizes = " or ".join(f"{size:,}" for size in sorted({len(test) for _, test in splits}))
        _warn(groups, f"the {n_test:,} to be held out; it stays whole, and {sizes} are tested")


def warn_of_large_group(groups: pd.Series, splits: Sequence[Split]) -> None:
    sizes = [len(test) for _, test in splits]
    usual = math.ceil(np.mean(sizes))
    if groups.value_counts().max() > _TOLERATED_EXCESS * usual:
        _warn(
            groups,
            f"a fold's {usual:,}; it stays whole, so the folds test {min(sizes):,} to "
            f"{max(sizes):,} rows, and the means count each fold alike. Fewer folds are more even",
        )


def _warn(groups: pd.Series, exceeded: str) -> None:
    counts = groups.value_counts()
    message = (
        f"group {value_text(counts.idxmax())!r} has {counts.max():,} of the {len(groups):,} rows, "
        f"more than {exceeded}"
    )
    warnings.warn(message, DataWarning, stacklevel=5)

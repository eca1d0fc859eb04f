"""The folds that a learner makes of its own training rows."""

import numpy as np
import pandas as pd

from .._util import Ints
from ._folds import Split, consecutive_folds, each_held_out, shuffled_folds
from ._grouped_folds import grouped_folds
from ._instances import MultiLabelInstances


def inner_folds(
    data: MultiLabelInstances,
    folds: int,
    seed: int = 1,
    *,
    shuffled: bool = True,
    of_rows: list[Split] | None = None,
) -> list[Split]:
    """Folds that test each row once, and part no group, time or bag of the data's `fold_keys`.

    Where those are few, so are the folds. Without two of them, the folds are `of_rows` if a learner
    draws its own. Otherwise they are shuffled or, as in Mulan, consecutive, which fails on a file
    that is sorted.
    """
    keys = {kind: own for kind, own in data.fold_keys.items() if (own != own[:1]).any()}
    # The instances of a bag share its group and its time, so those keep it whole too.
    if "groups" in keys:
        n_groups = len(np.unique(keys["groups"]))
        return grouped_folds(pd.Series(keys["groups"]), min(folds, n_groups), seed, repeats=1)
    if "order" in keys:
        return _period_folds(keys["order"], folds)
    if "bags" in keys:
        return _bag_folds(keys["bags"], folds, seed)
    if of_rows is not None:
        return of_rows
    if not shuffled:
        return consecutive_folds(np.arange(len(data)), folds)
    return [(np.sort(train), test) for train, test in shuffled_folds(len(data), folds, seed)]


def _period_folds(times: Ints, folds: int) -> list[Split]:
    """Periods of about equal size, each tested on a fit to those before and after it."""
    ascending = np.sort(times)
    # Equal times go where the middle of their run falls. That gives two periods at least.
    middles = (ascending.searchsorted(times, "left") + ascending.searchsorted(times, "right")) / 2
    periods = folds * middles // len(times)
    return each_held_out([np.flatnonzero(periods == period) for period in np.unique(periods)])


def _bag_folds(bags: Ints, folds: int, seed: int) -> list[Split]:
    distinct, owners = np.unique(bags, return_inverse=True)
    splits = shuffled_folds(len(distinct), min(folds, len(distinct)), seed)
    return each_held_out([np.flatnonzero(np.isin(owners, tested)) for _, tested in splits])

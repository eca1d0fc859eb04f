"""Mulan's and Weka's folds and holdout splits, as row positions."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from .._util import Array, Ints, JavaRandom, check_value, compiled, integer, parallel_map
from ._errors import DataError

Split: TypeAlias = tuple[Ints, Ints]
"""The training rows and the test rows."""

REPEATS = integer(1, 10_000)


def consecutive_folds(order: Ints, folds: int) -> list[Split]:
    """Cut `order` into blocks, the first ones a row longer; each is tested once."""
    check_fold_count(len(order), folds)
    return each_held_out(np.array_split(order, folds))


def check_fold_count(n_rows: int, folds: int) -> None:
    if n_rows < 2:
        raise DataError(f"folds need at least 2 rows, but there is {n_rows}")
    if not 2 <= folds <= n_rows:
        raise DataError(f"{n_rows} rows can make 2 to {n_rows} folds, not {folds}")


def each_held_out(blocks: list[Ints]) -> list[Split]:
    """Each block as the test rows, with the other blocks, in order, as the training rows."""
    return [(np.concatenate(blocks[:f] + blocks[f + 1 :]), test) for f, test in enumerate(blocks)]


def stratified_order(order: Ints, classes: Ints, folds: int) -> Ints:
    """`order` rearranged as Weka stratifies, so that consecutive folds share each class evenly.

    `classes` holds every row's class, by row position.
    """
    grouped = np.array(order, dtype=np.int64)
    _group_by_class(grouped, np.array(classes, dtype=np.int64))
    return np.concatenate([grouped[start::folds] for start in range(folds)])


@compiled
def _group_by_class(order: Ints, classes: Ints) -> None:
    """Gather each class by exchanges. That is no stable sort, and the folds depend on it."""
    grouped = 0
    while grouped < len(order):
        current = classes[order[grouped]]
        for place in range(grouped, len(order)):
            if classes[order[place]] == current:
                order[grouped], order[place] = order[place], order[grouped]
                grouped += 1


def shuffled_folds(n_rows: int, folds: int, seed: int, repeats: int = 1) -> list[Split]:
    """Mulan's folds: a shuffle, then consecutive blocks. A repeat shuffles the shuffled rows."""
    random, order, splits = JavaRandom(seed), np.arange(n_rows), []
    for _ in range(repeats):
        order = order[random.permutation(n_rows)]
        splits += consecutive_folds(order, folds)
    return splits


def holdout_splits(n_rows: int, test_share: float, repeats: int, seed: int) -> list[Split]:
    """Repeat r shuffles with `seed` + r and tests the last rows, as Weka's percentage split."""
    check_value("holdout", "repeats", repeats, REPEATS)
    n_train = training_size(n_rows, test_share)
    orders = (JavaRandom(seed + repeat).permutation(n_rows) for repeat in range(repeats))
    return [(order[:n_train], order[n_train:]) for order in orders]


def training_size(n_rows: int, test_share: float) -> int:
    if not 0 < test_share < 1:
        raise ValueError(f"the holdout share must lie between 0 and 1, not {test_share}")
    n_train = int(n_rows * (1 - test_share) + 0.5)
    if not 0 < n_train < n_rows:
        raise DataError(f"holding out {test_share} of {n_rows} rows leaves one part empty")
    return n_train


def nearest_cut(ends: Ints, wanted: float) -> int:
    """Of ascending places at which rows may be parted, the position of the nearest to `wanted`."""
    return int(np.abs(ends - wanted).argmin())


def out_of_fold(
    splits: Sequence[Split], predict: Callable[[Ints, Ints], Array], n_jobs: int | None = None
) -> Array:
    """What `predict(training, tested)` gives for the tested rows of all splits, in row order."""
    predictions = np.concatenate(list(parallel_map(lambda split: predict(*split), splits, n_jobs)))
    return predictions[np.argsort(np.concatenate([tested for _, tested in splits]))]

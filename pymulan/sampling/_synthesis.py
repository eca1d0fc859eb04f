"""New rows that lie between a seed row and one of its neighbours."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Floats, Ints, stacked
from ..data import DataError, Features, MultiLabelInstances
from ..singlelabel import NeighbourSearch

_ROWS_PER_BLOCK = 256


def nearest_rows(
    owner: str, features: Features, k: int, *, with_ties: bool, skips_dates: bool
) -> tuple[Ints, Ints]:
    """Each row's k nearest other rows, or all if they are fewer, in Weka's order.

    Returns the lists end to end, and their lengths. The members of an ensemble share them.
    """
    if features.is_bags:
        raise DataError(f"{owner} needs distances between rows; for bags use MLROS or MLRUS")
    features.check_no_text()
    if len(features) < 2:
        raise DataError(f"{owner} needs at least two rows")

    def search() -> tuple[Ints, Ints]:
        lists, lengths = [], []
        among_all = NeighbourSearch.over(features, skips_dates=skips_dates)
        for block in among_all.blocks(None, min(k, len(features) - 1)):
            counts = block.counts if with_ties else np.minimum(block.counts, k)
            longest = counts.max()
            lists.append(block.rows[:, :longest][np.arange(longest) < counts[:, None]])
            lengths.append(counts)
        return np.concatenate(lists, dtype=np.int64), np.concatenate(lengths, dtype=np.int64)

    return features.cached(("nearest_rows", k, with_ties, skips_dates), search)


def blocks(count: int) -> Iterator[slice]:
    """New rows are made a block at a time, so that sparse data is never dense as a whole."""
    for start in range(0, count, _ROWS_PER_BLOCK):
        yield slice(start, min(start + _ROWS_PER_BLOCK, count))


def between(
    seeds: Floats, partners: Floats, steps: Floats, is_nominal: Bools, *, corrected: bool
) -> Floats:
    """Cell by cell, a step from the seed to the partner. A nominal cell is that of either.

    Where the partner's value is missing the seed's stands; Mulan loses it.
    """
    new = np.where(is_nominal, np.where(steps, partners, seeds), seeds + steps * (partners - seeds))
    return np.where(np.isnan(partners), seeds, new) if corrected else new


def with_rows(
    data: MultiLabelInstances, seeds: Ints, cells: list[Features], Y: list[Array]
) -> MultiLabelInstances:
    """The data followed by blocks of new rows, which take their seeds' weights and names."""
    matrix = stacked([data.features.matrix, *(block.matrix for block in cells)])
    grown = data.take(np.concatenate([np.arange(len(data)), seeds]))
    features = Features(matrix, data.features.attributes)
    return replace(grown, features=features).with_labels(np.vstack([data.Y, *Y]))


def stored_like(features: Features, cells: Floats) -> Features:
    return Features(sparse.csr_array(cells) if features.is_sparse else cells, features.attributes)

"""New rows that lie between a seed row and one of its neighbours."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from .._util import Array, Floats, Ints, JavaRandom, stacked
from ..data import DataError, Features, MultiLabelInstances
from ..singlelabel import NeighbourSearch

_ROWS_PER_BLOCK = 256


def nearest_rows(owner: str, features: Features, k: int) -> Ints:
    """Each row's k nearest other rows by Weka's distance, or all the others if they are fewer."""
    if features.is_bags:
        raise DataError(f"{owner} needs distances between rows; for bags use MLROS or MLRUS")
    features.check_no_text()
    if len(features) < 2:
        raise DataError(f"{owner} needs at least two rows")
    return NeighbourSearch.over(features).nearest(None, min(k, len(features) - 1))[0]


def blocks(count: int) -> Iterator[slice]:
    """New rows are made a block at a time, so that sparse data is never dense as a whole."""
    return (slice(start, start + _ROWS_PER_BLOCK) for start in range(0, count, _ROWS_PER_BLOCK))


def between(seeds: Floats, partners: Floats, is_nominal: Array, random: JavaRandom) -> Floats:
    """Cell by cell, a random point between two numbers, or either of two nominal values.

    Where the partner's value is missing the seed's stands.
    """
    steps = random.reals(seeds.size).reshape(seeds.shape)
    steps = np.where(is_nominal, np.round(steps), steps)
    return np.where(np.isnan(partners), seeds, seeds + steps * (partners - seeds))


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

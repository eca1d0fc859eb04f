"""Resamplers guided by how mixed each row's neighbourhood is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._util import (
    SEED,
    Bools,
    Floats,
    Ints,
    JavaRandom,
    integer,
    number,
    parameter,
    seed_of,
    with_parameters,
)
from ..data import MISSING_LABEL, MultiLabelInstances
from ..singlelabel import Scaling
from ._base import Resampler
from ._synthesis import between, blocks, nearest_rows, stored_like, with_rows

# Shares of opposite neighbours from which a minority row is borderline, and then rare.
_BORDERLINE, _RARE = 0.3, 0.7


@dataclass(frozen=True)
class _LocalImbalance:
    """For each row and label, how far its neighbours disagree with it.

    Attributes
    ----------
    neighbours : ndarray
        Rows x k.
    is_minority : ndarray
        Where a row has the less common of a label's two values.
    opposed : ndarray
        The share of neighbours that have the other value.
    scores : ndarray
        `opposed` in the minority cells but for outliers, scaled to sum to 1 per label.
    """

    neighbours: Ints
    is_minority: Bools
    opposed: Floats
    scores: Floats

    @classmethod
    def of(cls, owner: str, data: MultiLabelInstances, k: int) -> Self:
        neighbours, Y = nearest_rows(owner, data.features, k), data.Y
        minority_value = (Y == 1).sum(axis=0) <= (Y == 0).sum(axis=0)
        is_minority = minority_value == Y
        opposed = np.mean([Y[column] == 1 - Y for column in neighbours.T], axis=0)
        scores = opposed * (is_minority & (opposed < 1))
        totals = scores.sum(axis=0)
        return cls(neighbours, is_minority, opposed, scores / np.where(totals > 0, totals, 1))

    def reach(self) -> Floats:
        """How far towards a majority neighbour each minority cell's value carries, from 0 to 1."""
        is_rare = self.is_minority & (self.opposed >= _RARE) & (self.opposed < 1)
        is_settled = self.is_minority & (self.opposed < _RARE)
        # A rare row beside a safe or borderline one is borderline itself.
        while (joins := is_rare & is_settled[self.neighbours].any(axis=1)).any():
            is_rare, is_settled = is_rare & ~joins, is_settled | joins
        kinds = [self.opposed < _BORDERLINE, is_settled, is_rare]
        return np.select(kinds, [0.5, 0.75, np.inf], default=-np.inf)


@with_parameters
class MLSOL(Resampler):
    """Adds synthetic rows near those whose minority labels are surrounded by the opposite value.

    Seeds are drawn in proportion to that difficulty, and paired with a random neighbour. Where
    the two differ in a label, the minority value carries half the way if its row is safe, three
    quarters if borderline, all the way if rare and not at all if an outlier. From Liu and
    Tsoumakas, "Synthetic Oversampling of Multi-Label Data based on Local Label Distribution"
    (2019).

    Parameters
    ----------
    ratio : float, default=0.1
        The rows to add, as a share of those given.
    k : int, default=5
        The number of neighbours.
    random_state : int or None, default=0
        The seed of the draws.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(MLSOL(ratio=0.5).resample(pm.load("outings").take(range(100))))
    150
    """

    ratio: float = parameter(number(0), default=0.1)
    k: int = parameter(integer(1), default=5)
    random_state: int | None = parameter(SEED, default=0)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        local, random = _LocalImbalance.of("MLSOL", data, self.k), JavaRandom(seed_of(self))
        bounds = local.scores.sum(axis=1).cumsum()
        # Where no neighbourhood is mixed, no row needs help.
        count = int(self.ratio * len(data)) if bounds[-1] > 0 else 0
        seeds = np.searchsorted(bounds, bounds[-1] * random.reals(count), side="right")
        choices = random.each_below(np.full(count, local.neighbours.shape[1]))
        partners = local.neighbours[seeds, choices]
        features, scaling, reach = data.features, Scaling.of(data.features), local.reach()
        cells, labels = [], []
        for block in blocks(count):
            seed, partner = seeds[block], partners[block]
            ends = features.take(seed).dense(), features.take(partner).dense()
            new = between(*ends, features.n_values > 0, random)
            way = _share_of_the_way(new, *ends, scaling)[:, None]
            is_minority = local.is_minority[seed]
            as_seed = np.where(is_minority, way <= reach[seed], 1 - way > reach[partner])
            both_known = (data.Y[seed] != MISSING_LABEL) & (data.Y[partner] != MISSING_LABEL)
            cells.append(stored_like(features, new))
            labels.append(np.where(as_seed | ~both_known, data.Y[seed], data.Y[partner]))
        return with_rows(data, seeds, cells, labels)


@with_parameters
class MLUL(Resampler):
    """Drops rows, mostly those that stand among the neighbours of the opposite minority value.

    A row's importance is its own difficulty, as in `MLSOL`, plus the mean help that it gives the
    rows that count it as a neighbour. The rows to keep are drawn in proportion to it. From Liu,
    Blekas and Tsoumakas, "Multi-label sampling based on local label imbalance" (2022).

    Parameters
    ----------
    ratio : float, default=0.1
        The rows to drop, as a share of those given.
    k : int, default=5
        The number of neighbours.
    random_state : int or None, default=0
        The seed of the draws.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(MLUL(ratio=0.25).resample(pm.load("outings").take(range(100))))
    75
    """

    ratio: float = parameter(number(0, 1, closed="left"), default=0.1)
    k: int = parameter(integer(1), default=5)
    random_state: int | None = parameter(SEED, default=0)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        local, n_rows = _LocalImbalance.of("MLUL", data, self.k), len(data)
        signs = np.where(data.known, 2.0 * data.Y - 1, 0)
        effects = [(local.scores * signs * signs[each]).sum(axis=1) for each in local.neighbours.T]
        served = local.neighbours.T.ravel()
        help_given = np.bincount(served, np.ravel(effects), minlength=n_rows)
        influence = help_given / np.maximum(np.bincount(served, minlength=n_rows), 1)
        importance = local.scores.sum(axis=1) + influence - influence.min()
        # Of exponential waits at these rates, the shortest are a draw without replacement.
        waits = -np.log1p(-JavaRandom(seed_of(self)).reals(n_rows))
        order = np.argsort(waits / np.maximum(importance, 1e-300), kind="stable")
        return data.take(np.sort(order[: n_rows - int(self.ratio * n_rows)]))


def _share_of_the_way(new: Floats, seeds: Floats, partners: Floats, scaling: Scaling) -> Floats:
    """0 for a new row at its seed, 1 at its partner, and a half if the two coincide."""

    def distance(ends: Floats) -> Floats:
        gaps = np.nan_to_num(new - ends)
        scaled = np.where(scaling.n_values > 0, gaps != 0, gaps / scaling.widths)
        return np.linalg.norm(scaled, axis=1)

    from_seed = distance(seeds)
    total = from_seed + distance(partners)
    return np.divide(from_seed, total, out=np.full(len(new), 0.5), where=total > 0)

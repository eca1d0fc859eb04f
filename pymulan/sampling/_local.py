"""Resamplers guided by how mixed each row's neighbourhood is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._util import (
    FLAG,
    SEED,
    Array,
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
from ..singlelabel import Scaling, paired_distances, sum_in_order
from ._base import Resampler
from ._draws import distinct_by_weight, distinct_draws, draw_seeds_and_steps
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
    def of(cls, owner: str, data: MultiLabelInstances, k: int, *, corrected: bool) -> Self:
        lists, _ = nearest_rows(owner, data.features, k, with_ties=False, skips_dates=not corrected)
        neighbours, Y = lists.reshape(len(data), -1), data.Y
        minority_value = (Y == 1).sum(axis=0) <= (Y == 0).sum(axis=0)
        is_minority = minority_value == Y
        opposed = np.mean([Y[column] == 1 - Y for column in neighbours.T], axis=0)
        scores = opposed * (is_minority & (opposed < 1))
        totals = sum_in_order(scores, axis=0)
        return cls(neighbours, is_minority, opposed, scores / np.where(totals > 0, totals, 1))

    def difficulty(self) -> Floats:
        return sum_in_order(self.scores, axis=1)

    def influence(self, Y: Array, *, corrected: bool) -> Floats:
        """Each row's mean effect on those whose neighbour it is: their scores, for or against."""
        rows, labels = self.scores.nonzero()
        neighbours = self.neighbours[rows]
        cells = neighbours, labels[:, None]
        if corrected:
            signs = np.where(self.is_minority[cells], 1, -1) * (Y[cells] != MISSING_LABEL)
        else:
            signs = np.where(self.is_minority[cells] & (self.opposed[cells] < 1), 1, -1)
        effects = signs * self.scores[rows, labels][:, None]
        totals = np.bincount(neighbours.ravel(), effects.ravel(), minlength=len(Y))
        return totals / np.maximum(np.bincount(self.neighbours.ravel(), minlength=len(Y)), 1)

    def reach(self, *, corrected: bool) -> Floats:
        """How far towards a majority neighbour each minority cell's value carries, from 0 to 1."""
        is_safe = self.is_minority & (self.opposed < _BORDERLINE)
        is_settled = self.is_minority & (self.opposed < _RARE)
        is_rare = self.is_minority & ~is_settled & (self.opposed < 1)
        # A rare row beside a safe or borderline one is borderline itself.
        while True:
            settling = is_settled if corrected else is_safe
            joins = is_rare & ~is_settled & settling[self.neighbours].any(axis=1)
            if not joins.any():
                break
            is_settled = is_settled | joins
        kinds = [is_safe, is_settled, is_rare]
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
    corrected : bool, default=True
        False gives Mulan's results. There a rare row becomes borderline only beside a safe one, a
        value that the neighbour lacks is lost, distances ignore dates, and if no row is difficult
        the first is every seed.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(MLSOL(ratio=0.5).resample(pm.load("outings").take(range(100))))
    150
    """

    ratio: float = parameter(number(0), default=0.1)
    k: int = parameter(integer(1), default=5)
    random_state: int | None = parameter(SEED, default=0)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        local = _LocalImbalance.of("MLSOL", data, self.k, corrected=self.corrected)
        bounds, count = local.difficulty().cumsum(), int(self.ratio * len(data))
        # Where no neighbourhood is mixed, no row needs help.
        if count == 0 or (self.corrected and bounds[-1] == 0):
            return data
        features, is_nominal = data.features, data.features.n_values > 0
        is_compared = features.attributes.each(lambda own: self.corrected or own.kind != "date")
        compared = np.flatnonzero(is_compared)
        scaling = Scaling.of(features.select(compared))
        reach, random = local.reach(corrected=self.corrected), JavaRandom(seed_of(self))
        all_seeds, cells, labels = [], [], []
        for block in blocks(count):
            points, choices, steps = draw_seeds_and_steps(
                random.state, block.stop - block.start, local.neighbours.shape[1], is_nominal
            )
            seeds = np.searchsorted(bounds, points * bounds[-1])
            partners = local.neighbours[seeds, choices]
            ends = features.take(seeds).dense(), features.take(partners).dense()
            new = between(*ends, steps, is_nominal, corrected=self.corrected)
            way = _share_of_the_way(scaling, *(rows[:, compared] for rows in (new, *ends)))[:, None]
            is_minority = local.is_minority[seeds]
            as_seed = np.where(is_minority, way <= reach[seeds], 1 - way > reach[partners])
            both_known = (data.Y[seeds] != MISSING_LABEL) & (data.Y[partners] != MISSING_LABEL)
            all_seeds.append(seeds)
            cells.append(stored_like(features, new))
            labels.append(np.where(as_seed | ~both_known, data.Y[seeds], data.Y[partners]))
        return with_rows(data, np.concatenate(all_seeds), cells, labels)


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
    corrected : bool, default=True
        False gives Mulan's results, in which an outlier harms the rows that share its value, and
        distances ignore dates.

    Examples
    --------
    >>> import pymulan as pm
    >>> len(MLUL(ratio=0.25).resample(pm.load("outings").take(range(100))))
    75
    """

    ratio: float = parameter(number(0, 1, closed="left"), default=0.1)
    k: int = parameter(integer(1), default=5)
    random_state: int | None = parameter(SEED, default=0)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        local = _LocalImbalance.of("MLUL", data, self.k, corrected=self.corrected)
        random = JavaRandom(seed_of(self))
        importance = local.difficulty() + local.influence(data.Y, corrected=self.corrected)
        importance -= min(importance.min(), 0)
        unimportant, to_drop = np.flatnonzero(importance == 0), int(self.ratio * len(data))
        if len(unimportant) < to_drop:
            return data.take(np.sort(distinct_by_weight(random, importance, len(data) - to_drop)))
        drawn = distinct_draws(random.state, len(unimportant), to_drop, by_remainder=True)
        return data.take(np.delete(np.arange(len(data)), unimportant[drawn]))


def _share_of_the_way(scaling: Scaling, new: Floats, seeds: Floats, partners: Floats) -> Floats:
    """0 for a new row at its seed, 1 at its partner, and a half if the two coincide."""
    from_seed = paired_distances(scaling, seeds, new)
    total = from_seed + paired_distances(scaling, partners, new)
    return np.divide(from_seed, total, out=np.full(len(new), 0.5), where=total > 0)

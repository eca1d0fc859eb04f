"""Resamplers that copy, drop or split whole rows, guided by the labels' imbalance ratios."""

from collections import deque

import numpy as np

from .._util import SEED, JavaRandom, number, parameter, seed_of, with_parameters
from ..data import MultiLabelInstances
from ._base import Resampler
from ._draws import next_remainder
from ._imbalance import imbalance


@with_parameters
class MLROS(Resampler):
    """Random oversampling: copies rows of the labels whose IRLbl is above MeanIR.

    Those labels take turns, and each stops once it is no longer above the original MeanIR. From
    Charte, Rivera, del Jesus and Herrera, "Addressing imbalance in multilabel classification:
    Measures and random resampling algorithms" (2015).

    Parameters
    ----------
    ratio : float, default=0.1
        The most rows to add, as a share of those given.
    random_state : int or None, default=0
        The seed of the draws.

    Examples
    --------
    >>> Y = [[1, 0]] * 9 + [[0, 1]]
    >>> MLROS(ratio=0.5).fit_resample(np.eye(10), Y)[1].sum(axis=0).tolist()
    [9, 2]
    """

    ratio: float = parameter(number(0), default=0.1)
    random_state: int | None = parameter(SEED, default=0)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        present, random = data.Y == 1, JavaRandom(seed_of(self))
        counts = present.sum(axis=0)
        commonest, mean_ir = counts.max(), imbalance(data).mean_ir
        turns = deque((label, np.flatnonzero(present[:, label])) for label in counts.nonzero()[0])
        copies: list[int] = []
        while turns and len(copies) < int(self.ratio * len(data)):
            label, rows = turns.popleft()
            if commonest / counts[label] > mean_ir:
                copies.append(rows[next_remainder(random.state, len(rows))])
                counts += present[copies[-1]]
                turns.append((label, rows))
        return data.take([*range(len(data)), *copies])


@with_parameters
class MLRUS(Resampler):
    """Random undersampling: drops rows of the labels whose IRLbl is below MeanIR.

    Those labels take turns, and each stops once it is no longer below the original MeanIR. From
    the same paper as `MLROS`.

    Parameters
    ----------
    ratio : float, default=0.1
        The most rows to drop, as a share of those given.
    random_state : int or None, default=0
        The seed of the draws.

    Examples
    --------
    >>> Y = [[1, 0]] * 9 + [[0, 1]]
    >>> MLRUS(ratio=0.5).fit_resample(np.eye(10), Y)[1].sum(axis=0).tolist()
    [4, 1]
    """

    ratio: float = parameter(number(0, 1, closed="left"), default=0.1)
    random_state: int | None = parameter(SEED, default=0)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        present, random = data.Y == 1, JavaRandom(seed_of(self))
        counts = present.sum(axis=0)
        commonest, mean_ir = counts.max(), imbalance(data).mean_ir
        turns = deque(
            (label, np.flatnonzero(rows).tolist()) for label, rows in enumerate(present.T)
        )
        kept, to_drop = np.ones(len(data), dtype=bool), int(self.ratio * len(data))
        while turns and to_drop:
            label, rows = turns.popleft()
            if counts[label] and commonest / counts[label] < mean_ir:
                row = rows.pop(next_remainder(random.state, len(rows)))
                while not kept[row]:  # Another label has dropped it.
                    row = rows.pop(next_remainder(random.state, len(rows)))
                kept[row] = False
                counts -= present[row]
                to_drop -= 1
                turns.append((label, rows))
        return data.take(kept)


class REMEDIAL(Resampler):
    """Splits each row that mixes rare and common labels into one row for each kind.

    A row is split if its SCUMBLE is above the mean. It keeps the labels whose IRLbl is above
    MeanIR, and its copy, at the end, gets the others. From Charte, Rivera, del Jesus and Herrera,
    "Dealing with difficult minority labels in imbalanced multilabel data sets" (2019).

    Examples
    --------
    >>> REMEDIAL().fit_resample(np.eye(3), [[1, 1], [1, 0], [1, 0]])[1].tolist()
    [[0, 1], [1, 0], [1, 0], [1, 0]]
    """

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        found = imbalance(data)
        mixed = np.flatnonzero(found.row_scumble > found.scumble)
        is_rare = found.irlbl > found.mean_ir
        split = data.take(np.concatenate([np.arange(len(data)), mixed]))
        dropped = np.zeros(split.Y.shape, dtype=bool)
        dropped[mixed], dropped[len(data) :] = ~is_rare, is_rare
        return split.with_labels(np.where(dropped & split.known, 0, split.Y))

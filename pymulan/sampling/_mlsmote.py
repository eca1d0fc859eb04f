"""Synthetic oversampling within each rare label."""

import numpy as np

from .._util import (
    SEED,
    Array,
    Ints,
    JavaRandom,
    integer,
    one_of,
    parameter,
    seed_of,
    with_parameters,
)
from ..data import MISSING_LABEL, Features, MultiLabelInstances
from ._base import Resampler
from ._imbalance import imbalance
from ._synthesis import between, blocks, nearest_rows, stored_like, with_rows


@with_parameters
class MLSMOTE(Resampler):
    """Adds a synthetic row for each row of each label whose IRLbl is above MeanIR.

    A row's neighbours are sought among the rows of that label, earlier synthetic ones included.
    Numbers lie between the row's and a random neighbour's; a nominal value is the commonest among
    the row and its neighbours, the first on a tie. From Charte, Rivera, del Jesus and Herrera,
    "MLSMOTE: Approaching imbalanced multilabel learning through synthetic instance generation"
    (2015).

    Parameters
    ----------
    k : int, default=5
        The number of neighbours.
    labels : {"ranking", "union", "intersection"}, default="ranking"
        A new row gets the labels that at least half (`"ranking"`), any (`"union"`) or all
        (`"intersection"`) of the row and its neighbours have.
    random_state : int or None, default=0
        The seed of the draws.

    Examples
    --------
    >>> Y = [[1, 0]] * 6 + [[0, 1]] * 2
    >>> MLSMOTE().fit_resample(np.eye(8), Y)[1].sum(axis=0).tolist()
    [6, 4]
    """

    k: int = parameter(integer(1), default=5)
    labels: str = parameter(one_of("ranking", "union", "intersection"), default="ranking")
    random_state: int | None = parameter(SEED, default=0)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        found, random = imbalance(data), JavaRandom(seed_of(self))
        for label in np.flatnonzero(found.irlbl > found.mean_ir):
            rows = np.flatnonzero(data.Y[:, label] == 1)
            if len(rows) < 2:
                continue
            neighbours = rows[nearest_rows("MLSMOTE", data.features.take(rows), self.k)]
            groups = np.column_stack([rows, neighbours])
            parts = [groups[block] for block in blocks(len(groups))]
            cells = [_new_cells(data.features, part, random) for part in parts]
            data = with_rows(data, rows, cells, [self._new_labels(data.Y[part]) for part in parts])
        return data

    def _new_labels(self, votes: Array) -> Array:
        """From new rows x group members x labels. A label that none of them knows stays missing."""
        ayes, noes = (votes == 1).sum(axis=1), (votes == 0).sum(axis=1)
        rules = {"ranking": ayes >= noes, "union": ayes > 0, "intersection": noes == 0}
        return np.where(ayes + noes == 0, MISSING_LABEL, rules[self.labels])


def _new_cells(features: Features, groups: Ints, random: JavaRandom) -> Features:
    """A new row for each group: a seed followed by its neighbours."""
    cells = features.take(groups.ravel()).dense().reshape(*groups.shape, -1)
    partners = 1 + random.each_below(np.full(len(groups), groups.shape[1] - 1))
    is_nominal = features.n_values > 0
    new = between(cells[:, 0], cells[np.arange(len(groups)), partners], is_nominal, random)
    codes = cells[:, :, is_nominal]
    agreeing = (codes[:, :, None] == codes[:, None, :]).sum(axis=2)
    is_commonest = agreeing == agreeing.max(axis=1, keepdims=True)
    new[:, is_nominal] = np.where(is_commonest, codes, np.inf).min(axis=1)
    return stored_like(features, new)

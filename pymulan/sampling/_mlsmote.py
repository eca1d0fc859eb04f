"""Synthetic oversampling within each rare label."""

import numpy as np
from scipy import sparse

from .._util import (
    FLAG,
    SEED,
    Array,
    Floats,
    Ints,
    JavaRandom,
    Matrix,
    integer,
    one_of,
    parameter,
    seed_of,
    with_parameters,
)
from ..data import MISSING_LABEL, Features, MultiLabelInstances
from ._base import Resampler
from ._draws import draw_steps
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
        The number of neighbours. Rows that tie with the k-th count too.
    labels : {"ranking", "union", "intersection"}, default="ranking"
        A new row gets the labels that at least half (`"ranking"`), any (`"union"`) or all
        (`"intersection"`) of the row and its neighbours have.
    random_state : int or None, default=0
        The seed of the draws.
    corrected : bool, default=True
        False gives Mulan's results. It also oversamples a label whose IRLbl equals MeanIR, and so
        every label of balanced data. It reads a missing nominal value as the first, loses a
        number that the chosen neighbour lacks, and ignores dates in distances.

    Examples
    --------
    >>> Y = [[1, 0]] * 6 + [[0, 1]] * 2
    >>> MLSMOTE().fit_resample(np.eye(8), Y)[1].sum(axis=0).tolist()
    [6, 4]
    """

    k: int = parameter(integer(1), default=5)
    labels: str = parameter(one_of("ranking", "union", "intersection"), default="ranking")
    random_state: int | None = parameter(SEED, default=0)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    def _resample(self, data: MultiLabelInstances) -> MultiLabelInstances:
        found, random = imbalance(data), JavaRandom(seed_of(self))
        is_rare = found.irlbl > found.mean_ir if self.corrected else found.irlbl >= found.mean_ir
        for label in np.flatnonzero(is_rare):
            rows = np.flatnonzero(data.Y[:, label] == 1)
            if len(rows) > 1:
                data = with_rows(data, rows, *self._new_rows(data.take(rows), random))
        return data

    def _new_rows(
        self, rare: MultiLabelInstances, random: JavaRandom
    ) -> tuple[list[Features], list[Array]]:
        """Blocks of features and of labels, with a row for each that is given."""
        features, is_nominal = rare.features, rare.features.n_values > 0
        neighbours, lengths = nearest_rows(
            "MLSMOTE", features, self.k, with_ties=True, skips_dates=not self.corrected
        )
        starts = np.concatenate([[0], lengths.cumsum()])
        voters = _voters(neighbours, starts)
        nominal = features.select(np.flatnonzero(is_nominal))
        cells = []
        for block in blocks(len(rare)):
            choices, steps = draw_steps(random.state, lengths[block], is_nominal)
            partners = neighbours[starts[block] + choices]
            ends = features.take(block).dense(), features.take(partners).dense()
            new = between(*ends, steps, is_nominal, corrected=self.corrected)
            if is_nominal.any():
                new[:, is_nominal] = self._commonest_values(nominal, voters[block])
            cells.append(stored_like(features, new))
        return cells, [self._new_labels(rare.Y, voters)]

    def _commonest_values(self, nominal: Features, voters: Matrix) -> Floats:
        """A column has a slot for each of its values, and a last one for a missing value."""
        n_values, cells = nominal.n_values, sparse.csr_array(nominal.matrix)
        lasts = np.cumsum(n_values + 1) - 1
        firsts = lasts - n_values
        if_missing = n_values[cells.indices] if self.corrected else 0
        codes = np.where(np.isnan(cells.data), if_missing, cells.data).astype(np.int64)
        ballots = sparse.csr_array(
            (np.ones(len(codes)), firsts[cells.indices] + codes, cells.indptr),
            shape=(len(nominal), lasts[-1] + 1),
        )
        votes = (voters @ ballots).toarray()
        # The first value is not stored, so it gets the votes that are left.
        votes[:, firsts] += voters.sum(axis=1)[:, None] - np.add.reduceat(votes, firsts, axis=1)
        votes[:, lasts] = 0.5  # A cell is missing only if no value has a vote.
        most = np.repeat(np.maximum.reduceat(votes, firsts, axis=1), n_values + 1, axis=1)
        leaders = np.where(votes == most, np.arange(votes.shape[1]), np.inf)
        chosen = np.minimum.reduceat(leaders, firsts, axis=1)
        return np.where(chosen == lasts, np.nan, chosen - firsts)

    def _new_labels(self, Y: Array, voters: Matrix) -> Array:
        """A label that no voter knows stays missing."""
        ayes, noes = voters @ (Y == 1), voters @ (Y == 0)
        rules = {"ranking": ayes >= noes, "union": ayes > 0, "intersection": noes == 0}
        return np.where(ayes + noes == 0, MISSING_LABEL, rules[self.labels])


def _voters(neighbours: Ints, starts: Ints) -> Matrix:
    """New rows x given rows: 1 for the seed and for each of its neighbours."""
    n_rows = len(starts) - 1
    lists = np.ones(len(neighbours)), neighbours, starts
    return sparse.csr_array(lists, (n_rows, n_rows), copy=True) + sparse.eye_array(n_rows)

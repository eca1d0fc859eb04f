"""How well the members, and all of them together, did on the held-out rows."""

import numpy as np

from .._util import Array, Floats
from ..data import MISSING_LABEL, unambiguous
from ..measures import average_precision
from ._logistic import log_losses
from ._task import Sample, blocks

COLUMNS = ["weight", "skill", "log loss", "average precision", "seconds"]

_MOST_CELLS_RANKED = 1 << 21


class Summary:
    """Gathers `lines`: under each name, its `COLUMNS`."""

    def __init__(self, rows: Sample, priors: Floats) -> None:
        self.lines: dict[str, list[float]] = {}
        self._rows, self._guess = rows, np.broadcast_to(priors, rows.labels.shape)
        self._losses_by_chance = _summed_log_losses(rows, self._guess)
        true, known = rows.counts
        # Getting a label right that never varies takes no skill.
        self._varies = (true > 0) & ~np.isclose(true, known)

    def add(self, name: str, log_odds: Array, seconds: float, weight: float = np.nan) -> None:
        self._note(name, log_odds, _summed_log_losses(self._rows, log_odds), seconds, weight)

    def close(self, log_odds: Array, seconds: float) -> None:
        self.add("all together", log_odds, seconds)
        self._note("label frequencies", self._guess, self._losses_by_chance, 0.0, np.nan)

    def _note(
        self, name: str, log_odds: Array, losses: Floats, seconds: float, weight: float
    ) -> None:
        loss = float(losses.sum() / self._rows.counts[1].sum())
        ranked = slice(None, None, 1 + log_odds.size // _MOST_CELLS_RANKED)
        precision = average_precision(unambiguous(self._rows.labels[ranked]), log_odds[ranked])
        self.lines[name] = [float(weight), self._skill(losses), loss, float(precision), seconds]

    def _skill(self, losses: Floats) -> float:
        if not self._varies.any():
            return 0.0
        return float(1 - losses[self._varies].sum() / self._losses_by_chance[self._varies].sum())


def _summed_log_losses(rows: Sample, log_odds: Array) -> Floats:
    """For each label, over its known cells, by their rows' weights."""
    total = np.zeros(rows.n_labels)
    for block in blocks(len(rows)):
        labels = rows.labels[block].toarray()
        losses = log_losses(labels == 1, log_odds[block]) * (labels != MISSING_LABEL)
        total += rows.weights[block] @ losses
    return total

"""The first level that Mulan's stacking makes of IBk, of which it uses nothing but k."""

from dataclasses import dataclass

import numpy as np

from ..._util import Bools, Estimator, Floats, Ints, require_shape
from ...data import Features
from ...singlelabel import IBk, NeighbourSearch


def neighbour_count(estimator: Estimator | None) -> int | None:
    """The k of IBk, be it ours or Weka's; None for any other learner."""
    if isinstance(estimator, IBk):
        return estimator.k
    return getattr(estimator, "_neighbour_count", None)


def widens_ranges(learner: Estimator) -> bool:
    """Whether it holds an IBk that, as in Weka, has to see all the rows of a call together."""
    parts = learner.get_params().values()
    return any(neighbour_count(part) and not getattr(part, "corrected", False) for part in parts)


@dataclass(frozen=True)
class NeighbourShares:
    """Each label's share among the k nearest training rows that differ from the query."""

    search: NeighbourSearch
    k: int
    labels: Ints
    is_reversed: Bools

    def _check_state(self) -> None:
        require_shape(self.labels, len(self.search.training), len(self.is_reversed))

    def distributions(self, features: Features | None) -> Floats:
        """Over declared codes. None stands for the training rows."""
        shares = self.search.label_shares(features, self.k, self.labels, None, skips_identical=True)
        ordered = np.stack([1 - shares, shares], axis=-1)
        return np.where(self.is_reversed[:, None], ordered[..., ::-1], ordered)

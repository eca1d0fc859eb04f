"""Fitting together the targets that train on the same rows, and so can share their preparation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._util import Array, Floats, require_indices
from ..data import Features


@dataclass(frozen=True)
class RegroupedModels:
    """Models fitted in groups of targets; target t is number `places[t]` in their sequence."""

    parts: list[Any]
    places: Array

    def _check_state(self) -> None:
        require_indices(self.places, sum(part.n_targets for part in self.parts))

    def distributions(self, features: Features) -> Floats:
        joined = np.concatenate([part.distributions(features) for part in self.parts], axis=1)
        return joined[:, self.places]

    def values(self, features: Features) -> Floats:
        return np.hstack([part.values(features) for part in self.parts])[:, self.places]


def equal_groups(keys: Array) -> list[list[int]]:
    """The numbers of the rows of `keys`, with equal rows in one list.

    >>> equal_groups(np.array([[1, 0], [1, 1], [1, 0]]))
    [[0, 2], [1]]
    """
    groups: dict[bytes, list[int]] = {}
    for index, key in enumerate(keys):
        groups.setdefault(key.tobytes(), []).append(index)
    return list(groups.values())


def fit_in_groups(fit: Callable[[list[int]], Any], keys: Array) -> Any:
    """The models of all targets, from a call of `fit` for each group that has equal `keys`."""
    groups = equal_groups(keys)
    if len(groups) == 1:
        return fit(groups[0])
    return RegroupedModels([fit(group) for group in groups], np.argsort(np.concatenate(groups)))

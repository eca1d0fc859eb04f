"""The rows from which a target can be learnt."""

from collections.abc import Iterator

import numpy as np

from .._util import Array, Bools, Floats
from ..data import DataError, Features
from ._base import MISSING_CLASS


def is_known(target: Array) -> Bools:
    """`target` holds classes, with -1 for a missing one, or floats with NaN."""
    return ~np.isnan(target) if target.dtype.kind == "f" else target != MISSING_CLASS


def known_rows(
    features: Features, targets: Array, weights: Floats
) -> Iterator[tuple[Features, Array, Floats]]:
    """For each target, the features, cells and weights of the rows where it is known.

    Neighbouring targets that are known in the same rows get the same features, and so share their
    cache. A numeric target that is never known has nothing to fall back on, and is refused.
    """
    taken, last_rows = features, np.ones(len(features), dtype=bool)
    for index, target in enumerate(targets):
        rows = is_known(target)
        if target.dtype.kind == "f" and not weights[rows].any():
            raise DataError(f"target {index} is missing in every training row")
        if (rows != last_rows).any():
            taken, last_rows = features if rows.all() else features.take(rows), rows
        yield taken, target[rows], weights[rows]

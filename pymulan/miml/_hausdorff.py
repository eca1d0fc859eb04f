"""Hausdorff distances of bags."""

import numpy as np

from .._util import Floats, one_of
from ._bags import Bags

DISTANCE = one_of("maximal", "average", "minimal")
POOLING = {"maximal": np.maximum, "average": np.add, "minimal": np.minimum}


def hausdorff(bags: Bags, others: Bags, distance: str) -> Floats:
    """Bags x others: the largest, mean or least distance of an instance to the other's nearest."""
    if bags is others:
        return _hausdorff(bags, others, distance)
    return bags.by_batches(lambda batch: _hausdorff(batch, others, distance), len(others))


def _hausdorff(bags: Bags, others: Bags, distance: str) -> Floats:
    operation = POOLING[distance]
    origin = others.centre()
    there = _directed(bags, others, operation, origin)
    if distance == "minimal":
        return there
    back = there if bags is others else _directed(others, bags, operation, origin)
    distances = operation(there, back.T)
    if distance == "average":
        distances /= bags.sizes[:, None] + others.sizes
    return distances


def _directed(bags: Bags, others: Bags, operation: np.ufunc, origin: Floats | None) -> Floats:
    """Bags x others: `operation` over a bag's instances of their distances to the other bag."""
    combined = np.full((len(bags), len(others)), np.inf if operation is np.minimum else 0.0)
    column_blocks = list(others.blocks(origin))
    for rows in bags.blocks(origin):
        closest = np.full((len(rows.norms), len(others)), -np.inf)
        for columns in column_blocks:
            part = closest[:, columns.bags]
            np.maximum(part, columns.reduce(np.maximum, rows.closeness(columns)), out=part)
        # The root would magnify the rounding error of equal instances from 1e-16 to 1e-8.
        nearest = np.sqrt(np.where(-closest > 1e-13 * rows.norms, -closest, 0.0))
        part = combined[rows.bags]
        operation(part, rows.reduce(operation, nearest.T).T, out=part)
    return combined

"""Seeded random draws."""

import numpy as np

from .._util import Matrix
from ._bags import Bags


def sample_instances(instances: Matrix, count: int, seed: int) -> Bags:
    """At most `count` instances, drawn without replacement."""
    drawn = generator(seed).permutation(instances.shape[0])[:count]
    return Bags.singletons(instances[np.sort(drawn)])


def generator(seed: int) -> np.random.Generator:
    """NumPy's generator for any whole number; Java's seeds may be negative."""
    return np.random.default_rng(int(seed) % 2**64)

"""Undersampling for one model: every class is cut down to the size of the smallest."""

import numpy as np

from .._util import Ints, JavaRandom
from ..singlelabel import MISSING_CLASS
from ._draws import distinct_draws


def balanced_sample(
    classes: Ints, n_classes: int, seed: int, *, corrected: bool, ratio: float = 1.0
) -> tuple[Ints, Ints]:
    """The rows, class by class and in the order drawn, and their classes.

    At most `ratio` of the largest class is dropped. If a class has no rows, the others are balanced
    among themselves, whereas Mulan keeps no row at all.
    """
    groups = [np.flatnonzero(classes == code) for code in range(n_classes)]
    sizes = [len(group) for group in groups if len(group)]
    if not sizes or (len(sizes) < n_classes and ratio == 1 and not corrected):
        # Base learners need rows, but learn nothing from those without a class.
        return np.arange(len(classes)), np.full(len(classes), MISSING_CLASS)
    spread = max(1.0, max(sizes) * (1 - ratio) / min(sizes))
    size, state = int(min(sizes) * spread), JavaRandom(seed).state
    rows = np.concatenate([own[distinct_draws(state, len(own), size, False)] for own in groups])
    return rows, classes[rows]

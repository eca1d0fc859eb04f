"""Ways to give multi-label rows one class each, with a class for every label."""

import numpy as np

from ..._util import Bools, Floats, Ints, JavaRandom
from ...data import DataError, MultiLabelInstances

TRANSFORMATIONS = ("copy", "copy-weight", "ignore", "select-max", "select-min", "select-random")


def multiclass_rows(
    data: MultiLabelInstances, transformation: str, seed: int, corrected: bool
) -> tuple[Ints, Ints, Floats]:
    """For each derived row its source row, class and weight. No label may be missing."""
    present = data.Y == 1
    sizes = present.sum(axis=1)
    counted = data.weights if corrected else np.ones(len(data))
    classes: Ints
    if transformation in ("copy", "copy-weight"):
        rows, classes = np.nonzero(present)
    elif transformation == "ignore":
        rows, classes = np.nonzero(present & (sizes == 1)[:, None])
    elif transformation == "select-random":
        rows = np.flatnonzero(sizes > 0)
        classes = draw_labels(present[rows], JavaRandom(seed))
    else:
        counts = counted @ present
        if not corrected:
            present[:, 0] = True  # Mulan starts its search at label 0, true or not
        rows = np.flatnonzero(present.any(axis=1))
        merit = counts if transformation == "select-max" else -counts
        classes = np.where(present[rows], merit, -np.inf).argmax(axis=1)
    if len(rows) == 0:
        raise DataError(f"the {transformation!r} transformation leaves no training rows")
    if transformation == "copy-weight":
        return rows, classes, counted[rows] / sizes[rows]
    return rows, classes, data.weights[rows]


def draw_labels(present: Bools, random: JavaRandom) -> Ints:
    """One of each row's own labels, drawn uniformly. Every row must have a label."""
    sizes = present.sum(axis=1)
    starts = np.cumsum(sizes) - sizes
    return np.nonzero(present)[1][starts + random.each_below(sizes)]

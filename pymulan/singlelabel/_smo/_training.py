"""The prepared training rows and their Gram matrix, shared by all fits on the same features."""

import threading
from dataclasses import dataclass, field

import numpy as np

from ..._util import Floats, Matrix, as_rows
from ...data import DataError, Features
from .._preparation import Preparation, prepare
from ._kernels import Kernel, Space, has_gram, is_linear, with_gram
from ._rows import squared_lengths

# A linear machine reads about as many kernel values as a Gram matrix of this many rows costs.
_GRAM_ROWS_PER_MACHINE = 1500


@dataclass(frozen=True)
class Training:
    """The rows of positive weight, after the filters."""

    preparation: Preparation
    matrix: Matrix
    space: Space


@dataclass
class _Latest:
    """Only the last preparation is kept, since each choice of rows or weights needs its own."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    key: tuple[object, ...] = ()
    training: Training | None = None
    n_uses: int = 0


def shared_training(
    features: Features, weights: Floats, scaling: str, kernel: Kernel, most_cells: int, n_uses: int
) -> Training:
    """The training rows, with their Gram matrix if it fits and pays.

    `n_uses` is the number of machines in which each row is about to take part.
    """
    latest = features.cached("smo", _Latest)
    key = (weights.tobytes(), scaling, kernel, most_cells)
    with latest.lock:
        if latest.training is None or latest.key != key:
            latest.training = None
            latest.training = _prepare(features, weights, scaling, kernel)
            latest.key, latest.n_uses = key, 0
        latest.n_uses += n_uses
        training, space = latest.training, latest.training.space
        n_rows = len(space.squares)
        pays = not is_linear(kernel) or n_rows <= _GRAM_ROWS_PER_MACHINE * latest.n_uses
        if pays and n_rows**2 <= most_cells and not has_gram(space):
            latest.training = Training(training.preparation, training.matrix, with_gram(space))
        return latest.training


def _prepare(features: Features, weights: Floats, scaling: str, kernel: Kernel) -> Training:
    if not (used := weights > 0).all():
        features, weights = features.take(used), weights[used]
    preparation, matrix = prepare(features, np.array(weights), scaling)
    rows = as_rows(matrix)
    squares = squared_lengths(rows)
    _check_finite(kernel, rows.values, squares)
    return Training(preparation, matrix, Space(rows, squares, kernel))


def _check_finite(kernel: Kernel, values: Floats, squares: Floats) -> None:
    power = 1.0 if kernel.is_radial else kernel.exponent
    with np.errstate(over="ignore"):
        if not np.isfinite(4 * (squares.max() + kernel.constant) ** power):
            raise DataError("SMO's kernel overflows on these features: scale them")
    if power % 1 and (values < 0).any():
        raise DataError(
            f"the fractional exponent {power} needs features that are not negative: "
            "use scaling='normalize'"
        )

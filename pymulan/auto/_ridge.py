"""Kernel ridge regression on all the labels at once, exact or through landmarks (Nyström)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import sparse

from .._util import Array, Floats, Ints, Matrix
from ._inputs import Table
from ._kernel_solvers import Gap, solve_exact, solve_nystroem
from ._spaces import Metric, Space, distances, seconds_per_distance
from ._task import SECONDS_PER_FLOP, Fitted, Sample, Task, blocks

_MOST_KERNEL_CELLS = 48_000_000
_MOST_LABEL_CELLS = 20_000_000
_FEWEST_LANDMARKS = 200
_ROWS_TO_TUNE_ON = 1000
_MOST_TRIES = 12


@dataclass(frozen=True, eq=False)
class KernelScores:
    """A label's frequency, plus a weighted sum of exp(-rate × distance) over some training rows."""

    space: Space
    metric: Metric
    rate: float
    landmarks: Matrix
    coefficients: Array
    frequencies: Floats

    def scores(self, table: Table) -> Floats:
        kernel = _kernel(self.space.points(table), self.landmarks, self.metric, self.rate)
        return self.frequencies + kernel @ self.coefficients


@dataclass(frozen=True)
class _Ridge:
    """The settings. `rate` is in units of the mean distance."""

    metric: Metric
    n_landmarks: int
    rate: float = 1.0
    penalty: float = 0.3

    def fit(
        self, space: Space, sample: Sample, random: np.random.Generator
    ) -> tuple[KernelScores, Floats]:
        """The model, and for each row the scores that it would get if it were left out."""
        points, residuals = space.points(sample.table), sample.residuals()
        landmarks = _some_rows(len(sample), self.n_landmarks, random)
        few = points[_some_rows(len(sample), _ROWS_TO_TUNE_ON // 2, random)]
        rate = self.rate / _mean_of(distances(few, few, self.metric))
        kernel = _kernel(points, points[landmarks], self.metric, rate)
        equations = residuals, sample.weights, self.penalty, _gaps(sample)
        if self.n_landmarks >= len(sample):
            coefficients, left_out = solve_exact(kernel, *equations)
        else:
            coefficients, left_out = solve_nystroem(kernel, landmarks, *equations)
        left_out += sample.frequencies
        model = KernelScores(
            space, self.metric, rate, points[landmarks], coefficients, sample.frequencies
        )
        return model, left_out

    def tuned(self, space: Space, sample: Sample) -> "_Ridge":
        """Walks downhill in the squared error of rows that are left out in turn."""
        points, targets = space.points(sample.table), sample.residuals()
        table = distances(points, points, self.metric)
        table /= _mean_of(table)
        counted = sample.weights[:, None] * (targets != 0)

        def at(place: tuple[int, int]) -> _Ridge:
            rate, penalty = self.rate * 2.0 ** place[0], self.penalty * 3.0 ** place[1]
            return replace(self, rate=rate, penalty=penalty)

        @cache
        def error(place: tuple[int, int]) -> float:
            if error.cache_info().currsize >= _MOST_TRIES:
                return np.inf
            kernel = np.exp(-at(place).rate * table)
            _, left_out = solve_exact(kernel, targets, sample.weights, at(place).penalty)
            left_out = np.clip(left_out, -sample.frequencies, 1 - sample.frequencies)
            return float((counted * (left_out - targets) ** 2).sum())

        best, start = (0, 0), None
        while best != start:
            start = best
            for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                while error(best) > error(step := (best[0] + across, best[1] + down)):
                    best = step
        return at(best)


def standard_ridge(task: Task) -> Fitted | None:
    return tuned_ridge("ridge", task, Space.standard(task.sample.table), "squared")


def ranked_ridge(task: Task) -> Fitted | None:
    table = task.sample.table
    space = Space.ranked(table)
    if table.words.shape[1]:
        return tuned_ridge("ridge on TF-IDF", task, space, "squared")
    return tuned_ridge("ridge on ranks", task, space, "manhattan")


def weighted_ridge(task: Task) -> Fitted | None:
    """Its space is learnt from the labels, so it needs folds."""
    table = task.sample.table
    has_words = table.words.shape[1] > 0
    space = Space.standard(table) if has_words else Space.ranked(table)
    n_landmarks = _affordable_landmarks(task, space, "squared", len(task.folds) + 1)
    if not n_landmarks or table.width * task.sample.n_labels > _MOST_LABEL_CELLS:
        return None
    # Among numbers, an approximation of it adds nothing to the other members.
    if n_landmarks < len(table) and not has_words:
        return None
    ridge = _Ridge("squared", n_landmarks)
    if not has_words:
        ridge = replace(ridge, rate=2.0, penalty=0.9)
    return _by_folds("weighted ridge", ridge, task, space.by_relevance)


def tuned_ridge(name: str, task: Task, space: Space, metric: Metric) -> Fitted | None:
    n_fits = 1 if task.has_lone_rows else len(task.folds)
    if not (n_landmarks := _affordable_landmarks(task, space, metric, n_fits)):
        return None
    ridge, sample, random = _Ridge(metric, n_landmarks), task.sample, task.random()
    if not task.has_lone_rows:
        # Tuning by single rows would reward it for recognising their groups.
        return _by_folds(name, ridge, task, lambda _: space)
    ridge = ridge.tuned(space, sample.take(_some_rows(len(sample), _ROWS_TO_TUNE_ON, random)))
    model, left_out = ridge.fit(space, sample, random)
    return Fitted(_name(name, ridge, task), model, left_out[task.held_out].astype(np.float32))


def _by_folds(name: str, ridge: _Ridge, task: Task, space_for: Callable[[Sample], Space]) -> Fitted:
    random = task.random()

    def fit(sample: Sample) -> KernelScores:
        return ridge.fit(space_for(sample), sample, random)[0]

    held_out = task.out_of_fold(fit)
    return Fitted(_name(name, ridge, task), fit(task.sample), held_out)


def _name(name: str, ridge: _Ridge, task: Task) -> str:
    is_exact = ridge.n_landmarks >= len(task.sample)
    return name if is_exact else f"{name}, {ridge.n_landmarks} landmarks"


def _affordable_landmarks(task: Task, space: Space, metric: Metric, n_fits: int) -> int:
    """All the rows, or fewer, or 0 if too few would fit into the time and the memory."""
    n_rows, n_labels = task.sample.labels.shape
    if n_rows * n_labels > _MOST_LABEL_CELLS:
        return 0
    gap_shares = np.array([len(gap.rows) / n_rows for gap in _gaps(task.sample)])
    per_distance = seconds_per_distance(space.points(task.sample.table), metric)

    def is_affordable(size: int) -> bool:
        n_products = 1 + gap_shares @ gap_shares if size == n_rows else 2 * len(gap_shares)
        flops_per_cell = n_products * size + 4 * n_labels
        seconds = n_rows * size * (per_distance + flops_per_cell * SECONDS_PER_FLOP)
        return n_fits * seconds <= task.seconds and n_rows * size <= _MOST_KERNEL_CELLS

    most = min(n_rows // 2, _MOST_KERNEL_CELLS // n_rows)
    sizes = [n_rows, *range(most - most % 100, _FEWEST_LANDMARKS - 1, -100)]
    return next(filter(is_affordable, sizes), 0)


def _gaps(sample: Sample) -> list[Gap]:
    missing = sparse.csc_array(sample.marks[:, sample.n_labels :])
    gaps: dict[bytes, Gap] = {}
    for label, rows in enumerate(np.split(missing.indices, missing.indptr[1:-1])):
        gaps.setdefault(rows.tobytes(), Gap(rows, [])).labels.append(label)
    return list(gaps.values())


def _kernel(points: Matrix, landmarks: Matrix, metric: Metric, rate: float) -> Floats:
    kernel = np.empty((points.shape[0], landmarks.shape[0]))
    for block in blocks(len(kernel)):
        np.exp(-rate * distances(points[block], landmarks, metric), out=kernel[block])
    return kernel


def _mean_of(table: Floats) -> float:
    """Among rows that are all alike, rounding must not pass for distance."""
    return max(float(table.mean()), 1e-3)


def _some_rows(n_rows: int, most: int, random: np.random.Generator) -> Ints:
    return np.sort(random.permutation(n_rows)[:most])

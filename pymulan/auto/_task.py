"""What a member is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from .._util import Array, Floats, Ints
from ..data import (
    MISSING_LABEL,
    Features,
    MultiLabelInstances,
    Split,
    Targets,
    binary_attribute,
    default_label_names,
    grouped_folds,
)
from ._copies import originals
from ._inputs import Table

SECONDS_PER_FLOP = 2.5e-11
"""In products of dense matrices. Costs are estimates for one core, and never read from a clock."""

_ROWS_IN_BLOCK = 1024
_INSTANCES_IN_A_SECOND = 200_000
_MOST_HELD_OUT_ROWS = 60_000
_MOST_HELD_OUT_CELLS = 1 << 24
_MOST_ROWS_IN_FIVE_FOLDS = 2500
_PERIODS = 10


class Model(Protocol):
    def scores(self, table: Table) -> Floats:
        """Rows x labels: rough probabilities, which may leave the range from 0 to 1."""


class Fitted(NamedTuple):
    """A member, with its scores for the task's held-out rows."""

    name: str
    model: Model
    held_out: Array


@dataclass(frozen=True, eq=False)
class Sample:
    """Training rows. Labels are coded as in a data set, and the weights are about 1."""

    table: Table
    labels: sparse.csr_array
    weights: Floats

    def __len__(self) -> int:
        return len(self.table)

    @property
    def n_labels(self) -> int:
        return int(self.labels.shape[1])

    def take(self, rows: Array) -> "Sample":
        return Sample(self.table.take(rows), self.labels[rows], self.weights[rows])

    def as_data(self, features: Features) -> MultiLabelInstances:
        """These labels and weights as a data set, for a learner to fit."""
        labels = tuple(map(binary_attribute, default_label_names(self.n_labels)))
        return MultiLabelInstances(features, Targets(self.labels, labels), self.weights)

    @cached_property
    def marks(self) -> sparse.csr_array:
        """1 for each true label and, in as many columns again, for each missing one."""
        marks = sparse.hstack([self.labels == 1, self.labels == MISSING_LABEL], format="csr")
        return marks.astype(np.float32)

    @cached_property
    def counts(self) -> tuple[Floats, Floats]:
        """The weight of each label's true cells, and of its known ones."""
        true, missing = np.split(self.weights @ self.marks, 2)
        return true, np.maximum(self.weights.sum() - missing, true)

    @property
    def frequencies(self) -> Floats:
        """Each label's share of its known cells, kept off 0 and 1."""
        true, known = self.counts
        return (true + 0.5) / (known + 1)

    def residuals(self) -> Floats:
        """Rows x labels: each known cell less its label's frequency, and 0 for a missing one."""
        cells = self.labels.toarray()
        return np.where(cells == MISSING_LABEL, 0, cells - self.frequencies)


def known_shares(mean_marks: Floats, frequencies: Floats) -> Floats:
    """From a weighted mean of rows' `marks`, each label's share of the known cells among them."""
    true, missing = np.hsplit(mean_marks, 2)
    doubt = 0.01 * missing
    return (true + doubt * frequencies) / (1 - missing + doubt)


@dataclass(frozen=True, eq=False)
class Task:
    """The training rows, how to hold some out, and what each member may cost.

    Attributes
    ----------
    units : ndarray
        Rows that have the same number, counted from 0, are held out together.
    folds : list of (ndarray, ndarray)
        They test every row or, of large data, one part.
    held_out : ndarray
        The rows that they test, ascending.
    seconds : float
        Each member makes itself fit into this estimated time, or stays out.
    """

    sample: Sample
    units: Ints
    folds: list[Split]
    held_out: Ints
    seconds: float
    seed: int

    @classmethod
    def of(cls, sample: Sample, fold_keys: Mapping[str, Ints], seed: int) -> Self:
        n_rows, units = len(sample), _units(sample, fold_keys)
        folds = _folds(units, sample.n_labels, seed)
        held_out = np.sort(np.concatenate([tested for _, tested in folds]))
        # Small data should feel instant, and large data take a time that follows its size.
        seconds = max(np.clip((n_rows / 1200) ** 1.5, 1, 10), n_rows / 4000)
        if (bags := sample.table.bags) is not None:
            # Bags have more members, so of much time each gets less.
            seconds = min(seconds, max(seconds / 3, 3))
            seconds = max(seconds, bags.matrix.shape[0] / _INSTANCES_IN_A_SECOND)
        return cls(sample, units, folds, held_out, seconds, seed)

    @property
    def has_lone_rows(self) -> bool:
        """Whether to leave out one row is to hold it out: no other comes from its group or time."""
        return bool(self.units.max() + 1 == len(self.units))

    def random(self) -> np.random.Generator:
        """A fresh one, so that no member's draws depend on another's."""
        return np.random.default_rng([self.seed, 1])

    def out_of_fold(self, fit: Callable[[Sample], Model]) -> Array:
        """The held-out rows' scores, each from a model that was fitted on other rows."""
        scores = np.empty((len(self.held_out), self.sample.n_labels), np.float32)
        for training, tested in self.folds:
            model, places = fit(self.sample.take(training)), np.searchsorted(self.held_out, tested)
            for block in blocks(len(tested)):
                scores[places[block]] = model.scores(self.sample.table.take(tested[block]))
        return scores


Member: TypeAlias = Callable[[Task], Fitted | None]
"""Gives None if it cannot afford the task."""


def _units(sample: Sample, fold_keys: Mapping[str, Ints]) -> Ints:
    """The groups or periods of an outer validation, the instances' bags, or rows and copies."""
    n_rows, keys = len(sample), fold_keys.get("groups", fold_keys.get("bags"))
    if "order" in fold_keys:
        keys = _PERIODS * np.sort(fold_keys["order"]).searchsorted(fold_keys["order"]) // n_rows
    elif keys is None:
        keys = originals(sample.table, sample.labels)
    distinct, units = np.unique(keys, return_inverse=True)
    return units if len(distinct) > 1 else np.arange(n_rows)


def _folds(units: Ints, n_labels: int, seed: int) -> list[Split]:
    n_rows, n_units = len(units), int(units.max()) + 1
    if n_rows == 1:
        return [(units, units)]
    most_tested = min(_MOST_HELD_OUT_ROWS, max(_MOST_HELD_OUT_CELLS // n_labels, 1))
    if n_rows <= most_tested:
        n_folds = 5 if n_rows <= _MOST_ROWS_IN_FIVE_FOLDS else 3
        return grouped_folds(pd.Series(units), min(n_folds, n_units), seed, repeats=1)
    n_folds = int(np.clip(n_rows // most_tested, 5, 20))
    training, tested = grouped_folds(pd.Series(units), min(n_folds, n_units), seed, repeats=1)[-1]
    return [(training, np.sort(np.random.default_rng(seed).permutation(tested)[:most_tested]))]


def blocks(n_rows: int) -> list[slice]:
    """Runs of rows, few enough for a table of their distances from all landmarks."""
    return [slice(start, start + _ROWS_IN_BLOCK) for start in range(0, n_rows, _ROWS_IN_BLOCK)]

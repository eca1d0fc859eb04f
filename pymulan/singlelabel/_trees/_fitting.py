"""Fitting the trees of several targets, one after another in the same scratch arrays."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from ..._util import Array, Floats, Ints
from ...data import DataError, Features
from .._base import ClassColumn, Traits
from .._weka_learner import WekaDualLearner
from ._choosing import NO_COLUMN, Chooser, Ranking, Rules, Split
from ._columns import columns_of, ranks_of
from ._counting import MOST_COUNT, make_counts, stand_in_labels
from ._growing import ENOUGH_ROOM, NODES, TALLIES, VISIT, Growth, Samples, grow_trees
from ._members import Members
from ._ordering import make_sorter
from ._prediction import NODE, TALLY, Grove, Groves
from ._sums import Target, fill_x_ln_x

UNLIMITED = np.iinfo(np.int64).max

# Counting needs tables as long as the total weight.
_MOST_COUNT_PER_ROW = 64
_MOST_NOTED_RANKS = 1 << 26
# A gain must exceed 1e-6 in the target's units, and is a difference between sums of squares.
_LEAST_RANGE, _LEAST_RELATIVE_RANGE, _MOST_RANGE = 0.1, 1e-4, 1e100


class TreeLearner(WekaDualLearner):
    """A subclass has the parameter `corrected`, and says how its trees grow, and on which rows."""

    corrected: bool

    traits = Traits(is_reseeded=True)
    _is_ensemble = False

    @abstractmethod
    def _rules(self, n_columns: int, n_classes: int) -> Rules: ...

    @abstractmethod
    def _samples(
        self, features: Features, targets: Array, weights: Floats, column: ClassColumn
    ) -> Iterator[Samples]:
        """Those of each target in turn."""

    def _fit_targets(
        self,
        features: Features,
        targets: Ints,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> Groves:
        self._check_training(features, n_classes, weights)
        return self._fit_groves(features, targets, int(n_classes), weights, column)

    def _fit_values(
        self, features: Features, targets: Floats, weights: Floats, column: ClassColumn
    ) -> Groves:
        self._check_training(features, 1, weights)
        for index, target in enumerate(targets):
            if not weights[~np.isnan(target)].any():
                raise DataError(f"target {index} is missing in every training row")
        return self._fit_groves(features, targets, 0, weights, column)

    def _fit_groves(
        self,
        features: Features,
        targets: Array,
        n_classes: int,
        weights: Floats,
        column: ClassColumn,
    ) -> Groves:
        # An ensemble's rows weigh what it draws, whatever their own weights.
        own_weights = np.ones(len(features)) if self._is_ensemble else weights
        is_counted = n_classes > 0 and not features.has_missing and _are_counts(own_weights)
        rules = self._rules(len(features.n_values), n_classes)
        rules = rules._replace(has_missing=features.has_missing, is_counted=is_counted)
        most_count = int(own_weights.sum()) if is_counted else len(features)
        fitter = _Fitter(features, n_classes, rules, most_count)
        samples = self._samples(features, targets, np.array(weights, np.float64), column)
        fit = fitter.fit_in_any_units if self.corrected and not n_classes else fitter.fit
        groves = list(map(fit, targets, samples))
        return Groves(groves, features.n_values, n_classes, self._is_ensemble, bool(self.corrected))


def _are_counts(weights: Floats) -> bool:
    are_whole = ((weights >= 1) & (np.floor(weights) == weights)).all()
    return bool(are_whole and weights.sum() <= min(_MOST_COUNT_PER_ROW * len(weights), MOST_COUNT))


class _Fitter:
    """Fits trees on one set of features. Not for use by several threads."""

    def __init__(self, features: Features, n_classes: int, rules: Rules, most_count: int) -> None:
        self._columns, self._rules = columns_of(features), rules
        self._n_rows, self._n_sums = len(features), n_classes or 3
        self._most_branches = int(features.n_values.max(initial=2))
        labels = np.append(np.zeros(self._n_rows), stand_in_labels(n_classes)).astype(np.uint32)
        n_places = len(labels)
        x_ln_x = np.empty(most_count + 1)
        fill_x_ln_x(x_ln_x)
        self._target = Target(n_classes, labels, np.empty(self._n_rows), np.empty(n_places), x_ln_x)
        self._chooser = Chooser(
            best=self._make_split(),
            trial=self._make_split(),
            ranking=self._make_ranking(features),
            sorter=make_sorter(n_places),
            counts=make_counts(n_places, n_classes, most_count),
            pool=np.empty(len(features.n_values), np.int64),
            random=np.empty(1, np.int64),
            work=np.zeros(1, np.int64),
            cells=np.empty(n_places),
            estimates=np.empty(n_places),
            running=np.empty((2, self._n_sums)),
        )
        self._room = np.zeros(4, np.int64)

    def fit(self, target: Array, samples: Samples) -> Grove:
        if self._target.n_classes:
            # A row without a class is in no sample, but lists count it, with a weight of 0.
            self._target.labels[: self._n_rows] = np.maximum(target, 0)
        else:
            self._target.values[:] = target
        # Enough for most trees. Pages that are never written take no memory.
        size, branches = len(samples.rows), self._most_branches
        n_nodes, n_tallies = size + branches, 2 * size + self._n_sums
        self._make_room([n_nodes, n_tallies, 2 * self._n_rows, 256 + branches])
        roots = np.empty(len(samples.states), np.int64)
        given = samples, self._columns, self._target, self._rules, self._chooser
        while (short := grow_trees(*given, self._growth, roots)) != ENOUGH_ROOM:
            self._make_room(np.where(np.arange(4) == short, 4 * self._room, 0))
        nodes, tallies, sizes = self._growth.nodes, self._growth.tallies, self._growth.sizes
        return Grove(_first(nodes, sizes[NODES]), _first(tallies, sizes[TALLIES]), roots)

    def fit_in_any_units(self, target: Floats, samples: Samples) -> Grove:
        """As `fit`, in other units if these would defeat Weka's arithmetic."""
        known = target[samples.rows]
        origin, spread = known.min(), np.ptp(known)
        least = max(_LEAST_RANGE, _LEAST_RELATIVE_RANGE * abs(origin))
        if spread == 0 or least <= spread <= _MOST_RANGE:
            return self.fit(target, samples)
        unit = spread / 16
        grove = self.fit((target - origin) / unit, samples)
        grove.tallies["output"] = origin + unit * grove.tallies["output"]
        return grove

    def _make_split(self) -> Split:
        n_branches, n_sums = self._most_branches, self._n_sums
        return Split(np.empty((n_branches, n_sums)), np.empty(n_sums), np.empty(n_branches))

    def _make_ranking(self, features: Features) -> Ranking:
        if self._rules.is_counted:
            return Ranking(ranks_of(features), np.empty(0, np.int64))
        n_lines = min(len(features.n_values), 1 + _MOST_NOTED_RANKS // (1 + self._n_rows))
        n_lines = 0 if self._rules.n_drawn else n_lines
        return Ranking(np.empty((n_lines, self._n_rows), np.uint32), np.full(n_lines, NO_COLUMN))

    def _make_room(self, wanted: Ints | list[int]) -> None:
        if (self._room >= wanted).all():
            return
        self._room = np.maximum(self._room, wanted)
        n_nodes, n_tallies, n_members, n_visits = self._room
        self._growth = Growth(
            nodes=np.empty(n_nodes, NODE),
            tallies=np.empty(n_tallies, TALLY),
            members=Members(np.empty(n_members, np.uint32), np.empty(n_members)),
            visits=np.zeros(n_visits, VISIT),
            inherited=np.empty((n_visits, self._n_sums)),
            sizes=np.zeros(4, np.int64),
            is_held_out=np.empty(self._n_rows, np.bool_),
            rows=np.empty(self._n_rows, np.uint32),
            stops=np.empty(self._most_branches, np.int64),
            sums=np.empty(self._n_sums),
        )


def _first(records: Array, count: int) -> Array:
    """A copy, made as bytes, since NumPy copies records a field at a time."""
    return records[:count].view(np.uint8).copy().view(records.dtype)

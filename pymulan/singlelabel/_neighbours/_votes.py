"""IBk's models: the training rows with their targets, and the neighbours' vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, compiled, read_only, require_indices, require_shape
from ...data import Features
from ._search import NeighbourSearch

# Keeps the inverse of a distance of 0 finite.
_NEAREST = 0.001
_LEAST_SIMILARITY = 1e-12


class _Ballots(NamedTuple):
    """For each vote, in the order of Weka's sums: the query, the training row and the weight."""

    queries: Ints
    rows: Ints
    weights: Floats


@dataclass(frozen=True)
class Voters:
    """Training rows, of which the k nearest and their equals vote.

    Attributes
    ----------
    corrected : bool
        False widens the ranges, under which no distance passes 1.
    """

    search: NeighbourSearch
    weights: Floats
    k: int
    weighting: str | None
    corrected: bool

    def _check_state(self) -> None:
        require_shape(self.weights, len(self.search.training))

    def ballots(self, features: Features) -> Iterator[_Ballots]:
        """For a block of queries at a time."""
        start, k = 0, min(self.k, len(self.weights))
        for block in self.search.blocks(features, k, widens=not self.corrected):
            is_voter = np.arange(block.counts.max()) < block.counts[:, None]
            queries, places = np.nonzero(is_voter)
            rows = block.rows[queries, places]
            nearness = self._nearness(self.search.per_column(block.distances[queries, rows]))
            yield _Ballots(start + queries, rows, nearness * self.weights[rows])
            start += len(block.counts)

    def _nearness(self, distances: Floats) -> Floats:
        if self.weighting is None:
            return np.ones(len(distances))
        if self.weighting == "inverse":
            return 1 / (distances + _NEAREST)
        # A query beyond the ranges can be farther than 1, which must not turn a vote round.
        return np.maximum(1 - distances, _LEAST_SIMILARITY if self.corrected else 0)


@dataclass(frozen=True)
class NeighbourClasses:
    """`classes` is training rows x targets."""

    voters: Voters
    classes: Ints
    n_classes: int

    @property
    def n_targets(self) -> int:
        return self.classes.shape[1]

    def _check_state(self) -> None:
        require_shape(self.classes, len(self.voters.weights), self.n_targets)
        require_indices(self.classes, self.n_classes)

    def distributions(self, features: Features) -> Floats:
        n_rows = len(self.classes)
        tallies = np.full((len(features), self.n_targets, self.n_classes), 1 / n_rows)
        totals = np.full(len(features), self.n_classes / n_rows)
        for ballots in self.voters.ballots(features):
            _add_classes(ballots, read_only(self.classes), tallies)
            np.add.at(totals, ballots.queries, ballots.weights)
        tallies /= totals[:, None, None]
        return tallies


@dataclass(frozen=True)
class NeighbourValues:
    """`targets` is training rows x targets."""

    voters: Voters
    targets: Floats

    @property
    def n_targets(self) -> int:
        return self.targets.shape[1]

    def _check_state(self) -> None:
        require_shape(self.targets, len(self.voters.weights), self.n_targets)

    def values(self, features: Features) -> Floats:
        sums, totals = np.zeros((len(features), self.n_targets)), np.zeros(len(features))
        for ballots in self.voters.ballots(features):
            _add_values(ballots, read_only(self.targets), sums)
            np.add.at(totals, ballots.queries, ballots.weights)
        return sums / np.where(totals > 0, totals, 1)[:, None]


@compiled
def _add_classes(ballots: _Ballots, classes: Ints, tallies: Floats) -> None:
    for vote, weight in enumerate(ballots.weights):
        query, row = ballots.queries[vote], ballots.rows[vote]
        for target in range(classes.shape[1]):
            tallies[query, target, classes[row, target]] += weight


@compiled
def _add_values(ballots: _Ballots, targets: Floats, sums: Floats) -> None:
    for vote, weight in enumerate(ballots.weights):
        query, row = ballots.queries[vote], ballots.rows[vote]
        for target in range(targets.shape[1]):
            sums[query, target] += weight * targets[row, target]

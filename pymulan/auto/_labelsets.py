"""The likeliest of the labelsets that training rows had."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, sparse
from scipy.special import logsumexp

from .._util import Bools, Floats

_MOST_SETS = 500
_USUAL_WEIGHTS = np.array([1.0, 0.5, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class Labelsets:
    """A softmax over the commonest sets. A set's score is its summed log odds, and its own part.

    That part weighs its log count, the summed log odds of its labels' priors, its size, and
    whether it is empty.
    """

    sets: sparse.csr_array
    traits: Floats
    weights: Floats

    @classmethod
    def fit(
        cls, truth: Bools, log_odds: Floats, priors: Floats, weights: Floats
    ) -> tuple[Self, Bools]:
        """It, and whether it is right about each of these rows, none of which counts itself."""
        _, firsts, own, counts = np.unique(
            np.packbits(truth, axis=1),
            axis=0,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        kept = np.argsort(-counts, kind="stable")[:_MOST_SETS]
        sets = sparse.csr_array(truth[firsts[kept]], dtype=float)
        is_own = own.reshape(-1, 1) == kept
        sizes = sets.sum(axis=1)
        traits = np.column_stack([np.log(counts[kept]), sets @ priors, sizes, sizes == 0])
        others = counts[kept] - is_own
        terms = log_odds @ sets.T, np.log(np.maximum(others, 1)), *traits.T[1:]

        def scores(factors: Floats) -> Floats:
            total = sum(factor * term for factor, term in zip(factors, terms, strict=True))
            return np.where(others > 0, total, -1e9)

        counted = weights[:, None] * is_own * (others > 0)

        def loss(factors: Floats) -> tuple[float, Floats]:
            logs = scores(factors)
            logs -= logsumexp(logs, axis=1, keepdims=True)
            errors = np.exp(logs) * counted.sum(axis=1, keepdims=True) - counted
            gaps = factors - _USUAL_WEIGHTS
            gradient = np.array([(errors * term).sum() for term in terms]) + gaps
            return gaps @ gaps / 2 - (counted * logs).sum(), gradient

        best = optimize.minimize(
            loss, _USUAL_WEIGHTS, jac=True, method="BFGS", options={"gtol": 0.1}
        ).x
        is_right = counted[np.arange(len(truth)), scores(best).argmax(axis=1)] > 0
        return cls(sets, traits, best), is_right

    def likeliest(self, log_odds: Floats) -> Bools:
        scores = self.weights[0] * (log_odds @ self.sets.T) + self.traits @ self.weights[1:]
        return self.sets[scores.argmax(axis=1)].astype(bool).toarray()

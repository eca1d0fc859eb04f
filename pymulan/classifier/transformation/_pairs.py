"""One binary model for each pair of labels, and the one loop that counts their votes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..._util import Bools, Estimator, Floats, Ints, parallel_map
from ...data import Attribute, Features, MultiLabelInstances
from ...singlelabel import ClassColumn, ClassModels, fit_targets
from ._declared_order import declared_codes, declared_values, predict_declared, reversed_labels

Hints: TypeAlias = Literal["none", "all", "pair"]
"""Which confidences of an earlier stage a pair's model sees before the features."""


@dataclass(frozen=True)
class PairModels:
    """`models[i]` says whether label `pairs[i, 0]` applies rather than label `pairs[i, 1]`."""

    pairs: Ints
    models: list[ClassModels]
    hints: Hints
    is_reversed: Bools
    splits_votes: bool = True

    def votes(
        self,
        features: Features,
        soft: bool = False,
        confidences: Floats | None = None,
        forwarded: Bools | None = None,
    ) -> Floats:
        """Rows x labels: the votes that each label wins. A tie goes to the pair's first label.

        A model is asked only about the rows where both its labels are `forwarded`. A forwarded
        label beats one that is not, and of two that are not, neither wins.
        """
        votes = np.zeros((len(features), len(self.is_reversed)), order="F")
        plays = np.ones_like(votes, dtype=bool) if forwarded is None else forwarded
        for pair, model in zip(self.pairs, self.models, strict=True):
            first, second = pair
            votes[:, first] += plays[:, first] & ~plays[:, second]
            votes[:, second] += plays[:, second] & ~plays[:, first]
            rows = np.flatnonzero(plays[:, first] & plays[:, second])
            if len(rows) == 0:
                continue
            inputs = _inputs(features, rows, confidences, self.hints, pair)
            if soft and self.splits_votes:
                for_second, for_first = model.distributions(inputs)[:, 0].T
            else:
                for_first = predict_declared(model, inputs, self.is_reversed[first])[0][:, 0]
                for_second = ~for_first
            votes[rows, first] += for_first
            votes[rows, second] += for_second
        return np.ascontiguousarray(votes)

    def abstentions(self, forwarded: Bools) -> Floats:
        """Rows x labels: how many of a label's matches have neither label forwarded."""
        meets = np.zeros((len(self.is_reversed),) * 2)
        meets[tuple(self.pairs.T)] = 1
        return ~forwarded * (~forwarded @ (meets + meets.T))


def fit_pairs(
    estimator: Estimator | None,
    data: MultiLabelInstances,
    n_jobs: int | None,
    stop_at_empty: bool = False,
    hints: Hints = "none",
    confidences: Floats | None = None,
) -> PairModels:
    """Fit each pair, in lexicographic order, on the rows that have exactly one of its labels.

    A pair without such rows has no model, and with `stop_at_empty` nor has any later pair.
    """
    counted = (data.weights > 0)[:, None]
    on, off = (np.asfortranarray((value == data.Y) & counted) for value in (1, 0))
    wins = on.T.astype(np.float32) @ off.astype(np.float32)
    pairs = np.column_stack(np.triu_indices(data.n_labels, 1))
    has_rows = (wins + wins.T)[tuple(pairs.T)] > 0
    pairs = pairs[np.logical_and.accumulate(has_rows) if stop_at_empty else has_rows]
    # Mulan's chained pairs take over the first label's declaration; the others declare {0,1}.
    is_reversed = reversed_labels(data, estimator) & (hints != "none")
    codes = declared_codes(data.Y, is_reversed)

    def fit_pair(pair: Ints) -> ClassModels:
        first, second = pair
        # The other rows are really removed: J48 would notice them even without a class.
        rows = np.flatnonzero(on[:, first] & off[:, second] | off[:, first] & on[:, second])
        inputs = _inputs(data.features, rows, confidences, hints, pair)
        targets, column = codes[rows, first, None], ClassColumn(declared_values(is_reversed[first]))
        return fit_targets(estimator, inputs, targets, 2, data.weights[rows], column=column)

    return PairModels(pairs, list(parallel_map(fit_pair, pairs, n_jobs)), hints, is_reversed)


def _inputs(
    features: Features, rows: Ints, confidences: Floats | None, hints: Hints, pair: Ints
) -> Features:
    inputs = features if len(rows) == len(features) else features.take(rows)
    if confidences is None or hints == "none":
        return inputs
    cells = confidences[rows] if hints == "all" else confidences[rows[:, None], pair[::-1]]
    width = cells.shape[1]
    extended = inputs.extended(cells, [Attribute(f"confidence {j}") for j in range(width)])
    return extended.select(np.roll(np.arange(len(extended.attributes)), width))

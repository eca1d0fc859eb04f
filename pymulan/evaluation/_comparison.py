"""Predictions set against the truth once, for any number of measures."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from .._util import Floats, Matrix, as_dense
from ..classifier import MultiLabelOutput, OutputStream
from ..data import DataError, MultiLabelInstances, as_numbers, as_pandas, default_label_names
from ..measures import (
    Decided,
    Measure,
    OwnMeasure,
    Scored,
    ScoreSource,
    Truth,
    check_shapes,
    ranks_from_confidences,
)

Predictions: TypeAlias = MultiLabelOutput | OutputStream


def sample_of(predictions: Predictions) -> MultiLabelOutput:
    """An output that has the parts and the label names of the predictions."""
    return predictions.sample if isinstance(predictions, OutputStream) else predictions


def in_cheapest_order(measures: Iterable[Measure]) -> list[Measure]:
    """A pass over a stream serves its top labels and decisions too, and a long top a short one."""
    return sorted(measures, key=lambda m: (m.needs == "bipartition", -(m.depth or np.inf)))


def with_labels_as_predicted(
    test: MultiLabelInstances, output: MultiLabelOutput
) -> MultiLabelInstances:
    """The test data with its labels in the model's order, matched by name."""
    predicted, names = list(output.label_names), test.label_names
    unnamed = default_label_names(test.n_labels)
    if predicted in ([], names, unnamed) or names == unnamed:
        return test
    place, wanted = {name: j for j, name in enumerate(names)}, set(predicted)
    if absent := [name for name in predicted if name not in place]:
        raise DataError(f"the test data lacks label {absent[0]!r}, which the model predicts")
    if extra := [name for name in names if name not in wanted]:
        raise DataError(f"the test data has label {extra[0]!r}, which the model does not predict")
    ordered = test.select_labels([place[name] for name in predicted])
    return ordered.with_hierarchy(test.hierarchy)


class Comparison:
    """The truth is coded as a data set's is: -1 is a missing label, even if there is no 0."""

    def __init__(
        self, cells: Matrix, predictions: Predictions, corrected: bool, tolerance: float = 0.0
    ) -> None:
        self._cells, self._predictions, self._sample = cells, predictions, sample_of(predictions)
        self._corrected, self._tolerance = corrected, tolerance
        self._decided: Decided | None = None
        if isinstance(predictions, OutputStream):
            check_shapes(cells.shape, predictions.shape)

    def value(self, measure: Measure, **options: Any) -> Any:
        measure.check_output(self._sample)
        if isinstance(measure, OwnMeasure):
            held = self._predictions
            return measure.of(self._cells, held.whole() if isinstance(held, OutputStream) else held)
        if measure.needs == "values":
            return measure.call(as_dense(self._cells), self._sample.values, **options)
        part = self.decided if measure.needs == "bipartition" else self._scored(measure)
        return measure.call(self._cells, part, **options)

    @cached_property
    def truth(self) -> Truth:
        return Truth(self._cells, self._corrected)

    # Before Python 3.12, `cached_property` would let only one thread at a time predict.
    @property
    def decided(self) -> Decided:
        if self._decided is None:
            source = self._predictions
            table = source.decisions() if isinstance(source, OutputStream) else source.bipartition
            self._decided = Decided(self.truth, self._checked(table))
        return self._decided

    def _scored(self, measure: Measure) -> Scored:
        has_own_order = self._tolerance or self._sample.explicit_ranking is not None
        return self._by_ranks if measure.needs == "ranking" and has_own_order else self._by_scores

    @cached_property
    def _by_scores(self) -> Scored:
        return self._scored_by(lambda output: output.confidences, has_top=True)

    @cached_property
    def _by_ranks(self) -> Scored:
        def negated_ranks(output: MultiLabelOutput) -> Any:
            if output.explicit_ranking is not None:
                return -output.explicit_ranking
            return -ranks_from_confidences(np.asarray(output.confidences), self._tolerance)

        return self._scored_by(negated_ranks, self._sample.explicit_ranking is not None)

    def _scored_by(self, part: Callable[[MultiLabelOutput], Any], has_top: bool) -> Scored:
        stream = self._predictions
        if not isinstance(stream, OutputStream):
            return Scored(self.truth, ScoreSource.of_table(self._checked(part(stream))))

        def blocks() -> Iterable[Floats]:
            return (np.asarray(part(block), dtype=np.float64) for block in stream.blocks())

        return Scored(self.truth, ScoreSource(blocks, stream.top if has_top else None, True))

    def _checked(self, table: Any) -> Matrix:
        numbers = as_numbers(as_pandas(table))
        check_shapes(self._cells.shape, numbers.shape)
        return numbers

"""Predicting a block of rows at a time, so that memory follows the size of the answer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from .._util import Estimator, is_estimator
from ..data import Features
from ..singlelabel import SchemaEstimator
from ._output import MultiLabelOutput

_CELLS_IN_BLOCK = 1 << 22
# Where rows are narrow, smaller blocks would cost more time than they save memory.
_MOST_ROWS = 1 << 17
# A matrix product rounds a row by its place among its neighbours, which such blocks preserve.
_ROWS_TOGETHER = 256

Predict = Callable[[Features], MultiLabelOutput]


def in_blocks(predict: Predict, features: Features, cells_per_row: int) -> MultiLabelOutput:
    """What `predict` gives for consecutive blocks, given the width of what it holds meanwhile."""
    return joined_outputs(map(predict, _blocks(features, cells_per_row)), len(features))


def predict_rows(learner: Estimator, features: Features) -> MultiLabelOutput:
    """A learner's `_predict`, in blocks if a row's answer does not depend on the others.

    A learner that holds much more for a row than its answer cuts these further, with `in_blocks`.
    """
    return joined_outputs(block_outputs(learner, features), len(features))


def block_outputs(learner: Estimator, features: Features) -> Iterator[MultiLabelOutput]:
    """The pieces of `predict_rows` one by one, so that rows x labels need never be held."""
    for block in _blocks_for(learner, features):
        output = learner._predict(block)
        if not isinstance(output, MultiLabelOutput):
            raise ValueError(
                f"{type(learner).__name__}._predict returns {type(output).__name__}; it must "
                "return a MultiLabelOutput, such as MultiLabelOutput(decisions, confidences)"
            )
        yield output


def is_cut_into_blocks(learner: Estimator, features: Features) -> bool:
    return len(next(iter(_blocks_for(learner, features)))) < len(features)


def _blocks_for(learner: Estimator, features: Features) -> Iterable[Features]:
    # Bag learners go by blocks of instances, and other cuts would change their last bits.
    if len(features) <= _ROWS_TOGETHER or features.is_bags:
        return [features]
    n_labels = len(learner.label_names_)
    widest = max(int(np.maximum(features.n_values, 1).sum()), n_labels)
    if len(_starts(len(features), widest)) < 2:
        return [features]
    nested = [(name.rpartition("__")[2], value) for name, value in learner.get_params().items()]
    # Mulan settles ties with one generator for all the rows of a call.
    if any(name == "corrected" and not value for name, value in nested):
        return [features]
    bases = (value for name, value in nested if name.endswith("estimator"))
    is_copied = any(gets_a_dense_copy(base, features) for base in bases)
    return _blocks(features, widest if is_copied else n_labels)


def _blocks(features: Features, cells_per_row: int) -> Iterable[Features]:
    starts = _starts(len(features), cells_per_row)
    if len(starts) < 2:
        return [features]
    return (_block(features, *ends) for ends in pairwise([*starts, len(features)]))


def joined_outputs(blocks: Iterable[MultiLabelOutput], n_rows: int) -> MultiLabelOutput:
    """Consecutive blocks as one output. Its row names, if any, are still to be set."""
    whole: dict[str, Any] = {}
    start, probabilistic = 0, True
    for block in blocks:
        if len(block) == n_rows or not block._arrays():
            return block
        probabilistic &= block.probabilistic
        for name, part in block._arrays().items():
            if name not in whole:
                whole[name] = np.empty_like(part, shape=(n_rows, *part.shape[1:]))
            whole[name][start : start + len(block)] = part
        start += len(block)
    if start != n_rows:
        raise ValueError(f"the learner answers for {start} rows, but was given {n_rows}")
    return replace(block, **whole, probabilistic=probabilistic)


def _starts(n_rows: int, cells_per_row: int) -> range:
    """Where the blocks start. The last one takes in a short remainder."""
    affordable = min(_CELLS_IN_BLOCK // cells_per_row, _MOST_ROWS)
    size = max(affordable // _ROWS_TOGETHER, 1) * _ROWS_TOGETHER
    return range(0, n_rows - size // 2, size)


def _block(features: Features, start: int, stop: int) -> Features:
    if not features.is_sparse:
        return features.take(slice(start, stop))
    # SciPy's slicing and checks take a third as long as the quickest learners' predictions.
    whole = features.matrix
    starts = whole.indptr[start : stop + 1]
    cells = slice(starts[0], starts[-1])
    part = sparse.csr_array((stop - start, whole.shape[1]))
    part.data, part.indices, part.indptr = (
        whole.data[cells],
        whole.indices[cells],
        starts - starts[0],
    )
    part.has_canonical_format = True
    return Features(part, features.attributes)


def gets_a_dense_copy(base: Any, features: Features) -> bool:
    if not is_estimator(base) or isinstance(base, SchemaEstimator):
        return False
    return not (features.is_sparse and base.__sklearn_tags__().input_tags.sparse)

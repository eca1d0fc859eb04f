"""Faults of a data set that do not stop a run, but make its figures mislead."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from .._util import Array, Bools, Floats, Ints, Matrix, column_ranges
from ._attribute import Attribute
from ._conform import Conformer
from ._features import Features
from ._instances import MultiLabelInstances

_MOST_NAMED = 4
_ROWS_AT_ONCE = 2048
_FEWEST_ROWS_TO_TELL = 10
_DISTINCT_SHARE = 0.9
_IDENTIFIER_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:id|index|key|row|no|nr))|.*[a-z](?:Id|ID)")


def diagnose(
    data: MultiLabelInstances, folds: int | None = None, test: MultiLabelInstances | None = None
) -> list[str]:
    """Warnings of identifiers, constant columns, rare labels and test rows seen in training.

    >>> diagnose(MultiLabelInstances.from_arrays([[1, 5], [2, 5]], [[1, 0], [0, 1]]))
    ["1 feature is constant: 'x1'"]
    """
    found = [*_feature_faults(data.features), *_label_faults(data, folds)]
    if test is not None and (repeated := _count_repeated(data, test)):
        found.append(
            f"{repeated} of the {len(test)} test examples also stand in the training data, "
            "with the same labels, which flatters every measure"
        )
    return found


def _feature_faults(features: Features) -> Iterator[str]:
    if features.matrix.shape[0] < 2:
        return
    names = features.names
    low, high = column_ranges(features.matrix)
    n_nonzero = (features.matrix != 0).sum(axis=0)
    n_rows = features.matrix.shape[0]
    if n_rows >= _FEWEST_ROWS_TO_TELL:
        is_wide = high - low + 1 >= _DISTINCT_SHARE * n_rows
        candidates = is_wide & (n_nonzero + 1 >= _DISTINCT_SHARE * n_rows) & (high % 1 == 0)
        for j in np.flatnonzero(candidates).tolist():
            if _looks_like_identifier(features.column(j), features.attributes[j]):
                yield (
                    f"feature {names[j]!r} looks like an identifier, which says nothing about "
                    f"new rows; leave it out with ignore={names[j]} (--read ignore={names[j]})"
                )
    if (constant := ~(low < high)).any():
        yield _about(constant, names, "feature", "constant")


def _looks_like_identifier(cells: Floats, attribute: Attribute) -> bool:
    """Nearly every row has its own value. Counts do too, so numbers must also look the part."""
    if attribute.kind in ("date", "string"):
        return False
    distinct = np.unique(cells[~np.isnan(cells)])
    if len(distinct) < _DISTINCT_SHARE * len(cells) or (distinct % 1).any():
        return False
    is_serial = len(distinct) == len(cells) and (
        np.ptp(distinct) < 1.1 * len(cells) or (np.diff(cells) > 0).all()
    )
    return bool(attribute.is_nominal or is_serial or _IDENTIFIER_NAME.fullmatch(attribute.name))


def _label_faults(data: MultiLabelInstances, folds: int | None) -> Iterator[str]:
    names = data.label_names
    if data.task == "regression":
        if (constant := ~(np.fmin.reduce(data.Y) < np.fmax.reduce(data.Y))).any():
            yield _about(constant, names, "target", "constant")
        return
    n_true = data.targets.n_true(0)
    n_false = data.targets.n_known(0) - n_true
    if (never := n_true == 0).any():
        yield _about(never, names, "label", "never true")
    if (always := (n_false == 0) & ~never).any():
        yield _about(always, names, "label", "always true")
    if folds is not None and (rare := (n_true < folds) & ~never & ~always).any():
        fault = f"too rare for {folds} folds, so that some test folds have no example"
        yield _about(rare, names, "label", fault)


def _about(chosen: Bools, names: Sequence[str], kind: str, fault: str) -> str:
    positions = np.flatnonzero(chosen)
    subject = f"1 {kind} is" if len(positions) == 1 else f"{len(positions)} {kind}s are"
    listed = ", ".join(repr(names[j]) for j in positions[:_MOST_NAMED])
    return f"{subject} {fault}: {listed}{', ...' if len(positions) > _MOST_NAMED else ''}"


def _count_repeated(train: MultiLabelInstances, test: MultiLabelInstances) -> int:
    features = test.features
    if features.attributes != train.features.attributes:
        features = Conformer(train.features.attributes.opened()).conform(features)
    place = {name: position for position, name in enumerate(test.label_names)}
    if place.keys() != set(train.label_names):
        return 0
    Y = test.targets.cells[:, [place[name] for name in train.label_names]]
    seen = _fingerprints(train.features, train.targets.cells)
    return int(np.isin(_fingerprints(features, Y), seen).sum())


def _fingerprints(features: Features, Y: Matrix) -> Array:
    """64 bits for each example, the same for sparse and dense rows and for a bag in any order."""
    prints = _mixed(_row_sums(_with_texts_hashed(features).matrix))
    if features.offsets is not None:
        prints = _sums_between(prints, features.offsets)
    return _mixed(prints) + _row_sums(Y)


def _with_texts_hashed(features: Features) -> Features:
    """Each data set codes its free text in its own way."""
    if not features.text_names:
        return features
    hashed = {}
    for column, attribute in enumerate(features.attributes):
        if attribute.kind == "string":
            hashes = np.array([hash(text) for text in attribute.values], dtype=np.float64)
            hashed[column] = attribute, hashes[np.nan_to_num(features.column(column)).astype(int)]
    return features.with_columns(hashed)


def _row_sums(matrix: Matrix) -> Array:
    starts = range(0, matrix.shape[0] or 1, _ROWS_AT_ONCE)
    return np.concatenate([_block_sums(matrix[at : at + _ROWS_AT_ONCE]) for at in starts])


def _block_sums(matrix: Matrix) -> Array:
    rows = sparse.csr_array(matrix, dtype=np.float64)
    bits = np.where(np.isnan(rows.data), np.nan, rows.data).view(np.uint64)
    return _sums_between(_mixed(_mixed(bits) + rows.indices.astype(np.uint64)), rows.indptr)


def _sums_between(items: Array, offsets: Ints) -> Array:
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(items)])[offsets])


def _mixed(bits: Array) -> Array:
    """SplitMix64's step, after which every bit depends on every other."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> 31)

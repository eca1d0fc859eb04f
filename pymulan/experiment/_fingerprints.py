"""Digests of learners and data, from which the keys of stored folds are made.

Any change to what is hashed here makes every existing study compute afresh.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from .._util import Matrix, as_dense
from ..catalogue import Situation, as_released, booster_version, is_known
from ..data import MultiLabelInstances
from ..encoding import SentenceModel, TableEncoder

_WITHOUT_EFFECT = ("n_jobs", "verbose")
_CELLS_AT_ONCE = 1 << 20


def digest(description: Any, *arrays: Matrix, situation: Situation | None = None) -> str:
    """The SHA-256 of plain values, estimators and arrays; the same on every platform.

    Given the situation that they train in, estimators have the release's digest wherever they give
    its results.
    """
    shapes = [array.shape for array in arrays]
    plain = _plain(description, situation)
    hashed = hashlib.sha256(json.dumps([plain, shapes], sort_keys=True).encode())
    for array in arrays:
        # In pieces, because a sparse table counts as the dense one that it stands for.
        step = 1 + _CELLS_AT_ONCE // max(math.prod(array.shape[1:]), 1)
        dtype = "<f8" if array.dtype.kind == "f" else "<i8"
        for start in range(0, array.shape[0], step):
            piece = as_dense(array[start : start + step].astype(dtype))
            hashed.update(np.ascontiguousarray(piece).data)
    return hashed.hexdigest()


def data_checksum(data: MultiLabelInstances) -> str:
    """A digest of all that a learner can see, whatever file or storage it came from."""
    schema = [(a.name, a.kind, a.values) for a in (*data.features.attributes, *data.labels)]
    cells = sparse.csr_array(data.features.matrix)
    offsets = [] if data.features.offsets is None else [data.features.offsets]
    arrays = [cells.indptr, cells.indices, cells.data, data.targets.cells, data.weights, *offsets]
    return digest([schema, data.column_names, data.parents], *arrays)


def _plain(value: Any, situation: Situation | None) -> Any:
    if hasattr(value, "get_params") and not isinstance(value, type):
        return _plain_estimator(value, situation)
    if isinstance(value, Mapping):
        return {repr(key): _plain(item, situation) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), situation)
    if isinstance(value, list | tuple | range):
        return [_plain(item, situation) for item in value]
    if value is None or isinstance(value, str | Real):
        return value
    # Such as a score function or a dtype. `OwnCode` tells apart all that a name does not.
    return {"object": getattr(value, "__qualname__", type(value).__qualname__)}


def _plain_estimator(estimator: Any, situation: Situation | None) -> dict[str, Any]:
    parameters, revisions = estimator.get_params(deep=False), list[str]()
    # A user's subclass need not have the parameters of its base.
    if situation is not None and is_known(type(estimator).__module__):
        parameters, revisions = as_released(estimator, parameters, situation)
    kept = {name: parameters[name] for name in parameters if name not in _WITHOUT_EFFECT}
    plain = _plain(kept, situation and situation.of_parts(estimator))
    described = {"class": type(estimator).__name__, "parameters": plain}
    if version := booster_version(type(estimator)):
        described["version"] = version
    if isinstance(estimator, TableEncoder) and estimator.embedding is not None:
        # Another model may come to have the same name.
        described["embedding"] = SentenceModel.find(estimator.embedding).digest
    return described | {"revisions": revisions} if revisions else described

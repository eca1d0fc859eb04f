"""A linear model's weights, and each feature's part in a prediction, as frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .._util import (
    NONE,
    Array,
    Estimator,
    Floats,
    Ints,
    as_dense,
    check_parameters,
    check_value,
    integer,
    is_estimator,
    unknown,
)
from ..classifier import Learner, as_learner, output_of, plain_inputs
from ..data import MultiLabelInstances, default_label_names, index_of
from ..encoding import quiet_encoders
from ..singlelabel import final_learner
from ._columns import NamedRows
from ._scores import NotLinear, Score, scores_of

_TOP = integer(1) | NONE
_OF_WEIGHTS = {"label": "string", "feature": "string", "weight": float}
_OF_CONTRIBUTIONS = {
    "row": int,
    "label": "string",
    "confidence": float,
    "intercept": float,
    "feature": "string",
    "value": float,
    "contribution": float,
}


def explain(
    model: Estimator, X: Any = None, top: int | None = 10, *, labels: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each label's weightiest features or, for some rows, each prediction's largest contributions.

    A label's score is its intercept plus every feature's contribution, which is the feature's
    weight times its cell as the model scales it. The confidence rises with the score.

    Parameters
    ----------
    model : estimator
        A fitted `LinearOneVsAll` or `LLSF`, or `BinaryRelevance` over `Logistic`, a linear `SMO` or
        one of scikit-learn's linear classifiers. It may be within pipelines, searches, the
        thresholding learners and `ObeyHierarchy`.
    X : array-like, sparse matrix, DataFrame, MultiLabelInstances or None, default=None
        Rows, as the model takes them, whose predicted labels are to be explained.
    top : int or None, default=10
        How many features to give for each label or prediction; None gives all that are not 0.
    labels : list of str or None, default=None
        Explain only these labels, and with `X` do so for every row, predicted or not.

    Returns
    -------
    DataFrame
        Without `X`, the columns `label`, `feature` and `weight`. With it, `row`, `label`,
        `confidence`, `intercept`, `feature`, `value` and `contribution`, with a row's most
        confident label first. The largest come first, whatever their sign; a negative one speaks
        against the label. A label that never varied in training has no lines, and a prediction
        to which nothing contributes has one without a feature.

    Raises
    ------
    ValueError
        The model is not linear. The message shows how to use `permutation_importance` instead.

    Examples
    --------
    >>> import pymulan as pm
    >>> model = pm.LinearOneVsAll().build(pm.load("outings"))
    >>> explain(model, top=2).columns.tolist()
    ['label', 'feature', 'weight']
    """
    check_value("explain", "top", top, _TOP)
    if not is_estimator(model):
        raise TypeError(f"explain takes a fitted model, not a {type(model).__name__}")
    check_is_fitted(model)
    check_parameters(as_learner(model))
    row_names = X.row_names if isinstance(X, MultiLabelInstances) else index_of(X)
    if isinstance(X, MultiLabelInstances) and not isinstance(model, Learner):
        X = plain_inputs(model, X.features)
    scores = _linear_scores(model, X)
    unnamed = default_label_names(len(scores))
    names = list(getattr(final_learner(model), "label_names_", unnamed))
    chosen = [(at, score) for at in _positions(labels, names) if (score := scores[at])]
    if X is None:
        return _joined({names[at]: _weights(score, top) for at, score in chosen}, _OF_WEIGHTS)

    output = output_of(model, X)
    confidences = np.asarray(output.confidences)
    is_asked = np.asarray(output.bipartition) | (labels is not None)
    by_label = {
        names[at]: _contributions(score, rows, confidences[:, at], top)
        for at, score in chosen
        if len(rows := np.flatnonzero(is_asked[:, at]))
    }
    frame = _joined(by_label, _OF_CONTRIBUTIONS)
    frame = frame.take(np.lexsort((-frame["confidence"], frame["row"]))).reset_index(drop=True)
    return frame if row_names is None else frame.assign(row=row_names[frame["row"]].to_flat_index())


def _linear_scores(model: Estimator, X: Any) -> list[Score | None]:
    try:
        # Predicting the same rows gives an encoder's warnings.
        with quiet_encoders():
            return scores_of(model, NamedRows(getattr(model, "feature_names_in_", None), X))
    except NotLinear as error:
        raise ValueError(
            f"explain needs a linear model for each label, which this {error} does not have. "
            "For any model, use sklearn.inspection.permutation_importance(model, X, Y, "
            "scoring=pymulan.scorer('Micro-averaged F-Measure')), with X, Y = test.to_frames()"
        ) from None


def _positions(labels: Sequence[str] | None, names: list[str]) -> list[int]:
    place = {name: position for position, name in enumerate(names)}
    asked = names if labels is None else [labels] if isinstance(labels, str) else labels
    for name in asked:
        if name not in place:
            raise ValueError(f"explain: {unknown('label', str(name), names)}")
    return [place[name] for name in dict.fromkeys(asked)]


def _weights(score: Score, top: int | None) -> pd.DataFrame:
    _, columns, weights = _largest(score.weights, top)
    return pd.DataFrame({"feature": score.columns.names(columns), "weight": weights})


def _contributions(score: Score, rows: Ints, confidences: Floats, top: int | None) -> pd.DataFrame:
    products = score.columns.factors[rows]
    products.data *= score.weights.toarray()[0, products.indices]
    places, columns, contributions = _largest(products, top)
    lines = {
        "feature": score.columns.names(columns),
        "value": as_dense(score.columns.values[rows[places], columns]),
        "contribution": contributions,
    }
    predictions = {"row": rows, "confidence": confidences[rows], "intercept": score.intercept}
    # A prediction that rests on the intercept alone keeps a line too.
    joined = pd.DataFrame(predictions).join(pd.DataFrame(lines, index=places))
    return joined.fillna({"contribution": 0.0})


def _largest(table: sparse.csr_array, top: int | None) -> tuple[Array, Array, Floats]:
    """The rows, columns and values of each row's cells that are furthest from 0, in that order."""
    rows, columns, values = sparse.find(table)
    order = np.lexsort((columns, -np.abs(values), rows))
    if top is not None:
        order = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < top]
    return rows[order], columns[order], values[order]


def _joined(by_label: dict[str, pd.DataFrame], types: dict[str, Any]) -> pd.DataFrame:
    parts = [part.assign(label=label) for label, part in by_label.items()]
    frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return frame.reindex(columns=list(types)).astype(types)

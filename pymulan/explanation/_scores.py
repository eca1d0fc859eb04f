"""Each label's linear score, found within the models that have one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.pipeline import Pipeline

from .._util import Bools, Estimator, Floats
from ..classifier import (
    LLSF,
    BinaryRelevance,
    Learner,
    LinearOneVsAll,
    ObeyHierarchy,
    ScikitLearner,
    ThresholdingLearner,
    TunedCut,
)
from ..data import Features, Schema
from ..singlelabel import (
    Hyperplanes,
    JoinedModels,
    LogisticModels,
    PairwiseModels,
    RegroupedModels,
    ScikitClassifiers,
    base_or_default,
    is_one_of,
    is_search,
    one_hot_names,
    package_of,
)
from ._columns import Columns, NamedRows


class Score(NamedTuple):
    """`columns.scaled @ weights + intercept`, with which a label's confidence rises."""

    columns: Columns
    weights: sparse.csr_array  # One row.
    intercept: float


class NotLinear(Exception):
    """Its message names the part of the model that has no linear score."""


def scores_of(model: Estimator, table: NamedRows) -> list[Score | None]:
    """For each label its score, or None if the label never varied in training."""
    if isinstance(model, Pipeline):
        return scores_of(model[-1], table.through(model))
    if isinstance(model, Learner):
        return _of_learner(model, table)
    if is_search(model):
        return scores_of(model.best_estimator_, table)
    if is_one_of(model, ["BaseThresholdClassifier"]):
        return scores_of(model.estimator_, table)
    columns = Columns(table, table.rows)
    if is_one_of(model, ["OneVsRestClassifier", "MultiOutputClassifier"]):
        return [_of_member(member, columns) for member in model.estimators_]
    return [*_of_coefficients(model, columns)]


def _of_learner(learner: Learner, table: NamedRows) -> list[Score | None]:
    schema, features = table.schema_of(learner), table.map(learner._examples, None).rows
    if isinstance(learner, TunedCut | ThresholdingLearner | ObeyHierarchy):
        return scores_of(learner.learner_, NamedRows(schema.names, features))
    if isinstance(learner, ScikitLearner):
        names = schema.names if learner.encoding_ is None else one_hot_names(schema)
        return scores_of(learner.estimator_, NamedRows(None, features).map(learner._inputs, names))
    if isinstance(learner, LinearOneVsAll):
        columns = Columns.of(schema, features, learner._scaled)
        scores = _each_row(columns, learner.coef_, learner.intercept_)
        return _where(learner._varies, scores)
    if isinstance(learner, LLSF):
        columns = Columns.of(schema, features, learner.preparation_.transform)
        scores = _each_row(columns, learner.coef_, learner.intercept_)
        return _where(np.count_nonzero(learner.coef_, axis=1) > 0, scores)
    if isinstance(learner, BinaryRelevance):
        try:
            return _of_targets(learner.models_, schema, features)
        except NotLinear:
            base = type(base_or_default(learner.estimator)).__name__
            raise NotLinear(f"BinaryRelevance over {base}") from None
    raise NotLinear(type(learner).__name__)


def _of_targets(models: Any, schema: Schema, features: Features | None) -> list[Score | None]:
    """Those of the two-class models that `fit_targets` gives."""
    if isinstance(models, JoinedModels | RegroupedModels):
        joined = [score for part in models.parts for score in _of_targets(part, schema, features)]
        return joined if isinstance(models, JoinedModels) else [joined[at] for at in models.places]
    if isinstance(models, ScikitClassifiers):
        table = NamedRows(None, features).map(models.encoding.transform, one_hot_names(schema))
        columns = Columns(table, table.rows)
        return [_of_member(member, columns) for member in models.members]
    if isinstance(models, LogisticModels):
        return _of_logistic(models, schema, features)
    if isinstance(models, PairwiseModels) and isinstance(models.machines, Hyperplanes):
        columns = Columns.of(schema, features, models.preparation.transform)
        scores = _each_row(columns, models.machines.normals, -models.machines.biases)
        return _where(models.has_rows[:, 0] & models.has_rows[:, 1], scores)
    raise NotLinear(type(models).__name__)


def _of_logistic(
    models: LogisticModels, schema: Schema, features: Features | None
) -> list[Score | None]:
    """Weka's coefficients are for the log odds of class 0, so they change sign."""
    if not models.coefficients.size:
        return [None] * models.n_targets
    used = None if features is None else features.select(models.columns)
    columns = Columns.of(schema.select(models.columns), used, models.preparation.transform)
    intercepts = models.intercepts[:, 1] - models.intercepts[:, 0]
    scores = _each_row(columns, -models.coefficients[:, 0], intercepts)
    return _where(np.isfinite(intercepts), scores)


def _of_member(member: Estimator | Floats, columns: Columns) -> Score | None:
    """One label's classifier of scikit-learn's. It shares the columns, unless it has steps."""
    if isinstance(member, np.ndarray) or is_one_of(member, ["_ConstantPredictor"]):
        return None
    if hasattr(member, "coef_"):
        return next(_of_coefficients(member, columns))
    return scores_of(member, columns.shown)[0]


def _of_coefficients(model: Estimator, columns: Columns) -> Iterator[Score]:
    has_score = hasattr(model, "coef_") and hasattr(model, "decision_function")
    # RFE and the like have both, but for columns of their own choice.
    if not has_score or package_of(model) != "sklearn" or hasattr(model, "estimator_"):
        raise NotLinear(type(model).__name__)
    weights = model.coef_ if sparse.issparse(model.coef_) else np.atleast_2d(model.coef_)
    intercepts = np.broadcast_to(model.intercept_, weights.shape[:1])
    return _each_row(columns, weights, intercepts)


def _each_row(columns: Columns, weights: Any, intercepts: Floats) -> Iterator[Score]:
    table = sparse.csr_array(weights)
    for label, intercept in enumerate(intercepts.tolist()):
        yield Score(columns, table[label : label + 1], intercept)


def _where(varies: Bools, scores: Iterator[Score]) -> list[Score | None]:
    return [score if is_kept else None for score, is_kept in zip(scores, varies, strict=True)]

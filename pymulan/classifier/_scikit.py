"""scikit-learn's multi-label estimators, pipelines and searches as pymulan learners."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import check_is_fitted

from .._util import (
    Constraint,
    Estimator,
    Floats,
    Ints,
    as_dense,
    is_estimator,
    parameter,
    with_parameters,
)
from ..data import (
    Conformer,
    DataError,
    Features,
    MultiLabelInstances,
    decoded_column,
    features_frame,
    inner_folds,
    labels_frame,
    note_fold_keys,
    unambiguous,
)
from ..encoding import TableEncoder
from ..singlelabel import (
    PlainEncoding,
    final_learner,
    first_step,
    fit_with_weights,
    is_one_of,
    is_search,
    parts_of,
    seeded_clone,
)
from ._base import MultiLabelLearner
from ._learner import Learner
from ._offers import Offers
from ._output import MultiLabelOutput
from ._stream import is_too_large_to_hold
from ._training_rows import with_gaps_filled
from ._values import ValueLearner

ANY_LEARNER = Constraint(is_estimator, "a learner, a pipeline or a scikit-learn estimator")
"""For a member that goes through `as_learner`."""

_SCIKIT_FOLDS = 5


class _Wrapper(Learner):
    """Hands the features to a scikit-learn estimator in the form that its first step takes."""

    estimator: Estimator

    def _fit_estimator(self, data: MultiLabelInstances, labels: Any) -> None:
        first = first_step(self.estimator)
        self.encoding_ = None
        if not takes_frames(self.estimator):
            if data.is_bags:
                raise DataError(
                    f"{type(first).__name__} takes one row per example, but these are bags of "
                    "instances; start the pipeline with BagSummary()"
                )
            self.encoding_ = PlainEncoding.for_estimator(self.estimator, data.features, first)
        inputs = self._inputs(data.features)
        with _searching_on_inner_folds(seeded_clone(self.estimator), data) as estimator:
            self.estimator_ = fit_with_weights(estimator, inputs, labels, data.weights)

    def _conform(self, X: Any) -> Features:
        check_is_fitted(self)
        is_open = _encodes_columns(first_step(self.estimator))
        schema = self.attributes_.opened() if is_open else self.attributes_
        return Conformer(schema, type(self).__name__).conform(X)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return output_of(self.estimator_, self._inputs(features))

    def _inputs(self, features: Features) -> Any:
        if self.encoding_ is not None:
            return self.encoding_.transform(features)
        first = first_step(self.estimator)
        if isinstance(first, TableEncoder) and not _holds_search(self.estimator):
            return features
        if _takes_text(first):
            return _texts(features, first)
        if features.is_bags and not (features.n_values.any() or features.text_names):
            return features.bags()
        return features_frame(features)


@with_parameters
class ScikitLearner(MultiLabelLearner, _Wrapper):
    """Gives Mulan's face to a scikit-learn estimator that predicts a matrix of labels.

    `Evaluator` and the commands apply it by themselves. A pipeline or search that starts with a
    step of pymulan's, or a `ColumnTransformer`, gets frames; one that starts with a vectorizer gets
    the texts of the only column; anything else gets one-hot arrays. For scikit-learn's own
    classifiers, a missing label is first filled in by a copy that is fitted on that label alone.

    Parameters
    ----------
    estimator : estimator
        A multi-label classifier, or a pipeline or search that ends in one.

    Attributes
    ----------
    estimator_ : estimator
        The fitted copy of `estimator`.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> data = pm.load("topics")
    >>> learner = pm.ScikitLearner(DecisionTreeClassifier()).build(data)
    >>> learner.make_prediction(data).label_names[0]
    'topic0'
    """

    estimator: Estimator = parameter(Constraint(is_estimator, "a scikit-learn estimator"))

    @property
    def offers(self) -> Offers:
        last = final_learner(self.estimator)
        takes_any = Offers(hasattr(self.estimator, "predict"), bags=True, text=True)
        if isinstance(last, Learner):
            return replace(takes_any, order=last.offers.order)
        if hasattr(self.estimator, "predict_proba"):
            return takes_any
        has_scores = hasattr(self.estimator, "decision_function")
        return replace(takes_any, order="scores" if has_scores else None)

    def _check_combination(self) -> None:
        last = final_learner(self.estimator)
        name, tags = type(last).__name__, last.__sklearn_tags__()
        if isinstance(last, Learner) and tags.estimator_type == "regressor":
            raise ValueError(
                f"{name} is a regressor; use it, or its pipeline, without ScikitLearner"
            )
        if tags.estimator_type == "regressor":
            raise ValueError(
                f"{name} is a regressor; wrap it, as in SingleTargetRegressor({name}())"
            )
        if tags.estimator_type != "classifier":
            raise ValueError(
                f"{name} is no learner; use it as a step of make_pipeline(..., learner)"
            )
        if not (tags.classifier_tags.multi_label or tags.target_tags.multi_output):
            raise ValueError(
                f"{name} predicts one class; wrap it, as in BinaryRelevance({name}()). If it is "
                "yours and takes many labels, set classifier_tags.multi_label in __sklearn_tags__"
            )

    def _fit(self, data: MultiLabelInstances) -> None:
        if isinstance(final_learner(self.estimator), Learner):
            labels = _own_labels(data)
        elif data.n_labels < 2:
            raise DataError("scikit-learn's multi-label estimators need at least two labels")
        else:
            data = with_gaps_filled(data, partial(self._fit_one_label, n_labels=data.n_labels))
            labels = data.Y.astype(np.int64)
        self._fit_estimator(data, labels)

    def _fit_one_label(self, data: MultiLabelInstances, n_labels: int) -> Learner:
        """A multi-label estimator needs two columns, or all if it has a setting for each."""
        settings = self.estimator.get_params().values()
        needs_all = any(isinstance(v, list | np.ndarray) and len(v) == n_labels for v in settings)
        return clone(self).build(data.select_labels([0] * (n_labels if needs_all else 2)))

    def _predict_top(self, features: Features, k: int) -> tuple[Ints, Floats]:
        if not isinstance(final_learner(self.estimator), MultiLabelLearner):
            return super()._predict_top(features, k)
        last, X = last_step_and_inputs(self.estimator_, self._inputs(features))
        return last._predict_top(last._examples(X), k)

    def _predict_decisions(self, features: Features) -> sparse.csr_array:
        if not isinstance(final_learner(self.estimator), MultiLabelLearner):
            return super()._predict_decisions(features)
        last, X = last_step_and_inputs(self.estimator_, self._inputs(features))
        return last._predict_decisions(last._examples(X))

    def _instance_scores(self, features: Features) -> Floats:
        return _scores_of_instances(self.estimator_, self._inputs(features))


@with_parameters
class RegressionPipeline(ValueLearner, _Wrapper):
    """Gives Mulan's face to a pipeline or search that ends in one of pymulan's regressors."""

    estimator: Estimator = parameter(ANY_LEARNER)

    offers = Offers(decisions=False, order=None, bags=True, text=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        self._fit_estimator(data, _own_labels(data))


@contextmanager
def _searching_on_inner_folds(
    estimator: Estimator, data: MultiLabelInstances
) -> Iterator[Estimator]:
    """Meanwhile, a search over a number of folds keeps the data's groups, times or bags whole."""
    search = estimator
    while isinstance(search, Pipeline):
        search = search[-1]
    folds = getattr(search, "cv", ())
    # To others than a search, such as scikit-learn's chain, None means no folds at all.
    is_number = isinstance(folds, Integral) or (folds is None and is_search(search))
    splits = inner_folds(data, int(folds or _SCIKIT_FOLDS), of_rows=[]) if is_number else []
    if not splits:
        yield estimator
        return
    search.cv = splits
    yield estimator
    search.cv = folds


def _own_labels(data: MultiLabelInstances) -> Any:
    """For one of pymulan's learners: a frame, which holds all, unless it would be too large."""
    cells = data.targets.cells
    if sparse.issparse(cells) and is_too_large_to_hold(*cells.shape) and not data.parents:
        return unambiguous(cells)
    frame = labels_frame(data.targets, data.column_order)
    note_fold_keys(frame, data.fold_keys)
    return frame


def as_learner(estimator: Estimator) -> Learner:
    """The estimator itself if it has Mulan's face, or else wrapped so that it does."""
    if isinstance(estimator, Learner):
        return estimator
    if not is_estimator(estimator):
        hint = "; make one from text with make_learner" if isinstance(estimator, str) else ""
        raise TypeError(f"{estimator!r} is no learner{hint}")
    last = final_learner(estimator)
    if isinstance(last, Learner) and last._task == "regression":
        return RegressionPipeline(estimator)
    return ScikitLearner(estimator)


def last_step_and_inputs(estimator: Estimator, X: Any) -> tuple[Estimator, Any]:
    """What predicts in a fitted estimator, pipeline or search, and what X is when it gets there."""
    if isinstance(estimator, Pipeline):
        inputs = estimator[:-1].transform(X) if len(estimator) > 1 else X
        return last_step_and_inputs(estimator[-1], inputs)
    if not isinstance(estimator, Learner) and is_search(estimator):
        return last_step_and_inputs(estimator.best_estimator_, X)
    return estimator, X


def output_of(estimator: Estimator, X: Any) -> MultiLabelOutput:
    """All that a fitted estimator, pipeline or search predicts for X."""
    estimator, X = last_step_and_inputs(estimator, X)
    if isinstance(estimator, Learner):
        return estimator.make_prediction(X)
    predicted = np.asarray(as_dense(estimator.predict(X)))
    if estimator.__sklearn_tags__().estimator_type == "regressor":
        return MultiLabelOutput(values=predicted)
    output = MultiLabelOutput(predicted == 1)
    if hasattr(estimator, "predict_proba"):
        return replace(output, confidences=_positive_probabilities(estimator, X))
    if hasattr(estimator, "decision_function"):
        return replace(output, confidences=estimator.decision_function(X), probabilistic=False)
    return output


def _scores_of_instances(estimator: Estimator, bags: Any) -> Floats:
    """Only pymulan's steps take bags: a learner, or one that makes rows and knows how to score."""
    if isinstance(estimator, MultiLabelLearner):
        return estimator.instance_scores(bags)
    if is_search(estimator):
        return _scores_of_instances(estimator.best_estimator_, bags)
    first, *later = (step for step in _steps(estimator) if is_estimator(step))
    if not later:
        return _scores_of_instances(first, bags)
    return first._score_instances(bags, lambda rows: output_of(make_pipeline(*later), rows)._scores)


def _steps(estimator: Estimator) -> list[Any]:
    """Those of a pipeline, and of the pipelines in it."""
    if not isinstance(estimator, Pipeline):
        return [estimator]
    return [step for _, part in estimator.steps for step in _steps(part)]


def plain_inputs(estimator: Estimator, features: Features) -> Any:
    """The features as an estimator that the user fitted saw them: `to_frames()`, or else `X`."""
    if _takes_text(first := first_step(estimator)):
        return _texts(features, first)
    if hasattr(estimator, "feature_names_in_"):
        return features_frame(features)
    return features.bags() if features.is_bags else features.matrix


def takes_frames(estimator: Estimator) -> bool:
    """Whether it gets the columns as they are, rather than one-hot arrays."""
    first = first_step(estimator)
    return type(first).__module__.startswith("pymulan") or _encodes_columns(first)


def _holds_search(estimator: Estimator) -> bool:
    """A search takes rows of its input, as it can of a frame."""
    return any(map(is_search, parts_of(estimator)))


def _encodes_columns(step: Estimator) -> bool:
    """Whether it turns values into numbers, and so says what a new one means."""
    return is_one_of(step, ["ColumnTransformer"]) or _takes_text(step)


def _takes_text(step: Estimator) -> bool:
    """Whether it is a vectorizer, which wants one column of texts."""
    if not is_estimator(step):
        return False
    accepts = step.__sklearn_tags__().input_tags
    return bool(accepts.string and not accepts.two_d_array)


def _texts(features: Features, vectorizer: Estimator) -> Any:
    name = type(vectorizer).__name__
    if features.is_bags or len(features.attributes) != 1 or not features.attributes[0].values:
        example = features.text_names[0] if features.text_names else "COLUMN"
        raise DataError(
            f"{name} takes one column of text, and no other; say which, as in "
            f"make_column_transformer(({name}(), {example!r}), remainder='passthrough')"
        )
    return decoded_column(features, 0).astype(object).fillna("").astype(str)


def _positive_probabilities(estimator: Estimator, X: Any) -> Floats:
    """Some estimators give a matrix, others a list with one array for each label's classes."""
    probabilities = estimator.predict_proba(X)
    if not isinstance(probabilities, list):
        return np.asarray(probabilities, dtype=np.float64)
    by_label = zip(probabilities, estimator.classes_, strict=True)
    return np.column_stack([p[:, classes == 1].sum(axis=1) for p, classes in by_label])

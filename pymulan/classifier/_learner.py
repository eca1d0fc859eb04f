"""The lifecycle that every learner shares, with Mulan's face and scikit-learn's."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._util import (
    Floats,
    PathLike,
    check_parameters,
    check_value,
    is_estimator,
    one_of,
)
from ..data import (
    MISSING_LABEL,
    Conformer,
    DataError,
    Features,
    MultiLabelInstances,
    Task,
    as_pandas,
    index_of,
    without_orphans,
    without_unseen,
)
from ..encoding import TableEncoder
from ..singlelabel import SchemaEstimator, first_step
from ._blocks import predict_rows
from ._offers import Offers
from ._output import MultiLabelOutput


def with_unknown_labels_absent(data: MultiLabelInstances) -> MultiLabelInstances:
    """The data with 0 for each label that no row of weight knows, in the rows that know some."""
    if data.task == "regression" or data.is_complete.all():
        return data
    cells, has_weight = data.targets.cells, data.weights > 0
    is_missing = cells == MISSING_LABEL
    is_learnable = has_weight.astype(np.int64) @ is_missing < has_weight.sum()
    if not is_learnable.any():
        raise DataError("every label is missing in every training row that has weight")
    is_filled = is_missing * ~is_learnable * (data.targets.n_known(1) > 0)[:, None]
    if not is_filled.sum():
        return data
    return data.with_labels(without_orphans(cells + is_filled, data.parents))


class Learner(SchemaEstimator, ABC):
    """A learner of several targets. A subclass supplies `_fit` and `_predict`.

    Both hooks get checked input in the training schema. What `_fit` learns goes in attributes
    that end in an underscore; `_predict` changes nothing.
    """

    _task: ClassVar[Task]
    _cut_rule: ClassVar[np.ufunc | None] = None
    """If the parameter `threshold` decides: `np.greater` or `np.greater_equal`."""

    @property
    def offers(self) -> Offers:
        """What the learner gives and takes. A subclass overrides it with a value or a property."""
        return Offers()

    @abstractmethod
    def _fit(self, data: MultiLabelInstances) -> None: ...

    @abstractmethod
    def _predict(self, features: Features) -> MultiLabelOutput: ...

    def build(self, data: MultiLabelInstances) -> Self:
        """Learn from a data set, starting afresh.

        Parameters
        ----------
        data : MultiLabelInstances
            The training rows, with their labels and weights.

        Returns
        -------
        self
            The fitted learner.
        """
        return self._build(data, None)

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        categorical_features: Any = None,
        *,
        hierarchy: Mapping[Any, Any] | None = None,
        hierarchy_separator: str | None = None,
        ancestors: Literal["error", "add"] = "error",
    ) -> Self:
        """Learn from arrays or frames, as `MultiLabelInstances.from_arrays` reads them.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            The features or, for a learner of bags, a list of instances x features arrays.
        y : array-like, sparse matrix or DataFrame of shape (n_rows, n_labels)
            The labels as 0 and 1, with NaN or -1 for a missing one. A regressor takes numbers, with
            NaN for a missing one.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The weight of each row; None means 1.
        categorical_features : array-like of int, str or bool, or None, default=None
            The nominal columns, as positions, names or a mask. None takes the base learner's
            parameter of that name.
        hierarchy : dict or None, default=None
            Each child label's parent, or a list of them, by name or position.
        hierarchy_separator : str or None, default=None
            Take the hierarchy from the labels' names instead: "/" puts `a/b` below `a`.
        ancestors : {"error", "add"}, default="error"
            What to do where a row has a label without its parent.

        Returns
        -------
        self
            The fitted learner.
        """
        if categorical_features is None:
            categorical_features = self._nested_categorical_features()
        encoder = self._encoder
        X = as_pandas(X) if encoder is None else encoder._table_of(X)
        data = MultiLabelInstances.from_arrays(
            X,
            y,
            weights=sample_weight,
            categorical_features=categorical_features,
            hierarchy=hierarchy,
            hierarchy_separator=hierarchy_separator,
            ancestors=ancestors,
            task=self._task,
        )
        if ancestors == "add" and data.n_labels > (width := np.shape(y)[1]):
            raise DataError(
                f"the ancestor {data.label_names[width]!r} is no column of y, and predictions must "
                "match y; add the column, or use build(MultiLabelInstances.from_arrays(...))"
            )
        return self._build(data, X)

    def make_prediction(
        self, data: Any, *, unseen: Literal["error", "missing"] = "error"
    ) -> MultiLabelOutput:
        """Predict every example of a data set, frame or array.

        Parameters
        ----------
        data : MultiLabelInstances, DataFrame, array-like or sparse matrix
            Examples that have the training features. Labels in it are not looked at.
        unseen : {"error", "missing"}, default="error"
            What a category is that training did not have. To a `TableEncoder` it is always missing;
            "missing" then spares the warning.

        Returns
        -------
        MultiLabelOutput
            All that the learner gives, with the names of the labels and rows.
        """
        check_value("make_prediction", "unseen", unseen, one_of("error", "missing"))
        features = self._examples(self._with_unseen_missing(data) if unseen == "missing" else data)
        row_names = data.row_names if isinstance(data, MultiLabelInstances) else index_of(data)
        output = predict_rows(self, features)
        return replace(
            output,
            label_names=tuple(self.label_names_),
            probabilistic=output.probabilistic and self.offers.order != "scores",
            row_names=row_names,
        )

    def save(self, path: PathLike) -> None:
        """Write the fitted model to a file that `pymulan.load_model` reads.

        Parameters
        ----------
        path : str or path-like
            The file to write.
        """
        from ..catalogue import save

        save(self, path)

    @property
    def _encoder(self) -> TableEncoder | None:
        """The encoder, if any, that gets the columns as this learner does."""
        members = filter(is_estimator, self.get_params(deep=False).values())
        for first in map(first_step, members if self.offers.text else ()):
            found = first._encoder if isinstance(first, Learner) else first
            if isinstance(found, TableEncoder):
                return found
        return None

    def _with_unseen_missing(self, X: Any) -> Features:
        check_is_fitted(self)
        features = Conformer(self.attributes_.opened(), type(self).__name__).conform(X)
        return without_unseen(features, self.attributes_)[0]

    @property
    def _has_fixed_threshold(self) -> bool:
        """If so, learners that differ only in it can share one fit."""
        return self._cut_rule is not None and isinstance(vars(self)["threshold"], Real)

    def _thresholded(self, confidences: Floats) -> MultiLabelOutput:
        assert self._cut_rule is not None
        return MultiLabelOutput(self._cut_rule(confidences, vars(self)["threshold"]), confidences)

    def _build(self, data: MultiLabelInstances, X: Any, **options: Any) -> Self:
        check_parameters(self)
        self._check_data(data)
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self._fit(with_unknown_labels_absent(data.with_shares_as_rows()), **options)
        self._remember_inputs(data.features, X)
        if (encoder := self._encoder) is not None:
            # Only the encoder knows which values may be new, and which are texts and not kept.
            self.attributes_ = encoder._schema_for(data.features)
        if data.task == "regression":
            self.target_means_ = data.target_means
        self.label_names_ = data.label_names
        return self

    def _check_data(self, data: MultiLabelInstances) -> None:
        """Raise unless the data is of the kind that this learner learns from."""
        name = type(self).__name__
        if not isinstance(data, MultiLabelInstances):
            raise TypeError(f"{name}.build takes MultiLabelInstances; for arrays use fit(X, Y)")
        if len(data) == 0:
            raise DataError(f"{name} cannot learn from data without rows")
        if data.features.matrix.shape[0] == 0:
            raise DataError(f"{name} cannot learn from bags that are all empty")
        if data.n_labels == 0:
            raise DataError(f"{data.relation!r} has no labels to learn; name them with labels=")
        if data.task != self._task:
            other = "SingleTargetRegressor()" if data.task == "regression" else "AutoLearner()"
            raise DataError(
                f"{name} is for {self._task}, but the targets of {data.relation!r} make a "
                f"{data.task} task; choose another learner, such as {other}, or load the data "
                "with task="
            )
        if data.n_features == 0:
            raise DataError(
                f"{data.relation!r} has no features to learn from: the columns beside its labels "
                "only name the rows. keep= or nominal= makes one a feature"
            )
        self._check_examples(data.features)
        if not self.offers.text:
            data.features.check_no_text()

    def _examples(self, X: Any) -> Features:
        features = self._conform(X)
        self._check_examples(features)
        return features

    def _check_examples(self, features: Features) -> None:
        name = type(self).__name__
        if features.is_bags and not self.offers.bags:
            raise DataError(
                f"{name} takes one row per example, but these are bags of instances; use a bag "
                f"learner such as MIMLSVMPlus(), or make_pipeline(BagSummary(), {name}(...))"
            )
        if not features.is_bags and not self.offers.rows:
            raise DataError(
                f"{name} takes bags of instances, but these are single rows; use a learner such as "
                "BinaryRelevance(), pass a list of 2-D arrays, or read a table of instances "
                "with bag=COLUMN"
            )

    def _nested_categorical_features(self) -> Any:
        for name, value in self.get_params().items():
            if name.endswith("__categorical_features") and not isinstance(value, str | None):
                return value
        return None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "label_names_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        if not self.offers.rows:
            tags.input_tags.two_d_array = False
            tags.input_tags.three_d_array = True
        return tags

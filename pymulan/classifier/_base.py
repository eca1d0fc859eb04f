"""The base of multi-label classifiers: what they predict, in each form that users ask for."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._util import (
    Floats,
    Ints,
    check_value,
    integer,
)
from ..data import (
    DataError,
    Features,
    in_label_order,
    make_weights,
)
from ..measures import count_outcomes, label_tables
from ._blocks import block_outputs
from ._learner import Learner
from ._offers import Offers, Part
from ._output import MultiLabelOutput

_POSITIVE = integer(1)


def bags_of_one(features: Features) -> Features:
    """A bag for each instance of these bags."""
    return Features(features.matrix, features.attributes, np.arange(features.matrix.shape[0] + 1))


class MultiLabelLearner(ClassifierMixin, Learner):
    """The base of all multi-label classifiers.

    `build` and `make_prediction` are Mulan's face; `fit`, `predict`, `predict_proba` and
    `decision_function` are scikit-learn's. `predict_top` and `predict_sparse` serve many labels.
    A method whose output the learner does not give is absent. All of them, and the checks of their
    input, come from this class. A new learner stores its parameters unchanged in `__init__`, and
    supplies:

    `_fit(self, data)`
        Learns from a `MultiLabelInstances`, and keeps what it learns in attributes that end in an
        underscore. `data.Y` holds -1 for a missing label, and `data.weights` the row weights.
    `_predict(self, features)`
        Returns a `MultiLabelOutput` for `Features` that have the training columns, and changes
        nothing in the learner. Many rows come a block at a time, so a row's answer must not depend
        on the others. The names of the labels and rows are added for it.
    `offers`, optionally
        An `Offers`, as a class attribute or a property. The default is a learner that takes one
        row for each example, without free text, and gives decisions and probabilities.
    `_predict_top(self, features, k)` and `_predict_decisions(self, features)`, optionally
        Quicker routes to what `predict_top` and `predict_sparse` give, for all the rows at once.
        They must agree with `_predict`. Here k is at most the number of labels.

    Attributes
    ----------
    offers : Offers
        What the learner gives and takes. It is known before fitting.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import numpy as np
    >>> import pymulan as pm
    >>> class CommonLabels(pm.MultiLabelLearner):
    ...     def _fit(self, data):
    ...         self.frequencies_ = data.target_means
    ...
    ...     def _predict(self, features):
    ...         confidences = np.tile(self.frequencies_, (len(features), 1))
    ...         return pm.MultiLabelOutput(confidences >= 0.5, confidences)
    >>> CommonLabels().fit([[1], [2], [3]], [[1, 0], [1, 1], [0, 0]]).predict([[4]]).tolist()
    [[1, 0]]
    """

    _task = "classification"

    @property
    def classes_(self) -> Ints:
        """0 and 1 for every label: the form that scikit-learn's scorers understand."""
        check_is_fitted(self)
        return np.tile([0, 1], (len(self.label_names_), 1))

    # cross_val_predict insists on `predict`, even when it is asked for confidences.
    @available_if(lambda self: self.offers.decisions or self.offers.order != "ranks")
    def predict(self, X: Any) -> Ints:
        """The learner's own decisions. They need not be a threshold on confidences.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.

        Returns
        -------
        ndarray of shape (n_rows, n_labels)
            1 where a label is predicted, and 0 elsewhere.
        """
        return np.asarray(self._output_with("bipartition", X).bipartition, dtype=np.int64)

    @available_if(lambda self: self.offers.gives("probabilities"))
    def predict_proba(self, X: Any) -> Floats:
        """The confidence in each label.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.

        Returns
        -------
        ndarray of shape (n_rows, n_labels)
            Numbers from 0 to 1.
        """
        return np.asarray(self._output_with("probabilities", X).confidences)

    @available_if(lambda self: self.offers.gives("ranking"))
    def decision_function(self, X: Any) -> Floats:
        """Scores that order the labels.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.

        Returns
        -------
        ndarray of shape (n_rows, n_labels)
            The confidences, or failing those the negated ranks.
        """
        return np.asarray(self._output_with("ranking", X)._scores)

    @available_if(lambda self: self.offers.gives("ranking"))
    def predict_top(self, X: Any, k: int = 5) -> tuple[Ints, Floats]:
        """Each row's best ranked labels, best first. Of equal confidences, the later label leads.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.
        k : int, default=5
            How many labels to give for each row. If there are fewer, all are given.

        Returns
        -------
        labels : ndarray of int of shape (n_rows, k)
            Positions in `label_names_`.
        confidences : ndarray of shape (n_rows, k)
            Those labels' cells of `decision_function`: their confidences or, from a learner that
            only ranks, -1, -2 and so on.
        """
        check_value("predict_top", "k", k, _POSITIVE)
        return self._predict_top(self._examples(X), min(int(k), len(self.label_names_)))

    @available_if(lambda self: self.offers.decisions)
    def predict_sparse(self, X: Any) -> sparse.csr_array:
        """The decisions of `predict`, as a sparse table.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.

        Returns
        -------
        scipy.sparse.csr_array of bool of shape (n_rows, n_labels)
            True where a label is predicted.
        """
        return self._predict_decisions(self._examples(X))

    @available_if(lambda self: self.offers.bags and self.offers.gives("ranking"))
    def instance_scores(self, bags: Any) -> Floats:
        """How strongly each instance of some bags speaks for each label.

        Most learners score it as a bag of one; docs/miml.md lists the others.

        Parameters
        ----------
        bags : MultiLabelInstances, or list of arrays or frames
            The bags, as `make_prediction` takes them.

        Returns
        -------
        ndarray of shape (n_instances, n_labels)
            The first bag's instances in their order, then the second's, and so on. An empty bag
            has no row. Higher means more likely.
        """
        features = self._examples(bags)
        if not features.is_bags:
            raise DataError(
                "instance_scores takes bags, but these are single rows; use decision_function"
            )
        if not features.matrix.shape[0]:
            return np.empty((0, len(self.label_names_)))
        return self._instance_scores(features.take(np.diff(np.asarray(features.offsets)) > 0))

    def _instance_scores(self, features: Features) -> Floats:
        """For bags of which none is empty."""
        return self.decision_function(bags_of_one(features))

    def _predict_top(self, features: Features, k: int) -> tuple[Ints, Floats]:
        tops = [block._top(k) for block in self._blocks_with("ranking", features)]
        labels, confidences = map(np.concatenate, zip(*tops, strict=True))
        return labels, confidences

    def _predict_decisions(self, features: Features) -> sparse.csr_array:
        blocks = self._blocks_with("bipartition", features)
        return sparse.vstack([sparse.csr_array(block.bipartition, dtype=bool) for block in blocks])

    def _blocks_with(self, part: Part, features: Features) -> Iterator[MultiLabelOutput]:
        return (self._checked_for(part, block) for block in block_outputs(self, features))

    def _output_with(self, part: Part, X: Any) -> MultiLabelOutput:
        return self._checked_for(part, self.make_prediction(X))

    def _checked_for(self, part: Part, output: MultiLabelOutput) -> MultiLabelOutput:
        name = type(self).__name__
        if Offers.of(output).gives(part):
            return output
        if part == "bipartition":
            raise AttributeError(f"{name} makes no decisions; wrap it, as in RCut({name}())")
        raise AttributeError(f"{name} gives no {part}")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The subset accuracy, over known cells.

        Parameters
        ----------
        X : array-like, sparse matrix, DataFrame or MultiLabelInstances
            The examples, as `make_prediction` takes them.
        y : array-like, sparse matrix or DataFrame of shape (n_rows, n_labels)
            The true labels. A frame is matched by name.
        sample_weight : array-like of shape (n_rows,) or None, default=None
            The weight of each row; None means 1.

        Returns
        -------
        float
            The share of the rows, by weight, whose known labels are all right. Rows without a known
            label do not count.
        """
        decisions = self._predict_decisions(self._examples(X))
        truth, decisions = label_tables(in_label_order(y, self.label_names_), decisions)
        _, false_alarms, misses, _ = outcomes = count_outcomes(truth, decisions, axis=1)
        weights = make_weights(sample_weight, truth.shape[0]) * outcomes.any(axis=0)
        return float(np.average(false_alarms + misses == 0, weights=weights))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags

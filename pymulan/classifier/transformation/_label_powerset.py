"""One multiclass model whose classes are labelsets."""

from functools import partial

import numpy as np
from scipy import sparse

from ..._util import (
    CLASSIFIER,
    FLAG,
    SEED,
    Bools,
    Estimator,
    JavaRandom,
    number,
    one_of,
    parameter,
    with_parameters,
)
from ...data import Features, MultiLabelInstances, distinct_labelsets
from ...singlelabel import ClassColumn, fit_targets
from .._base import MultiLabelLearner
from .._blocks import in_blocks
from .._decisions import commonest_first, highest_by_precedence, highest_with_drawn_ties
from .._output import MultiLabelOutput
from ._binary_relevance import whole_labelsets
from ._neighbour_shares import widens_ranges


@with_parameters
class LabelPowerset(MultiLabelLearner):
    """Makes each distinct training labelset a class, and predicts the most probable one.

    Of equally probable labelsets, the commoner in training wins. Missing labels are first filled
    in by binary relevance. From Boutell, Luo, Shen and Brown, "Learning multi-label scene
    classification" (2004).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    confidence : {"indicator", "winner", "sum"} or None, default=None
        `"sum"` (Mulan's method 2) gives each label the total probability of the labelsets that hold
        it; `"indicator"` (method 0) gives 1 and 0; with p the winning class's probability,
        `"winner"` (method 1) gives its labels p and the others 1 - p, so it ranks them last when
        p < 0.5. None means `"sum"` if `corrected`, and else `"winner"`.
    threshold : float or None, default=None
        If given, predict the labels whose confidence is above it instead.
    random_state : int or None, default=1
        The seed for ties.
    corrected : bool, default=True
        False also settles ties as Mulan does, by a generator that serves the rows in turn, so that
        a row's answer depends on its batch.

    Attributes
    ----------
    labelsets_ : ndarray of bool of shape (n_classes, n_labels)
        The labelset of each class.
    model_ : fitted models or None
        The multiclass model, as `fit_targets` gives it; None if there is only one labelset.
        `J48.trees_to_text` prints a tree.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.LabelPowerset(pm.NaiveBayes()).build(pm.load("outings"))
    >>> learner.labelsets_.shape[1]
    5
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    confidence: str | None = parameter(one_of("indicator", "winner", "sum"), default=None)
    threshold: float | None = parameter(number(0, 1), default=None)
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True, kw_only=True)

    _cut_rule = np.greater

    def _fit(self, data: MultiLabelInstances) -> None:
        data = whole_labelsets(data, self.estimator)
        self.labelsets_, classes = distinct_labelsets(data.Y)
        n_classes = len(self.labelsets_)
        self.precedence_ = commonest_first(np.bincount(classes, data.weights), self._seed)
        self.model_ = None
        if n_classes > 1:
            targets, column = classes[:, None], ClassColumn(_bit_strings(self.labelsets_))
            self.model_ = fit_targets(
                self.estimator, data.features, targets, n_classes, data.weights, column=column
            )

    def _predict(self, features: Features) -> MultiLabelOutput:
        predict = partial(self._predict_block, random=JavaRandom(self._seed))
        if widens_ranges(self):
            return predict(features)
        return in_blocks(predict, features, len(self.labelsets_))

    def _predict_block(self, features: Features, random: JavaRandom) -> MultiLabelOutput:
        if self.model_ is None:
            distributions = np.ones((len(features), 1))
        else:
            distributions = self.model_.distributions(features)[:, 0]
        if self.corrected:
            winners = highest_by_precedence(distributions, self.precedence_)
        else:
            winners = highest_with_drawn_ties(distributions, random)
        kind = self.confidence or ("sum" if self.corrected else "winner")
        chosen = self.labelsets_[winners]
        if kind == "sum":
            # A sparse product adds the classes in order, as Mulan does; BLAS would not.
            holders = sparse.csr_array(self.labelsets_.T, dtype=np.float64)
            confidences = np.ascontiguousarray((holders @ distributions.T).T)
        elif kind == "winner":
            highest = np.take_along_axis(distributions, winners[:, None], axis=1)
            confidences = np.where(chosen, highest, 1 - highest)
        else:
            confidences = chosen.astype(np.float64)
        if self.threshold is None:
            return MultiLabelOutput(chosen, confidences)
        return self._thresholded(confidences)


def _bit_strings(labelsets: Bools) -> tuple[str, ...]:
    """Mulan's names for the classes, such as "01101"."""
    characters = labelsets.astype(np.uint32, order="C") + ord("0")
    return tuple(characters.view(f"U{labelsets.shape[1]}")[:, 0].tolist())

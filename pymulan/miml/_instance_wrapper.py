"""Any learner of rows, on the instances of bags."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from .._util import (
    Bools,
    Estimator,
    Floats,
    check_parameters,
    is_estimator,
    one_of,
    parameter,
    with_parameters,
)
from ..classifier import (
    ANY_LEARNER,
    MultiLabelLearner,
    MultiLabelOutput,
    MultiLabelRandomForest,
    Offers,
    ScikitLearner,
    as_learner,
)
from ..data import Features, MultiLabelInstances
from ..singlelabel import final_learner, takes_weights
from ._bags import Bags
from ._preprocessing import instance_rows, without_empty_bags

_DEFAULT_TREES = 50


@with_parameters
class InstanceWrapper(MultiLabelLearner):
    """Fits a learner of rows on the instances, each of which takes its bag's labels.

    An instance has its bag's weight divided by the bag's size; for an estimator that takes no
    weights, every instance counts once. The member's inner folds keep each bag whole. An empty bag
    counts as one instance whose values are all missing. Nothing of size bags x bags is made, and
    sparse instances stay sparse.

    Parameters
    ----------
    learner : estimator or None, default=None
        A learner of rows, or a multi-label pipeline or estimator of scikit-learn's; None means
        `MultiLabelRandomForest(50)`. Ranks, or failing those decisions, stand in for confidences
        that it does not give.
    aggregate : {"mean", "max"}, default="mean"
        How the instances' confidences become the bag's. With "max", a label is predicted if the
        member predicts it for any instance. With "mean", where the instances disagree, the mean
        must reach the threshold of the member, or of the learner that it wraps, or else 0.5 (for
        unbounded scores, 0).

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The fitted member. A pipeline or scikit-learn estimator is its `estimator_`.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of an instance's features.

    Notes
    -----
    This is the idea of Weka's MIWrapper, for several labels; it was not compared with that program.
    Where one instance among many carries a label, its mean confidence stays low, so tune the
    decisions on whole bags, with `TunedCut(InstanceWrapper(...))`.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> InstanceWrapper(pm.MLkNN()).build(train).predict_proba(test).shape
    (60, 4)
    """

    learner: Estimator | None = parameter(ANY_LEARNER, default=None)
    aggregate: str = parameter(one_of("mean", "max"), default="mean")

    @property
    def offers(self) -> Offers:
        given = self._member().offers if is_estimator(self.learner) else Offers()
        offers = Offers(given.decisions, rows=False, bags=True, text=given.text)
        return replace(offers, order="scores") if given.order in ("scores", "ranks") else offers

    @property
    def _encoder(self) -> None:
        """A member's encoder gets instances, not the bags."""

    def _member(self) -> Any:
        if self.learner is None:
            return MultiLabelRandomForest(_DEFAULT_TREES)
        return as_learner(self.learner)

    def _check_combination(self) -> None:
        member = self._member()
        check_parameters(member)
        if not (isinstance(member, MultiLabelLearner) and member.offers.rows):
            raise ValueError(
                "InstanceWrapper: learner must classify single rows, "
                f"which {type(self.learner).__name__} does not"
            )

    def _fit(self, data: MultiLabelInstances) -> None:
        data = data.without_weightless_rows()
        rows, bags = _instances(data.features)
        owners, member = bags.owners, clone(self._member())
        weights = data.weights / bags.sizes if _can_weigh(member) else data.weights
        fold_keys = {option: keys[owners] for option, keys in data.fold_keys.items()}
        instances = MultiLabelInstances(
            rows,
            replace(data.targets, cells=data.targets.cells[owners]),
            weights[owners],
            relation=data.relation,
            fold_keys={**fold_keys, "bags": owners},
        )
        self.learner_ = member.build(instances)

    def _remember_inputs(self, features: Features, X: Any) -> None:
        super()._remember_inputs(features, X)
        # Only the member knows which values may be new, and which are texts and not kept.
        self.attributes_ = self.learner_.attributes_

    def _predict(self, features: Features) -> MultiLabelOutput:
        rows, bags = _instances(features)
        output = self.learner_.make_prediction(rows)
        confidences = self._pooled(bags, _scores_in(output))
        decisions = None
        if output.bipartition is not None:
            decisions = self._decisions(bags, output, confidences)
        probabilistic = output.probabilistic and output.explicit_ranking is None
        return MultiLabelOutput(decisions, confidences, probabilistic=probabilistic)

    def _instance_scores(self, features: Features) -> Floats:
        return _scores_in(self.learner_.make_prediction(instance_rows(features)))

    def _pooled(self, bags: Bags, by_instance: Floats) -> Floats:
        if self.aggregate == "max":
            return bags.reduce(np.maximum, by_instance)
        return bags.reduce(np.add, by_instance) / bags.sizes[:, None]

    def _decisions(self, bags: Bags, output: MultiLabelOutput, confidences: Floats) -> Bools:
        votes = self._pooled(bags, np.asarray(output.bipartition, dtype=np.float64))
        if output.confidences is None:
            return votes >= 0.5
        is_split = (votes > 0) & (votes < 1)
        return np.where(is_split, confidences >= _threshold(self.learner_, output), votes == 1)


def _instances(features: Features) -> tuple[Features, Bags]:
    """The instances as rows, and as bags by which to pool them."""
    features = without_empty_bags(features)
    assert features.offsets is not None
    return instance_rows(features), Bags(features.matrix, features.offsets)


def _can_weigh(member: MultiLabelLearner) -> bool:
    """Whether every classifier in it takes row weights."""
    parts = filter(is_estimator, member.get_params().values())
    return all(takes_weights(part) for part in parts if is_classifier(part))


def _scores_in(output: MultiLabelOutput) -> Floats:
    scores = output._scores
    return np.asarray(output.bipartition if scores is None else scores, dtype=np.float64)


def _threshold(member: Any, output: MultiLabelOutput) -> Floats | float:
    """The one that the member or a learner in it has tuned or was given, or the natural one."""
    for name in ("thresholds_", "threshold_", "threshold"):
        if isinstance(found := getattr(member, name, None), int | float | np.ndarray):
            return found
    if isinstance(member, ScikitLearner):
        return _threshold(final_learner(getattr(member, "estimator_", member.estimator)), output)
    if is_estimator(inner := getattr(member, "learner_", getattr(member, "learner", None))):
        return _threshold(inner, output)
    return 0.5 if output.probabilistic else 0.0

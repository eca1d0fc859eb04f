"""Thresholds for a measure, a precision or a recall, set on rows that the member has not seen."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ..._util import (
    FLAG,
    Estimator,
    Floats,
    Ints,
    check_parameters,
    number,
    parameter,
    require_shape,
    tracked,
    with_parameters,
)
from ...data import (
    Conformer,
    DataError,
    DataWarning,
    Features,
    MultiLabelInstances,
    set_aside,
)
from ...encoding import quiet_encoders
from ...measures import MEASURE, MICRO_F, find_objective
from .._base import MultiLabelLearner
from .._blocks import predict_rows
from .._offers import Offers
from .._output import MultiLabelOutput
from .._scikit import ANY_LEARNER, as_learner
from ..transformation import member_or_default
from ._cuts import Choice, for_measure, for_precision, for_recall
from ._held_out import LEADING_LABELS, HeldOut
from ._tuning_splits import FOLDS_OR_SPLITTER, testing_only, tuning_rows, tuning_splits

_SHARE = number(0, 1, closed="neither")
_MOST_LABELS_NAMED = 20
# Up to here, scoring every label is as quick as finding the leading ones.
_MOST_LABELS_SCORED = 10 * LEADING_LABELS


@with_parameters
class TunedCut(MultiLabelLearner):
    """Predicts the labels that reach a threshold, tuned for a measure, a precision or a recall.

    Copies of the member score the rows that they did not learn from, and the thresholds are set on
    all those known cells together, each with its row's weight. The member then learns from every
    row. Its confidences pass through.

    Parameters
    ----------
    learner : estimator or None, default=None
        A learner, pipeline or scikit-learn estimator that gives confidences or scores; None means
        `BinaryRelevance(J48())`.
    measure : str, default="Micro-averaged F-Measure"
        The name of a measure of decisions. Of equally good thresholds, the highest is taken. A
        macro measure leaves out the labels that no held-out row has.
    precision : float or None, default=None
        In place of the measure, find as many labels as can be while the 90% lower binomial bound on
        the precision reaches this. Labels that cannot are never predicted, with a warning.
    recall : float or None, default=None
        In place of the measure, take the highest threshold at which the same bound on the recall
        reaches this. Labels that cannot get their lowest one, with a warning.
    per_label : bool, default=False
        Give each label with 20 or more held-out positives its own threshold. The others share one.
    folds : int or splitter, default=3
        The number of inner folds, or a splitter such as `TimeSeriesSplit()`. They follow the groups
        or the order that `build` or the `Evaluator` was given, and are otherwise shuffled.

    Attributes
    ----------
    thresholds_ : ndarray of shape (n_labels,)
        The confidence from which each label is predicted; infinite if it never is.
    learner_ : MultiLabelLearner
        The fitted member. A pipeline or scikit-learn estimator is its `estimator_`.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("topics", split="train"), pm.load("topics", split="test")
    >>> model = pm.TunedCut(pm.LinearOneVsAll(), precision=0.8).build(train)
    >>> pm.precision(test.Y, model.predict(test), average="micro") > 0.8
    True
    """

    learner: Estimator | None = parameter(ANY_LEARNER, default=None)
    measure: str = parameter(MEASURE, default=MICRO_F)
    precision: float | None = parameter(_SHARE, default=None)
    recall: float | None = parameter(_SHARE, default=None)
    per_label: bool = parameter(FLAG, default=False)
    folds: Any = parameter(FOLDS_OR_SPLITTER, default=3)

    @property
    def offers(self) -> Offers:
        given = Offers() if self.learner is None else as_learner(self.learner).offers
        return replace(given, decisions=True)

    def build(
        self,
        data: MultiLabelInstances,
        validation: MultiLabelInstances | None = None,
        *,
        groups: Any = None,
        order: Any = None,
    ) -> Self:
        """Learn from a data set, starting afresh.

        Parameters
        ----------
        data : MultiLabelInstances
            The training rows, with their labels and weights.
        validation : MultiLabelInstances or None, default=None
            Other rows, on which the thresholds are set instead of on folds. The member does not
            learn from them. Features and labels are matched by name.
        groups : str, array-like of shape (n_rows,) or None, default=None
            Rows that have the same value stay in one fold. A string names a column, which is then
            no feature.
        order : str, array-like of shape (n_rows,) or None, default=None
            Numbers or dates, or likewise a column's name. Each fold then learns only from the past.

        Returns
        -------
        self
            The fitted learner.
        """
        return self._build(set_aside(data, groups, order), None, validation=validation)

    def _check_combination(self) -> None:
        has_measure = find_objective(self.measure).measure.name != MICRO_F
        aims = {"measure": has_measure, "precision": self.precision, "recall": self.recall}
        if len(given := [name for name, value in aims.items() if value]) > 1:
            raise ValueError(
                f"TunedCut: a threshold can serve one aim, but {' and '.join(given)} are given"
            )
        member = self._member()
        check_parameters(member)
        if not (isinstance(member, MultiLabelLearner) and member.offers.gives("confidences")):
            raise ValueError(
                "TunedCut: learner must give confidences or scores, "
                f"which {type(self.learner).__name__} does not"
            )

    def _member(self) -> Any:
        return as_learner(member_or_default(self.learner))

    def _fit(
        self, data: MultiLabelInstances, validation: MultiLabelInstances | None = None
    ) -> None:
        if validation is None:
            held_out = HeldOut.joined(list(self._out_of_fold(data)))
            self.learner_ = self._member().build(data)
        else:
            rows = _validation_rows(validation, data)
            self.learner_ = self._member().build(data)
            held_out = HeldOut.joined([HeldOut.scored(self.learner_, rows, len(rows))])
        self.thresholds_ = self._tuned(held_out, data.label_names)

    def _out_of_fold(self, data: MultiLabelInstances) -> Iterator[HeldOut]:
        splits = testing_only(tuning_rows(data), tuning_splits(data, self.folds))
        all_tested = np.concatenate([np.empty(0, np.int64), *(tested for _, tested in splits)])
        _check_has_positives(data.targets.n_true(1)[all_tested])
        # A row that is tested twice is no more evidence than one that is tested once.
        weights = data.weights / np.bincount(all_tested, minlength=len(data)).clip(1)
        shared = replace(data, weights=weights)
        for training, tested in tracked(splits, "Tuning thresholds"):
            with quiet_encoders():
                member = self._member().build(data.take(training))
                held_out = HeldOut.scored(member, shared.take(tested), len(all_tested))
            yield held_out

    def _tuned(self, held_out: HeldOut, names: list[str]) -> Floats:
        if self.precision is not None:
            choice = for_precision(held_out, self.precision, self.per_label)
            _warn_if_short(choice, "precision", self.precision, names)
        elif self.recall is not None:
            choice = for_recall(held_out, self.recall, self.per_label)
            _warn_if_short(choice, "recall", self.recall, names)
        else:
            return for_measure(held_out, find_objective(self.measure), self.per_label)
        return choice.thresholds

    def _conform(self, X: Any) -> Features:
        check_is_fitted(self)
        return self.learner_._conform(X)

    def _predict(self, features: Features) -> MultiLabelOutput:
        output = predict_rows(self.learner_, features)
        return replace(output, bipartition=np.asarray(output.confidences) >= self.thresholds_)

    def _instance_scores(self, features: Features) -> Floats:
        return self.learner_.instance_scores(features)

    def _predict_top(self, features: Features, k: int) -> tuple[Ints, Floats]:
        return self.learner_._predict_top(features, k)

    def _predict_decisions(self, features: Features) -> sparse.csr_array:
        """Most rows need only their leading labels, which a label tree finds without the others."""
        if len(self.thresholds_) <= _MOST_LABELS_SCORED:
            return super()._predict_decisions(features)
        labels, scores = self._predict_top(features, LEADING_LABELS)
        rows, places = np.nonzero(scores >= self.thresholds_[labels])
        labels = labels[rows, places]
        may_have_more = np.flatnonzero(scores[:, -1] >= self.thresholds_.min())
        if len(may_have_more):
            more = super()._predict_decisions(features.take(may_have_more)).tocoo()
            rows, labels = np.append(rows, may_have_more[more.row]), np.append(labels, more.col)
        shape = len(features), len(self.thresholds_)
        return sparse.csr_array((np.ones(len(rows), bool), (rows, labels)), shape=shape)

    def _check_state(self) -> None:
        require_shape(self.thresholds_, len(self.label_names_))


def _validation_rows(validation: Any, data: MultiLabelInstances) -> MultiLabelInstances:
    """Those that can tune, with the training labels in their order."""
    if not isinstance(validation, MultiLabelInstances) or validation.task != "classification":
        raise TypeError("TunedCut: validation must be MultiLabelInstances with labels")
    # Columns that do not fit are reported now, rather than after the fit.
    Conformer(data.features.attributes.opened(), "TunedCut").conform(validation.take(slice(1)))
    place = {name: position for position, name in enumerate(validation.label_names)}
    if absent := [name for name in data.label_names if name not in place]:
        raise DataError(
            f"the validation rows lack label {absent[0]!r}; load them with like=, the training data"
        )
    positions = [place[name] for name in data.label_names]
    rows = validation.select_labels(positions).with_shares_as_rows()
    rows = rows.take(tuning_rows(rows))
    _check_has_positives(rows.targets.n_true(1))
    return rows


def _check_has_positives(n_true: Ints) -> None:
    if not n_true.any():
        raise DataError("TunedCut cannot set a threshold: no held-out row with weight has a label")


def _warn_if_short(choice: Choice, aim: str, wanted: float, names: list[str]) -> None:
    is_short = choice.bounds < wanted
    if not is_short.any():
        return
    is_never = aim == "precision"
    if is_short.all():
        outcome = "nothing will be predicted" if is_never else "the lowest threshold is taken"
        message = (
            f"no label reaches a {aim} of {wanted:g} on the held-out rows, so {outcome}. The best "
            f"90% lower bound is {np.floor(choice.bounds.max() * 1000) / 1000:g}; ask for less, "
            "or give more rows"
        )
    else:
        short = list(compress(names, is_short))
        named = ", ".join(map(repr, short[:_MOST_LABELS_NAMED]))
        if len(short) > _MOST_LABELS_NAMED:
            named += f" and {len(short) - _MOST_LABELS_NAMED} more"
        outcome = "will never be predicted" if is_never else "get their lowest threshold"
        message = f"labels that cannot reach a {aim} of {wanted:g} {outcome}: {named}"
    warnings.warn(f"TunedCut: {message}", DataWarning, stacklevel=2)

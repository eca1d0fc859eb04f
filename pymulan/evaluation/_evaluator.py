"""Mulan's evaluation procedures: a test set, cross-validation and repeated holdout."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.base import clone

from .._util import (
    FLAG,
    JOBS,
    Estimator,
    Floats,
    check_parameters,
    check_value,
    integer,
    number,
    parallel_map,
)
from ..classifier import (
    Learner,
    MultiLabelOutput,
    OutputStream,
    as_learner,
    output_of,
    plain_inputs,
)
from ..data import DataError, MultiLabelInstances, Split, make_folds, make_holdout, set_aside
from ..measures import ZERO_DIVISION, Measure, find_measure, own_measures
from ..singlelabel import final_learner
from ._comparison import Predictions, sample_of
from ._held_out import label_digest
from ._measuring import DEFAULTS, measured
from ._results import Evaluation, MultipleEvaluation


class Evaluator:
    """Measures learners as Mulan's `Evaluator` does, on the same folds.

    A learner is one of pymulan's, or a scikit-learn estimator or pipeline that predicts a matrix
    of labels. Measures ignore row weights, and score every known cell.

    Parameters
    ----------
    seed : int, default=1
        The seed of the shuffle that makes the folds.
    n_jobs : int or None, default=None
        The number of folds run at once; -1 for every core. It changes no result.
    measures : list or None, default=None
        Names, as `pymulan list measures` shows them, or what `make_measure` gives. `"default"`
        among them, or None, stands for those that Mulan reports for the learner's output.
    ranking_tolerance : float, default=0.0
        1e-6 ranks near-equal confidences as Weka did up to version 3.9.2.
    progress : callable or None, default=None
        Called with the number of folds done and their total.
    zero_division : {0, 1, nan} or None, default=None
        The value of 0 / 0 in a measure of decisions, as in scikit-learn; NaN leaves it out of the
        mean. None is Mulan's rule: 1 if nothing was wrong, and else 0.
    corrected : bool, default=True
        False leaves out the rows with a missing label, and lets geometric means underflow, as Mulan
        does.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.BinaryRelevance(pm.NaiveBayes())
    >>> result = Evaluator().cross_validate(learner, pm.load("outings"), folds=10)
    >>> len(result.per_fold), result.mean["Hamming Loss"] < 0.3
    (10, True)
    """

    # The commands seldom need predictions, and those of a stream keep each fold's model alive.
    _keeps_outputs = True

    def __init__(
        self,
        seed: int = 1,
        n_jobs: int | None = None,
        measures: Sequence[str | Measure] | None = None,
        ranking_tolerance: float = 0.0,
        progress: Callable[[int, int], None] | None = None,
        *,
        zero_division: float | None = None,
        corrected: bool = True,
    ) -> None:
        check_value("Evaluator", "seed", seed, integer())
        check_value("Evaluator", "n_jobs", n_jobs, JOBS)
        check_value("Evaluator", "ranking_tolerance", ranking_tolerance, number(0))
        check_value("Evaluator", "zero_division", zero_division, ZERO_DIVISION)
        check_value("Evaluator", "corrected", corrected, FLAG)
        is_one = isinstance(measures, str | Measure) or callable(measures)
        names: list[Any] = [measures] if is_one else list(measures or [DEFAULTS])
        own = own_measures(names)
        self.seed = seed
        self.n_jobs = n_jobs
        self.measures = [n if n == DEFAULTS or n in own else find_measure(n).name for n in names]
        self.ranking_tolerance = ranking_tolerance
        self.progress = progress
        self.zero_division = zero_division
        self.corrected = corrected

    def evaluate(
        self,
        learner: Estimator,
        test: MultiLabelInstances,
        train: MultiLabelInstances | None = None,
    ) -> Evaluation:
        """Measure a fitted learner.

        Parameters
        ----------
        learner : estimator
            A fitted learner.
        test : MultiLabelInstances
            The test rows.
        train : MultiLabelInstances or None, default=None
            The training rows, which only give propensities, and relative regression errors their
            means. None means the means that the learner keeps.

        Returns
        -------
        Evaluation
            The measures, with the predictions.
        """
        started = perf_counter()
        predictions = self._predictions(learner, test)
        seconds = perf_counter() - started
        means = getattr(final_learner(learner), "target_means_", None)
        result = self._measure(predictions, test, train, means)
        if isinstance(predictions, OutputStream):
            seconds += predictions.seconds[0]
        kept = predictions if self._keeps_outputs else sample_of(predictions).take(np.arange(0))
        return replace(result, _predictions=kept, predict_seconds=seconds)

    def train_test(
        self, learner: Estimator, train: MultiLabelInstances, test: MultiLabelInstances
    ) -> Evaluation:
        """Fit a copy of the learner on `train`, and measure it on `test`.

        Parameters
        ----------
        learner : estimator
            The learner. It is copied, and stays as it is.
        train : MultiLabelInstances
            The training rows.
        test : MultiLabelInstances
            The test rows.

        Returns
        -------
        Evaluation
            The measures, with the predictions.
        """
        started = perf_counter()
        fitted = clone(as_learner(learner)).build(train)
        seconds = perf_counter() - started
        return replace(self.evaluate(fitted, test, train), fit_seconds=seconds)

    def cross_validate(
        self,
        learner: Estimator,
        data: MultiLabelInstances,
        folds: Any = 10,
        *,
        groups: Any = None,
        order: Any = None,
        repeats: int = 1,
    ) -> MultipleEvaluation:
        """Measure a learner on each fold, fitted on all the others.

        Parameters
        ----------
        learner : estimator
            The learner. It is copied, and stays as it is.
        data : MultiLabelInstances
            The rows to split.
        folds : int or splitter, default=10
            The number of Mulan's unstratified folds, or a splitter such as
            `IterativeStratification`.
        groups : str, array-like of shape (n_rows,) or None, default=None
            Rows that have the same value stay in one fold. A string names a column, which is then
            no feature.
        order : str, array-like of shape (n_rows,) or None, default=None
            Numbers or dates, or likewise a column's name. The rows are cut into `folds` + 1
            periods, and each but the first is tested on a fit to all the earlier ones. Equal times
            stay together. It goes with no `groups`, `repeats` or splitter.
        repeats : int, default=1
            How often to cross-validate. As in Mulan's experiments, each repeat shuffles the rows
            once more; a splitter's `random_state` rises by 1.

        Returns
        -------
        MultipleEvaluation
            The measures of each fold, repeat by repeat, with their means and deviations.
        """
        splits = make_folds(data, folds, self.seed, groups, repeats, order)
        return self.run_splits(learner, set_aside(data, groups, order), splits)

    def holdout(
        self,
        learner: Estimator,
        data: MultiLabelInstances,
        test_share: float = 0.25,
        repeats: int = 1,
        *,
        groups: Any = None,
        order: Any = None,
        stratify: str | None = None,
    ) -> MultipleEvaluation:
        """Random splits. Repeat r shuffles with `seed` + r and tests on the last rows.

        Parameters
        ----------
        learner : estimator
            The learner. It is copied, and stays as it is.
        data : MultiLabelInstances
            The rows to split.
        test_share : float, default=0.25
            The share of the rows to test on.
        repeats : int, default=1
            The number of splits.
        groups : str, array-like of shape (n_rows,) or None, default=None
            As in `cross_validate`. Whole groups are tested, as near to the share as they allow.
        order : str, array-like of shape (n_rows,) or None, default=None
            As in `cross_validate`. The latest rows are tested, in place of random ones.
        stratify : {"iterative", "powerset"} or None, default=None
            Give the test rows their share of each label, as `stratified_split` does with the seed
            of the repeat, or of each labelset. It goes with no `order`.

        Returns
        -------
        MultipleEvaluation
            The measures of each repeat, with their means and deviations.
        """
        splits = make_holdout(data, test_share, self.seed, groups, repeats, order, stratify)
        return self.run_splits(learner, set_aside(data, groups, order), splits)

    def run_splits(
        self, learner: Estimator, data: MultiLabelInstances, splits: Iterable[Split]
    ) -> MultipleEvaluation:
        """Fit and measure a copy of the learner on each pair of training and test rows.

        Parameters
        ----------
        learner : estimator
            The learner. It is copied, and stays as it is.
        data : MultiLabelInstances
            The rows to split.
        splits : iterable of (array-like, array-like)
            For each split, the positions of its training rows and of its test rows.

        Returns
        -------
        MultipleEvaluation
            The measures of each split, with their means and deviations.
        """
        learner, pairs = as_learner(learner), list(splits)
        check_parameters(learner)
        if not pairs:
            raise ValueError("there are no splits to evaluate on")
        report = self.progress or (lambda done, total: None)
        # The callback stays here: a worker may be another process.
        worker = copy(self)
        worker.progress = None

        def run(split: Split) -> Evaluation:
            return worker.train_test(learner, data.take(split[0]), data.take(split[1]))

        evaluations: list[Evaluation] = []
        report(0, len(pairs))
        for evaluation in parallel_map(run, pairs, self.n_jobs):
            evaluations.append(evaluation)
            report(len(evaluations), len(pairs))
        positions = np.arange(len(data))
        tested = [positions[rows] for _, rows in pairs]
        return MultipleEvaluation(evaluations, tested, data.row_names, label_digest(data))

    def predict(self, learner: Estimator, test: MultiLabelInstances) -> MultiLabelOutput:
        """A fitted learner's predictions, as Mulan's evaluation sees them.

        Mulan predicts the first row once more beforehand, which under `as_mulan` can use up a
        tie-breaking draw.

        Parameters
        ----------
        learner : estimator
            A fitted learner.
        test : MultiLabelInstances
            The test rows.

        Returns
        -------
        MultiLabelOutput
            The predictions for the test rows.
        """
        _check_test(test)
        features = test.features.take(np.r_[0, 0 : len(test)])
        if isinstance(learner, Learner):
            output = learner.make_prediction(features)
        else:
            output = output_of(learner, plain_inputs(learner, features))
        return replace(output.take(slice(1, None)), row_names=test.row_names)

    def measure(
        self,
        output: MultiLabelOutput,
        test: MultiLabelInstances,
        train: MultiLabelInstances | None = None,
    ) -> Evaluation:
        """Measure predictions that were already made for `test`.

        Parameters
        ----------
        output : MultiLabelOutput
            The predictions.
        test : MultiLabelInstances
            The test rows.
        train : MultiLabelInstances or None, default=None
            The training rows, which only give propensities, and relative regression errors their
            means.

        Returns
        -------
        Evaluation
            The measures, with the predictions.
        """
        return self._measure(output, test, train)

    def _predictions(self, learner: Estimator, test: MultiLabelInstances) -> Predictions:
        """What `predict` gives or, if that is too large to hold, a stream of it."""
        _check_test(test)
        stream = OutputStream.if_needed(learner, test, len(test))
        return stream or self.predict(learner, test)

    def _measure(
        self,
        predictions: Predictions,
        test: MultiLabelInstances,
        train: MultiLabelInstances | None,
        means: Floats | None = None,
    ) -> Evaluation:
        return measured(
            predictions,
            test,
            train,
            means,
            chosen=self.measures,
            ranking_tolerance=self.ranking_tolerance,
            zero_division=self.zero_division,
            corrected=self.corrected,
        )


def _check_test(test: MultiLabelInstances) -> None:
    if not isinstance(test, MultiLabelInstances):
        raise TypeError("the test data must be MultiLabelInstances; see its from_arrays")
    if len(test) == 0:
        raise DataError("the test data has no rows")

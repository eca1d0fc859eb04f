"""The learner to take when one does not want to choose."""

import warnings
from copy import copy
from dataclasses import replace
from typing import Any, Self

import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted

from .._util import (
    JOBS,
    SEED,
    check_parameters,
    one_native_thread,
    parameter,
    with_parameters,
)
from ..classifier import MultiLabelLearner, MultiLabelOutput, Offers, in_blocks, labelled_rows
from ..data import DataError, DataWarning, Features, MultiLabelInstances, identifier_columns
from ..encoding import TableEncoder
from ..measures import LABEL_MEASURE
from ..miml import check_magnitudes, instance_rows, without_empty_bags
from ._bag_summaries import BagInputs
from ._ensemble import Ensemble
from ._inputs import Inputs
from ._summary import COLUMNS
from ._task import Sample, Task

# About what a member holds for a row: its distances from the landmarks.
_CELLS_PER_ROW = 4096


@with_parameters
class AutoLearner(MultiLabelLearner):
    """Chooses, fits and combines several learners, with nothing to tune.

    Kernel ridge regressions, linear SVMs, neighbours, extra trees and boosting each join if their
    estimated cost allows. Their scores for held-out rows teach it how to calibrate and blend them,
    and how the labels go together. Text, dates and new categories go through `TableEncoder`. Each
    label learns from its known cells. If many rows are copies, and not equal by chance, each is
    held out with its original. A fitted model may hold training rows, as numbers.

    It takes bags too. The members above then see each bag's means, minima and maxima. Beside them
    stand `MIMLSVMPlus`, an `InstanceWrapper` of a forest, and ridge regressions on set kernels and
    on the instances nearest to landmarks.

    Parameters
    ----------
    target : str or None, default=None
        The name of the measure that the decisions should serve. None, or a measure of rankings or
        confidences, gives a compromise between Hamming loss and the F measures. The confidences
        never depend on it.
    random_state : int or None, default=1
        The seed of the folds and of the members.
    n_jobs : int or None, default=None
        The number of members fitted at once; -1 is one for each core. No result depends on it.

    Attributes
    ----------
    encoder_ : TableEncoder
        What reads the columns.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("outings", split="train"), pm.load("outings", split="test")
    >>> model = pm.AutoLearner().build(train)
    >>> pm.hamming_loss(test.Y, model.with_target("Hamming Loss").predict(test)) < 0.2
    True
    """

    target: str | None = parameter(LABEL_MEASURE, default=None)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    offers = Offers(bags=True, text=True)

    def with_target(self, name: str | None) -> Self:
        """A copy that decides for another measure. If this learner is fitted, so is the copy.

        Parameters
        ----------
        name : str or None
            The new `target`.

        Returns
        -------
        AutoLearner
            It shares the fitted members, and gives the same confidences.
        """
        other = copy(self).set_params(target=name)
        check_parameters(other)
        return other

    def summary(self) -> pd.DataFrame:
        """How the members did on training rows that were held out from them.

        Returns
        -------
        DataFrame
            A row for each member, one for them `all together`, and one for guessing the `label
            frequencies`. `weight` is the member's in the blend. `skill` is the share of that
            guess's `log loss` that is saved, on labels that vary, so 0 is chance. `average
            precision` is Mulan's. `seconds` is the wall time of fitting, or of combining.
        """
        check_is_fitted(self)
        lines = pd.DataFrame.from_dict(self.summary_lines_, "index", columns=COLUMNS)
        return lines.rename_axis("member")

    @property
    def _encoder(self) -> TableEncoder:
        return TableEncoder(standardise=False)

    def _build(self, data: MultiLabelInstances, X: Any, **options: Any) -> Self:
        self._check_data(data)
        for name in [data.feature_names[j] for j in identifier_columns(data.features)]:
            message = f"column {name!r} only names the rows, so AutoLearner does not learn from it"
            warnings.warn(message, DataWarning, stacklevel=3)
            kept = [j for j, other in enumerate(data.feature_names) if other != name]
            data = replace(data, features=data.features.select(kept), column_order=())
            X = X.drop(columns=name) if isinstance(X, pd.DataFrame) else X
        return super()._build(data, X, **options)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = labelled_rows(data.without_weightless_rows())
        self.encoder_ = self._encoder.fit(instance_rows(data.features))
        features = self._encoded(data.features)
        n_terms = int(self.encoder_.is_term_.sum())
        self.inputs_ = BagInputs.fit(features) if data.is_bags else Inputs.fit(features, n_terms)
        weights = data.weights / data.weights.mean()
        sample = Sample(
            self.inputs_.transform(features), sparse.csr_array(data.targets.cells), weights
        )
        task = Task.of(sample, data.fold_keys, self._seed % 2**32)
        # The last bits of a product depend on the number of threads, and choices on those bits.
        with one_native_thread():
            self.ensemble_, summary = Ensemble.fit(task, self.n_jobs)
        self.summary_lines_ = summary.lines

    def _predict(self, features: Features) -> MultiLabelOutput:
        if features.is_bags != isinstance(self.inputs_, BagInputs):
            seen, given = ("single rows", "bags") if features.is_bags else ("bags", "single rows")
            raise DataError(f"this AutoLearner was fitted on {seen}, but these are {given}")
        return in_blocks(self._predict_block, self._encoded(features), _CELLS_PER_ROW)

    def _encoded(self, features: Features) -> Features:
        if not features.is_bags:
            return self.encoder_.encode(features)
        check_magnitudes(features)
        bags = without_empty_bags(features)
        instances = self.encoder_.encode(instance_rows(bags))
        return Features(instances.matrix, instances.attributes, bags.offsets)

    def _predict_block(self, encoded: Features) -> MultiLabelOutput:
        with one_native_thread():
            log_odds = self.ensemble_.log_odds(self.inputs_.transform(encoded))
        chances = expit(log_odds)
        decisions = self.ensemble_.rules.decide(self.target, log_odds, chances)
        return MultiLabelOutput(decisions, chances)

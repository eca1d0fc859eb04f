"""Random Label: multiclass models, each trained on one randomly drawn label per row."""

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..._util import (
    CLASSIFIER,
    JOBS,
    SEED,
    Constraint,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    check_parameters,
    integer,
    number,
    one_of,
    parallel_map,
    parameter,
    with_parameters,
)
from ...data import (
    Conformer,
    DataError,
    Features,
    MultiLabelInstances,
    inner_folds,
    out_of_fold,
    shuffled_folds,
)
from ...singlelabel import ClassModels, fit_targets
from .._base import MultiLabelLearner
from .._blocks import in_blocks
from .._decisions import cardinality_threshold
from .._output import MultiLabelOutput
from ._binary_relevance import whole_labelsets
from ._multiclass import draw_labels
from ._neighbour_shares import widens_ranges

_MEMBERS_PER_BATCH = 16
_THRESHOLD_FOLDS = 3

_PER_LABEL = Constraint(
    lambda value: isinstance(value, str) and re.fullmatch(r"([1-9]\d*)?L", value) is not None,
    "a multiple of the number of labels, such as '10L'",
)


@with_parameters
class RandomLabel(MultiLabelLearner):
    """Averages multiclass models, each fitted on one of every row's own labels, drawn afresh.

    Every member sees all rows that have a label; missing labels are first filled in by binary
    relevance. The labels whose mean probability is strictly above the threshold are predicted. The
    first C members of a larger ensemble are the ensemble of C. From Gama, Bernardini and Zadrozny;
    Mulan does not have it.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    n_models : int, str or None, default=None
        The number of members, or a multiple of the number of labels such as `"10L"`. None means one
        for each label.
    threshold : float or "cardinality", default="cardinality"
        A number, or `"cardinality"` to choose, by three inner folds, the one at which held-out rows
        get as many labels as training rows have. A row's confidences sum to 1, so with many labels
        a fixed threshold may predict nothing; that is warned of.
    random_state : int or None, default=1
        The seed of the draws.
    n_jobs : int or None, default=None
        The number of threads that share the members.

    Attributes
    ----------
    n_models_ : int
        The number of members.
    threshold_ : float
        The threshold, as given or chosen.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = pm.RandomLabel(pm.NaiveBayes()).build(pm.load("outings"))
    >>> learner.n_models_, 0 < learner.threshold_ < 0.5
    (5, True)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    n_models: int | str | None = parameter(integer(1) | _PER_LABEL, default=None)
    threshold: float | str = parameter(number(0, 1) | one_of("cardinality"), default="cardinality")
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    _cut_rule = np.greater

    def _fit(self, data: MultiLabelInstances) -> None:
        data = whole_labelsets(data, self.estimator)
        self.n_models_ = ensemble_size(self.n_models, data.n_labels)
        if isinstance(self.threshold, str):
            self.threshold_ = self._held_out_threshold(data.without_weightless_rows())
        else:
            self.threshold_ = float(self.threshold)
        self.batches_ = list(self._fit_batches(data, self.n_models_))

    def _predict(self, features: Features) -> MultiLabelOutput:
        n_labels = len(self.label_names_)
        width = n_labels * min(self.n_models_, _MEMBERS_PER_BATCH)
        if widens_ranges(self):
            output = self._predict_block(features)
        else:
            output = in_blocks(self._predict_block, features, width)
        is_fixed = not isinstance(self.threshold, str)
        if is_fixed and len(features) > 1 and not np.asarray(output.bipartition).any():
            warnings.warn(
                f"threshold={self.threshold} predicts no label for any row: a row's confidences "
                f"sum to 1 over {n_labels} labels. Try threshold='cardinality'",
                stacklevel=4,
            )
        return output

    def _predict_block(self, features: Features) -> MultiLabelOutput:
        batches = parallel_map(lambda b: b.distributions(features), self.batches_, self.n_jobs)
        confidences = _running_means(batches, {self.n_models_})[self.n_models_]
        return MultiLabelOutput(confidences > self.threshold_, confidences)

    def _fit_batches(self, data: MultiLabelInstances, n_models: int) -> Iterator[ClassModels]:
        """The members, a few at a time, so that a caller need not hold them all."""
        if data.n_labels < 2:
            raise DataError(f"{type(self).__name__} needs at least two labels")
        usable = (data.Y == 1).any(axis=1)
        if not usable.any():
            raise DataError(f"{type(self).__name__} needs a training row that has a label")
        data = data if usable.all() else data.take(usable)
        present, random = data.Y == 1, JavaRandom(self._seed)

        def draws() -> Iterator[Ints]:
            for done in range(0, n_models, _MEMBERS_PER_BATCH):
                yield draw_labels(present, random, min(_MEMBERS_PER_BATCH, n_models - done)).T

        def fit(classes: Ints) -> ClassModels:
            return fit_targets(self.estimator, data.features, classes, data.n_labels, data.weights)

        return parallel_map(fit, draws(), self.n_jobs)

    def _held_out_threshold(self, data: MultiLabelInstances) -> float:
        def confidences(training: Ints, tested: Ints) -> Floats:
            parts = data.take(training), data.features.take(tested)
            return confidences_by_size(self, *parts, [self.n_models_])[self.n_models_]

        n_folds = min(_THRESHOLD_FOLDS, len(data))
        drawn = shuffled_folds(len(data), n_folds, self._seed) if n_folds > 1 else []
        splits = inner_folds(data, n_folds, self._seed, of_rows=drawn)
        splits = [(training, tested) for training, tested in splits if data.Y[training].any()]
        if not splits:
            return 1 / (data.n_labels + 1)
        return cardinality_threshold(out_of_fold(splits, confidences), data.cardinality)


class SelectRandom(RandomLabel):
    """`RandomLabel` with a single member: one multiclass model on one drawn label per row.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    threshold : float or "cardinality", default="cardinality"
        As in `RandomLabel`.
    random_state : int or None, default=1
        The seed of the draws.

    Attributes
    ----------
    n_models_ : int
        Always 1.
    threshold_ : float
        The threshold, as given or chosen.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.SelectRandom(pm.NaiveBayes(), threshold=0.2).build(pm.load("outings")).n_models_
    1
    """

    n_models = 1
    n_jobs = None

    def __init__(
        self,
        estimator: Estimator | None = None,
        threshold: float | str = "cardinality",
        random_state: int | None = 1,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.random_state = random_state


def ensemble_size(n_models: int | str | None, n_labels: int) -> int:
    """The number of members that `n_models` asks for."""
    if isinstance(n_models, str):
        return int(n_models.removesuffix("L") or 1) * n_labels
    return n_labels if n_models is None else int(n_models)


def confidences_by_size(
    learner: RandomLabel, train: MultiLabelInstances, test: Any, sizes: Iterable[int]
) -> dict[int, Floats]:
    """The confidences on `test` features of ensembles of several sizes, from one run of members.

    Members are dropped as soon as they have predicted, and the learner is left unchanged.
    """
    check_parameters(learner)
    learner._check_data(train)
    features = Conformer(train.features.attributes).conform(test)
    wanted = set(sizes)
    train = whole_labelsets(train.with_shares_as_rows(), learner.estimator)
    batches = learner._fit_batches(train, max(wanted))
    return _running_means((batch.distributions(features) for batch in batches), wanted)


def _running_means(batches: Iterable[Floats], sizes: set[int]) -> dict[int, Floats]:
    """The mean of the first C members for each C, added one by one so that batches are moot."""
    means: dict[int, Floats] = {}
    total: Any = 0.0
    members = (member for batch in batches for member in batch.swapaxes(0, 1))
    for count, member in enumerate(members, start=1):
        total += member
        if count in sizes:
            means[count] = total / count
    return means

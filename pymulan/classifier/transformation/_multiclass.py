"""Label ranking by one multiclass model, and the ways to give each row one class."""

import numpy as np

from ..._util import (
    CLASSIFIER,
    FLAG,
    SEED,
    Bools,
    Estimator,
    Floats,
    Ints,
    JavaRandom,
    one_of,
    parameter,
    with_parameters,
)
from ...data import DataError, Features, MultiLabelInstances
from ...measures import ranks_from_confidences
from ...singlelabel import ClassColumn, fit_targets
from .._base import MultiLabelLearner
from .._offers import Offers
from .._output import MultiLabelOutput
from ._binary_relevance import whole_labelsets

TRANSFORMATIONS = ("copy", "copy-weight", "ignore", "select-max", "select-min", "select-random")


def multiclass_rows(
    data: MultiLabelInstances, transformation: str, seed: int, corrected: bool
) -> tuple[Ints, Ints, Floats]:
    """For each derived row its source row, class and weight. No label may be missing."""
    present = data.Y == 1
    sizes = present.sum(axis=1)
    counted = data.weights if corrected else np.ones(len(data))
    classes: Ints
    if transformation in ("copy", "copy-weight"):
        rows, classes = np.nonzero(present)
    elif transformation == "ignore":
        rows, classes = np.nonzero(present & (sizes == 1)[:, None])
    elif transformation == "select-random":
        rows = np.flatnonzero(sizes > 0)
        classes = draw_labels(present[rows], JavaRandom(seed), n_rounds=1)[0]
    else:
        counts = counted @ present
        if not corrected:
            present[:, 0] = True  # Mulan starts its search at label 0, true or not
        rows = np.flatnonzero(present.any(axis=1))
        merit = counts if transformation == "select-max" else -counts
        classes = np.where(present[rows], merit, -np.inf).argmax(axis=1)
    if len(rows) == 0:
        raise DataError(f"the {transformation!r} transformation leaves no training rows")
    if transformation == "copy-weight":
        return rows, classes, counted[rows] / sizes[rows]
    return rows, classes, data.weights[rows]


def draw_labels(present: Bools, random: JavaRandom, n_rounds: int) -> Ints:
    """Rounds x rows: one of each row's own labels, drawn uniformly. Every row must have a label."""
    rows, labels = np.divmod(np.flatnonzero(present), present.shape[1])
    sizes = np.bincount(rows, minlength=len(present))
    draws = random.each_below(np.tile(sizes, n_rounds)).reshape(n_rounds, len(present))
    return labels[np.cumsum(sizes) - sizes + draws]


@with_parameters
class MultiClassLearner(MultiLabelLearner):
    """Ranks the labels by one multiclass model that has a class for each. It gives ranks only.

    Of equally probable labels the later ranks better. Missing labels are first filled in by binary
    relevance. The transformations are from Boutell and others (2004) and Chen and others (2007).

    Parameters
    ----------
    estimator : estimator or None, default=None
        The base learner; None means `J48()`.
    transformation : str, default="copy"
        How a row gets one class. `"copy"` makes a row for each of its labels, and `"copy-weight"`
        weights those by 1 / their number; `"ignore"` keeps only rows with one label; `"select-max"`
        and `"select-min"` take its most or least frequent label; `"select-random"` draws one.
    random_state : int or None, default=1
        The seed of `"select-random"`, which Mulan leaves unseeded.
    corrected : bool, default=True
        Select by frequency among a row's own labels, dropping rows without any, and let row weights
        enter the frequencies and `"copy-weight"`. Mulan can give the first label to a row that
        lacks it.

    Attributes
    ----------
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> output = pm.MultiClassLearner(pm.J48(), "copy-weight").build(data).make_prediction(data)
    >>> sorted(output.ranking[0].tolist()), output.bipartition
    ([1, 2, 3, 4, 5], None)
    """

    estimator: Estimator | None = parameter(CLASSIFIER, default=None)
    transformation: str = parameter(one_of(*TRANSFORMATIONS), default="copy")
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True)

    offers = Offers(decisions=False, order="ranks")

    def _fit(self, data: MultiLabelInstances) -> None:
        data = whole_labelsets(data, self.estimator)
        rows, classes, weights = multiclass_rows(
            data, self.transformation, self._seed, self.corrected
        )
        features, targets = data.features.take(rows), classes[:, None]
        column = ClassColumn(tuple(f"Class{label + 1}" for label in range(data.n_labels)))
        self.model_ = fit_targets(
            self.estimator, features, targets, data.n_labels, weights, column=column
        )

    def _predict(self, features: Features) -> MultiLabelOutput:
        distributions = self.model_.distributions(features)[:, 0]
        return MultiLabelOutput(explicit_ranking=ranks_from_confidences(distributions))

"""Label ranking by one multiclass model."""

from ..._util import (
    CLASSIFIER,
    FLAG,
    NONE,
    SEED,
    Estimator,
    one_of,
    parameter,
    seed_of,
    with_parameters,
)
from ...data import Features, MultiLabelInstances
from ...measures import ranks_from_confidences
from ...singlelabel import fit_targets
from .._base import MultiLabelLearner
from .._offers import Offers
from .._output import MultiLabelOutput
from ._binary_relevance import whole_labelsets
from ._multiclass_rows import TRANSFORMATIONS, multiclass_rows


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

    estimator: Estimator | None = parameter(CLASSIFIER | NONE, default=None)
    transformation: str = parameter(one_of(*TRANSFORMATIONS), default="copy")
    random_state: int | None = parameter(SEED, default=1)
    corrected: bool = parameter(FLAG, default=True)

    offers = Offers(decisions=False, order="ranks")

    def _fit(self, data: MultiLabelInstances) -> None:
        data = whole_labelsets(data, self.estimator)
        rows, classes, weights = multiclass_rows(
            data, self.transformation, seed_of(self), self.corrected
        )
        self.model_ = fit_targets(
            self.estimator, data.features.take(rows), classes[:, None], data.n_labels, weights
        )

    def _predict(self, features: Features) -> MultiLabelOutput:
        distributions = self.model_.distributions(features)[:, 0]
        return MultiLabelOutput(explicit_ranking=ranks_from_confidences(distributions))

"""A random forest of trees that predict all labels at once."""

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor

from .._util import (
    JOBS,
    NONE,
    SEED,
    Matrix,
    integer,
    number,
    one_of,
    parameter,
    require,
    require_indices,
    with_parameters,
)
from ..data import Features, MultiLabelInstances
from ..singlelabel import PlainEncoding
from ._base import MultiLabelLearner
from ._blocks import in_blocks
from ._forest_arrays import ForestArrays
from ._output import MultiLabelOutput
from ._training_rows import expected_labels, labelled_rows

# Above this share of non-zero cells, scikit-learn grows trees faster on a dense table.
_DENSE_SHARE = 0.1


@with_parameters
class MultiLabelRandomForest(MultiLabelLearner):
    """A random forest whose trees split to reduce the summed variance of all labels.

    These are the predictive clustering trees of Kocev, Vens, Struyf and Džeroski, "Ensembles of
    Multi-Objective Decision Trees" (2007), grown by scikit-learn. It stands in for Mulan's
    wrapper of Clus and does not repeat its draws. A confidence is the trees' mean frequency of
    the label, and one equal to the threshold predicts it.

    Nominal features are one-hot encoded and missing ones replaced by the mean. A missing label is
    first replaced by its confidence under a forest for that label alone.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    max_features : {"sqrt", "log2"}, int, float or None, default="sqrt"
        How many features each split may choose from: that function of their number, a count, a
        share, or None for all.
    min_samples_leaf : int, default=1
        The fewest rows in a leaf. Memory grows with leaves times labels.
    max_depth : int or None, default=None
        The most splits on a path; None means no limit.
    threshold : float, default=0.5
        The least confidence at which a label is predicted.
    random_state : int or None, default=1
        The seed of the samples and the feature choices.
    n_jobs : int or None, default=None
        The number of threads that grow the trees.

    Attributes
    ----------
    forest_ : fitted models
        The trees, whose form is internal.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> data = pm.load("outings")
    >>> pm.MultiLabelRandomForest(n_estimators=5).build(data).predict_proba(data).shape
    (360, 5)
    """

    n_estimators: int = parameter(integer(1), default=100)
    max_features: str | float | None = parameter(
        one_of("sqrt", "log2") | integer(1) | number(0, 1, "right") | NONE, default="sqrt"
    )
    min_samples_leaf: int = parameter(integer(1), default=1)
    max_depth: int | None = parameter(integer(1), default=None)
    threshold: float = parameter(number(0, 1), default=0.5)
    random_state: int | None = parameter(SEED, default=1)
    n_jobs: int | None = parameter(JOBS, default=None)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = labelled_rows(data)
        labels = expected_labels(data, clone(self).build)
        self.encoding_ = PlainEncoding.imputing(data.features)
        inputs = self._inputs(data.features)
        # Content decides, not storage: the two splitters need not break ties alike.
        is_dense = inputs.nnz > _DENSE_SHARE * np.prod(inputs.shape)
        forest = RandomForestRegressor(
            self.n_estimators,
            max_features=self.max_features,
            min_samples_leaf=self.min_samples_leaf,
            max_depth=self.max_depth,
            random_state=self._seed % 2**32,
            n_jobs=self.n_jobs,
        ).fit(
            inputs.toarray() if is_dense else inputs,
            labels if data.n_labels > 1 else labels[:, 0],
            sample_weight=data.weights if data.is_weighted else None,
        )
        self.forest_ = ForestArrays.of(forest)

    def _predict(self, features: Features) -> MultiLabelOutput:
        # For each tree a leaf, and the index and value that stand for it in a sparse matrix.
        return in_blocks(self._predict_block, features, 3 * len(self.forest_.roots))

    def _predict_block(self, features: Features) -> MultiLabelOutput:
        confidences = np.clip(self.forest_.mean_frequencies(self._inputs(features)), 0, 1)
        return MultiLabelOutput(confidences >= self.threshold, confidences)

    def _check_state(self) -> None:
        forks = self.forest_.children[:, 0] >= 0
        require_indices(self.forest_.columns[forks], len(np.asarray(self.encoding_.fill)))
        require(self.forest_.frequencies.shape[1] == len(self.label_names_), "labels")

    def _inputs(self, features: Features) -> Matrix:
        inputs = sparse.csr_array(self.encoding_.transform(features))
        inputs.eliminate_zeros()
        return inputs

"""Learning a few of the labels, and reconstructing the others from them."""

from dataclasses import replace

import numpy as np

from ..._util import (
    SEED,
    Floats,
    Ints,
    JavaRandom,
    integer,
    number,
    parameter,
    with_parameters,
)
from ...data import Features, MultiLabelInstances
from .._base import MultiLabelLearner
from .._offers import PROBABILISTIC_LEARNER, Offers, offers_of
from .._output import MultiLabelOutput
from .._training_rows import expected_labels, labelled_rows
from ..transformation import member_or_default
from ._parts import label_count


@with_parameters
class MLCSSP(MultiLabelLearner):
    """Learns only `k` labels that nearly span the others, and maps their confidences to all.

    Labels are drawn in proportion to their leverage on the label matrix's `k` leading right
    singular vectors, and the map is least squares. Confidences are clipped to [0, 1], and a label
    is predicted at `threshold` or above. Mulan's results differ: it draws by the wrong axis of the
    singular vectors, and predicts every label whose value is above 0 but not above 1. From Bi and
    Kwok, "Efficient Multi-label Classification with Many Labels" (2013).

    Parameters
    ----------
    learner : MultiLabelLearner or None, default=None
        The member; None means `BinaryRelevance(J48())`.
    k : int or None, default=None
        The number of labels learnt; None means a tenth of them, and at least 2.
    threshold : float, default=0.5
        The least confidence of a predicted label.
    random_state : int or None, default=1
        The seed for the draw.

    Attributes
    ----------
    selected_ : ndarray of shape (k,)
        The positions of the labels learnt, ascending.
    projection_ : ndarray of shape (k, n_labels)
        The map from their confidences to those of all labels.
    learner_ : MultiLabelLearner
        The member, fitted on those labels.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.MLCSSP(k=3).build(pm.load("outings")).projection_.shape
    (3, 5)
    """

    learner: MultiLabelLearner | None = parameter(PROBABILISTIC_LEARNER, default=None)
    k: int | None = parameter(integer(1), default=None)
    threshold: float = parameter(number(0, 1), default=0.5)
    random_state: int | None = parameter(SEED, default=1)

    _cut_rule = np.greater_equal

    @property
    def offers(self) -> Offers:
        return replace(offers_of(self.learner), decisions=True)

    def _fit(self, data: MultiLabelInstances) -> None:
        k = label_count("MLCSSP", "k", self.k, max(2, (data.n_labels + 5) // 10), data.n_labels)
        data = labelled_rows(data)
        labels = expected_labels(
            data, member_or_default(self.learner if data.is_bags else None).build
        )
        gram = (labels.T * data.weights) @ labels
        leverages = (np.linalg.eigh(gram).eigenvectors[:, -k:] ** 2).sum(axis=1)
        self.selected_ = _draw_labels(leverages, k, JavaRandom(self._seed))
        spanning = gram[np.ix_(self.selected_, self.selected_)]
        self.projection_ = np.linalg.lstsq(spanning, gram[self.selected_])[0]
        self.learner_ = member_or_default(self.learner).build(data.select_labels(self.selected_))

    def _predict(self, features: Features) -> MultiLabelOutput:
        # Rounded, so that the solver's last bits decide neither a tie nor the threshold.
        values = (self.learner_.predict_proba(features) @ self.projection_).round(10)
        return self._thresholded(np.clip(values, 0, 1))


def _draw_labels(chances: Floats, count: int, random: JavaRandom) -> Ints:
    """Distinct labels, each drawn in proportion to its chance among those left; ascending."""
    chances, drawn = chances.copy(), []
    for draw in random.reals(count):
        bounds = chances.cumsum()
        drawn.append(np.searchsorted(bounds, draw * bounds[-1], side="right"))
        chances[drawn[-1]] = 0
    return np.sort(drawn)

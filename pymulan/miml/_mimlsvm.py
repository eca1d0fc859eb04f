"""MIMLSVM: bags as vectors of distances to medoids."""

from .._util import POSITIVE, SEED, Floats, parameter, with_parameters
from ..data import Features, MultiLabelInstances
from ._bags import Bags
from ._base import FIXED_DECISION, BagLearner
from ._guests import guest_scores
from ._hausdorff import DISTANCE, hausdorff
from ._instance_kernel import GAMMA, gamma_value
from ._limits import MOST_EXACT_BAGS, affordable_columns
from ._mapped_bags import MappedBags, mapped_scores
from ._medoids import SHARE, medoid_distances, whole_group
from ._preprocessing import PREPROCESS, Preprocessing


@with_parameters
class MIMLSVM(BagLearner):
    """Describes a bag by its Hausdorff distances to medoids, and fits a Gaussian SVM per label.

    Confidences are decision values. From Zhou and Zhang, "Multi-Instance Multi-Label Learning
    with Application to Scene Classification" (2006).

    Parameters
    ----------
    C : float, default=10
        The cost of a slack.
    gamma : float or "median", default="median"
        The Gaussian's γ; "median" is 1 / the median squared distance of those vectors.
    medoid_share : float, default=0.2
        The number of medoids, as a share of the training bags. Beyond 8,192 bags there are at most
        1,000, chosen from a sample, and as many landmarks approximate the SVMs' kernel.
    distance : {"maximal", "average", "minimal"}, default="maximal"
        Which Hausdorff distance, as in `hausdorff_distances`.
    preprocess : str or None, default="auto"
        How instances are rescaled, as in `MIMLSVMPlus`.
    decision : {"auto", "top", "sign"}, default="auto"
        How scores become labels, as in `MIMLSVMPlus`.
    random_state : int or None, default=1
        Seeds the first medoids, and any samples.

    Attributes
    ----------
    gamma_ : float
        The value of γ.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on the recorded outputs of the authors' program on the same medoids, not on a full
    reading of the paper. The tie rules, the medoid search, the scaling, γ and C are our own
    choices.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MIMLSVM().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    C: float = parameter(POSITIVE, default=10)
    gamma: float | str = parameter(GAMMA, default="median")
    medoid_share: float = parameter(SHARE, default=0.2)
    distance: str = parameter(DISTANCE, default="maximal")
    preprocess: str | None = parameter(PREPROCESS, default="auto")
    decision: str = parameter(FIXED_DECISION, default="auto")
    random_state: int | None = parameter(SEED, default=1)

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.preprocessing_ = Preprocessing.fitted(data.features, self.preprocess)
        bags = self.preprocessing_.bags(data.features)
        everyone = whole_group(bags, self.medoid_share)
        chosen, vectors = medoid_distances("MIMLSVM", bags, [everyone], self.distance, self._seed)
        self.medoids_, self.gamma_ = bags.take(chosen), gamma_value(self.gamma, vectors)
        n_landmarks = None if len(bags) <= MOST_EXACT_BAGS else affordable_columns(len(bags))
        mapped = MappedBags.of(self._stretched(vectors), "sum", n_landmarks, self._seed)
        self.map_, self.svms_ = mapped.map, mapped.svms(data.Y, data.weights, self.C, None)

    def _scores(self, features: Features) -> Floats:
        def scores(bags: Bags) -> Floats:
            return self._scores_at(hausdorff(bags, self.medoids_, self.distance))

        return self.preprocessing_.bags(features).by_batches(scores, len(self.medoids_))

    def _scores_within_bags(self, features: Features) -> Floats:
        bags = self.preprocessing_.bags(features)
        return guest_scores(bags, self.medoids_, self.distance, self._scores_at)

    def _scores_at(self, distances: Floats) -> Floats:
        return mapped_scores(self.map_, self.svms_, self._stretched(distances))

    def _stretched(self, vectors: Floats) -> Bags:
        """In place."""
        vectors *= self.gamma_**0.5
        return Bags.singletons(vectors)

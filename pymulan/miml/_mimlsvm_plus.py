"""MIMLSVM+: one SVM for each label, on the bag kernel."""

from .._util import POSITIVE, SEED, SEQUENCE, Floats, number, parameter, with_parameters
from ..data import Features, MultiLabelInstances
from ._base import ANY_DECISION, THRESHOLD_FOLDS, BagLearner
from ._instance_kernel import GAMMA, NORMALIZATION, Columns, InstanceKernel
from ._limits import LANDMARKS, chosen_landmarks
from ._mapped_bags import MappedBags, mapped_scores
from ._preprocessing import PREPROCESS
from ._svm import CLASS_WEIGHT


@with_parameters
class MIMLSVMPlus(BagLearner):
    """Fits one SVM per label on a kernel that sums a Gaussian over all pairs of instances.

    Confidences are decision values. From Li, Ji, Kumar, Ye and Zhou, "Drosophila Gene Expression
    Pattern Annotation through Multi-Instance Multi-Label Learning" (2009); equation numbers are
    those of Li and Wang (2017). Mulan has no bag learners.

    Parameters
    ----------
    C : float, default=10
        The cost of a slack.
    gamma : float or "median", default="median"
        The Gaussian's γ; "median" is 1 / the median squared distance of instances.
    preprocess : str or None, default="standard"
        "standard", "whiten", "min-max" (each column's training range to [0, 1]), "l2" (instances to
        unit length), "sqrt-l2" (for counts) or None. "auto" is "l2" if most training cells are 0
        and no column has over half the variance, and else "min-max".
    normalization : {"sum", "mean", "cosine"}, default="cosine"
        "sum" (equations 3 and 4), "mean" (equation 5), or "cosine", which gives every bag a kernel
        of 1 with itself.
    class_weight : {"ratio"} or None, default=None
        "ratio" multiplies the cost of positive bags by negatives / positives.
    decision : {"auto", "top", "sign", "cardinality"}, default="auto"
        "sign" predicts scores of at least 0; "top" adds the best label (the last, on a tie); "auto"
        is "top" if every training bag has a label, and else "sign"; "cardinality" sets the
        threshold so that held-out bags get as many labels as training bags have.
    power : float, default=1
        The power p of the instance kernel in equation 3.
    spatial_features : list of int or str, or None, default=None
        Names or positions of columns that skip `preprocess` and have their own γ.
    spatial_gamma : float or "median", default="median"
        The γ of those columns.
    n_landmarks : int, "auto" or None, default="auto"
        Approximate the kernel from this many instances (Nyström), so that memory grows linearly
        with the bags. None is exact. "auto" is exact up to 8,192 bags and 150,000 instances; beyond
        either it takes up to 1,000 landmarks, and logs that it does.
    random_state : int or None, default=1
        Seeds the landmarks and the folds of "cardinality".

    Attributes
    ----------
    gamma_ : float
        The value of γ.
    n_landmarks_ : int or None
        The number of landmarks, or None if the kernel is exact.
    threshold_ : float
        The least score of a predicted label.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Notes
    -----
    This rests on Li and Wang (2017), read in full. The defaults, the class weights and the
    threshold are our own choices.

    Examples
    --------
    >>> import pymulan as pm
    >>> train, test = pm.load("landscapes", split="train"), pm.load("landscapes", split="test")
    >>> MIMLSVMPlus().build(train).make_prediction(test).bipartition.shape
    (60, 4)
    """

    C: float = parameter(POSITIVE, default=10)
    gamma: float | str = parameter(GAMMA, default="median")
    preprocess: str | None = parameter(PREPROCESS, default="standard")
    normalization: str = parameter(NORMALIZATION, default="cosine")
    class_weight: str | None = parameter(CLASS_WEIGHT, default=None)
    decision: str = parameter(ANY_DECISION, default="auto")
    power: float = parameter(number(1), default=1)
    spatial_features: Columns = parameter(SEQUENCE, default=None)
    spatial_gamma: float | str = parameter(GAMMA, default="median")
    n_landmarks: int | str | None = parameter(LANDMARKS, default="auto")
    random_state: int | None = parameter(SEED, default=1)

    def _fit_bags(self, data: MultiLabelInstances) -> None:
        self.kernel_ = InstanceKernel.of_learner(self, data.features)
        bags = self.kernel_.bags(data.features)
        self.n_landmarks_ = chosen_landmarks(self, bags)
        mapped = MappedBags.of(bags, self.normalization, self.n_landmarks_, self._seed)
        self.gamma_, self.map_ = self.kernel_.gamma, mapped.map
        self.svms_ = mapped.svms(data.Y, data.weights, self.C, self.class_weight)
        if self.decision == "cardinality":
            held_out = mapped.held_out_scores(
                data, self.C, self.class_weight, THRESHOLD_FOLDS, self._seed
            )
            self.threshold_ = self._matching_threshold(data, held_out)

    def _scores(self, features: Features) -> Floats:
        return mapped_scores(self.map_, self.svms_, self.kernel_.bags(features))

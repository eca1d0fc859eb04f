"""The learner that applies a resampler to its training rows alone."""

from .._util import LEARNER, Constraint, parameter, with_parameters
from ..classifier import MultiLabelLearner, MultiLabelOutput, Offers, member_or_default, offers_of
from ..data import Features, MultiLabelInstances
from ._base import Resampler
from ._random import MLROS

_RESAMPLER = Constraint(lambda value: isinstance(value, Resampler), "a resampler such as MLROS()")


@with_parameters
class Resampled(MultiLabelLearner):
    """Resamples its training rows, then fits a learner on them. Test rows are never resampled.

    Parameters
    ----------
    sampler : resampler or None, default=None
        `MLROS()`, `MLSMOTE()` or the like; None means `MLROS()`. To apply two, nest:
        `Resampled(REMEDIAL(), Resampled(MLROS(), learner))`.
    learner : MultiLabelLearner or None, default=None
        None means `BinaryRelevance(J48())`.

    Attributes
    ----------
    learner_ : MultiLabelLearner
        The learner, fitted on the resampled rows.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> learner = Resampled(pm.MLSOL(), pm.BinaryRelevance(pm.NaiveBayes()))
    >>> len(pm.Evaluator().cross_validate(learner, pm.load("outings"), 3).per_fold)
    3
    """

    sampler: Resampler | None = parameter(_RESAMPLER, default=None)
    learner: MultiLabelLearner | None = parameter(LEARNER, default=None)

    @property
    def offers(self) -> Offers:
        return offers_of(self.learner)

    def _fit(self, data: MultiLabelInstances) -> None:
        sampler = MLROS() if self.sampler is None else self.sampler
        resampled = sampler.resample(data.without_weightless_rows())
        self.learner_ = member_or_default(self.learner).build(resampled)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.learner_.make_prediction(features)

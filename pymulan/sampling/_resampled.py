"""The learner that applies a resampler to its training rows alone."""

from typing import Literal

from .._util import LEARNER, NONE, Constraint
from ..classifier import MultiLabelLearner, MultiLabelOutput, member_or_default
from ..data import Features, MultiLabelInstances
from ._base import Resampler
from ._random import MLROS


class Resampled(MultiLabelLearner):
    """Resamples its training rows, then fits a learner on them. Test rows are never resampled.

    Args:
        sampler: `MLROS()`, `MLSMOTE()` or the like; None means `MLROS()`. To apply two, nest:
            `Resampled(REMEDIAL(), Resampled(MLROS(), learner))`.
        learner: None means `BinaryRelevance(J48())`.

    >>> import pymulan as pm
    >>> learner = Resampled(pm.MLSOL(), pm.BinaryRelevance(pm.NaiveBayes()))
    >>> len(pm.Evaluator().cross_validate(learner, pm.load("outings"), 3).per_fold)
    3
    """

    _constraints = {
        "sampler": Constraint(lambda v: isinstance(v, Resampler), "a resampler such as MLROS()")
        | NONE,
        "learner": LEARNER | NONE,
    }
    _examples = "either"

    def __init__(
        self, sampler: Resampler | None = None, learner: MultiLabelLearner | None = None
    ) -> None:
        self.sampler = sampler
        self.learner = learner

    @property
    def _gives_bipartition(self) -> bool:
        return self.learner is None or self.learner._gives_bipartition

    @property
    def _gives(self) -> Literal["probabilities", "scores", "ranking"] | None:
        return "probabilities" if self.learner is None else self.learner._gives

    def _fit(self, data: MultiLabelInstances) -> None:
        sampler = MLROS() if self.sampler is None else self.sampler
        resampled = sampler.resample(data.without_weightless_rows())
        self.learner_ = member_or_default(self.learner).build(resampled)

    def _predict(self, features: Features) -> MultiLabelOutput:
        return self.learner_.make_prediction(features)

"""What regressors share: what a later stage trains on."""

from .._util import Estimator, Floats, Ints, one_of
from ..data import Features, inner_folds, out_of_fold
from ..singlelabel import ValueModels, fit_values

TRAIN_ON = one_of("true", "in-sample", "out-of-fold")


def fit_and_pass_on(
    learner: Estimator, features: Features, targets: Floats, weights: Floats
) -> tuple[ValueModels, Floats]:
    """A fitted stage, and the values of its targets that the next stage is to train on.

    The learner's `estimator`, `train_on`, `folds` and `corrected` say how.
    """
    models = fit_values(learner.estimator, features, targets, weights)
    if learner.train_on == "true":
        return models, targets
    if learner.train_on == "in-sample":
        return models, models.values(features)

    def estimates(train: Ints, test: Ints) -> Floats:
        part = fit_values(learner.estimator, features.take(train), targets[train], weights[train])
        return part.values(features.take(test))

    splits = inner_folds(len(features), learner.folds, shuffled=learner.corrected)
    return models, out_of_fold(splits, estimates)

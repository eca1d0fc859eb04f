"""What regressors share: what a later stage trains on."""

from .._util import Estimator, Floats, Ints, one_of
from ..data import Features, inner_folds, out_of_fold
from ..singlelabel import ValueModels, fit_values

TRAIN_ON = one_of("true", "in-sample", "out-of-fold")


def fit_and_pass_on(
    estimator: Estimator | None,
    features: Features,
    targets: Floats,
    weights: Floats,
    train_on: str,
    folds: int,
    corrected: bool,
) -> tuple[ValueModels, Floats]:
    """A fitted stage, and the values of its targets that the next stage is to train on."""
    models = fit_values(estimator, features, targets, weights)
    if train_on == "true":
        return models, targets
    if train_on == "in-sample":
        return models, models.values(features)

    def estimates(train: Ints, test: Ints) -> Floats:
        part = fit_values(estimator, features.take(train), targets[train], weights[train])
        return part.values(features.take(test))

    return models, out_of_fold(inner_folds(len(features), folds, shuffled=corrected), estimates)

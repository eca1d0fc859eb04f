"""Labels in the order in which their file declared the two values, for learners that keep it.

Under `{1,0}` class 0 means that the label applies, so a tie between the classes rejects it.
"""

import numpy as np

from ..._util import Array, Bools, Estimator, Floats
from ...data import MISSING_LABEL, Features, MultiLabelInstances
from ...singlelabel import ClassModels, decides_itself, predict_binary


def reversed_labels(data: MultiLabelInstances, estimator: Estimator | None = None) -> Bools:
    """Which labels are declared `{1,0}`. None is, for a base learner whose threshold is for 1."""
    is_reversed = np.array([label.values == ("1", "0") for label in data.labels], dtype=bool)
    return is_reversed & (not decides_itself(estimator))


def declared_values(is_reversed: bool) -> tuple[str, str]:
    return ("1", "0") if is_reversed else ("0", "1")


def declared_codes(Y: Array, is_reversed: Bools) -> Array:
    """Each cell's position among its label's declared values; missing cells stay missing."""
    return np.where(is_reversed & (Y != MISSING_LABEL), 1 - Y, Y)


def declared_confidences(distributions: Floats, is_reversed: Bools) -> Floats:
    """The confidences in distributions (rows x labels x 2) over declared codes."""
    return np.where(is_reversed, distributions[..., 0], distributions[..., 1])


def predict_declared(
    models: ClassModels, features: Features, is_reversed: Bools
) -> tuple[Bools, Floats]:
    """The decisions and confidences of models that were fitted on declared codes."""
    chosen, distributions = predict_binary(models, features)
    return chosen ^ is_reversed, declared_confidences(distributions, is_reversed)

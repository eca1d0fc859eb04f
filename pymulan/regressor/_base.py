"""The base of multi-target regressors."""

from collections.abc import Sequence

import numpy as np

from .._util import Floats
from ..classifier import Offers, ValueLearner
from ..data import (
    DataError,
    MultiLabelInstances,
)


class MultiTargetRegressor(ValueLearner):
    """A learner of several numeric targets, whose output has `values`."""

    offers = Offers(decisions=False, order=None)

    def _check_data(self, data: MultiLabelInstances) -> None:
        super()._check_data(data)
        check_targets_known(data.Y, data.weights, data.label_names, "every training row")


def check_targets_known(targets: Floats, weights: Floats, names: Sequence[str], rows: str) -> None:
    """Raise unless each target has a value in a row that has weight. `rows` says which rows."""
    is_known = weights @ ~np.isnan(targets) > 0
    if not is_known.all():
        raise DataError(f"target {names[int(is_known.argmin())]!r} is missing in {rows}")

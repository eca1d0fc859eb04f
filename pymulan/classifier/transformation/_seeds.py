"""The seed that a base learner gets where Mulan puts it inside Weka's `FilteredClassifier`.

That wrapper draws a new seed from the text of a row of the table that it is given, before it
removes the columns that the base learner must not see.
"""

from collections.abc import Callable
from typing import TypeGuard

import numpy as np

from ..._util import Estimator, Ints, JavaRandom
from ...data import Attribute, Features
from ...singlelabel import SchemaEstimator, table_seed

_WRAPPERS_SEED = 1


def is_reseeded(estimator: Estimator | None) -> TypeGuard[SchemaEstimator]:
    return isinstance(estimator, SchemaEstimator) and estimator.traits.is_reseeded


def reseeded(
    estimator: Estimator | None, table: Callable[[], Features], corrected: bool
) -> Estimator | None:
    """The base learner with its new seed. The table is made only for one that takes a seed.

    Mulan draws from a seed of 1, and so ignores the learner's own; `corrected` draws from that.
    """
    if not is_reseeded(estimator):
        return estimator
    seed = estimator._seed if corrected else _WRAPPERS_SEED
    return estimator._reseeded(JavaRandom(table_seed(table(), seed)).signed_int())


def numbered(table: Features, numbers: Ints) -> Features:
    """The table with a first column of row numbers, by which Mulan follows rows through folds."""
    extended = table.extended(numbers[:, None], [Attribute("number")])
    return extended.select(np.roll(np.arange(len(extended.attributes)), 1))

"""The base learners that can be read, by their Java names."""

from collections.abc import Callable
from typing import NamedTuple

from ..._util import Estimator, check_parameters
from ...singlelabel import J48, SMO, ClassModels, NaiveBayes
from ._j48 import j48_estimator, j48_model
from ._naive_bayes import naive_bayes_estimator, naive_bayes_model
from ._records import Record
from ._smo import smo_estimator, smo_model
from ._tables import Header


class _Readers(NamedTuple):
    estimator: Callable[[Record], Estimator]
    model: Callable[[Record, Header], ClassModels]


BASE_LEARNERS = {
    J48.weka_classname: _Readers(j48_estimator, j48_model),
    NaiveBayes.weka_classname: _Readers(naive_bayes_estimator, naive_bayes_model),
    SMO.weka_classname: _Readers(smo_estimator, smo_model),
}


def base_estimator(saved: Record) -> Estimator:
    """The unfitted base learner that has the saved one's options."""
    return BASE_LEARNERS[saved.java_class].estimator(saved)


def base_model(saved: Record, header: Header) -> ClassModels:
    """What a base learner learnt about its one target."""
    check_parameters(base_estimator(saved))
    return BASE_LEARNERS[saved.java_class].model(saved, header)

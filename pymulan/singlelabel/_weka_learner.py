"""The base of the learners that predict as one of Weka's does."""

from collections.abc import Sequence
from typing import ClassVar, Self

from .._util import check_parameters, seed_of
from ._base import SchemaClassifier
from ._weka_options import Options, format_options, parse_options


class WekaLearner(SchemaClassifier):
    """A subclass declares its Java name and its options, and supplies `_fit_targets`."""

    weka_classname: ClassVar[str]
    _options: ClassVar[Options] = {}

    @classmethod
    def from_options(cls, options: str | Sequence[str]) -> Self:
        """The learner that Weka's options describe.

        Parameters
        ----------
        options : str or list of str
            As on Weka's command line. One that is not offered is refused by name.

        Returns
        -------
        estimator
            An unfitted learner of this class.

        Examples
        --------
        >>> import pymulan as pm
        >>> pm.J48.from_options("-C 0.1 -M 5")
        J48(confidence=0.1, min_branch_weight=5)
        >>> pm.SMO.from_options('-C 2 -K "RBFKernel -G 0.5"')
        SMO(C=2.0, gamma=0.5, kernel='rbf')
        """
        learner = cls(**parse_options(cls.__name__, options, cls._options))
        check_parameters(learner)
        return learner

    def to_options(self) -> list[str]:
        """The options that make Weka's learner behave as this one.

        Returns
        -------
        list of str
            The words of the command line, which `from_options` reads.
        """
        check_parameters(self)
        parameters = self.get_params()
        if "random_state" in parameters:
            parameters["random_state"] = seed_of(self)
        return format_options(parameters, self._options)

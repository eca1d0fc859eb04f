"""What the ensembles have in common: a member of any origin, and its place in Weka's options."""

import shlex
from collections.abc import Sequence
from importlib import import_module
from typing import Any, ClassVar, Self

from sklearn.base import clone

from ..._util import Estimator, check_parameters
from .._adapter import traits_of
from .._base import SchemaEstimator, Traits
from .._nesting import package_of
from .._weka_learner import WekaLearner


class WekaEnsemble(WekaLearner):
    """A subclass has the parameters `estimator` and `corrected`, and names its default member."""

    estimator: Estimator | None
    corrected: bool
    _default_member: ClassVar[str]

    @property
    def _member(self) -> Estimator:
        if self.estimator is not None:
            return self.estimator
        member = _learner_class(self._default_member)()
        if "corrected" in member.get_params():
            member.set_params(corrected=self.corrected)
        return member

    @property
    def traits(self) -> Traits:  # type: ignore[override]
        return Traits(
            truncates_nominal=traits_of(self._member).truncates_nominal,
            is_reseeded=hasattr(self, "random_state"),
        )

    @classmethod
    def from_options(cls, options: str | Sequence[str]) -> Self:
        """The learner that Weka's options describe.

        Parameters
        ----------
        options : str or list of str
            As on Weka's command line: `-W` names the member, and its options follow `--`.

        Returns
        -------
        estimator
            An unfitted learner of this class.

        Examples
        --------
        >>> import pymulan as pm
        >>> pm.AdaBoostM1.from_options("-I 50 -W weka.classifiers.trees.J48 -- -M 5")
        AdaBoostM1(estimator=J48(min_branch_weight=5), n_estimators=50)
        """
        words = _words(options)
        end = words.index("--") if "--" in words else len(words)
        own, members = words[:end], words[end + 1 :]
        classname = None
        if "-W" in own:
            place = own.index("-W")
            if place + 1 == len(own):
                raise ValueError(f"{cls.__name__}: option -W needs a value")
            classname = own[place + 1]
            del own[place : place + 2]
        learner = super().from_options(own)
        if classname is not None or members:
            kind = _learner_class(cls._default_member if classname is None else classname)
            learner.estimator = kind.from_options(members)
            check_parameters(learner)
        return learner

    def to_options(self) -> list[str]:
        """The options that make Weka's learner behave as this one.

        Returns
        -------
        list of str
            The words of the command line, which `from_options` reads.
        """
        own = super().to_options()
        classname, members = _in_weka(self._member)
        return [*own, "-W", classname, *(["--", *members] if members else [])]


def reseeded(member: Estimator, seed: int) -> Estimator:
    """The member as it is fitted with this seed. All seeds within one of scikit-learn's are set."""
    if isinstance(member, SchemaEstimator):
        return member._reseeded(seed)
    names = [name for name in member.get_params() if name.split("__")[-1] == "random_state"]
    return clone(member).set_params(**dict.fromkeys(names, seed % 2**32))


def _words(options: str | Sequence[str]) -> list[str]:
    return shlex.split(options) if isinstance(options, str) else list(map(str, options))


def _in_weka(member: Estimator) -> tuple[str, list[str]]:
    """A member's Java class and options."""
    if isinstance(member, WekaLearner):
        return member.weka_classname, member.to_options()
    if package_of(member) == "pymulan_interop":
        return member.classname, _words(member.options or ())
    raise ValueError(f"Weka's options cannot describe the member {type(member).__name__}")


def _learner_class(classname: str) -> Any:
    """Ours of Weka's name, which may lack its first parts."""
    found = getattr(import_module("pymulan.singlelabel"), classname.rpartition(".")[2], None)
    if not f".{getattr(found, 'weka_classname', '?')}".endswith("." + classname.lstrip(".")):
        raise ValueError(
            f"pymulan has no {classname} of its own; give the ensemble "
            f"estimator=WekaClassifier({classname!r}), or a WekaRegressor"
        )
    return found
